package analytics

import (
	"cmp"
	"context"
	"database/sql"
	"math"
	"slices"

	"github.com/tidemark-replay/tidemark/internal/store"
)

// Players counts those who played, each once.
type Players struct {
	Count int64 `json:"count"`
	// Returning counts those who played on more than one day.
	Returning int64 `json:"returning"`
	// Share is the share of all players who were looked at. It is 1, and the counts
	// are exact, in a selection of up to [PlayerSampleGames] games. Sampled is how
	// many players that share came to.
	Share   float64 `json:"sample_share"`
	Sampled int64   `json:"sampled"`
}

// Exact reports whether every player was counted.
func (p Players) Exact() bool { return p.Share == 1 }

// scaled turns a count in the sample into one among all players.
func (p Players) scaled(n, most int64) int64 {
	if n == 0 {
		return 0
	}
	return min(int64(math.Round(float64(n)/p.Share)), most)
}

type playerSample struct {
	Players
	byDay, returningByDay map[int64]int64
}

// A visit is a game in the sample.
type visit struct{ player, received int64 }

// samplePlayers counts players, who unlike the other figures do not add up from one
// day to the next. It takes every game of those whose hash is low enough.
func (v *View) samplePlayers(ctx context.Context) (playerSample, error) {
	games := v.Totals().Games
	visits, share, err := v.readVisits(ctx, games)
	slices.SortFunc(visits, func(a, b visit) int {
		return cmp.Or(cmp.Compare(a.player, b.player), cmp.Compare(a.received, b.received))
	})
	s := playerSample{Players{Share: share}, map[int64]int64{}, map[int64]int64{}}
	var returning, days, lastDay int64
	for i, visit := range visits {
		day := v.Selection.dayOf(floorDiv(visit.received, quarterMillis))
		if i == 0 || visit.player != visits[i-1].player {
			s.Sampled, days = s.Sampled+1, 0
		} else if day == lastDay {
			continue
		}
		s.byDay[day]++
		days, lastDay = days+1, day
		if days > 1 {
			s.returningByDay[day]++
		}
		if days == 2 {
			returning++
		}
	}
	s.Count = max(s.scaled(s.Sampled, games), min(games, 1))
	s.Returning = s.scaled(returning, s.Count)
	return s, err
}

func (v *View) readVisits(ctx context.Context, games int64) (visits []visit, share float64, err error) {
	reader, list, size := v.analytics.store.Reader(), v.seriesList(true), int64(v.analytics.limits.playerSample)
	scan := func(rows *sql.Rows, v *visit) error { return rows.Scan(&v.player, &v.received) }
	from, to, most := v.Selection.first*quarterMillis, v.Selection.end*quarterMillis, 4*size

	// In each query a "+ 0" keeps the database from the other index.
	if games <= size {
		visits, err = store.Collect(ctx, reader, scan, `SELECT player, received FROM analytics_games
			WHERE series IN `+list+` AND received >= $1 AND received < $2 AND player + 0 >= 0 LIMIT $3`, from, to, most)
		return visits, 1, err
	}
	// The sample's games of other dates are passed over, which is quicker but not free.
	const passedPerRead = 25
	var ever int64
	if err := reader.QueryRowContext(ctx, `SELECT COALESCE(SUM(games), 0) FROM analytics_rollups WHERE series IN `+list+` AND span = $1`,
		int(spanBlock)).Scan(&ever); err != nil {
		return nil, 0, err
	}
	// A sample that meets a player with very many games is made smaller.
	for share = ratio(size, max(games, ever/passedPerRead)); ; share /= 2 {
		visits, err = store.Collect(ctx, reader, scan, `SELECT player, received FROM analytics_games
			WHERE series IN `+list+` AND player >= 0 AND player < $1 AND received + 0 >= $2 AND received + 0 < $3 LIMIT $4`,
			int64(share*float64(PlayerHashes)), from, to, most)
		if err != nil || int64(len(visits)) < most {
			return visits, share, err
		}
	}
}
