package explore

import (
	"context"
	"errors"

	"github.com/tidemark-replay/tidemark/internal/analytics"
	"github.com/tidemark-replay/tidemark/internal/expression"
	"github.com/tidemark-replay/tidemark/internal/store"
)

// Found is what [Explorer.Check] finds in some recordings.
type Found struct {
	// First has the first row that meets the condition in each recording that has one, by [store.Summary.Seq].
	First map[int64]Row
	// Failure says why the condition could not be tested in some recording, or is empty.
	Failure string
}

// Check tests some recordings against a question's condition, on one core and behind the verifier. It takes
// only those that are verified and in the selection, whatever their dates. The question must
// have passed [Explorer.Prepare] once; a field that no build has any more is then no error.
func (e *Explorer) Check(ctx context.Context, q Question, recordings []store.Summary) (found Found, _ error) {
	query := q.Selection.Query()
	for _, name := range []string{"from", "to", "checked"} {
		query.Del(name)
	}
	selection, selectionErr := analytics.ParseSelection(query)
	condition, err := expression.CompileCondition(q.Where, fixedSchema())
	if refusal := errors.Join(selectionErr, err); refusal != nil {
		return Found{Failure: refusal.Error()}, nil //nolint:nilerr // trying again would not help
	}
	games, _, err := e.load(ctx, &selection, pointersTo(recordings), columnsFor(condition))
	found.First = map[int64]Row{}
	r := e.newReader(ctx, selection.Location())
	// A condition that is too much work for one game after another would hold up the other watches.
	const maxStopped = 3
	for i, stopped := 0, 0; i < len(games) && err == nil && stopped < maxStopped; i++ {
		r.begin(games[i])
		if readsState(condition) {
			if err := e.yield(ctx, func() {}); err != nil {
				return found, err
			}
		}
		var at *moment
		err = e.inSlot(ctx, func() (err error) {
			at, _, err = r.find(condition)
			return err
		})
		switch {
		case at != nil:
			found.First[r.Seq] = r.row(*at)
		case errors.Is(err, expression.ErrTooMuchWork):
			found.Failure, err = err.Error(), nil
			stopped++
		case r.rerunFailed:
			found.Failure = "recording " + r.ID + " could not be rerun on its build"
		}
	}
	return found, err
}
