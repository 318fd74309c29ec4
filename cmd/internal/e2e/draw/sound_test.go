package draw

import (
	"math"
	"slices"
	"testing"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/browsertest"
)

type event struct {
	Type  string `json:"type"`
	Combo int    `json:"combo"`
}

// listen returns the peak level in each 70 ms of the events' sound.
func listen(p *browsertest.Page, events ...event) []float64 {
	return browsertest.Eval[[]float64](p, `probes.listen(%s)`, events)
}

func TestSounds(t *testing.T) {
	p := open(t, browsertest.Phone)

	var all []event
	for _, name := range []string{
		engine.EventShot, engine.EventSwap, engine.EventLand, engine.EventInsert, engine.EventMiss, engine.EventPop,
		engine.EventFall, engine.EventTide, engine.EventRollBack, engine.EventJoin, engine.EventDanger,
		engine.EventWin, engine.EventLoss,
	} {
		levels := listen(p, event{Type: name})
		if peak, end := slices.Max(levels), levels[len(levels)-1]; peak < 0.02 || peak > 0.4 || end > 0 {
			t.Errorf("%s peaks at %.3f and ends at %v, want it audible, gentle and finished", name, peak, end)
		}
		all = append(all, event{Type: name}, event{Type: name})
	}
	if peak := slices.Max(listen(p, all...)); peak >= 1 {
		t.Errorf("all the sounds at once clip at %.2f", peak)
	}
	if peak := slices.Max(listen(p, event{Type: "toString"})); peak > 0 {
		t.Errorf("an unknown event sounds at %.2f", peak)
	}

	for combo, want := range map[int]int{0: 3, 1: 4, 2: 5, 5: 8, 50: 9} {
		levels := listen(p, event{Type: engine.EventPop, Combo: combo})
		// A note that has died away for 70 ms is far quieter than a new one.
		loud := slices.Max(levels) / 2
		if notes := len(slices.DeleteFunc(levels, func(level float64) bool { return level < loud })); notes != want {
			t.Errorf("combo step %d has %d notes, want %d", combo, notes, want)
		}
	}

}

func TestSoundWaitsForAGestureObeysMuteAndCanBeMissing(t *testing.T) {
	p := open(t, browsertest.Phone)
	p.Do(`window.AudioContext = class extends AudioContext { constructor() { super(); window.audio = this; } };
		for (const {prototype} of [AudioScheduledSourceNode, AudioBufferSourceNode]) {
			const {start} = prototype;
			prototype.start = function (when) { start.call(this, when); window.tones++; window.sample = this.buffer; };
		}
		window.speaker = probes.createSound();
		window.hear = () => { window.tones = 0; speaker.play([{type: "pop", combo: 0}]); return tones; };
		onclick = () => speaker.unlock()`)
	expect := func(when string, want int) {
		t.Helper()
		if got := browsertest.Eval[int](p, `hear()`); got != want {
			t.Errorf("%s: %d tones, want %d", when, got, want)
		}
	}
	expect("before a gesture", 0)
	p.Tap(browsertest.Point{X: 50, Y: 50})
	p.Wait(`audio.state === "running"`)
	expect("after a gesture", 3)
	p.Wait(`hear() === 1`)
	got, want := browsertest.Eval[[]float64](p, `probes.levels(sample)`), listen(p, event{Type: engine.EventPop})
	if len(got) < 4 || slices.Max(want[len(got):]) > 0.002 ||
		!slices.EqualFunc(got, want[:len(got)], func(a, b float64) bool { return math.Abs(a-b) < 0.02 }) {
		t.Errorf("the sample has the levels %.3f, and the cue %.3f", got, want)
	}
	p.Do(`speaker.setMuted(true)`)
	expect("muted", 0)
	p.Wait(`audio.state === "suspended"`)
	p.Do(`speaker.setMuted(false)`)
	p.Wait(`audio.state === "running"`)
	expect("unmuted", 1)

	p.Do(`delete window.AudioContext;
		speaker = probes.createSound();
		speaker.unlock(); speaker.setMuted(true); speaker.setMuted(false)`)
	expect("without Web Audio", 0)
}
