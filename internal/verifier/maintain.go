package verifier

import (
	"context"
	"slices"
	"time"

	"github.com/tidemark-replay/tidemark/internal/store"
)

// Settle reruns every recording that is waiting, games in progress included, and
// returns when all have their verdicts. Other verifiers may share the work. If
// progress is not nil, it is told now and then how many are left.
func (v *Verifier) Settle(ctx context.Context, progress func(left int64)) error {
	db := v.config.Store
	if err := db.HurryAll(ctx); err != nil {
		return err
	}
	first, err := db.Backlog(ctx, 0)
	if err != nil || first.Due == 0 {
		return err
	}
	ctx, stop := context.WithCancelCause(ctx)
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		v.work(ctx, stop)
	}()
	defer func() { stop(nil); <-stopped }()

	for left := first.Due; left > 0; {
		if progress != nil {
			progress(left)
		}
		// Counting visits each row, so a long queue is counted less often.
		if !pause(ctx, 5*time.Millisecond+min(time.Duration(left)*50*time.Microsecond, 2*time.Second)) {
			return context.Cause(ctx)
		}
		// Recordings that come meanwhile are not waited for, as they may never stop.
		backlog, err := db.Backlog(ctx, first.Last)
		if err != nil {
			return err
		}
		left = backlog.Due
	}
	return nil
}

// Reset empties the derived tables and queues every recording, in one transaction.
// Any verifier then fills them again, so an interruption loses nothing.
func (v *Verifier) Reset(ctx context.Context) error {
	return v.config.Store.WriteMuch(ctx, func(tx *store.Tx) error {
		for _, deriver := range v.config.Derivers {
			if err := deriver.Reset(ctx, tx); err != nil {
				return err
			}
		}
		return v.config.Store.RequeueAll(ctx, tx)
	})
}

// Spare returns those of some recordings that must not be deleted.
type Spare func(ctx context.Context, q store.Querier, seqs []int64) ([]int64, error)

// Delete removes the recordings that a filter chooses, with all that was derived
// from them, and returns how many they were. spare may be nil.
func (v *Verifier) Delete(ctx context.Context, filter store.Filter, spare Spare) (deleted int, err error) {
	const perWrite = 64 // uploads wait for each of these writes
	var seqs []int64
	flush := func() error {
		n, err := v.deleteSome(ctx, filter, seqs, spare)
		deleted, seqs = deleted+n, nil
		return err
	}
	for summary, err := range v.config.Store.Summaries(ctx, filter) {
		if err != nil {
			return deleted, err
		}
		if seqs = append(seqs, summary.Seq); len(seqs) == perWrite {
			if err := flush(); err != nil {
				return deleted, err
			}
		}
	}
	if len(seqs) > 0 {
		err = flush()
	}
	return deleted, err
}

func (v *Verifier) deleteSome(ctx context.Context, filter store.Filter, seqs []int64, spare Spare) (int, error) {
	var doomed []int64
	err := v.config.Store.Write(ctx, func(tx *store.Tx) error {
		// The filter is applied again, since an idle recording may just have grown.
		filter.Seqs = seqs
		chosen, err := store.Select(ctx, tx, filter)
		var spared []int64
		if err == nil && spare != nil {
			spared, err = spare(ctx, tx, seqs)
		}
		if err != nil {
			return err
		}
		for i := range chosen {
			if !slices.Contains(spared, chosen[i].Seq) {
				doomed = append(doomed, chosen[i].Seq)
			}
		}
		if len(doomed) == 0 {
			return nil
		}
		for _, deriver := range v.config.Derivers {
			if err := deriver.Forget(ctx, tx, doomed); err != nil {
				return err
			}
		}
		for _, seq := range doomed {
			if err := v.config.Store.Delete(ctx, tx, seq); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return 0, err
	}
	return len(doomed), nil
}
