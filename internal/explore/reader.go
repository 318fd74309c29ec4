package explore

import (
	"context"
	"math"
	"time"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/expression"
	"github.com/tidemark-replay/tidemark/internal/observe"
	"github.com/tidemark-replay/tidemark/internal/text/excerpt"
)

// A reader works out expressions over one game at a time.
type reader struct {
	*expression.Evaluator
	scope
	ctx      context.Context
	explorer *Explorer
	// reran says that it has rerun the game, and rerunFailed that this fell short of some turn.
	reran, rerunFailed bool
}

// begin moves to another game.
func (r *reader) begin(g *game) {
	r.game, r.reran, r.rerunFailed = g, false, false
	r.Renew()
}

var errNoRerun = &expression.Unknown{Cause: "the game could not be rerun on its build"}

// whyUnknown returns nil unless an expression's error says that its value is unknown.
func (r *reader) whyUnknown(e *expression.Expression, err error) *expression.Unknown {
	unknown := expression.AsUnknown(err)
	if unknown != nil && r.rerunFailed && readsState(e) {
		return errNoRerun
	}
	return unknown
}

func (e *Explorer) newReader(ctx context.Context, zone *time.Location) *reader {
	r := &reader{ctx: ctx, explorer: e, scope: scope{zone: zone}}
	r.Evaluator = expression.NewEvaluator(ctx, &r.scope)
	return r
}

// count returns how many moments of a kind the game has.
func (r *reader) count(of Unit) int {
	switch of {
	case Turns:
		return r.table.Turns
	case Events:
		return len(r.table.Events)
	default:
		return 1
	}
}

// each moves to each moment of a kind in order, and calls visit there until that returns false
// or an error. With withState it reruns the game, and turns that the rerun fails to reach have no state.
func (r *reader) each(of Unit, withState bool, visit func() (more bool, err error)) (err error) {
	next, more := 0, r.count(of) > 0
	step := func(_ *engine.Turn, before, after observe.State) bool {
		r.at, r.before, r.after = moment{of, next}, before, after
		next++
		more, err = visit()
		if err == nil {
			err = context.Cause(r.ctx)
		}
		more = more && err == nil && next < r.count(of)
		return more
	}
	if withState && more {
		r.reran = true
		if failure := r.explorer.rerun(r.ctx, r.game, step); failure != nil {
			return failure
		}
		r.rerunFailed = more
	}
	for more {
		step(nil, nil, nil)
	}
	r.before, r.after = nil, nil
	return err
}

// mayHold reports whether a condition could hold at any turn, as far as the turn table tells.
func (r *reader) mayHold(condition *expression.Expression) bool {
	for i := range r.table.Turns {
		r.at = moment{Turns, i}
		if r.MayHold(condition, isOfState) {
			return true
		}
	}
	return false
}

// needsRerun reports whether it takes a rerun to tell where a condition holds.
func (r *reader) needsRerun(condition *expression.Expression) bool {
	return readsState(condition) && r.mayHold(condition)
}

// test works out a condition here. If it is unknown, it says why.
func (r *reader) test(condition *expression.Expression) (holds bool, unknown *expression.Unknown, err error) {
	if readsState(condition) && !r.MayHold(condition, isOfState) {
		return false, nil, nil
	}
	if holds, err = r.Holds(condition); err == nil {
		return holds, nil, nil
	} else if unknown = r.whyUnknown(condition, err); unknown != nil {
		return false, unknown, nil
	}
	return false, nil, err
}

// find returns the first moment at which a condition holds. If there is none, unknown says why
// that is not certain, or is nil.
func (r *reader) find(condition *expression.Expression) (found *moment, unknown *expression.Unknown, _ error) {
	err := r.each(subjectOf(condition), r.needsRerun(condition), func() (bool, error) {
		holds, cause, err := r.test(condition)
		if holds {
			found, unknown = new(r.at), nil
		} else if unknown == nil {
			unknown = cause
		}
		return !holds, err
	})
	return found, unknown, err
}

// value is [reader.test] for an expression of any type, which may be nil.
func (r *reader) value(e *expression.Expression) (value any, unknown *expression.Unknown, err error) {
	if e == nil {
		return nil, nil, nil
	}
	value, err = r.Value(e)
	// Sums of numbers up to this size stay finite, and so do their squares.
	const maxNumber = 1e100
	switch v := value.(type) {
	case float64:
		if math.IsNaN(v) || math.Abs(v) > maxNumber {
			return nil, errNotNumber, nil
		}
	case string:
		value = excerpt.Of(v, maxTextRunes)
	case []any:
		value = excerpt.Of(expression.Literal(v[:min(len(v), maxTextRunes)]), maxTextRunes)
	case []int, map[string]any:
		value = excerpt.Of(expression.Literal(v), maxTextRunes)
	}
	if err == nil {
		return value, nil, nil
	} else if unknown = r.whyUnknown(e, err); unknown != nil {
		return nil, unknown, nil
	}
	return nil, nil, err
}
