package export

import (
	"context"
	"io"
	"iter"
	"slices"

	"github.com/tidemark-replay/tidemark/internal/analytics"
	"github.com/tidemark-replay/tidemark/internal/parallel"
	"github.com/tidemark-replay/tidemark/internal/turntable"
)

// A listed game is a match of the list with an index.
type listed struct {
	*analytics.Match
	list int
}

// WriteLists writes what one or two analytics lists hold, in place of the export's Selection. Two
// are told apart by a last column, in which they are A and B. JSON Lines has each recording once.
func (e *Export) WriteLists(ctx context.Context, w io.Writer, lists ...*analytics.List) (Totals, error) {
	var selections []analytics.Selection
	for _, l := range lists {
		selections = append(selections, l.Subset.Selection)
	}
	facts, err := e.factColumns(ctx, selections...)
	if err != nil {
		return Totals{}, err
	}
	checked := slices.ContainsFunc(selections, func(s analytics.Selection) bool { return s.HasUnchecked() })
	return e.write(ctx, w, &writer{facts: facts, sides: len(lists) > 1, checked: checked}, func(ctx context.Context, t *writer, failure *error) iter.Seq[batch] {
		return parallel.Map(e.matches(ctx, lists, failure), func(m listed) batch {
			if e.Format == JSONL {
				return t.recording(ctx, m.Summary)
			}
			return t.rows(ctx, m.Summary, m.Table, m.Turns, selections[m.list].Location(), m.list)
		})
	})
}

func (e *Export) matches(ctx context.Context, lists []*analytics.List, failure *error) iter.Seq[listed] {
	return func(yield func(listed) bool) {
		written := map[int64]bool{}
		for i, l := range lists {
			for m, err := range l.All(ctx) {
				if *failure = err; err != nil {
					return
				} else if written[m.Summary.Seq] {
					continue
				}
				if e.Format == JSONL && i < len(lists)-1 {
					written[m.Summary.Seq] = true
				}
				if !yield(listed{m, i}) {
					return
				}
			}
		}
	}
}

// totalColumns follow the game's own in an export with a row for each game.
var totalColumns = []source[*turntable.Table]{
	{column{"ticks", integer}, func(t *turntable.Table) cell { return numberCell(t.Totals[turntable.FinalTick]) }},
	{column{"score", integer}, func(t *turntable.Table) cell { return numberCell(t.Totals[turntable.FinalScore]) }},
}
