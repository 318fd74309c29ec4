package analytics

import "math"

// One player's games are alike, so treating each as fresh evidence would make an
// interval too narrow. Players are dealt into groups by their hash, and an interval
// comes from how much the groups differ. That needs only sums, and a player who plays
// a thousand games is still in one group.

// Estimate is a figure with its 95% confidence interval.
type Estimate struct {
	Value float64 `json:"value"`
	// Of is how many games or turns the figure is of.
	Of int64 `json:"of"`
	// Interval is nil if there are too few players for one.
	Interval *Interval `json:"interval"`

	// pulls holds what each group adds to the figure's error.
	pulls [PlayerGroups]float64
}

// Interval is a range of values.
type Interval struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// studentT holds the two-sided 95% points for 1 to 31 degrees of freedom.
var studentT = [PlayerGroups - 1]float64{12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228, 2.201, 2.179, 2.160,
	2.145, 2.131, 2.120, 2.110, 2.101, 2.093, 2.086, 2.080, 2.074, 2.069, 2.064, 2.060, 2.056, 2.052, 2.048, 2.045, 2.042, 2.040}

// A Sample gathers the values of a mean, by group of players.
type Sample [PlayerGroups]struct {
	sum float64
	of  int64
}

// Add takes in the sum of so many of a player's values. The player is a [PlayerHash].
func (s *Sample) Add(player int64, sum float64, of int64) {
	group := &s[groupOf(player)]
	group.sum, group.of = group.sum+sum, group.of+of
}

// Merge takes in all of another sample.
func (s *Sample) Merge(other *Sample) {
	for i, group := range other {
		s.Add(int64(i), group.sum, group.of)
	}
}

// Total returns the sum of the values, and how many they are.
func (s *Sample) Total() (sum float64, of int64) {
	for _, group := range s {
		sum, of = sum+group.sum, of+group.of
	}
	return sum, of
}

// Mean returns the mean of the values, or 0 if there are none.
func (s *Sample) Mean() Estimate {
	return s.estimate(func(e *Estimate, variance, t float64, _ int) *Interval {
		return &Interval{e.Value - t*math.Sqrt(variance), e.Value + t*math.Sqrt(variance)}
	})
}

// Share is [Sample.Mean] for values that are all 0 or 1.
func (s *Sample) Share() Estimate { return s.ShareAmong(0) }

// ShareAmong is [Sample.Share] for a known number of players. Without that, a share of 0 or 1
// has a wide interval however many players agree.
func (s *Sample) ShareAmong(players int) Estimate {
	return s.estimate(func(e *Estimate, variance, t float64, groups int) *Interval {
		// As many independent trials as would vary this much, or one for each
		// player or group if nothing varies.
		trials := float64(max(groups, players))
		if variance > 1e-12 {
			trials = min(e.Value*(1-e.Value)/variance, float64(e.Of))
		}
		return wilson(e.Value, trials, t)
	})
}

func (s *Sample) estimate(interval func(e *Estimate, variance, t float64, groups int) *Interval) Estimate {
	sum, of := s.Total()
	e, present := Estimate{Value: sum / float64(max(of, 1)), Of: of}, 0
	for i, group := range s {
		if group.of > 0 {
			present++
			e.pulls[i] = (group.sum - e.Value*float64(group.of)) / float64(of)
		}
	}
	if present >= 2 {
		e.Interval = interval(&e, e.covariance(&e)*float64(present)/float64(present-1), studentT[present-2], present)
	}
	return e
}

func (g *groups) estimate(m *GameMeasure) Estimate {
	var s Sample
	for i, row := range g {
		sum, of := m.parts(row)
		s.Add(int64(i), float64(sum)/m.divisor, of)
	}
	if m.Share {
		return s.Share()
	}
	e := s.Mean()
	if e.Interval != nil {
		e.Interval.confine(m)
	}
	return e
}

// confine leaves out the values that a mean cannot have. Only points can be negative.
func (i *Interval) confine(m *GameMeasure) {
	if m.Name != "score" && m.Name != "points" {
		i.Low = max(i.Low, 0)
	}
	if m.Unit == "%" {
		i.High = min(i.High, 100)
	}
}

func (e *Estimate) covariance(other *Estimate) (sum float64) {
	for i := range e.pulls {
		sum += e.pulls[i] * other.pulls[i]
	}
	return sum
}

// ShareInterval returns the 95% interval of a share of independent trials, such as a bot's games.
func ShareInterval(successes, trials int) Interval {
	return *wilson(float64(successes)/float64(trials), float64(trials), 1.96)
}

func wilson(share, trials, t float64) *Interval {
	centre := (share*trials + t*t/2) / (trials + t*t)
	reach := t * math.Sqrt(share*(1-share)*trials+t*t/4) / (trials + t*t)
	return &Interval{min(max(centre-reach, 0), share), max(min(centre+reach, 1), share)}
}

// Minus returns the difference of two estimates. Its interval is built from theirs
// (Newcombe's method), allowing for the players whom they share.
func (e *Estimate) Minus(other *Estimate) Estimate {
	d := Estimate{Value: e.Value - other.Value, Of: e.Of + other.Of}
	if e.Interval == nil || other.Interval == nil {
		return d
	}
	correlation := 0.0
	if spread := math.Sqrt(e.covariance(e) * other.covariance(other)); spread > 1e-12 {
		correlation = e.covariance(other) / spread
	}
	reach := func(a, b float64) float64 { return math.Sqrt(max(a*a+b*b-2*correlation*a*b, 0)) }
	d.Interval = &Interval{
		d.Value - reach(e.Value-e.Interval.Low, other.Interval.High-other.Value),
		d.Value + reach(e.Interval.High-e.Value, other.Value-other.Interval.Low),
	}
	return d
}
