package main

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"log"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidemark-replay/tidemark/cmd/internal/server"
	"github.com/tidemark-replay/tidemark/internal/analytics"
	"github.com/tidemark-replay/tidemark/internal/store"
)

var chartPages = []string{"", "/levels", "/survival", "/heatmaps", "/facts", "/quality", "/frames", "/compare", "/turns"}

// pagePaths lists the pages that are timed.
func pagePaths() (paths []string) {
	for _, page := range chartPages {
		paths = append(paths, "/dashboard/analytics"+page+"?game="+gameName)
	}
	week := paths[0] + "&from=" + daysAgo(14) + "&to=" + daysAgo(8)
	return append(paths, week, week+"&tz=Asia/Kolkata",
		"/dashboard/recordings", "/dashboard/recordings?game="+gameName+"&outcome=quit", "/dashboard/recordings?verdict=diverged",
		"/dashboard/recordings?reported=on", "/dashboard/recordings?game="+gameName+"&outcome=crashed", "/dashboard/recordings?game=rail",
		"/dashboard/recordings?build=0123abcd")
}

func (b *bench) pages(ctx context.Context) (result, error) {
	small, large, err := b.bothHistories(ctx)
	if err != nil {
		return result{}, err
	}
	paths := pagePaths()
	ratios, times, err := b.comparePages(ctx, small, large, paths, b.scaled(40))
	if err != nil {
		return result{}, err
	}
	worst := slices.Max(ratios)
	page, _, _ := strings.Cut(paths[slices.Index(ratios, worst)], "?")
	return result{fmt.Sprintf("**%.2fx** at worst (`%s`), %.2fx the median of %d pages; %.1f to %.0f ms a page",
		worst, page, median(ratios), len(paths), slices.Min(times), slices.Max(times)), worst <= 1.5}, nil
}

// comparePages serves two histories, and returns for each path the second's time over the
// first's, and the second's milliseconds.
func (b *bench) comparePages(ctx context.Context, first, second *history, paths []string, rounds int) (ratios, times []float64, err error) {
	var clients []*connection
	for _, h := range []*history{first, second} {
		s, serveErr := b.serveTidemark(ctx, h.path)
		if serveErr != nil {
			return nil, nil, serveErr
		}
		defer func() { _, stopErr := s.stop(); err = errors.Join(err, stopErr) }()
		c, err := dial(s.address)
		if err != nil {
			return nil, nil, err
		}
		defer c.Close()
		clients = append(clients, c)
	}
	for _, path := range paths {
		took, err := interleave(rounds, func() error { return clients[0].get(path, io.Discard) }, func() error { return clients[1].get(path, io.Discard) })
		if err != nil {
			return nil, nil, err
		}
		ratios, times = append(ratios, ms(took[1])/ms(took[0])), append(times, ms(took[1]))
		log.Printf("  %6.1f ms against %6.1f ms  %s", ms(took[1]), ms(took[0]), path)
	}
	return ratios, times, nil
}

// interleave runs some functions one after the other, so many times, and returns the
// median time of each. Taking turns makes them meet the same noise.
func interleave(rounds int, each ...func() error) ([]time.Duration, error) {
	times := make([][]time.Duration, len(each))
	for range rounds {
		for i, f := range each {
			began := time.Now()
			if err := f(); err != nil {
				return nil, err
			}
			times[i] = append(times[i], time.Since(began))
		}
	}
	medians := make([]time.Duration, len(each))
	for i := range times {
		medians[i] = median(times[i])
	}
	return medians, nil
}

// heatmap works out the same counts from the rollups and from the baseline's tables.
func (b *bench) heatmap(ctx context.Context) (r result, _ error) {
	h, err := b.history(ctx, smallTurns)
	if err != nil {
		return r, err
	}
	plain, err := openBaseline(filepath.Join(b.dir, "turns.db"))
	if err != nil {
		return r, err
	}
	defer plain.db.Close()
	if err := plain.fill(b.games, h.games); err != nil {
		return r, err
	}
	err = h.open(ctx, func(backend *server.Backend) error {
		var want, got []int64
		rollups := analytics.New(backend.Store, backend.Catalog)
		took, err := interleave(5, func() (err error) {
			want, err = store.Collect(ctx, plain.db, func(rows *sql.Rows, n *int64) error { return rows.Scan(new(int), new(int), n) },
				`SELECT landed_row, landed_column, COUNT(*) FROM turns GROUP BY landed_row, landed_column ORDER BY landed_row, landed_column`)
			return err
		}, func() (err error) {
			got, err = landings(ctx, rollups)
			return err
		})
		if err != nil {
			return err
		} else if !slices.Equal(got, want) {
			return fmt.Errorf("the rollups count %v, and the turns %v", got, want)
		}
		r = result{fmt.Sprintf("**%.0fx**: %.1f ms against %.0f ms", ms(took[0])/ms(took[1]), ms(took[1]), ms(took[0])), took[0] >= 50*took[1]}
		return nil
	})
	return r, err
}

// landings returns how many shots landed in each cell that has any.
func landings(ctx context.Context, rollups *analytics.Analytics) (counts []int64, _ error) {
	selection, err := analytics.ParseSelection(url.Values{"game": {gameName}})
	if err != nil {
		return nil, err
	}
	view, err := rollups.View(ctx, selection, time.Now())
	if err != nil {
		return nil, err
	}
	heatmap, err := view.Heatmap(ctx)
	if heatmap == nil {
		return nil, err
	}
	for _, spot := range heatmap.Spots {
		if n := spot.Counts[analytics.LayerLanded]; n > 0 {
			counts = append(counts, n)
		}
	}
	return counts, nil
}
