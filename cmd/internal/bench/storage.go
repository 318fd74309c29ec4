package main

import (
	"bytes"
	"context"
	"errors"
	"io"

	"github.com/tidemark-replay/tidemark/cmd/internal/server"
)

func (b *bench) size(ctx context.Context) (result, error) {
	small, large, err := b.bothHistories(ctx)
	if err != nil {
		return result{}, err
	}
	r := result{holds: true}
	for _, h := range []*history{small, large} {
		var stored, text int64
		for n := range h.games {
			g := &b.games[n%len(b.games)]
			text += int64(len(g.startLine(n)) + len(g.text))
		}
		if err := h.open(ctx, func(backend *server.Backend) (err error) {
			stored, err = backend.Store.Size(ctx)
			return err
		}); err != nil {
			return r, err
		}
		stored -= h.emptyBytes
		r.add(6*stored <= text, "**1/%.1f** at %d games: %d bytes against %d", float64(text)/float64(stored), h.games, stored/int64(h.games), text/int64(h.games))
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

func (b *bench) memory(ctx context.Context) (result, error) {
	small, large, err := b.bothHistories(ctx)
	if err != nil {
		return result{}, err
	}
	r := result{holds: true}
	compare := func(name string, small, large usage) {
		r.add(large.peakMB <= 1.25*small.peakMB, "%s **%.2fx**, %.0f MB, %.0f s", name, large.peakMB/small.peakMB, large.peakMB, large.wall.Seconds())
	}
	compare("`reindex`", small.reindex, large.reindex)
	for _, format := range []string{"jsonl", "csv", "parquet"} {
		var took [2]usage
		for i, h := range []*history{small, large} {
			p := b.command(ctx, "export", "--db", h.path, "--format", format, "--out", "-")
			p.Stdout = io.Discard
			if took[i], err = p.run(); err != nil {
				return r, err
			}
		}
		compare(format, took[0], took[1])
	}
	return r, nil
}
