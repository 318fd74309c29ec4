package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/tidemark-replay/tidemark/cmd/internal/demo"
	"github.com/tidemark-replay/tidemark/cmd/internal/server"
)

// demoBudget leaves time for the reruns within a wait of fifteen seconds.
const demoBudget = 5 * time.Second

// fillDemo leaves a database that has recordings alone and is no error then, so the
// same command can start the server again.
func fillDemo(ctx context.Context, s *server.Server) error {
	began := time.Now()
	games, err := demo.Fill(ctx, s.Backend, demo.Options{Now: began, Budget: demoBudget})
	switch {
	case errors.Is(err, demo.ErrNotEmpty):
		slog.Warn("--demo added nothing, since it fills only an empty database; name a new one with --db")
	case err != nil:
		return fmt.Errorf("--demo: %w", err)
	default:
		slog.Info("bots played the demo's games", "games", games, "took", time.Since(began).Round(time.Millisecond))
	}
	return nil
}
