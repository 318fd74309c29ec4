package verifier

import (
	"context"
	"errors"
	"log/slog"
	"slices"

	"github.com/tidemark-replay/tidemark/internal/store"
)

// save stores reruns in one transaction. If a deriver refuses that, each is tried
// by itself, and the one at fault keeps its verdict alone. It returns the leases
// that it did not end.
func (v *Verifier) save(ctx context.Context, batch []*finished) (unsaved []store.Lease, err error) {
	if len(batch) == 0 {
		return nil, nil
	}
	switch err = v.commit(ctx, batch); {
	case err == nil:
		return nil, nil
	case errors.Is(err, store.ErrUnavailable):
	case len(batch) > 1:
		err = nil
		for one := range slices.Chunk(batch, 1) {
			left, oneErr := v.save(ctx, one)
			unsaved, err = append(unsaved, left...), errors.Join(err, oneErr)
		}
		return unsaved, err
	default:
		slog.ErrorContext(ctx, "a recording is left out of derived tables", "recording", batch[0].summary.ID, "error", err)
		clear(batch[0].watchers)
		if err = v.commit(ctx, batch); err == nil {
			return nil, nil
		}
	}
	for _, f := range batch {
		unsaved = append(unsaved, f.lease)
	}
	return unsaved, err
}

func (v *Verifier) commit(ctx context.Context, batch []*finished) error {
	var judged []*finished
	err := v.config.Store.Write(ctx, func(tx *store.Tx) error {
		for _, f := range batch {
			if held, err := v.config.Store.Judge(ctx, tx, f.lease, f.summary); err != nil {
				return err
			} else if held {
				judged = append(judged, f)
			}
		}
		return v.derive(ctx, tx, judged)
	})
	if err != nil {
		return err
	}
	for _, f := range judged {
		if v.config.Judged != nil {
			v.config.Judged(f.summary.Verdict, f.took)
		}
		if len(f.turnLog) > 0 {
			v.logging.Lock()
			_, _ = v.config.TurnLog.Write(f.turnLog) // a closed log must not stop verification
			v.logging.Unlock()
		}
	}
	return nil
}

func (v *Verifier) derive(ctx context.Context, tx *store.Tx, judged []*finished) error {
	for i, deriver := range v.config.Derivers {
		watchers := make([]Watcher, 0, len(judged))
		for _, f := range judged {
			if f.watchers[i] != nil {
				watchers = append(watchers, f.watchers[i])
			}
		}
		if len(watchers) == 0 {
			continue
		}
		if err := deriver.Save(ctx, tx, watchers); err != nil {
			return err
		}
	}
	return nil
}
