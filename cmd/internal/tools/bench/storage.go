package main

import (
	"bytes"
	"context"
	"errors"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tidemark-replay/tidemark/cmd/internal/server"
)

func (b *bench) size(ctx context.Context) (result, error) {
	small, large, err := b.bothHistories(ctx)
	if err != nil {
		return result{}, err
	}
	r := result{holds: true}
	compare := func(how string, games int, stored int64) {
		var text int64
		for n := range games {
			g := &b.games[n%len(b.games)]
			text += int64(len(g.startLine(n)) + len(g.text))
		}
		r.add(3*stored <= text, "**1/%.1f** (%d bytes) for %d games %s", float64(text)/float64(stored), stored/int64(games), games, how)
	}
	games := b.scaled(3000)
	added, err := b.sizeInParts(ctx, games)
	if err != nil {
		return r, err
	}
	compare("sent as they were played", games, added)
	for _, h := range []*history{small, large} {
		var stored int64
		if err := h.open(ctx, func(backend *server.Backend) (err error) {
			stored, err = backend.Store.Size(ctx)
			return err
		}); err != nil {
			return r, err
		}
		compare("sent whole", h.games, stored-h.emptyBytes)
	}
	s, err := b.serveTidemark(ctx, small.path)
	if err != nil {
		return r, err
	}
	same, all := 0, min(len(b.games), small.games)
	for n := 0; n < all && err == nil; n++ {
		var download []byte
		if download, err = s.get("/api/v1/recordings/" + b.games[n].start(n).ID); bytes.Equal(download, b.games[n].whole(n)) {
			same++
		}
	}
	r.add(same == all, "%d of %d downloads the same", same, all)
	_, stopErr := s.stop()
	return r, errors.Join(err, stopErr)
}

// sizeInParts returns what some games add to a database when they come as they do
// from players: a few lines at a time, among those of some hundred other games.
func (b *bench) sizeInParts(ctx context.Context, games int) (added int64, _ error) {
	const sizeMetric, playersEach = "tidemark_database_bytes", 4
	c := &crowd{games: b.games}
	err := b.withServer(ctx, false, new(usage), func(s *service) error {
		before, err := s.metrics()
		if err != nil {
			return err
		}
		var senders errgroup.Group
		for range connections {
			senders.Go(func() error { return c.uploadUnpaced(s, playersEach, games) })
		}
		err = senders.Wait()
		for last := before; err == nil; time.Sleep(idleAfter) {
			var now map[string]float64
			if now, err = s.metrics(); now[waitingMetric] == 0 && now[verifiedMetric] == last[verifiedMetric] {
				added = int64(now[sizeMetric] - before[sizeMetric])
				break
			}
			last = now
		}
		return err
	})
	return added, err
}

func (b *bench) memory(ctx context.Context) (result, error) {
	small, large, err := b.bothHistories(ctx)
	if err != nil {
		return result{}, err
	}
	r := result{holds: true}
	for _, args := range [][]string{
		{"export", "--out", "-", "--format", "jsonl"},
		{"export", "--out", "-", "--format", "csv"},
		{"export", "--out", "-", "--format", "parquet"},
		{"reindex"},
	} {
		var took [2]usage
		for i, h := range []*history{small, large} {
			if took[i], err = b.command(ctx, append(args, "--db", h.path)...).run(); err != nil {
				return r, err
			}
		}
		ratio := took[1].peakMB / took[0].peakMB
		r.add(ratio <= 1.25, "%s **%.2fx**, %.0f MB, %.0f s", args[len(args)-1], ratio, took[1].peakMB, took[1].wall.Seconds())
	}
	return r, nil
}
