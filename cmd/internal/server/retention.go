package server

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/tidemark-replay/tidemark/internal/problem"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/team"
)

// Prune deletes the recordings that have had no line since a time, and returns how
// many they were.
func (b *Backend) Prune(ctx context.Context, idleSince time.Time) (int, error) {
	deleted, err := b.Maintenance.Delete(ctx, store.Filter{IdleSince: idleSince}, problem.Spared(idleSince))
	b.metrics.pruned.Add(float64(deleted))
	return deleted, errors.Join(err, b.Maintenance.Audit(team.WithVisitor(ctx, team.Visitor{Name: "retention"}), deleted, "that had run out of time"))
}

// keepReserve watches the room on the database's disk, until ctx ends.
func (b *Backend) keepReserve(ctx context.Context) {
	var failing bool
	for ticks := time.Tick(5 * time.Second); ; {
		err := b.Store.KeepReserve(ctx)
		if err != nil && !failing {
			slog.ErrorContext(ctx, "no space can be reserved for deleting; free some, or delete recordings", "error", err)
		} else if err == nil && failing {
			slog.InfoContext(ctx, "the disk has room again")
		}
		failing = err != nil
		select {
		case <-ticks:
		case <-ctx.Done():
			return
		}
	}
}

// keepRetention prunes now and every hour, until ctx ends.
func (b *Backend) keepRetention(ctx context.Context) {
	if b.config.Retention <= 0 {
		return
	}
	for hourly := time.Tick(time.Hour); ; {
		deleted, err := b.Prune(ctx, time.Now().Add(-b.config.Retention))
		if err != nil && ctx.Err() == nil {
			slog.ErrorContext(ctx, "pruning failed and will be tried again", "error", err)
		}
		if deleted > 0 {
			slog.InfoContext(ctx, "deleted recordings past the retention period", "recordings", deleted)
		}
		select {
		case <-hourly:
		case <-ctx.Done():
			return
		}
	}
}
