package analytics

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/verifier"
)

var _ verifier.Deriver = (*Analytics)(nil)

// rerunTime bounds a rerun that the verifier does not.
const rerunTime = 30 * time.Second

// Save is [verifier.Deriver.Save].
func (a *Analytics) Save(ctx context.Context, tx *store.Tx, watchers []verifier.Watcher) error {
	recordings := make([]int64, len(watchers))
	for i, w := range watchers {
		recordings[i] = w.(*watcher).entry.recording
	}
	b, entries, err := a.begin(ctx, tx, recordings)
	if err != nil {
		return err
	}
	counted := map[int64]*entry{}
	for i := range entries {
		counted[entries[i].recording] = &entries[i]
	}
	for _, w := range watchers {
		w := w.(*watcher)
		if err := b.replace(ctx, counted[w.entry.recording], w); err != nil {
			return err
		}
	}
	return b.write(ctx)
}

func (b *batch) replace(ctx context.Context, old *entry, w *watcher) error {
	if old != nil {
		if w.entry.repeats(old) {
			return nil
		}
		earlier := w.earlier
		if w.earlierLines != old.lines {
			earlier = nil
		}
		// If the old turns must stay in, then the new ones must stay out.
		if taken, err := b.takeBack(ctx, old, earlier); !taken {
			return err
		}
		if err := old.erase(ctx, b.tx); err != nil {
			return err
		}
	}
	return b.add(ctx, w.series, w.entry, w.played)
}

// takeBack subtracts what an entry stands for, rerunning its game unless p is given.
// A game that can no longer be rerun must not hold up the others, so that is only
// logged.
func (b *batch) takeBack(ctx context.Context, e *entry, p *played) (taken bool, err error) {
	if p == nil && e.state.counted() {
		limited, cancel := context.WithTimeout(ctx, rerunTime)
		defer cancel()
		if p, err = b.rerunEntry(limited, e, true); errors.Is(err, store.ErrUnavailable) || ctx.Err() != nil {
			return false, errors.Join(err, context.Cause(ctx))
		} else if err != nil {
			slog.WarnContext(ctx, `a game could not be taken out of the rollups; "tidemark reindex" mends them`, "recording", e.recording, "error", err)
			return false, nil
		}
	}
	var name seriesName
	if err := b.tx.QueryRowContext(ctx, `SELECT game, device FROM analytics_series WHERE id = $1`, e.series).Scan(&name.game, &name.device); err != nil {
		return false, err
	}
	err = b.count(ctx, name, e, p, -1)
	return err == nil, err
}

func (a *Analytics) rerunEntry(ctx context.Context, e *entry, judge bool) (*played, error) {
	r, err := a.store.LoadSeq(ctx, e.recording)
	if err != nil {
		return nil, err
	}
	return a.rerun(ctx, r, e.lines, judge)
}

// Forget is [verifier.Deriver.Forget]. It reruns each recording.
func (a *Analytics) Forget(ctx context.Context, tx *store.Tx, seqs []int64) error {
	b, entries, err := a.begin(ctx, tx, seqs)
	if err != nil {
		return err
	}
	for i := range entries {
		if _, err := b.takeBack(ctx, &entries[i], nil); err != nil {
			return err
		}
		if err := entries[i].erase(ctx, tx); err != nil {
			return err
		}
	}
	return b.write(ctx)
}

// Reset is [verifier.Deriver.Reset].
func (a *Analytics) Reset(ctx context.Context, tx *store.Tx) error {
	for _, table := range []string{"analytics_rollups", "analytics_games", "analytics_words", "analytics_series"} {
		if _, err := tx.ExecContext(ctx, `DELETE FROM `+table); err != nil {
			return err
		}
	}
	return nil
}
