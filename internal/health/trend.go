package health

import (
	"context"
	"slices"

	"github.com/tidemark-replay/tidemark/internal/analytics"
)

// Trend is how a share compares with the release before.
type Trend int

// The trends.
const (
	Unclear Trend = iota
	Better
	Worse
)

// Trends compares the two shares with those of the release before.
func (r *Release) Trends() (crashFree, verified Trend) {
	if r.Before == nil || !r.hasEnough() || !r.Before.hasEnough() {
		return Unclear, Unclear
	}
	return trendOf(&r.CrashFree, &r.Before.CrashFree), trendOf(&r.Verified, &r.Before.Verified)
}

func trendOf(now, before *analytics.Estimate) Trend {
	switch difference := now.Minus(before).Interval; {
	case difference == nil:
	case difference.High < -trendMargin:
		return Worse
	case difference.Low > trendMargin:
		return Better
	}
	return Unclear
}

// IsWorse reports whether either share is clearly below that of the release before.
func (r *Release) IsWorse() bool {
	crashFree, verified := r.Trends()
	return crashFree == Worse || verified == Worse
}

// Worse returns each game's newest release with [MinPlayers], if that is clearly worse than the one before.
func (h Reader) Worse(ctx context.Context) (worse []*Release, _ error) {
	games, err := h.Games(ctx)
	for i := 0; i < len(games) && err == nil; i++ {
		var releases []*Release
		releases, err = h.Releases(ctx, games[i], 2)
		if newest := slices.IndexFunc(releases, (*Release).hasEnough); newest >= 0 && releases[newest].IsWorse() {
			worse = append(worse, releases[newest])
		}
	}
	return worse, err
}
