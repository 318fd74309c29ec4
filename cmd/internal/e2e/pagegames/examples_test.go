package pagegames

import (
	"fmt"
	"regexp"
	"strconv"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/exampletest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
	"github.com/tidemark-replay/tidemark/replay"
)

func TestStarfall(t *testing.T) {
	testenv.Slow(t)
	walk(t, "starfall", exampletest.Folder(t, "starfall"), "night", "caught")
}

func TestBricks(t *testing.T) {
	testenv.Slow(t)
	walk(t, "bricks", buildBricks(t), "wall", "")
}

// walk plays two games in one visit, reports the second, and follows that through the dashboard.
func walk(t *testing.T, game, folder, level, fact string) {
	s := publish(t, game, folder)
	p := s.play(browsertest.Phone, "")
	p.AllowErrors("WebGL|GPU")
	p.WaitVisible("canvas")
	recorded := func(filter store.Filter) []store.Summary {
		return must(s.Store.List(t.Context(), filter, "", 10)).Recordings
	}

	drag(p, 180, 60)
	p.Hold("ArrowRight", 39, 150*time.Millisecond)
	p.Resize(browsertest.Landscape)
	// A paddle in the corner soon loses.
	browsertest.Until(t, "the first game to end", func() bool {
		p.Hold("ArrowLeft", 37, 300*time.Millisecond)
		ended := recorded(store.Filter{})
		return len(ended) > 0 && ended[0].Ended
	})
	p.Resize(browsertest.Phone)
	p.Hold("Enter", 13, 80*time.Millisecond)
	drag(p, 100, 260)
	p.Hold("ArrowLeft", 37, 200*time.Millisecond)
	time.Sleep(2 * time.Second)
	reference := reportByButton(t, p, game)
	s.reported(reference)
	p.Close()

	games := []store.Summary{s.Summary(recorded(store.Filter{})[1].ID), s.reported(reference)}
	for _, r := range games {
		wantVerdict(t, r, replay.Verified, "")
		if r.Level != level || r.Sentence != "" || r.Device != "phone" {
			t.Errorf("the game is on level %q and a %s, with the note %q", r.Level, r.Device, r.Sentence)
		}
	}
	if games[0].Outcome != engine.Lost {
		t.Errorf("the first game was %q", games[0].Outcome)
	}
	for name, screen := range map[string]browsertest.Screen{"phone": browsertest.Phone, "desktop": browsertest.Desktop} {
		stepThrough(t, s, games[1], screen, game+"-"+name)
	}

	turns := games[0].Turns + games[1].Turns
	wantText(t, s.Get("/dashboard/analytics?game="+game), "2 verified games", fmt.Sprintf("with %d turn", turns))
	wantText(t, s.Get("/dashboard/analytics/levels?game="+game), level)
	wantText(t, s.Get("/dashboard/analytics/facts?game="+game), fact)
}

func drag(p *browsertest.Page, from, to float64) {
	p.Down(browsertest.Point{X: from, Y: 300})
	for i := range 11 {
		p.Move(browsertest.Point{X: from + (to-from)*float64(i)/10 + 0.4, Y: 300})
	}
	p.Up(browsertest.Point{X: to, Y: 300})
}

// reportByButton sends a report as a player does, and returns its reference.
func reportByButton(t *testing.T, p *browsertest.Page, name string) string {
	const form = `document.querySelector("tidemark-report").shadowRoot`
	tap := func(selector string) {
		p.Tap(browsertest.Eval[browsertest.Point](p, `(({x, y, width, height}) => ({x: x + width / 2, y: y + height / 2}))(`+form+`.querySelector(%s).getBoundingClientRect())`, selector))
	}
	p.Screenshot(name + "-playing")
	tap("button")
	p.Wait(form + `.querySelector("dialog").open`)
	tap("textarea")
	p.Keys("it <b>froze</b>")
	p.Screenshot(name + "-reporting")
	tap("dialog button")
	p.Wait(form + `.querySelector("p").textContent.includes("reference")`)
	reference := regexp.MustCompile(`[0-9a-f]{8}`).FindString(browsertest.Eval[string](p, form+`.querySelector("p").textContent`))
	if reference == "" {
		t.Fatal("the form gives no reference")
	}
	return reference
}

// stepThrough goes from the inbox to a report's frame, and moves about from there.
func stepThrough(t *testing.T, s *site, r store.Summary, screen browsertest.Screen, name string) {
	p := s.view(screen, "/dashboard/reports/1")
	defer p.Close()
	p.AllowErrors("WebGL|GPU")
	p.WaitText(".sentence", "it <b>froze</b>")
	p.Screenshot(name + "-report")
	p.Click("#open-viewer")
	reportedAt := shownTick(p)
	wantText(t, p.Text(".pane"), "360×640 · as recorded so far")
	p.Screenshot(name + "-viewer")

	p.Click("#prev-frame")
	before := shownTick(p)
	p.Click("#next-frame")
	if again := shownTick(p); before >= again || again > reportedAt || reportedAt-before > engine.TicksPerSecond {
		t.Errorf("from tick %d a frame back is %d, and on from there is %d", reportedAt, before, again)
	}
	if r.Turns > 0 {
		p.Keys("[")
		shownTick(p)
		p.Click("[data-tab=turns]")
		p.Click("#turns a")
		shownTick(p)
		p.WaitText("#turn-title", "Turn 1")
	}
	p.Click("[data-tab=state]")
	p.WaitText("#state", "score")
	start := seek(p, 0)
	p.Click("#play")
	p.Wait(`document.querySelector("#viewer").dataset.tick > %s`, start+60)
	p.Click("#play")
	paused := shownTick(p)
	p.Wait(`location.search.includes("tick=" + %s)`, paused)
	p.Reload()
	if tick := shownTick(p); tick != paused {
		t.Errorf("a reload at tick %d opens on tick %d", paused, tick)
	}
	p.Keys(kb.End)
	shownTick(p)
	p.WaitText(".figures", "as recorded so far")
	p.WaitText("#tick", strconv.FormatInt(shownTick(p), 10))
}
