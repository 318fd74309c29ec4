package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidemark-replay/tidemark/cmd/internal/server"
	"github.com/tidemark-replay/tidemark/internal/catalog/modulefile"
	"github.com/tidemark-replay/tidemark/web"
)

// olderModule returns today's module under another name, so a server runs it as it would
// any stored build.
func olderModule() []byte {
	return modulefile.Stamp(slices.Clone(web.Module()), strings.Repeat("0", 64))
}

// storedIngest sends the same games to two servers, one of which has them on a stored build.
func (b *bench) storedIngest(ctx context.Context) (result, error) {
	games, err := b.played(ctx)
	if err != nil {
		return result{}, err
	}
	module := olderModule()
	var native, stored load
	if err := b.withServer(ctx, false, &native.usage, func(first *service) error {
		return b.withServer(ctx, false, &stored.usage, func(second *service) error {
			const rounds = 3
			length, older := b.scaledTime(4*time.Second), onBuild(games, module)
			err := second.addBuild(ctx, module)
			for i := 0; i < rounds && err == nil; i++ {
				if err = native.send(ctx, first, games, length, true); err == nil {
					err = stored.send(ctx, second, older, length, true)
				}
			}
			return err
		})
	}); err != nil {
		return result{}, err
	}
	fraction := native.perSecond() / stored.perSecond()
	return result{fmt.Sprintf("**1/%.1f**: %v, %.0f MB; against %v", fraction, &stored, stored.peakMB, &native), fraction <= 8}, nil
}

// olderPaths lists each chart page in three time zones, and the downloads of turns.
func olderPaths() (paths []string) {
	for _, zone := range []string{"UTC", "Asia/Kolkata", "America/Los_Angeles"} {
		query := "?game=" + gameName + "&from=" + daysAgo(14) + "&to=" + daysAgo(8) + "&tz=" + zone
		for _, page := range chartPages {
			paths = append(paths, "/dashboard/analytics"+page+query)
		}
	}
	return append(paths, "/dashboard/analytics/turns?sort=missed&game="+gameName,
		"/dashboard/export/turns.csv?from="+daysAgo(7), "/dashboard/export/turns.parquet?from="+daysAgo(7))
}

// older does the same work on two databases that differ only in the build of their games.
func (b *bench) older(ctx context.Context) (result, error) {
	games, err := b.played(ctx)
	if err != nil {
		return result{}, err
	}
	current := &history{path: filepath.Join(b.dir, "current.db"), games: b.scaled(3000)}
	older := &history{path: filepath.Join(b.dir, "older.db"), games: current.games, module: olderModule()}
	if err := errors.Join(current.fill(ctx, games), older.fill(ctx, games)); err != nil {
		return result{}, err
	}
	paths := olderPaths()
	ratios, _, err := b.comparePages(ctx, current, older, paths, b.scaled(21))
	if err != nil {
		return result{}, err
	}
	r, worst := result{holds: true}, slices.Max(ratios)
	page, _, _ := strings.Cut(paths[slices.Index(ratios, worst)], "?")
	r.add(worst <= 1.5, "**%.2fx** at worst (`%s`), %.2fx the median of %d pages and downloads", worst, page, median(ratios), len(paths))

	var times [2][]time.Duration
	for range 5 {
		for i, h := range []*history{current, older} {
			took, err := h.pruneCopy(ctx)
			if err != nil {
				return r, err
			}
			times[i] = append(times[i], took)
		}
	}
	ratio := ms(median(times[1])) / ms(median(times[0]))
	r.add(ratio <= 1.5, "retention **%.2fx**, %.2f ms a game", ratio, ms(median(times[1]))/float64(older.games))
	return r, nil
}

// pruneCopy returns how long retention takes to delete every game from a copy of a history.
func (h *history) pruneCopy(ctx context.Context) (took time.Duration, err error) {
	file, err := os.ReadFile(h.path)
	twin := history{path: h.path + ".copy"}
	if err = errors.Join(err, os.WriteFile(twin.path, file, 0o600)); err != nil {
		return 0, err
	}
	err = twin.open(ctx, func(backend *server.Backend) error {
		began := time.Now()
		deleted, err := backend.Prune(ctx, began)
		took = time.Since(began)
		if err == nil && deleted != h.games {
			err = fmt.Errorf("only %d of %d games were deleted", deleted, h.games)
		}
		return err
	})
	return took, err
}
