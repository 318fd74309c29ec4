package tune

import "math"

// crossing estimates the value at which some probes, in order of value, reach a share. It fits them a logistic
// curve. The true one need not have that shape: most games are played near the answer and fix the curve's height
// there, so the others only give it a slope.
func crossing(probes []Probe, goal float64) float64 {
	const (
		newtonSteps = 25
		// prior is a part of a win and of a loss that each probe is given, to keep the slope finite.
		prior = 0.1
		// edge keeps a goal of all or none on the curve.
		edge = 0.01
	)
	low, high := probes[0].Value, probes[len(probes)-1].Value
	var height, slope float64
	for range newtonSteps {
		var miss, missX, w, wx, wxx float64
		for _, p := range probes {
			x, games := (p.Value-low)/(high-low), float64(p.Games)+2*prior
			share := 1 / (1 + math.Exp(-height-slope*x))
			residual, weight := float64(p.successes)+prior-games*share, games*share*(1-share)
			miss, missX = miss+residual, missX+residual*x
			w, wx, wxx = w+weight, wx+weight*x, wxx+weight*x*x
		}
		determinant := w*wxx - wx*wx
		height, slope = height+(wxx*miss-wx*missX)/determinant, slope+(w*missX-wx*miss)/determinant
	}
	goal = min(max(goal, edge), 1-edge)
	x := (math.Log(goal/(1-goal)) - height) / slope
	if math.IsNaN(x) {
		x = 0.5
	}
	return low + (high-low)*min(max(x, 0), 1)
}
