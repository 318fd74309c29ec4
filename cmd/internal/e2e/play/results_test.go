package play

import (
	"net/url"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"github.com/tidemark-replay/tidemark/cmd/internal/builtin"
	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
	"github.com/tidemark-replay/tidemark/replay"
)

func TestALostGameShowsItsResultReplayAndBestScore(t *testing.T) {
	testenv.Slow(t)
	w := newWorld(t, browsertest.Phone)
	p := w.open("bubbletrouble?seed=42")
	p.PlayToEnd()
	last := end(w.verified(0)).Claim
	score := p.Text("#over-score")
	if last.Outcome != engine.Lost || last.Score == 0 || strings.ReplaceAll(score, ",", "") != strconv.FormatInt(last.Score, 10) {
		t.Fatalf("the page shows %s for %+v", score, last)
	}
	p.WaitText("#over-note", "New best!")
	p.WaitText("#best", "New best!")

	bestShot := p.Text("#over-best-shot")
	p.Click(`[data-do="watch"]`)
	p.Click("#rewatch-best")
	p.Advance(2*time.Second, browsertest.LongFrame)
	p.WaitText("#banner", "Best shot: "+bestShot)
	for _, seek := range []struct{ key, score string }{{kb.Home, "0"}, {kb.End, score}} {
		p.Do(`document.querySelector("#rewatch-tick").focus()`)
		p.Keys(seek.key)
		p.Advance(time.Millisecond, time.Millisecond)
		p.Wait(`document.querySelector("#score").textContent === %s`, seek.score)
	}
	p.Click(`[data-do="stop-watching"]`)

	p.Click("#again")
	p.WaitText("#best", "Best "+score)
	seed := browsertest.Eval[string](p, `new URLSearchParams(location.search).get("seed")`)
	if shown := browsertest.Eval[string](p, `document.querySelector("#pause .seed").textContent`); seed == "42" || shown != "Seed "+seed {
		t.Errorf("the new game has seed %s and its pause menu shows %q", seed, shown)
	}

	p.Go(w.URL + "/")
	p.WaitText(`[data-game="bubbletrouble"] .best`, "Best "+score)
	p.Click(`[data-game="bubbletrouble"] .challenge`)
	p.WaitVisible("#share-link")
	p.OpenGame(browsertest.Eval[string](p, `document.querySelector("#share-link").value`))
	p.WaitText("#best", "Beat "+score)
	waitForSeed(p, "42")
	if ids := w.uploaded(); len(ids) != 1 {
		t.Errorf("one game was played, but %d were uploaded", len(ids))
	}
}

func TestAWinLeadsToTheNextLevel(t *testing.T) {
	testenv.Slow(t)
	w := newWorld(t, browsertest.Phone)
	next := replay.Describe(builtin.Native(), "chimpchain").Levels[1].Get("name").Text()
	p := w.openWithBot("chimpchain", 1, nil)
	winWithBot(p)
	if outcome := end(w.verified(0)).Claim.Outcome; outcome != engine.Won {
		t.Errorf("the recording ends as %s", outcome)
	}
	p.Click(`[data-do="next"]`)
	p.WaitText("#banner", "Level 2: ")
	if shown := p.Text("#banner"); !strings.Contains(strings.ToLower(shown), strings.ReplaceAll(next, "-", " ")) {
		t.Errorf("the level after the first is %s, not %q", next, shown)
	}

	p.Go(w.URL + "/")
	p.WaitText(`[data-game="chimpchain"] .progress`, "1/12")
	p.Wait(`document.querySelector("[data-game=chimpchain] .play").search === %s`, "?level="+url.QueryEscape(next))
	p.Click(`[data-game="chimpchain"] .pick`)
	p.WaitVisible("#levels-chimpchain .won .stars:not([data-stars='0'])")
	p.Click("#levels-chimpchain li:last-child a")
	p.WaitText("#banner", "Level 12")
}

func TestTheResultKeepsItsRarerChoicesUnderMore(t *testing.T) {
	testenv.Slow(t)
	w := newWorld(t, browsertest.Phone)
	p := w.openWithBot("bubbletrouble", 1, "bunting")
	winWithBot(p)
	p.WaitVisible("#again")
	p.Wait(`[...document.querySelectorAll("#over :is(button, a)")].filter((each) => each.checkVisibility()).length === 5`)
	p.WaitText("#again", "new pieces")
	p.Click("#over summary")
	p.Click(`[data-do="retry"]`)
	p.Wait(`!document.querySelector("#over").open`)
	waitForSeed(p, "1")
}

func TestTheHomePagePlaysItselfUnrecorded(t *testing.T) {
	testenv.Slow(t)
	w := newWorld(t, browsertest.Landscape)
	p := w.page
	p.HoldClock()
	p.Inject(`Date.prototype.toISOString = () => "2031-02-03T23:59:00.000Z"`)
	p.Go(w.URL + "/")
	const picture = `document.querySelector("canvas").toDataURL()`
	waitForPreviews(p)
	p.Do(`window.before = ` + picture)
	p.Advance(2*time.Second, browsertest.LongFrame)
	p.Wait(`before !== ` + picture)

	p.Prefer("prefers-reduced-motion", "reduce")
	p.Do(`window.before = ` + picture)
	second(p)
	p.Wait(`before === ` + picture)

	p.Click(`[data-game="rail"] .daily`)
	p.WaitText("#banner", "Daily · Level 1")
	p.Keys("s")
	if start := w.finish(0).Start; start.Seed != 20310203 || len(w.uploaded()) != 1 {
		t.Errorf("%d recordings, the first %s", len(w.uploaded()), start.Raw)
	}
}

// waitForPreviews waits until the renderer has sized each card's canvas.
func waitForPreviews(p *browsertest.Page) {
	p.Wait(`[...document.querySelectorAll("canvas")].filter((canvas) => canvas.hasAttribute("width")).length === 4`)
}
