package verifier

import (
	"context"
	"log/slog"

	"github.com/tidemark-replay/tidemark/internal/store"
)

// save stores reruns in one transaction: their verdicts, their turn tables and all that is
// derived from them.
func (v *Verifier) save(ctx context.Context, done []*finished) error {
	if len(done) == 0 {
		return nil
	}
	var saved []*finished
	err := v.config.Store.Write(ctx, func(tx *store.Tx) error {
		for _, f := range done {
			held, err := v.config.Store.Finish(tx, f.lease)
			if held && f.keepsVerdict {
				err = v.conclude(tx, f)
			} else if held {
				saved, err = append(saved, f), v.saveVerdict(ctx, tx, f)
			}
			if err != nil {
				return err
			}
		}
		for _, deriver := range v.config.Derivers {
			if err := v.derive(ctx, tx, deriver, saved); err != nil {
				return err
			}
		}
		for _, f := range saved {
			if err := v.conclude(tx, f); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	for _, f := range saved {
		v.config.Judged(f.Recording.Verdict, f.took)
		if len(f.turnLog) > 0 {
			v.logging.Lock()
			_, _ = v.config.TurnLog.Write(f.turnLog) // a closed log must not stop verification
			v.logging.Unlock()
		}
	}
	return nil
}

func (v *Verifier) saveVerdict(ctx context.Context, tx *store.Tx, f *finished) error {
	db := v.config.Store
	for key, encoded := range f.tables {
		if err := db.SaveTurnTable(tx, key, encoded); err != nil {
			return err
		}
	}
	// The inbox merges the finding with the client's own errors, and fills again after a reindex.
	if f.forInbox {
		if err := db.EnqueueInbox(ctx, tx, &f.Recording); err != nil {
			return err
		}
	}
	return db.SaveVerdict(ctx, tx, &f.Recording)
}

// derive gives reruns to a deriver. If it fails on them together it is given each alone,
// and those on which it still fails are marked for a retry.
func (v *Verifier) derive(ctx context.Context, tx *store.Tx, deriver Deriver, saved []*finished) error {
	reruns := make([]*Rerun, len(saved))
	for i, f := range saved {
		reruns[i] = &f.Rerun
	}
	failure, err := tx.Try(func(tx *store.Tx) error { return deriver.Save(ctx, tx, reruns) })
	if failure == nil {
		return err
	}
	if len(saved) == 1 {
		slog.ErrorContext(ctx, "a recording is left out of derived tables, and will be tried again",
			"tables", deriver.Name(), "recording", saved[0].Recording.ID, "error", failure)
		v.config.Failed(deriver.Name())
		saved[0].retry = true
		return err
	}
	for i := 0; i < len(saved) && err == nil; i++ {
		err = v.derive(ctx, tx, deriver, saved[i:i+1])
	}
	return err
}

// conclude queues a retry, or else removes the turn tables that no deriver counts any more.
func (v *Verifier) conclude(tx *store.Tx, f *finished) error {
	stale := store.TurnTableKey{Seq: f.Recording.Seq, Lines: f.Recording.Judged}
	switch {
	case f.retry:
		return v.config.Store.Postpone(tx, f.lease, v.backoff(quickRetries+f.lease.Postponed))
	case f.leftForBrowser:
		if err := v.config.Store.LeaveForBrowser(tx, f.lease); err != nil {
			return err
		}
	}
	switch {
	case f.first:
		return nil
	case f.Table == nil:
		stale.Lines++
	}
	return v.config.Store.DeleteTurnTablesBefore(tx, stale)
}
