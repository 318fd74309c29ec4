// Package until owns running a recording forward or back to where a condition holds.
package until

import (
	"cmp"
	"context"
	"errors"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/expression"
	"github.com/tidemark-replay/tidemark/internal/observe"
	"github.com/tidemark-replay/tidemark/replay"
)

// Stop is a frame. Its Turn is the one that settles there, if the condition is about turns, and otherwise 0.
type Stop struct {
	Tick int64 `json:"tick"`
	Turn int   `json:"turn,omitempty"`
}

// Search looks for a condition in one game.
type Search struct {
	Engine    replay.Engine
	Recording *replay.Recording
	// End is the game's last tick.
	End int64
	// Condition is from [observe.CompileCondition].
	Condition *expression.Expression
	// From is left out. Its Turn may be 0, for a frame that comes after all the turns of its tick.
	From Stop
	Back bool
}

// Find returns the nearest stop, or nil. A condition about turns stops at each turn for which it holds. One
// about the state alone stops at each tick in which it comes to hold, if it still does at the next input or frame.
//
// Its error is an [*expression.Unknown] if the condition was unknown wherever it was tested.
func (s *Search) Find(ctx context.Context) (stop *Stop, err error) {
	t := &tester{Search: s, moment: observe.Moment{Info: replay.Describe(s.Engine, s.Recording.Start.Game), Start: &s.Recording.Start}}
	t.evaluator = expression.NewEvaluator(ctx, &t.moment)
	if s.Condition.Reads(observe.NeedsTurn) {
		stop, err = t.findTurn(ctx)
	} else {
		stop, err = t.findTick(ctx)
	}
	if err = cmp.Or(t.err, context.Cause(ctx), err); err == nil && !t.known && t.unknown != nil {
		return nil, t.unknown
	}
	return stop, err
}

type tester struct {
	*Search
	moment    observe.Moment
	evaluator *expression.Evaluator
	known     bool
	unknown   *expression.Unknown
	err       error
}

// holds resets the evaluator's work limit each time, since a search tests far more moments than a question
// does. The context bounds the search.
func (t *tester) holds() bool {
	t.evaluator.Renew()
	holds, err := t.evaluator.Holds(t.Condition)
	if unknown := expression.AsUnknown(err); unknown != nil {
		t.unknown = unknown
	} else {
		t.known, t.err = true, cmp.Or(t.err, err)
	}
	return holds
}

func (t *tester) findTurn(ctx context.Context) (found *Stop, _ error) {
	done := false
	e := observe.Turns(t.Engine, t.Recording.Start.Game, func(turn *engine.Turn, before, after observe.State) bool {
		m := &t.moment
		m.Turn, m.Turns, m.Before, m.After = turn, m.Turns+1, before, after
		order := cmp.Or(cmp.Compare(turn.Tick, t.From.Tick), cmp.Compare(m.Turns, cmp.Or(t.From.Turn, m.Turns)))
		if (t.Back && order < 0 || !t.Back && order > 0) && t.holds() {
			found = &Stop{turn.Tick, m.Turns}
		}
		done = t.err != nil || t.Back && order >= 0 || !t.Back && found != nil
		return !done
	})
	if _, err := replay.Rerun(ctx, e, t.Recording, replay.Options{SkipInvariants: true}); !done {
		return found, err
	}
	return found, nil
}

// findTick looks back over ever longer stretches, since a game runs far faster while its state is not read.
func (t *tester) findTick(ctx context.Context) (*Stop, error) {
	if !t.Back {
		return t.findIn(ctx, t.From.Tick, t.End)
	}
	for to, length := t.From.Tick-1, int64(8*engine.TicksPerSecond); to >= 0; to, length = to-length, 4*length {
		if stop, err := t.findIn(ctx, max(to-length, -1), to); stop != nil || err != nil {
			return stop, err
		}
	}
	return nil, nil
}

// findIn searches after one tick and up to another, frame by frame, and then the frame that it found tick by tick.
func (t *tester) findIn(ctx context.Context, from, to int64) (*Stop, error) {
	before, at, err := t.walk(ctx, from, min(to, t.End), engine.TicksPerFrame)
	if err == nil && at > before+1 {
		_, at, err = t.walk(ctx, before, at, 1)
	}
	if err != nil || at < 0 {
		return nil, err
	}
	return &Stop{Tick: at}, nil
}

// walk tests the state at a tick, and then at each stride and input. It returns the first two tests, or
// going back the last two, of which the earlier failed and the later held. Those are -1 if there are none.
// Before tick 0 nothing holds.
func (t *tester) walk(ctx context.Context, from, to, stride int64) (before, at int64, err error) {
	tap := &observe.Tap{Engine: t.Engine}
	game, err := replay.NewRecorder(ctx, tap, t.Recording.Start, replay.Options{SkipInvariants: true})
	if err != nil {
		return -1, -1, err
	}
	defer game.Finish() //nolint:errcheck // it only frees the machine
	before, at = -1, -1
	lines, held, previous := t.Recording.Lines, false, int64(-1)
	for tick := max(from, 0); tick <= to && t.err == nil && ctx.Err() == nil; {
		next := 0
		for next < len(lines) && (lines[next].Type != replay.InputLine || lines[next].Tick <= tick) {
			next++
		}
		if err := errors.Join(game.Play(lines[:next]), game.Advance(tick)); err != nil || game.Status().Outcome == engine.Crashed {
			return before, at, err
		}
		lines = lines[next:]
		if t.moment.After, err = tap.State(false); err != nil {
			return before, at, err
		}
		holds := t.holds()
		if holds && !held && tick > from {
			if before, at = previous, tick; !t.Back {
				break
			}
		}
		held, previous, tick = holds, tick, max(min(tick+stride, to), tick+1)
		if len(lines) > 0 {
			tick = min(tick, lines[0].Tick)
		}
	}
	return before, at, nil
}
