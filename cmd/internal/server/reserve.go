package server

import (
	"context"
	"log/slog"
	"time"
)

// keepReserve checks every five seconds that the reserve file is in place, until ctx ends. It logs
// when the disk fills, and when it has room again.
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
