package saved

import (
	"context"
	"database/sql"
	"log/slog"
	"slices"
	"time"

	"github.com/tidemark-replay/tidemark/internal/explore"
	"github.com/tidemark-replay/tidemark/internal/problem"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/verifier"
)

// Watcher checks games against the watches, and puts what it finds in the inbox. As a
// [verifier.Deriver] it only queues each rerun game. Checking a game twice does no harm, so
// any number of watchers may share a database.
type Watcher struct {
	Explorer *explore.Explorer
}

var _ verifier.Deriver = Watcher{}

// Name implements [verifier.Deriver].
func (Watcher) Name() string { return "watches" }

// Counted implements [verifier.Deriver]. Watches count no turns.
func (Watcher) Counted(context.Context, store.Querier, []int64) ([]store.TurnTableKey, error) {
	return nil, nil
}

// Save implements [verifier.Deriver].
func (Watcher) Save(ctx context.Context, tx *store.Tx, reruns []*verifier.Rerun) error {
	games, err := store.Collect(ctx, tx, store.ScanOne[string], `SELECT DISTINCT game FROM questions WHERE watched = 1`)
	for i := 0; i < len(reruns) && err == nil; i++ {
		if r := &reruns[i].Recording; slices.Contains(games, r.Game) {
			_, err = tx.ExecContext(ctx, `INSERT INTO watch_queue (recording) VALUES ($1) ON CONFLICT DO NOTHING`, r.Seq)
		}
	}
	return err
}

// Forget implements [verifier.Deriver].
func (Watcher) Forget(ctx context.Context, tx *store.Tx, seqs []int64) error {
	return dequeue(ctx, tx, seqs)
}

func dequeue(ctx context.Context, tx *store.Tx, seqs []int64) (err error) {
	for i := 0; i < len(seqs) && err == nil; i++ {
		_, err = tx.ExecContext(ctx, `DELETE FROM watch_queue WHERE recording = $1`, seqs[i])
	}
	return err
}

// Reset implements [verifier.Deriver]. The reruns that follow queue every game again.
func (Watcher) Reset(context.Context, *store.Tx) error { return nil }

// Run checks new games, and past ones for each new watch, until ctx ends.
func (w Watcher) Run(ctx context.Context) {
	for ticks := time.Tick(time.Second); ctx.Err() == nil; {
		if err := w.Drain(ctx); store.NeedsLogging(ctx, err) {
			slog.ErrorContext(ctx, "the watches failed and will be tried again", "error", err)
		}
		select {
		case <-ticks:
		case <-ctx.Done():
		}
	}
}

// Drain checks games until none is left.
func (w Watcher) Drain(ctx context.Context) error {
	for {
		if more, err := w.step(ctx); err != nil || !more {
			return err
		}
	}
}

const gamesPerStep = 64

// step checks some queued games, and some past ones for each watch. It reports whether there may be more.
func (w Watcher) step(ctx context.Context) (more bool, _ error) {
	db := w.Explorer.Store
	// The queue is read first. A watch that is made in between then finds those games among the past ones.
	queued, err := store.Collect(ctx, db.Reader(), store.ScanOne[int64], `SELECT recording FROM watch_queue ORDER BY recording LIMIT $1`, gamesPerStep)
	if err != nil {
		return false, err
	}
	watches, err := selectQuestions(ctx, db.Reader(), `watched = 1`)
	if err == nil && queued != nil {
		err = w.checkQueued(ctx, watches, queued)
	}
	more = len(queued) == gamesPerStep
	for i := 0; i < len(watches) && err == nil; i++ {
		if watches[i].Checking {
			more = true
			err = w.checkPast(ctx, &watches[i])
		}
	}
	return more, err
}

func (w Watcher) checkQueued(ctx context.Context, watches []Question, queued []int64) error {
	db := w.Explorer.Store
	recordings, err := store.Select(ctx, db.Reader(), store.Filter{Seqs: queued})
	found := make([]explore.Found, len(watches))
	for i := 0; i < len(watches) && err == nil; i++ {
		found[i], err = w.Explorer.Check(ctx, watches[i].Question, recordings)
	}
	if err != nil {
		return err
	}
	return db.Write(ctx, func(tx *store.Tx) error {
		outdated, err := rerunSince(ctx, tx, recordings)
		done := without(queued, outdated)
		for i := 0; i < len(watches) && err == nil; i++ {
			err = save(ctx, tx, &watches[i], done, found[i])
		}
		if err != nil {
			return err
		}
		return dequeue(ctx, tx, done)
	})
}

// checkPast takes a watch some way further back through its game's recordings.
func (w Watcher) checkPast(ctx context.Context, watch *Question) error {
	db := w.Explorer.Store
	page, err := db.List(ctx, store.Filter{Game: watch.Selection.Game}, watch.unchecked, gamesPerStep)
	if err != nil {
		return err
	}
	found, err := w.Explorer.Check(ctx, watch.Question, page.Recordings)
	if err != nil {
		return err
	}
	return db.Write(ctx, func(tx *store.Tx) error {
		outdated, err := rerunSince(ctx, tx, page.Recordings)
		if err == nil {
			err = save(ctx, tx, watch, without(store.SeqsOf(page.Recordings), outdated), found)
		}
		if err == nil {
			_, err = tx.ExecContext(ctx, `UPDATE questions SET unchecked = $1 WHERE id = $2 AND query = $3 AND unchecked = $4`,
				sql.NullString{String: string(page.Older), Valid: page.Older != ""}, watch.ID, watch.query, string(watch.unchecked))
		}
		return err
	})
}

func without(seqs, others []int64) []int64 {
	return slices.DeleteFunc(slices.Clone(seqs), func(seq int64) bool { return slices.Contains(others, seq) })
}

// rerunSince returns those of some recordings that have had another rerun since they were read. That has queued them again.
func rerunSince(ctx context.Context, tx *store.Tx, recordings []store.Summary) ([]int64, error) {
	now, err := store.Select(ctx, tx, store.Filter{Seqs: store.SeqsOf(recordings)})
	return store.SeqsOf(slices.DeleteFunc(now, func(is store.Summary) bool {
		return slices.ContainsFunc(recordings, func(was store.Summary) bool {
			return was.Seq == is.Seq && was.Judgement == is.Judgement && was.Outdated == is.Outdated
		})
	})), err
}

// save stores what a watch found in the recordings that it checked, unless it has changed meanwhile.
func save(ctx context.Context, tx *store.Tx, watch *Question, checked []int64, found explore.Found) error {
	same, err := selectQuestions(ctx, tx, `id = $1 AND watched = 1 AND query = $2`, watch.ID, watch.query)
	if same == nil {
		return err
	}
	if found.Failure != "" {
		if _, err := tx.ExecContext(ctx, `UPDATE questions SET failure = $1 WHERE id = $2`, found.Failure, watch.ID); err != nil {
			return err
		}
	}
	breaches := map[int64]problem.Breach{}
	for _, seq := range checked {
		if row, holds := found.First[seq]; holds {
			breaches[seq] = problem.Breach{Turn: row.Turn, Tick: row.Tick}
		}
	}
	return same[0].Watch().Save(ctx, tx, checked, breaches)
}
