package explore

import (
	"maps"
	"math"

	"github.com/tidemark-replay/tidemark/internal/analytics"
)

// Up to so many players, a chart counts them exactly, and a funnel or cohorts follow them all.
const (
	countedPlayers  = analytics.PlayerSampleGames
	followedPlayers = 50_000
)

// A playerSample keeps a value for each player whose hash is low enough. When it is full it
// halves the share that it keeps, so its memory is bounded and its players are a fair sample.
type playerSample[T any] struct {
	values map[int64]T
	below  int64
	most   int
}

func newPlayerSample[T any](most int) playerSample[T] {
	return playerSample[T]{map[int64]T{}, analytics.PlayerHashes, most}
}

func (s *playerSample[T]) wants(player int64) bool { return player < s.below }

func (s *playerSample[T]) put(player int64, value T) {
	if s.wants(player) {
		s.values[player] = value
	}
	for len(s.values) > s.most {
		s.narrow(s.below / 2)
	}
}

func (s *playerSample[T]) narrow(below int64) {
	s.below = min(s.below, below)
	maps.DeleteFunc(s.values, func(player int64, _ T) bool { return !s.wants(player) })
}

func (s *playerSample[T]) merge(other *playerSample[T]) {
	s.narrow(other.below)
	for player, value := range other.values {
		s.put(player, value)
	}
}

// share is the share of all players that it keeps.
func (s *playerSample[T]) share() float64 { return float64(s.below) / float64(analytics.PlayerHashes) }

// estimate counts the players. It has an interval only if it is not exact.
func (s *playerSample[T]) estimate() analytics.Estimate {
	kept := float64(len(s.values))
	e := analytics.Estimate{Value: kept / s.share(), Of: int64(kept)}
	if s.share() < 1 {
		reach := 1.96 * math.Sqrt(kept*(1-s.share())) / s.share()
		e.Interval = &analytics.Interval{Low: math.Round(e.Value - reach), High: math.Round(e.Value + reach)}
	}
	return e
}
