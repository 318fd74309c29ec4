package play

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
)

// tour shows every player's page and dialog, and calls look at each.
func tour(w *world, lookNow func(name string)) {
	p := w.page
	look := func(name string) {
		waitSettled(p)
		lookNow(name)
	}
	p.AllowErrors("status of 404|stray")
	p.HoldClock()
	p.Go(w.URL + "/play/chess")
	look("unknown-game")
	p.Go(w.URL + "/")
	waitForPreviews(p)
	look("home")
	p.Click(`[data-game="bubbletrouble"] .pick`)
	look("levels")
	for _, game := range allGames[2:] {
		w.open(game + "?seed=18446744073709551615").Keys(kb.Escape)
		look(game + "-pause")
	}

	p.Click(`[data-do="help"]`)
	look("help")
	p.Keys(kb.Escape)
	p.Click(`#pause [data-do="open-level"]`)
	look("levels-in-play")
	winWithBot(w.openWithBot("bubbletrouble", 1, "bunting"))
	look("won")

	w.open("marshfall?seed=42")
	look("play")
	p.Click(`.hud [data-do="report"]`)
	look("report")
	p.Click("#report-picture")
	look("report-marked")
	// The larger picture must leave every field in reach.
	p.Centre("#report-turn")
	p.Centre("#report-text")
	p.Click(`#report [type="submit"]`)
	p.WaitText("#report-status", "Sent")
	look("report-sent")
	p.Reload()
	p.WaitVisible("#resume")
	look("resume")
	p.Click(`[data-do="decline"]`)
	p.WaitVisible("#end")
	look("end")
	p.Do(`reportError(new Error("stray"))`)
	look("fault")

	// One shot into a full board loses.
	w.open("bubbletrouble?seed=42")
	dropLevel(p, `{"rows":[`+fullRows+`],"queue":[3,3]}`)
	p.WaitText("#banner", "Your level")
	p.PlayToEnd()
	p.Do(`document.querySelector("#update").hidden = false`)
	look("over")
	p.Click("#over summary")
	look("over-more")
	p.Click(`#over [data-do="challenge"]`)
	look("share")
	p.Keys(kb.Escape)
	p.Click(`[data-do="watch"]`)
	p.WaitVisible("#rewatch")
	p.Advance(browsertest.LongFrame, browsertest.LongFrame)
	look("replay")
}

var fullRows = strings.TrimSuffix(strings.Repeat(`"0 0 0 0 0 0 0 0 0 0","1 1 1 1 1 1 1 1 1",`, 6), ",")

func TestEveryPageAndDialogIsAccessible(t *testing.T) {
	testenv.Slow(t)
	w := newWorld(t, browsertest.Landscape)
	tour(w, func(string) { w.page.CheckAccessibility() })
}

// brokenWords lists the words of buttons and links that run over two lines.
const brokenWords = `[...document.querySelectorAll("button, a")].flatMap((element) => [...element.childNodes])
	.filter((node) => node instanceof Text)
	.flatMap((node) => [...node.data.matchAll(/\w+/g)].filter(({0: word, index}) => {
		const range = new Range();
		range.setStart(node, index);
		range.setEnd(node, index + word.length);
		return range.getClientRects().length > 1;
	}).map(String))`

func TestEveryPageAndDialogFitsTheSmallestScreens(t *testing.T) {
	testenv.Slow(t)
	w := newWorld(t, browsertest.Phone)
	tour(w, func(name string) {
		for _, size := range [][2]int64{{568, 320}, {320, 568}} {
			w.page.Resize(browsertest.Screen{Width: size[0], Height: size[1], PixelRatio: 1, Touch: true})
			w.page.Screenshot(fmt.Sprintf("%s-%dx%d", name, size[0], size[1]))
			if outside := browsertest.Eval[[]string](w.page, `[...document.body.querySelectorAll("*")].filter((element) => {
				const {left, right, width} = element.getBoundingClientRect();
				return width > 1 && (left < -0.5 || right > %s + 0.5);
			}).map((element) => element.outerHTML.slice(0, 80))`, size[0]); len(outside) > 0 {
				t.Errorf("%s at %v sticks out: %q", name, size, outside)
			}
			if broken := browsertest.Eval[[]string](w.page, brokenWords); len(broken) > 0 {
				t.Errorf("%s at %v breaks the words %q", name, size, broken)
			}
		}
	})
}
