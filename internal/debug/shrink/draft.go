package shrink

import (
	"context"
	"iter"
	"slices"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/replay"
)

// draft is a script in the making. Its methods return changed copies.
type draft struct {
	start  replay.Start
	inputs []replay.Line
	// endTick is where it stops, unless it is open: then it runs until its
	// last turn has settled.
	endTick int64
	open    bool
}

func draftOf(recording *replay.Recording, endTick int64) draft {
	start := replay.Start{Game: recording.Start.Game, Seed: recording.Start.Seed, Level: recording.Start.Level, SavedState: recording.Start.SavedState}
	d := draft{start: start, inputs: inputsOf(recording), endTick: endTick}
	for _, line := range recording.Lines {
		if line.Type == replay.InputLine || line.Type == replay.EndLine {
			d.endTick = max(d.endTick, line.Tick)
		}
	}
	return d
}

// inputsOf returns the inputs without their numbers or anything about the player.
func inputsOf(recording *replay.Recording) (inputs []replay.Line) {
	for _, line := range recording.Lines {
		if line.Type == replay.InputLine {
			inputs = append(inputs, replay.Line{Type: replay.InputLine, Tick: line.Tick, Input: line.Input})
		}
	}
	return inputs
}

func (d draft) script(expected ...replay.Line) *replay.Recording {
	lines := slices.Clone(d.inputs)
	if !d.open {
		end := replay.Line{Type: replay.EndLine, Tick: d.endTick}
		for _, expect := range expected {
			if expect.Claim.Outcome == engine.Quit {
				end.Claim = replay.Claim{Has: replay.FieldOutcome, Outcome: engine.Quit}
			}
		}
		lines = append(lines, end)
	}
	return &replay.Recording{Start: d.start, Lines: append(lines, expected...)}
}

func (d draft) newCase(from *replay.Recording, about string, expected ...replay.Line) *Case {
	return &Case{Script: d.script(expected...), From: from.Start.ID, About: about}
}

// before keeps the inputs up to a tick, and ends there.
func (d draft) before(tick int64) draft {
	n := 0
	for n < len(d.inputs) && d.inputs[n].Tick <= tick {
		n++
	}
	d.inputs, d.endTick = d.inputs[:n:n], tick
	return d
}

// until ends the draft where a finding shows.
func (d draft) until(f *replay.Finding) draft {
	if f.Kind != replay.EnginePanic {
		return d.before(f.Tick)
	}
	// A panic's tick is the last that the game reached. It came on the way to
	// the next input, or to the end.
	cut := d.before(f.Tick)
	cut.endTick = d.endTick
	if len(cut.inputs) < len(d.inputs) {
		cut.endTick = d.inputs[len(cut.inputs)].Tick
	}
	return cut
}

func (d draft) without(from, to int) draft {
	d.inputs = slices.Concat(d.inputs[:from], d.inputs[to:])
	return d
}

func (d draft) withoutPoses(e replay.Engine) draft {
	info := replay.Describe(e, d.start.Game)
	d.inputs = slices.DeleteFunc(slices.Clone(d.inputs), func(line replay.Line) bool {
		action := info.Action(line.Input.Action)
		return action != nil && action.Pose
	})
	return d
}

// fromPositions yields drafts that start from a later position and keep only the
// inputs after it, fewest first.
func (d draft) fromPositions(ctx context.Context, e replay.Engine) iter.Seq[draft] {
	const mostKept = 12
	return func(yield func(draft) bool) {
		for first := len(d.inputs); first > 0 && first >= len(d.inputs)-mostKept; first-- {
			// The position is taken as late as it can be: just before the first
			// input that is kept, or a little before the end.
			tick := max(d.endTick-engine.TicksPerSecond, d.inputs[first-1].Tick)
			if first < len(d.inputs) {
				tick = d.inputs[first].Tick
			}
			level, err := replay.Position(ctx, e, d.without(first, len(d.inputs)).script(), tick)
			if err != nil {
				continue
			}
			later := d.without(0, first)
			later.start.Level, later.start.SavedState, later.endTick = level, nil, d.endTick-tick
			for i := range later.inputs {
				later.inputs[i].Tick -= tick
			}
			if !yield(later) {
				return
			}
		}
	}
}
