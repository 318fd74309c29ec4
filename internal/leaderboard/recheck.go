package leaderboard

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/tidemark-replay/tidemark/internal/store"
)

// Run keeps the entries in step with their games' builds, until ctx ends.
func (b *Boards) Run(ctx context.Context) {
	for ticks := time.Tick(5 * time.Second); ; {
		if err := b.Recheck(ctx); store.NeedsLogging(ctx, err) {
			slog.ErrorContext(ctx, "checking the leaderboards failed and will be tried again", "error", err)
		}
		select {
		case <-ticks:
		case <-ctx.Done():
			return
		}
	}
}

// Recheck reruns the entries that were last checked on another build than their game's. One that no longer
// plays the same leaves its boards, and comes back if a later build plays it as it was.
func (b *Boards) Recheck(ctx context.Context) error {
	// This steps through the index from each game to the next.
	games, err := store.Collect(ctx, b.store.Reader(), store.ScanOne[string], `WITH RECURSIVE games (found) AS (SELECT MIN(game) FROM entries
		UNION ALL SELECT (SELECT MIN(game) FROM entries WHERE game > found) FROM games WHERE found IS NOT NULL) SELECT found FROM games WHERE found IS NOT NULL`)
	for _, game := range games {
		err = errors.Join(err, b.recheckGame(ctx, game))
	}
	return err
}

func (b *Boards) recheckGame(ctx context.Context, game string) error {
	const batch = 32
	for {
		r, err := b.rulesOf(ctx, game)
		var stale []Entry
		// Two ranges of the index skip those that are up to date, which <> would read.
		for _, side := range []string{"<", ">"} {
			if err == nil && len(stale) == 0 {
				stale, err = selectEntries(ctx, b.store.Reader(), `entries AS e WHERE game = $1 AND checked `+side+` $2 LIMIT $3`, game, r.build, batch)
			}
		}
		if len(stale) == 0 {
			return err
		}
		for i := range stale {
			if stale[i].holds, err = b.stillHolds(ctx, r, &stale[i]); err != nil {
				return err
			}
		}
		if err := b.store.Write(ctx, func(tx *store.Tx) (err error) {
			for i := 0; i < len(stale) && err == nil; i++ {
				err = change(ctx, tx, &stale[i], `UPDATE entries SET checked = $2, holds = $3 WHERE id = $1`, r.build, store.OneIf(stale[i].holds))
			}
			return err
		}); err != nil {
			return err
		}
	}
}

func (b *Boards) stillHolds(ctx context.Context, r rules, e *Entry) (bool, error) {
	p, err := b.rerun(ctx, r, e.Recording, e.Level)
	if cannotRerun(ctx, err) {
		// A module that hangs runs out of fuel, so a timeout says only that the server is busy.
		return e.holds && errors.Is(err, context.DeadlineExceeded), nil
	}
	return err == nil && p.holds && p.Score == e.Score, err
}
