package server

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/tidemark-replay/tidemark/internal/leaderboard"
	"github.com/tidemark-replay/tidemark/internal/problem"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/team"
)

// Prune deletes the recordings that have had no line since a time, and returns their
// number. It spares those that the inbox or a leaderboard still needs.
func (b *Backend) Prune(ctx context.Context, idleSince time.Time) (int, error) {
	deleted, err := b.Maintenance.Delete(ctx, store.Filter{IdleSince: idleSince}, func(ctx context.Context, q store.Querier, seqs []int64) ([]int64, error) {
		forInbox, inboxErr := problem.Spared(idleSince)(ctx, q, seqs)
		forBoards, err := leaderboard.Spared(ctx, q, seqs)
		return append(forInbox, forBoards...), errors.Join(inboxErr, err)
	})
	b.metrics.pruned.Add(float64(deleted))
	return deleted, errors.Join(err, b.Maintenance.Audit(team.WithVisitor(ctx, team.Visitor{Name: "retention"}), deleted, "that had run out of time"))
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
