package viewer

import (
	"context"
	"slices"

	"github.com/tidemark-replay/tidemark/replay"
)

// A game that settles a turn at once can have many in one tick. A tick's frame comes after
// them all, so each is shown by a frame that stops short of its own input.

// cause is the input that settled a turn in the tick in which it began.
type cause struct {
	input *replay.Line
	// line is its index among the recording's lines, and inputsBefore counts the inputs before it.
	line, inputsBefore int
}

// crowded reports whether a turn cannot be previewed at the tick before it: it settles at
// tick 0, or in the same tick as the turn before.
func (r *run) crowded(t turn) bool {
	before := r.turn(t.Number - 1)
	return t.Began == t.Tick && (t.Tick == 0 || before != nil && before.Tick == t.Tick)
}

// separateTurns finds the turns' causes if any is crowded. A rerun does not tell them, so it
// plays the inputs again one by one. The rerun has already reported whatever stops that.
func (r *run) separateTurns(ctx context.Context, recording *replay.Recording) {
	if !slices.ContainsFunc(r.turns, r.crowded) {
		return
	}
	var current *cause
	recorder, err := replay.NewRecorder(ctx, r.engine, recording.Start, replay.Options{SkipInvariants: true, OnTurn: func(given *replay.Turn) {
		if t := r.turn(given.Number); t != nil && current != nil && t.Began == t.Tick {
			t.cause, t.sharesTick = current, r.crowded(*t)
			if t.sharesTick {
				t.previewTick = t.Tick
			}
		}
	}})
	if err != nil {
		return
	}
	inputs := 0
	for i := 0; i < len(recording.Lines) && err == nil && ctx.Err() == nil; i++ {
		line := &recording.Lines[i]
		if line.Type != replay.InputLine {
			continue
		}
		current = nil
		if err = recorder.Advance(line.Tick); err == nil {
			current = &cause{line, i, inputs}
			err = recorder.Input(line.Input)
		}
		inputs++
	}
	_, _, _ = recorder.Finish() // only to free the machine
}

// cut returns the input before which the frame in view stops, or nil if it has all of its tick's.
func (v *view) cut() *cause {
	if t := v.panes[0].turn(v.chosen); t != nil && t.sharesTick && t.Tick == v.tick {
		return t.cause
	}
	return nil
}

// upToFrame returns the recording without the inputs of this tick that the frame in view lacks.
func (v *view) upToFrame() *replay.Recording {
	if cut := v.cut(); cut != nil {
		return cut.before(v.Recording)
	}
	return v.Recording
}

func (c *cause) before(recording *replay.Recording) *replay.Recording {
	return &replay.Recording{Start: recording.Start, Lines: recording.Lines[:c.line]}
}
