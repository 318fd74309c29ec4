package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/tidemark-replay/tidemark/cmd/internal/server"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/replay"
)

const (
	smallTurns  = 1_000_000
	largeTurns  = 10 * smallTurns
	historyDays = 28
)

// A history is a database of games spread evenly over the days before today. They are
// stored as an import stores them, and each is rerun and rolled up.
type history struct {
	path  string
	games int
	// age is how long before today the last of them was played.
	age time.Duration
	// module is the build that they were played on, or nil for the current one.
	module []byte
	// emptyBytes is what the database took before the first game.
	emptyBytes int64
}

func today() time.Time { return time.Now().UTC().Truncate(24 * time.Hour) }

func daysAgo(days int) string { return today().AddDate(0, 0, -days).Format(time.DateOnly) }

// history returns the database of so many turns, which is filled only once.
func (b *bench) history(ctx context.Context, turns int) (*history, error) {
	if h := b.histories[turns]; h != nil {
		return h, nil
	}
	games, err := b.played(ctx)
	if err != nil {
		return nil, err
	}
	h := &history{path: filepath.Join(b.dir, fmt.Sprint(turns, ".db")), games: b.scaled(turns/turnsInGame + 1)}
	if err := h.fill(ctx, games); err != nil {
		return nil, err
	}
	b.histories[turns] = h
	return h, nil
}

func (b *bench) bothHistories(ctx context.Context) (small, large *history, err error) {
	if small, err = b.history(ctx, smallTurns); err == nil {
		large, err = b.history(ctx, largeTurns)
	}
	return small, large, err
}

func (h *history) open(ctx context.Context, use func(*server.Backend) error) error {
	backend, err := server.OpenBackend(ctx, server.Config{DB: h.path})
	if err != nil {
		return err
	}
	return errors.Join(use(backend), backend.Close())
}

func (h *history) fill(ctx context.Context, games []game) error {
	const length, perWrite = historyDays * 24 * time.Hour, 4096
	first, apart := today().Add(-length-h.age), length/time.Duration(h.games)
	// A server stores its static files when it starts, and those are not the games'.
	s, err := server.Open(ctx, server.Config{DB: h.path})
	if err != nil {
		return err
	}
	if err := s.Close(); err != nil {
		return err
	}
	return h.open(ctx, func(backend *server.Backend) (err error) {
		if h.module != nil {
			games = onBuild(games, h.module)
			if _, err := backend.Store.AddBuild(ctx, h.module, []string{gameName}, store.Origin{}); err != nil {
				return err
			}
		}
		h.emptyBytes, err = backend.Store.Size(ctx)
		for n := 0; n < h.games && err == nil; {
			var uploads []store.Upload
			for ; n < h.games && len(uploads) < perWrite; n++ {
				g := &games[n%len(games)]
				start := g.start(n)
				start.Received = first.Add(time.Duration(n) * apart)
				uploads = append(uploads, store.Upload{Recording: &replay.Recording{Start: start, Lines: g.Lines}})
			}
			_, err = backend.Store.Append(ctx, uploads...) // a refusal shows in the count of verdicts
		}
		if err = cmp.Or(err, backend.Drain(ctx, nil)); err != nil {
			return err
		}
		verified, err := backend.Store.Count(ctx, store.Filter{Verdict: replay.Verified})
		if err == nil && verified != int64(h.games) {
			err = fmt.Errorf("only %d of %d games were verified", verified, h.games)
		}
		return err
	})
}
