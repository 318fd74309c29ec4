package chart

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestOnlyAllIs100Percent(t *testing.T) {
	for share, want := range map[float64]string{0: "0%", 0.004: "0.4%", 0.125: "13%", 0.996: "99.6%", 1: "100%", -0.25: "−25%"} {
		if got := Percent(share); got != want {
			t.Errorf("%v is written %s, want %s", share, got, want)
		}
	}
}

func TestAnAxisHoldsItsValuesInAFewSteps(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		high := math.Pow(10, 12*dice.Float64()-3)
		low := -high * float64(dice.IntN(2)) * dice.Float64()
		a := axisFor(low, high, dice.IntN(2) == 0)
		if ticks := a.ticks(); a.low > low || a.high < high || len(ticks) < 2 || len(ticks) > 7 {
			t.Fatalf("%v to %v gets the ticks %v", low, high, ticks)
		}
	}
}

func TestOneBusySpotLeavesTheOthersApart(t *testing.T) {
	for _, counts := range [][]float64{{1}, {1, 2}, {1, 2, 3, 4, 5, 6, 7}, {1, 5, 10, 20, 30, 40, 400}} {
		var c Chart
		for _, n := range counts {
			c.Rows = append(c.Rows, Row{Cells: []Cell{{Value: n}}})
		}
		tops, used := c.shadeTops(), []string{}
		for _, n := range counts {
			used = append(used, shade(tops, n))
		}
		if distinct := slices.Compact(slices.Clone(used)); len(tops) > shades || len(distinct) < min(len(counts), 4) || used[len(used)-1] != "shade-6" {
			t.Errorf("%v get %v", counts, used)
		}
	}
}
