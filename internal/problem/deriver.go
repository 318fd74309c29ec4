package problem

import (
	"context"
	"slices"

	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/verifier"
)

// Deriver keeps the inbox in step with reruns.
type Deriver struct{}

var _ verifier.Deriver = Deriver{}

// Watch implements [verifier.Deriver].
func (Deriver) Watch(run *verifier.Run) verifier.Watcher { return &watcher{run: run} }

// Save implements [verifier.Deriver].
func (Deriver) Save(ctx context.Context, tx *store.Tx, watchers []verifier.Watcher) error {
	seqs := make([]int64, len(watchers))
	for i, w := range watchers {
		seqs[i] = w.(*watcher).run.Recording.Seq
	}
	// Nearly every recording is sound, and for those this query is all the work.
	troubled, err := withOccurrences(ctx, tx, seqs)
	for i := 0; i < len(watchers) && err == nil; i++ {
		if w := watchers[i].(*watcher); len(w.faults)+len(w.reports) > 0 || slices.Contains(troubled, seqs[i]) {
			err = w.save(ctx, tx)
		}
	}
	return err
}

func (w *watcher) save(ctx context.Context, tx *store.Tx) error {
	recording := &w.run.Recording.Summary
	for i := range w.reports {
		if err := w.reports[i].insert(ctx, tx, recording); err != nil {
			return err
		}
	}
	var found []occurrence
	for _, f := range w.faults {
		id, err := problemFor(ctx, tx, f.cause, f.source)
		if err != nil {
			return err
		}
		found = append(found, occurrence{problem: id, source: f.source, evidence: encode(f.evidence)})
	}
	return settle(ctx, tx, recording, found)
}

// Forget implements [verifier.Deriver].
func (Deriver) Forget(ctx context.Context, tx *store.Tx, seqs []int64) error {
	troubled, err := withOccurrences(ctx, tx, seqs)
	if err != nil {
		return err
	}
	reported, err := store.Collect(ctx, tx, store.ScanOne[int64], `SELECT id FROM reports WHERE recording IN `+store.Among(seqs))
	for i := 0; i < len(reported) && err == nil; i++ {
		_, err = tx.ExecContext(ctx, `DELETE FROM reports WHERE id = $1`, reported[i])
	}
	for i := 0; i < len(troubled) && err == nil; i++ {
		err = settle(ctx, tx, &store.Summary{Seq: troubled[i]}, nil)
	}
	return err
}

// Reset implements [verifier.Deriver]. A problem's row stays, so that it keeps its
// number and is not announced again. So do reports, which no rerun can change.
func (Deriver) Reset(ctx context.Context, tx *store.Tx) error {
	return each(ctx, tx, []string{
		`DELETE FROM occurrences`,
		`DELETE FROM problem_tallies`,
		`DELETE FROM problem_players`,
		`UPDATE problems SET recordings = 0, demos = 0, players = 0, first_seen = 0, last_seen = 0`,
	})
}

func withOccurrences(ctx context.Context, q store.Querier, seqs []int64) ([]int64, error) {
	return store.Collect(ctx, q, store.ScanOne[int64], `SELECT DISTINCT recording FROM occurrences WHERE recording IN `+store.Among(seqs))
}

// Spared returns those of the recordings that retention must keep: the ones that
// have an open problem or an unread report. One that awaits a rerun may turn out to
// have either, so it is spared too, which matters most during a reindex.
func Spared(ctx context.Context, q store.Querier, seqs []int64) ([]int64, error) {
	list := store.Among(seqs)
	return store.Collect(ctx, q, store.ScanOne[int64], `
		SELECT recording FROM occurrences WHERE recording IN `+list+`
			AND (SELECT status FROM problems WHERE id = occurrences.problem) = 'open'
		UNION SELECT recording FROM reports WHERE recording IN `+list+`
			GROUP BY recording HAVING COUNT(*) FILTER (WHERE state = 'unread') > 0
		UNION SELECT recording FROM queue WHERE recording IN `+list)
}
