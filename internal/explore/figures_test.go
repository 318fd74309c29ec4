package explore

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tidemark-replay/tidemark/internal/analytics"
	"github.com/tidemark-replay/tidemark/internal/expression"
)

func noRow() Row { return Row{} }

func TestTheIntervalOfAPercentileHoldsTheTruth19TimesIn20(t *testing.T) {
	const trials = 400
	dice, m := rand.New(rand.NewPCG(5, 6)), &measure{statistic: Percentile, value: &expression.Expression{}}
	// A value is 500, plus 80 times a player's own normal deviate, plus 60 times the turn's.
	for percent, truth := range map[float64]float64{50: 500, 90: 628.2} {
		held := 0
		for range trials {
			c := newCell()
			for i := range 60 {
				player, skill := dice.Int64N(analytics.PlayerHashes), 80*dice.NormFloat64()
				for range 1 + i%20 {
					c.add(m, player, &evaluation{holds: true, value: 500 + skill + 60*dice.NormFloat64()}, noRow)
				}
			}
			if i := c.percentile(percent / 100).Interval; i.Low <= truth && truth <= i.High {
				held++
			}
		}
		if t.Logf("p%v: %d of %d", percent, held, trials); held < trials*90/100 || held > trials*99/100 {
			t.Errorf("the interval of p%v held the truth in %d of %d trials", percent, held, trials)
		}
	}
}

func TestManyPlayersAreCountedInBoundedMemory(t *testing.T) {
	dice := rand.New(rand.NewPCG(7, 8))
	first, second := newPlayerSample[struct{}](1000), newPlayerSample[struct{}](1000)
	for i := range 30_000 {
		player := dice.Int64N(analytics.PlayerHashes)
		first.put(player, struct{}{})
		first.put(player, struct{}{})
		if i%100 == 0 {
			second.put(player, struct{}{})
		}
	}
	if e := second.estimate(); e.Value != 300 || e.Interval != nil {
		t.Errorf("300 players are %+v", e)
	}
	second.merge(&first)
	if e := second.estimate(); len(second.values) > 1000 || e.Value != first.estimate().Value || e.Interval.Low > 30_000 || e.Interval.High < 30_000 {
		t.Errorf("30,000 players are %v in %v, from %d", e.Value, e.Interval, len(second.values))
	}
}

func TestGroupsAreBoundedAndDoNotDependOnTheOrder(t *testing.T) {
	dice := rand.New(rand.NewPCG(9, 10))
	for _, c := range []struct {
		value func(i int) any
		// want has the number of groups, the first and the last.
		want string
	}{
		{func(i int) any { return i % 40 }, "40: 0 (25), 39 (25)"},
		{func(i int) any { return i - 500 }, "20: -500 to -451 (50), 450 to 499 (50)"},
		{func(i int) any { return float64(i) / 1000 }, "20: 0 to under 0.05 (50), 0.95 to under 1 (50)"},
		{func(i int) any { return []any{nil, true, "true", "", 0.5}[i%5] }, "5: 0.5 (200), true (200)"},
	} {
		for range 5 {
			g, m := newChart(&plan{}).groups, &measure{statistic: CountOfRows}
			for _, i := range dice.Perm(1000) {
				f := &evaluation{holds: true, group: c.value(i)}
				g.cell(f).add(m, 0, f, noRow)
			}
			all := g.report(&Answer{lists: map[string]List{}}, m)
			first, last := all[0], all[len(all)-1]
			if diff := cmp.Diff(c.want, fmt.Sprintf("%d: %s (%d), %s (%d)", len(all), first.Label, first.Matches, last.Label, last.Matches)); diff != "" {
				t.Fatal(diff)
			}
		}
	}
}
