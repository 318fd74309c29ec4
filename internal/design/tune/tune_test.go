package tune

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestTheCrossingIsFoundOnCurvesOfAnyShape(t *testing.T) {
	for name, curve := range map[string]func(x float64) float64{
		"falling":      func(x float64) float64 { return 1 / (1 + math.Exp(12*(x-0.3))) },
		"straight":     func(x float64) float64 { return x },
		"with a shelf": func(x float64) float64 { return min(0.9, 3*x*x) },
		"steep":        func(x float64) float64 { return 1 / (1 + math.Exp(-60*(x-0.62))) },
	} {
		for seed := range 100 {
			dice := rand.New(rand.NewPCG(uint64(seed), 1))
			goal := []float64{0.15, 0.5, 0.8}[seed%3]
			s := &search{probes: map[float64]*Probe{}}
			probe := func(x float64, games int) {
				if s.probes[x] == nil {
					s.probes[x] = &Probe{Value: x}
				}
				for range games {
					s.probes[x].add(int(min(curve(x)/dice.Float64(), 1)), 1)
				}
			}
			for _, x := range []float64{0, 0.25, 0.5, 1} {
				probe(x, scoutGames)
			}
			for _, hundredths := range refinements {
				probe(crossing(s.curve(), goal), DefaultGames*hundredths/100)
			}
			if got := curve(crossing(s.curve(), goal)); math.Abs(got-goal) > 0.04 {
				t.Errorf("%s, seed %d: the share at the answer is %.3f, and the goal %v", name, seed, got, goal)
			}
		}
	}
}
