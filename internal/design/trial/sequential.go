package trial

import "math"

// A trial may be looked at any number of times, and stopped on any of them. A usual 95% interval would
// sooner or later name a winner by luck. These are confidence sequences instead, from the normal mixture
// of the sequential probability ratio test: the chance that one ever leaves out the truth is alpha.

const (
	// alpha is shared between a trial's measures, so it bounds the chance that any of them ever names a false winner.
	alpha = 0.05
	// splitAlpha is the chance of ever being wrongly told that the split is uneven.
	splitAlpha = 0.005
	// smallestEffect is the difference, in standard deviations, that a trial is planned to find: at most 10 points
	// of a share. The sequences are narrowest for differences near it.
	smallestEffect = 0.2
	// minSide is the fewest players on each side for whom a normal approximation is trusted.
	minSide = 30
	// zPower gives four chances in five of finding the smallest effect.
	zPower = 0.84
)

// radius is half the width of the sequence for a mean of n values, in their standard deviations.
func radius(n, alpha float64) float64 {
	growth := 1 + n*smallestEffect*smallestEffect
	return math.Sqrt(growth*(math.Log(growth)-2*math.Log(alpha))) / (n * smallestEffect)
}

// sizeNeeded returns the [comparison.size] at which the smallest effect is likely to be found.
func sizeNeeded(alpha float64) (n float64) {
	n = minSide
	for radius(n, alpha)+zPower/math.Sqrt(n) > smallestEffect {
		n++
	}
	return n
}

// moments holds the count, the sum and the sum of squares of some values.
type moments struct{ n, sum, squares float64 }

func (m *moments) add(value float64) {
	m.n, m.sum, m.squares = m.n+1, m.sum+value, m.squares+value*value
}

func (m *moments) mean() float64 { return m.sum / max(m.n, 1) }

// A comparison holds one measure's values by phase and [Side]. Players come at other times of day and week in each
// phase, and in other proportions, so sides are compared only within a phase.
type comparison [][2]moments

// size is the number of values whose mean would be as certain as the difference is.
func (c comparison) size() (n float64) {
	for _, phase := range c {
		n += weight(phase)
	}
	return n
}

func weight(phase [2]moments) float64 {
	return phase[Control].n * phase[New].n / max(phase[Control].n+phase[New].n, 1)
}

func (c comparison) total(sides ...Side) (all moments) {
	for _, phase := range c {
		for _, side := range sides {
			all = moments{all.n + phase[side].n, all.sum + phase[side].sum, all.squares + phase[side].squares}
		}
	}
	return all
}

// difference returns the new side's mean less the control's, and the radius of its sequence. It reports false
// if there are too few players to say.
func (c comparison) difference(alpha float64) (difference, reach float64, ok bool) {
	size := c.size()
	if min(c.total(Control).n, c.total(New).n) < minSide || size < minSide/2 {
		return 0, 0, false
	}
	for _, phase := range c {
		difference += weight(phase) / size * (phase[New].mean() - phase[Control].mean())
	}
	// Pooling the sides keeps a side in which nobody has yet won from looking certain. So does the one value that is added
	// at a distance of 1, where nobody has at all.
	all := c.total(Control, New)
	variance := (all.squares - all.sum*all.mean() + 1) / all.n
	return difference, math.Sqrt(variance) * radius(size, alpha), true
}

// isUneven reports whether the players on the new side are further from their phases' shares than luck explains.
func isUneven(players [][2]int, shares []float64) bool {
	var excess, variance, n float64
	for i, sides := range players {
		all := float64(sides[Control] + sides[New])
		excess += float64(sides[New]) - all*shares[i]
		variance += all * shares[i] * (1 - shares[i])
		n += all
	}
	// A variance of 5 is the usual floor for treating a count as normal.
	return variance >= 5 && math.Abs(excess) > math.Sqrt(variance*n)*radius(n, splitAlpha)
}
