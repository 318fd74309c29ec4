package problem

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"math"

	"github.com/tidemark-replay/tidemark/internal/store"
)

// Example is a recording that has a problem.
type Example struct {
	Recording store.Summary
	Source    Source
	Evidence
}

// Cursor is a position in a list that is newest first, fit for a URL. The empty one is
// the start.
type Cursor string

func cursorAt(millis, id int64) Cursor { return Cursor(fmt.Sprintf("%d.%d", millis, id)) }

func (c Cursor) parse() (millis, id int64, err error) {
	if c == "" {
		return math.MaxInt64, 0, nil
	} else if _, err := fmt.Sscanf(string(c), "%d.%d", &millis, &id); err != nil {
		return 0, 0, Refusal("that is not a place in the list")
	}
	return millis, id, nil
}

// Examples returns up to most of a problem's recordings, newest first, and the
// cursor of the older ones if there are any.
func (in *Inbox) Examples(ctx context.Context, id int64, from Cursor, most int) (examples []Example, older Cursor, err error) {
	seen, seq, err := from.parse()
	if err != nil {
		return nil, "", err
	}
	examples, err = store.Collect(ctx, in.store.Reader(), func(rows *sql.Rows, e *Example) error {
		var evidence []byte
		if err := rows.Scan(&e.Recording.Seq, &seen, &e.Source, &evidence); err != nil {
			return err
		}
		e.Recording.Received = store.Moment(seen)
		return json.Unmarshal(evidence, &e.Evidence)
	}, `SELECT recording, seen, source, evidence FROM occurrences WHERE problem = $1 AND (seen, recording) < ($2, $3)
		ORDER BY seen DESC, recording DESC LIMIT $4`, id, seen, seq, most+1)
	if err != nil {
		return nil, "", err
	}
	if len(examples) > most {
		examples = examples[:most]
		older = cursorAt(examples[most-1].Recording.Received.UnixMilli(), examples[most-1].Recording.Seq)
	}
	return examples, older, summarise(ctx, in.store.Reader(), examples, func(e *Example) *store.Summary { return &e.Recording })
}

// summarise fills in each item's summary, of which only the Seq need be set.
func summarise[T any](ctx context.Context, q store.Querier, items []T, summaryOf func(*T) *store.Summary) error {
	seqs := make([]int64, len(items))
	for i := range items {
		seqs[i] = summaryOf(&items[i]).Seq
	}
	summaries, err := store.Select(ctx, q, store.Filter{Seqs: seqs})
	for _, summary := range summaries {
		for i, seq := range seqs {
			if seq == summary.Seq {
				*summaryOf(&items[i]) = summary
			}
		}
	}
	return err
}
