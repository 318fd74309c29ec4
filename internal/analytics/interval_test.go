package analytics

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/tidemark-replay/tidemark/internal/store"
)

// winsOf simulates players whose chances are spread evenly about a mean, and of whom
// some play far more than others.
func winsOf(dice *rand.Rand, skills []float64, mean float64) Estimate {
	var g groups
	for player, skill := range skills {
		row := make(sums, gameColumns)
		for range []int{1, 6, 21, 11, 11, 21, 6}[player%7] {
			row[store.OneIf(dice.Float64() >= mean+skill)]++
		}
		group := groupOf(store.HashPlayer(fmt.Sprint(player)))
		g[group] = g[group].plus(row, 1)
	}
	return g.estimate(winRate)
}

func TestIntervalsHoldTheTruth19TimesIn20(t *testing.T) {
	const trials, players = 1000, 60
	dice := rand.New(rand.NewPCG(3, 4))
	crowd := func() (skills []float64) {
		for range players {
			skills = append(skills, 0.7*dice.Float64()-0.35)
		}
		return skills
	}
	held := map[string]int64{}
	for range trials {
		skills := crowd()
		a, same, others := winsOf(dice, skills, 0.4), winsOf(dice, skills, 0.6), winsOf(dice, crowd(), 0.6)
		for name, c := range map[string]struct {
			Estimate
			truth float64
		}{"a win rate": {a, 0.4}, "a change for the same players": {same.Minus(&a), 0.2}, "a change of players": {others.Minus(&a), 0.2}} {
			held[name] += store.OneIf(c.Interval.Low <= c.truth && c.truth <= c.Interval.High)
		}
	}
	for name, n := range held {
		if t.Logf("%s: %d of %d", name, n, trials); n < 920 || n > 980 {
			t.Errorf("the interval of %s held the truth in %d of %d trials", name, n, trials)
		}
	}
}

func TestOnePlayerGivesNoInterval(t *testing.T) {
	var g groups
	g[0] = sums{won: 500, lost: 500}
	if e := g.estimate(winRate); e.Value != 0.5 || e.Interval != nil {
		t.Errorf("one player's thousand games give %+v", e)
	}
}
