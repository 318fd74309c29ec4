package play

import (
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"github.com/tidemark-replay/tidemark/cmd/internal/builtin"
	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
	"github.com/tidemark-replay/tidemark/replay"
)

// scoring plays Bubble Trouble until it has scored, and returns the score.
func (w *world) scoring(query string) string {
	p := w.open("bubbletrouble?seed=42" + query)
	for p.Text("#score") == "0" {
		p.Shoot(1)
	}
	return p.Text("#score")
}

func TestALeftGameKeepsItsBestScoreAndChallengeAndWaitsAtHome(t *testing.T) {
	testenv.Slow(t)
	w := newWorld(t, browsertest.Phone)
	p := w.page
	w.open("bubbletrouble").Do(`localStorage.setItem("tidemark.best.bubbletrouble." + %s, '{"score": 1}')`,
		replay.Describe(builtin.Native(), "bubbletrouble").Levels[0].Get("name").Text())
	score := w.scoring("")
	p.WaitText("#best", "New best!")
	waitStored(p, `"score":`+strings.ReplaceAll(score, ",", ""))
	p.Go(w.URL + "/")
	const card = `[data-game="bubbletrouble"] `
	p.WaitText(card+".best", "Best "+score)
	p.WaitText(card+".waiting", score)
	p.WaitText(card+".play", "Carry on")
	p.Screenshot("home-waiting")
	p.Click(card + ".play")
	p.WaitText("#resume-text", "Score "+score)
	p.WaitText("#best", "New best!")

	w.open("bubbletrouble?seed=7&beat=90000").Shoot(1)
	waitStored(p, `"seed":"7"`)
	w.open("bubbletrouble").WaitVisible("#resume")
	p.WaitText("#best", "Beat 90,000")
}

func TestPlayReturnsToTheLevelThatWasLeft(t *testing.T) {
	testenv.Slow(t)
	w := newWorld(t, browsertest.Phone)
	p := w.page
	level := "?level=" + url.QueryEscape(replay.Describe(builtin.Native(), "rail").Levels[2].Get("name").Text())
	w.open("rail" + level)
	p.Go(w.URL + "/")
	p.Wait(`document.querySelector("[data-game=rail] .play").search === %s`, level)
	p.Click(`[data-game="rail"] .play`)
	p.WaitText("#banner", "Level 3")
	p.Shoot(1)
	waitStored(p, `"fire"`)

	p.Go(w.URL + "/")
	p.WaitText(`[data-game="rail"] .play`, "Carry on")
	p.Click(`[data-game="rail"] .play`)
	p.WaitVisible("#resume")
	p.WaitText("#banner", "Level 3")
}

func TestAReloadWithoutPausingTakesNothingBack(t *testing.T) {
	testenv.Slow(t)
	w := newWorld(t, browsertest.Phone)
	p := w.open("marshfall?seed=3")
	p.Shoot(1)
	waitStored(p, `"action":"fire"`)
	// As when a page unloads before its last write has finished.
	p.Do(`IDBDatabase.prototype.transaction = () => ({objectStore: () => ({get: () => ({})})})`)
	p.Advance(20250*time.Millisecond, browsertest.LongFrame)
	p.Reload()
	p.WaitText("#resume-text", "after 1 shot")
	resume(p, "#resume")
	if last := end(w.finish(0)); last.Tick != 21*240+60 {
		t.Errorf("21.25 seconds ended in %s", last.Raw)
	}
}

func TestFiringOnDoesNotDismissTheResult(t *testing.T) {
	testenv.Slow(t)
	w := newWorld(t, browsertest.Phone)
	p := w.open("bubbletrouble?seed=42&level=" + url.QueryEscape(`{"rows":[`+fullRows+`],"queue":[3,3]}`))
	// The page's timers stand still, so no pause between the presses is long enough.
	p.Do(`window.timer = setTimeout; window.setTimeout = () => 1`)
	p.PlayToEnd()
	again := browsertest.Eval[browsertest.Point](p, `((box) => ({x: box.x + 99, y: box.y + 20}))(document.querySelector("#again").getBoundingClientRect())`)
	p.Tap(again)
	p.Keys(" " + kb.Enter + " ")
	p.Do(`window.setTimeout = timer`)
	p.Tap(again)
	p.Wait(`document.activeElement.id === "again" && document.querySelector("#over").open && location.search.includes("seed=42&")`)
	p.Keys(kb.Enter)
	p.Wait(`!document.querySelector("#over").open`)
}

func TestADoublePressOfAMenusButtonFiresNothing(t *testing.T) {
	testenv.Slow(t)
	w := newWorld(t, browsertest.Phone)
	p := w.open("bubbletrouble?seed=3")
	// Every press seems to come at the same moment, however busy this machine is.
	p.Do(`void Object.defineProperty(Event.prototype, "timeStamp", {value: 1})`)
	p.Keys("s" + kb.Escape)
	at := p.Centre(`#pause [data-do="close"]`)
	p.Tap(at)
	p.Wait(`!document.querySelector("#pause").open`)
	p.Tap(at)
	p.Keys(kb.Escape + " ")
	p.Wait(`!document.querySelector("#pause").open`)
	p.Keys(" m")
	p.Wait(`document.querySelector("[data-do=mute]").ariaPressed === "true"`)
	p.Tap(p.OnBoard(0.9, 0.7))
	if got := strings.Join(summary(w.finish(0), false), ", "); got != "swap, touch +1" {
		t.Errorf("the moves were %s", got)
	}
}

func TestEndingAGameInProgressAsksFirst(t *testing.T) {
	testenv.Slow(t)
	w := newWorld(t, browsertest.Landscape)
	p := w.open("marshfall?seed=3")
	p.Wait(`!document.querySelector('.hud [data-do="anew"]').checkVisibility()`)
	p.Shoot(1)
	for _, slip := range []func(){
		func() { p.Keys("rr") },
		func() { dropLevel(p, `{"name":"dropped"}`) },
		func() { p.Keys(kb.Escape); p.Click(`#pause [data-do="anew"]`) },
		func() { p.Reload(); p.Click(`[data-do="decline"]`) },
	} {
		slip()
		p.WaitText("#end-text", "after 1 shot")
		p.Advance(time.Minute, browsertest.LongFrame)
		p.Keys(" ")
		p.Wait(`!document.querySelector("#end").open`)
	}
	p.Click(`[data-do="decline"]`)
	p.Click(`[data-do="end"]`)
	if last := end(w.verified(0)); last.Tick != 240 || len(w.uploaded()) != 1 {
		t.Errorf("%d recordings, the first ending in %s", len(w.uploaded()), last.Raw)
	}
}

func TestAPlayerWhoOnlyDragsIsOfferedSound(t *testing.T) {
	testenv.Slow(t)
	w := newWorld(t, browsertest.Phone)
	p := w.page
	// As on iOS, only a click lets audio start.
	p.Inject(`window.AudioContext = class extends AudioContext {
		get state() { return window.started ? "running" : "suspended"; }
		async resume() { window.started ||= window.event?.type === "click"; }
	}`)
	w.open("marshfall?seed=3")
	shooter := p.OnBoard(0.5, 0.945)
	p.Down(p.OnBoard(0.3, 0.4))
	p.Move(shooter)
	second(p)
	p.WaitVisible("#cancelling")
	p.Wait(`!document.querySelector("#hint").checkVisibility()`)
	// The finger comes to rest. Chromium takes a quick drag for a fling, and the tap that stops one makes no click.
	time.Sleep(200 * time.Millisecond)
	shooter.X++
	p.Move(shooter)
	p.Up(shooter)
	p.WaitVisible("#sound-offer")
	p.Screenshot("sound-offer")
	p.Click("#sound-offer")
	p.Wait(`started && document.querySelector("#sound-offer").hidden`)
}

func TestTheDailySeedFollowsMidnight(t *testing.T) {
	testenv.Slow(t)
	w := newWorld(t, browsertest.Phone)
	p := w.page
	p.HoldClock()
	p.Go(w.URL + "/")
	p.Wait(`document.querySelector(".daily").search`)
	p.Do(`Date.prototype.toISOString = () => "2031-02-04T00:00:01.000Z"`)
	p.Click(".daily")
	waitForSeed(p, "20310204")
}

func TestAnOldBrowserIsToldWhatItNeeds(t *testing.T) {
	testenv.Slow(t)
	w := newWorld(t, browsertest.Phone)
	p := w.page
	p.HoldClock()
	p.Inject(`{
		const {supports} = CSS;
		CSS.supports = (condition) => !condition.includes(sessionStorage.lacks) && supports(condition);
	}`)
	for _, c := range []struct{ lacks, games, dashboard string }{{"nothing", "", ""}, {"light-dark", "", "17.5"}, {"&", "16.5", "17.5"}} {
		p.Go(w.URL + "/")
		p.Do(`sessionStorage.lacks = %s`, c.lacks)
		for path, want := range map[string]string{"/": c.games, "/play/rail": c.games, "/dashboard/sign-in": c.dashboard} {
			p.Go(w.URL + path)
			notice := browsertest.Eval[string](p, `((notice) => notice.checkVisibility() ? notice.innerText : "")(document.querySelector("#old-browser"))`)
			if (notice == "") != (want == "") || !strings.Contains(notice, want) {
				t.Errorf("without %s, %s says %q", c.lacks, path, notice)
			}
			if want != "" {
				p.Screenshot("old-browser" + strings.ReplaceAll(path, "/", "-"))
			}
		}
	}
}

func TestTheReportFormsPictureIsLargeAndCoversNoField(t *testing.T) {
	testenv.Slow(t)
	w := newWorld(t, browsertest.Phone)
	for name, screen := range map[string]browsertest.Screen{"phone": browsertest.Phone, "landscape": browsertest.Landscape, "desktop": browsertest.Desktop} {
		w.page.Resize(screen)
		p := w.open("marshfall?seed=3")
		p.Click(`.hud [data-do="report"]`)
		p.Screenshot("report-" + name)
		p.Click("#report-picture")
		p.Wait(`document.querySelector("#report-picture").offsetWidth >= %s`, map[bool]int{true: 300, false: 200}[screen.Touch])
		p.Screenshot("report-marked-" + name)
		covered := browsertest.Eval[[]string](p, `[...document.querySelectorAll("#report :is(#report-spot, textarea, select, [type=submit])")].filter((field) => {
			const {x, width, top, bottom} = field.getBoundingClientRect();
			return [top + 2, bottom - 2].some((y) => !field.contains(document.elementFromPoint(x + width / 2, y)));
		}).map((field) => field.outerHTML)`)
		if len(covered) > 0 {
			t.Errorf("on a %s these are out of view: %q", name, covered)
		}
	}
}
