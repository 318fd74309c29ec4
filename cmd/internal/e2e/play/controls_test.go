package play

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/google/go-cmp/cmp"

	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
	"github.com/tidemark-replay/tidemark/replay"
)

func second(p *browsertest.Page) { p.Advance(time.Second, browsertest.LongFrame) }

// summary describes each move, and with exact each shot's angle, or else its side.
func summary(recording *replay.Recording, exact bool) (list []string) {
	for _, line := range moves(recording) {
		switch {
		case line.Input.Action != "fire":
			list = append(list, line.Input.Action)
		case exact:
			list = append(list, fmt.Sprint(line.Pointer().Type, " ", line.Input.Args[0]))
		default:
			list = append(list, fmt.Sprintf("%s %+.0f", line.Pointer().Type, math.Copysign(1, float64(line.Input.Args[0]))))
		}
	}
	return list
}

func TestAPointerAimsFiresCancelsAndSwaps(t *testing.T) {
	for pointer, touch := range map[string]bool{"touch": true, "mouse": false} {
		t.Run(pointer, func(t *testing.T) {
			w := newWorld(t, browsertest.Screen{Width: 360, Height: 640, PixelRatio: 1, Touch: touch})
			p := w.open("marshfall?seed=3")
			left, right := p.OnBoard(0.3, 0.4), p.OnBoard(0.7, 0.4)
			shooter, next := p.OnBoard(0.5, 0.945), p.OnBoard(0.375, 0.96)
			p.WaitVisible("#hint")

			p.Down(left)
			p.Move(right)
			second(p)
			p.Up(right)
			second(p)
			p.Wait(`document.querySelector("#hint").hidden`)

			p.Down(left)
			p.Move(shooter)
			second(p)
			p.WaitVisible("#cancelling")
			p.Up(shooter)

			p.Down(left)
			p.Keys(kb.Escape)
			p.Up(left)

			p.Tap(next)
			p.Tap(left)
			second(p)
			if !browsertest.Eval[bool](p, `scrollY === 0 && visualViewport.scale === 1`) {
				t.Error("playing scrolled or zoomed the page")
			}

			recording := w.finish(0)
			if diff := cmp.Diff([]string{pointer + " +1", "swap", pointer + " -1"}, summary(recording, false)); diff != "" {
				t.Fatal(diff)
			}
			fire, turn := moves(recording)[0], linesOf(recording, replay.TurnLine)[0]
			if guide := fire.Guide(); guide.Angle != fire.Input.Args[0] || guide.Tick != fire.Tick || !cmp.Equal(guide.Place, turn.Claim.Landed) {
				t.Errorf("the guide in %s does not foretell %s", fire.Raw, turn.Raw)
			}
		})
	}
}

func TestKeysAndTheirButtonsPlay(t *testing.T) {
	w := newWorld(t, browsertest.Phone)
	p := w.open("bubbletrouble?seed=3")
	p.Keys(kb.ArrowLeft + kb.ArrowLeft + " ")
	second(p)
	p.WaitText("#announcer", "Holding")
	p.Keys(kb.ArrowRight, chromedp.ModifierShift)
	p.Keys("s ")
	second(p)
	for _, button := range []string{"#right", "#right", "#left", "#swap", "#fire"} {
		p.Click(button)
	}
	second(p)
	// Autofill sends a keydown that has no key.
	p.Do(`dispatchEvent(new Event("keydown"))`)
	// Space must not press the button that was last tapped.
	p.Click("#swap")
	p.Keys(" ")
	want := []string{"key -400", "swap", "key -375", "swap", "key -175", "swap", "key -175"}
	if diff := cmp.Diff(want, summary(w.finish(0), true)); diff != "" {
		t.Error(diff)
	}
}

func TestAHeldArrowSweepsAndTheAimIsSampled(t *testing.T) {
	testenv.Slow(t)
	w := newWorld(t, browsertest.Phone)
	p := w.open("bubbletrouble?seed=3")
	p.Keys("s")
	arrow := p.Centre("#right")
	p.Down(arrow)
	p.Advance(2*time.Second, 50*time.Millisecond)
	p.Up(arrow)
	aims := linesOf(w.finish(0), replay.InputLine)[1:]
	if len(aims) < 5 || aims[len(aims)-1].Input.Args[0] != 14000 {
		t.Fatalf("the aim did not sweep to its limit: %v", aims)
	}
	for i, aim := range aims[1:] {
		if aim.Tick-aims[i].Tick < 24 {
			t.Errorf("%s comes too soon after %s", aim.Raw, aims[i].Raw)
		}
	}
}

func TestPausingStopsTheClock(t *testing.T) {
	testenv.Slow(t)
	w := newWorld(t, browsertest.Phone)
	p := w.open("marshfall?seed=3")
	p.Shoot(1)
	for _, pause := range []func(){
		func() { p.Keys(kb.Escape) },
		func() { p.Click(`.hud [data-do="pause"]`) },
		func() { p.SetHidden(true); p.SetHidden(false) },
	} {
		pause()
		p.WaitText("#pause", "Seed 3")
		p.Advance(time.Minute, browsertest.LongFrame)
		p.Keys("s")
		resume(p, "#pause")
		p.Wait(`!document.querySelector("#pause").open`)
		second(p)
	}
	if recording := w.finish(0); end(recording).Tick != 4*240 || len(moves(recording)) != 1 {
		t.Errorf("four seconds and one shot ended in %s after %d moves", end(recording).Raw, len(moves(recording)))
	}
}
