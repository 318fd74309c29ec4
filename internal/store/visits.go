package store

import (
	"context"
	"slices"
)

// Visits returns, for those of some recordings that are of page builds, all the games of each one's
// visit. Those are the recordings with its seed and build.
func Visits(ctx context.Context, q Querier, seqs []int64) (visits [][]Summary, _ error) {
	const maxGames = 2000
	pageBuilds, err := Collect(ctx, q, ScanOne[string], `SELECT id FROM builds WHERE page = 1`)
	if len(pageBuilds) == 0 {
		return nil, err
	}
	recordings, err := Select(ctx, q, Filter{Seqs: seqs})
	for i := 0; i < len(recordings) && err == nil; i++ {
		r := &recordings[i]
		isKnown := func(visit []Summary) bool { return visit[0].Seed == r.Seed && visit[0].Build == r.Build }
		if !slices.Contains(pageBuilds, r.Build) || slices.ContainsFunc(visits, isKnown) {
			continue
		}
		var games []Summary
		games, err = Collect(ctx, q, scanSummary, `SELECT `+summaryColumns+` FROM recordings WHERE seed = $1 AND build = $2 LIMIT $3`,
			int64(r.Seed), nameBytes(r.Build), maxGames)
		if len(games) > 0 {
			visits = append(visits, games)
		}
	}
	return visits, err
}
