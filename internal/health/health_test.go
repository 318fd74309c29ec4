package health

import (
	"testing"

	"github.com/tidemark-replay/tidemark/internal/analytics"
)

func releaseWith(players, crashed int) *Release {
	var crashFree analytics.Sample
	for player := range players {
		if player < crashed {
			crashFree.Add(int64(player), 0, 1)
		} else {
			crashFree.Add(int64(player), 1, 1)
		}
	}
	return &Release{Players: players, CrashFree: crashFree.ShareAmong(players)}
}

func TestAReleaseCanBeWorseThanOneWithNoCrash(t *testing.T) {
	for _, c := range []struct {
		players, crashed int
		worse            bool
	}{{1000, 50, true}, {1000, 5, false}, {1000, 0, false}, {20, 1, false}} {
		now := releaseWith(c.players, c.crashed)
		now.Before = releaseWith(c.players, 0)
		if now.IsWorse() != c.worse {
			t.Errorf("with %d of %d players crashing, worse is %v", c.crashed, c.players, now.IsWorse())
		}
	}
}
