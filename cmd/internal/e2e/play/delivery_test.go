package play

import (
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
	"github.com/tidemark-replay/tidemark/replay"
)

// shortenWaits makes the recorder's waits before an upload fifty times shorter, and
// lists how long they were meant to be.
const shortenWaits = `{
	const wait = setTimeout;
	window.waits = [];
	window.setTimeout = (work, ms) => {
		if (!/\.schedule \(.*recorder\.js/.test(new Error().stack.split("\n")[2])) return wait(work, ms);
		waits.push(ms);
		return wait(work, ms / 50);
	};
}`

func TestAReloadResumesTheSameRecording(t *testing.T) {
	w := newWorld(t, browsertest.Phone)
	p := w.open("marshfall")
	p.Shoot(2)
	p.Tap(p.OnBoard(0.4, 0.3))
	waitStored(p, `"tick":480,"action":"fire"`)
	p.Reload()
	p.WaitText("#resume-text", "after 2 shots")
	p.Advance(time.Minute, browsertest.LongFrame)
	resume(p, "#resume")
	second(p)
	p.Shoot(1)
	recording := w.finish(0)
	wantTurns(t, recording, 4)
	if len(w.uploaded()) != 1 || end(recording).Tick != 4*240 {
		t.Errorf("%d recordings, the first ending in %s", len(w.uploaded()), end(recording).Raw)
	}
}

func TestADuplicatedTabGivesTwoValidRecordings(t *testing.T) {
	for name, fault := range map[string]networkFault{"online": nil, "offline": onUploads(offline)} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, browsertest.Phone)
			w.set(fault)
			w.page.AllowErrors(failedRequest)
			w.page.Inject(shortenWaits)
			first := w.open("bubbletrouble?seed=4")
			first.Shoot(2)
			waitStored(first, `"turn":2`)
			twin := first.NewTab()
			twin.OpenGame(browsertest.Eval[string](first, `location.href`))
			resume(twin, "#resume")
			twin.Shoot(1)
			first.Shoot(3)
			twin.Shoot(1)
			first.WaitText("#banner", "open in another tab")
			quit(first)
			quit(twin)
			w.set(nil)
			turns := map[int]bool{}
			for i := range 2 {
				turns[len(linesOf(w.verified(i), replay.TurnLine))] = true
			}
			if !turns[5] || !turns[4] || len(w.uploaded()) != 2 {
				t.Errorf("%d recordings, with turns %v", len(w.uploaded()), turns)
			}
		})
	}
}

func TestALostAcknowledgementLeavesOneCopy(t *testing.T) {
	testenv.Slow(t)
	w := newWorld(t, browsertest.Phone)
	var attempts atomic.Int32
	w.set(onUploads(func(rw http.ResponseWriter, r *http.Request, server http.Handler) {
		if attempts.Add(1)%3 != 0 {
			server.ServeHTTP(httptest.NewRecorder(), r)
			panic(http.ErrAbortHandler)
		}
		server.ServeHTTP(rw, r)
	}))
	w.page.AllowErrors(failedRequest)
	w.page.Inject(shortenWaits)
	w.open("bubbletrouble?seed=4").Shoot(3)
	quit(w.page)
	browsertest.Until(t, "an acknowledgement to get through", func() bool { return attempts.Load() >= 3 })
	wantTurns(t, w.verified(0), 3)
	if totals := gjson.Parse(w.server.Get("/api/v1/analytics?game=bubbletrouble")); totals.Get("games").Int() != 1 || totals.Get("turns").Int() != 3 {
		t.Errorf("counted as %s games and %s turns", totals.Get("games"), totals.Get("turns"))
	}
}

func TestAJumpOfTheClockChangesNothing(t *testing.T) {
	testenv.Slow(t)
	w := newWorld(t, browsertest.Phone)
	p := w.open("marshfall?seed=4")
	for _, days := range []int{1, -2} {
		p.Shoot(1)
		p.Do(`{ const now = Date.now; Date.now = () => now() + %s * 864e5; }`, days)
	}
	p.Shoot(1)
	recording := w.finish(0)
	wantTurns(t, recording, 3)
	if age := time.Since(w.server.Summary(recording.Start.ID).Received); end(recording).Tick != 3*240 || age.Abs() > time.Hour {
		t.Errorf("three seconds ended in %s, dated %s ago", end(recording).Raw, age)
	}
}

func TestPlayGoesOnWhenUploadsAreBlockedAndStorageThrows(t *testing.T) {
	testenv.Slow(t)
	w := newWorld(t, browsertest.Phone)
	p := w.page
	p.AllowErrors(failedRequest)
	p.Inject(shortenWaits)
	p.Inject(`for (const name of ["indexedDB", "localStorage", "sessionStorage"]) {
		Object.defineProperty(window, name, {get() { throw new DOMException("denied", "SecurityError"); }});
	}`)
	w.set(onUploads(offline))
	w.open("bubbletrouble?seed=4").Shoot(3)
	quit(p)
	p.Wait(`waits.at(-1) >= 16000`)
	// Only the waits after failures have jitter, and so fractions.
	waits := browsertest.Eval[[]float64](p, `waits.filter((ms) => !Number.isInteger(ms))`)
	for i, ms := range waits[:5] {
		if least := float64(int(1000) << i); ms <= least || ms >= 2*least {
			t.Errorf("the waits between retries were %v ms", waits)
		}
	}
	w.set(nil)
	wantTurns(t, w.verified(0), 3)
}
