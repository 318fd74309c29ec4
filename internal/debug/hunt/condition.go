package hunt

import (
	"context"
	"slices"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/expression"
	"github.com/tidemark-replay/tidemark/internal/observe"
	"github.com/tidemark-replay/tidemark/replay"
)

// Condition is one that is tested at each turn.
type Condition struct {
	source     string
	expression *expression.Expression
}

// ParseCondition compiles a condition. Its error is an [*expression.Error].
func ParseCondition(source string) (*Condition, error) {
	compiled, err := observe.CompileCondition(source)
	return &Condition{source, compiled}, err
}

func (c *Condition) reads(id sourceID) bool {
	return c.expression.Reads(func(path expression.Path) bool {
		read := root
		for _, name := range path {
			read = read.child(name)
		}
		return read == id
	})
}

// A tester tests the conditions at each turn of one game.
type tester struct {
	*hunter
	evaluator *expression.Evaluator
	moment    observe.Moment

	reached map[*Condition]*replay.Finding
	// unknown has why each condition was last unknown, or nil once it has been known.
	unknown map[*Condition]*expression.Unknown
	// avoidedAt is the first turn that was to be avoided, or 0.
	avoidedAt int
	err       error
}

func (r *hunter) newTester(ctx context.Context, from *position) *tester {
	w := &tester{hunter: r, moment: observe.Moment{Info: r.info, Start: &from.start, Turns: from.turns}}
	if r.Reach != nil || r.Avoid != nil {
		w.evaluator, w.reached, w.unknown = expression.NewEvaluator(ctx, &w.moment), map[*Condition]*replay.Finding{}, map[*Condition]*expression.Unknown{}
	}
	return w
}

// observe returns the engine on which to play the game.
func (w *tester) observe(e replay.Engine) replay.Engine {
	if w.evaluator == nil {
		return e
	}
	return observe.Turns(e, w.Game, func(turn *engine.Turn, before, after observe.State) bool {
		m := &w.moment
		m.Turns, m.Turn, m.Before, m.After = m.Turns+1, turn, before, after
		for _, c := range w.Reach {
			if w.holds(c) && w.reached[c] == nil && w.avoidedAt == 0 {
				w.reached[c] = &replay.Finding{Kind: Reached, Turn: m.Turns, Tick: turn.Tick, Cause: c.source, What: c.source + " holds"}
			}
		}
		if w.avoidedAt == 0 && slices.ContainsFunc(w.Avoid, w.holds) {
			w.avoidedAt = m.Turns
		}
		return true
	})
}

func (w *tester) holds(c *Condition) bool {
	holds, err := w.evaluator.Holds(c.expression)
	unknown := expression.AsUnknown(err)
	if earlier, tested := w.unknown[c]; !tested || earlier != nil {
		w.unknown[c] = unknown
	}
	if err != nil && unknown == nil {
		w.err = err
	}
	return holds
}
