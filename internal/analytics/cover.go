package analytics

import (
	"context"
	"database/sql"
	"errors"
	"slices"

	"github.com/tidemark-replay/tidemark/internal/parallel"
	"github.com/tidemark-replay/tidemark/internal/store"
)

// A stretch is the rollups of one span from a quarter-hour to before another, to be
// added or subtracted.
type stretch struct {
	span       span
	first, end int64
	times      int64
}

// cover returns stretches that add up to a time. It takes the nearest whole spans,
// and then adds or subtracts the difference at each end in shorter ones.
func cover(s span, first, end, times int64) []stretch {
	switch {
	case first == end:
		return nil
	case first > end:
		return cover(s, end, first, -times)
	case s == spanQuarter:
		return []stretch{{s, first, end, times}}
	}
	from, to := s.startOf(first+s.quarters()/2), s.startOf(end+s.quarters()/2)
	if from == to || end-first < s.quarters()/2 {
		return cover(s+1, first, end, times)
	}
	return append(append(cover(s+1, first, from, times), stretch{s, from, to, times}), cover(s+1, to, end, times)...)
}

// An edgeGame is in a part of a day and in no quarter-hour's rollup, so it must be
// rerun.
type edgeGame struct {
	entry
	times int64
}

func (v *View) readRollups(ctx context.Context, q store.Querier) (edges []edgeGame, err error) {
	for _, part := range cover(spanBlock, v.Selection.first, v.Selection.end, 1) {
		if err := eachRollup(ctx, q, v.seriesList(false), part, func(id, _ int64, packed []byte) error {
			s := v.series[id]
			if err := s.tally.addPacked(packed, seriesTopics, part.times); err != nil || !s.chosen {
				return err
			}
			return v.tally.addPacked(packed, allTopics, part.times)
		}); err != nil {
			return nil, err
		}
		if part.span != spanQuarter {
			continue
		}
		entries, err := store.Collect(ctx, q, scanEntry, `SELECT `+entryColumns+` FROM analytics_games
			WHERE fine = 0 AND received >= $1 AND received < $2`, part.first*quarterMillis, part.end*quarterMillis)
		if err != nil {
			return nil, err
		}
		for _, e := range entries {
			if v.series[e.series] != nil {
				edges = append(edges, edgeGame{e, part.times})
			}
		}
	}
	return edges, nil
}

func eachRollup(ctx context.Context, q store.Querier, seriesList string, part stretch, visit func(series, start int64, packed []byte) error) error {
	_, err := store.Collect(ctx, q, func(rows *sql.Rows, _ *struct{}) error {
		var series, start int64
		var packed sql.RawBytes
		if err := rows.Scan(&series, &start, &packed); err != nil {
			return err
		}
		return visit(series, start, packed)
	}, `SELECT series, start, tally FROM analytics_rollups WHERE series IN `+seriesList+` AND span = $1 AND start >= $2 AND start < $3`,
		int(part.span), part.first, part.end)
	return err
}

func (v *View) rerunEdges(ctx context.Context, edges []edgeGame) (err error) {
	type rerun struct {
		edgeGame
		played *played
		err    error
	}
	tallies := map[*series]tally{}
	for r := range parallel.Map(slices.Values(edges), func(g edgeGame) rerun {
		r := rerun{edgeGame: g}
		if g.state.counted() {
			r.played, r.err = v.analytics.rerunEntry(ctx, &g.entry, true)
		}
		return r
	}) {
		if errors.Is(r.err, store.ErrNotFound) {
			continue // deleted a moment ago
		} else if r.err != nil {
			return r.err
		}
		s := v.series[r.series]
		if v.words[s.game] == nil {
			if v.words[s.game], err = v.analytics.readDictionary(ctx, v.analytics.store.Reader(), s.game); err != nil {
				return err
			}
		}
		if tallies[s] == nil {
			tallies[s] = tally{}
		}
		tallies[s].count(&r.entry, s.device, r.played, v.words[s.game], r.times)
	}
	for s, t := range tallies {
		v.add(s, t)
	}
	return nil
}
