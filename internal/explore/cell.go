package explore

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/tidemark-replay/tidemark/internal/analytics"
)

// Group is one bar of a chart.
type Group struct {
	// Label is the grouping's value for people: a text, a number, "10 to 14", "(other)" or "(unknown)".
	Label string `json:"label"`
	// Key is that value, unless the group has several. Low is then the least number that a band
	// of them can have, and High the next band's.
	Key  any      `json:"key"`
	Low  *float64 `json:"low,omitempty"`
	High *float64 `json:"high,omitempty"`
	// Matches counts its rows that meet the condition.
	Matches int64 `json:"matches"`
	// Figure is the statistic, of so many rows. A count, a sum, a minimum or a maximum has no interval.
	Figure analytics.Estimate `json:"figure"`
	// Behind has the rows that a count or a share counts, or the rows that gave any other statistic its values.
	Behind Tally `json:"behind"`
}

// examples counts rows, and keeps the first.
type examples struct {
	count int64
	rows  []Row
}

func (e *examples) add(row func() Row) {
	e.count++
	if len(e.rows) < MaxListed {
		e.rows = append(e.rows, row())
	}
}

func (e *examples) merge(other *examples) {
	e.count, e.rows = e.count+other.count, append(e.rows, other.rows...)
	slices.SortStableFunc(e.rows, func(a, b Row) int {
		return cmp.Or(b.Received.Compare(a.Received), cmp.Compare(a.Recording, b.Recording), cmp.Compare(a.Tick, b.Tick))
	})
	e.rows = e.rows[:min(len(e.rows), MaxListed)]
}

func (e *examples) tally(a *Answer, mark string) Tally { return a.tally(mark, e.count, e.rows) }

// A cell gathers a [Group]. It has only the parts that its statistic needs.
type cell struct {
	matches     int64
	behind      examples
	values      analytics.Sample
	least, most float64
	players     playerSample[struct{}]
	// histogram counts the values, for percentiles.
	histogram map[bin]int64
}

// A bin is a rounded value in one group of players.
type bin struct {
	value       float64
	playerGroup int64
}

func newCell() *cell {
	return &cell{least: math.Inf(1), most: math.Inf(-1), players: newPlayerSample[struct{}](countedPlayers), histogram: map[bin]int64{}}
}

func (c *cell) add(m *measure, player int64, f *evaluation, row func() Row) {
	if m.ofAllRows() {
		held, _ := numberOf(f.holds)
		c.values.Add(player, held, 1)
	}
	if !f.holds {
		return
	}
	c.matches++
	if m.value == nil || f.value != nil && f.value != false {
		c.behind.add(row)
	}
	if m.statistic == CountOfPlayers {
		c.players.put(player, struct{}{})
	}
	if value, known := numberOf(f.value); known {
		c.values.Add(player, value, 1)
		c.least, c.most = min(c.least, value), max(c.most, value)
		if m.statistic == Percentile {
			c.histogram[bin{threeDigits(value), player % analytics.PlayerGroups}]++
		}
	}
}

// threeDigits rounds a number to three significant digits, and to six decimals at most. That bounds a histogram.
func threeDigits(x float64) float64 {
	if x == 0 {
		return 0
	}
	decimals := min(2-int(math.Floor(math.Log10(math.Abs(x)))), 6)
	if decimals < 0 {
		return math.Round(x/math.Pow10(-decimals)) * math.Pow10(-decimals)
	}
	return math.Round(x*math.Pow10(decimals)) / math.Pow10(decimals)
}

func (c *cell) merge(other *cell) {
	c.matches += other.matches
	c.behind.merge(&other.behind)
	c.values.Merge(&other.values)
	c.least, c.most = min(c.least, other.least), max(c.most, other.most)
	c.players.merge(&other.players)
	for b, n := range other.histogram {
		c.histogram[b] += n
	}
}

// report fills in the figures of a group that has its names.
func (c *cell) report(a *Answer, m *measure, g Group, mark string) Group {
	g.Matches, g.Behind = c.matches, c.behind.tally(a, mark)
	switch m.statistic {
	case CountOfRows:
		g.Figure = analytics.Estimate{Value: float64(c.matches), Of: c.matches}
	case CountOfPlayers:
		g.Figure = c.players.estimate()
		g.Figure.Of = c.matches
	case Share:
		g.Figure = c.values.Share()
	case Mean:
		g.Figure = c.values.Mean()
	case Sum:
		g.Figure.Value, g.Figure.Of = c.values.Total()
	case Min:
		g.Figure = c.extreme(c.least)
	case Max:
		g.Figure = c.extreme(c.most)
	case Percentile:
		g.Figure = c.percentile(float64(m.percent) / 100)
	}
	return g
}

// extreme is the figure of the least or the greatest value, if there is any.
func (c *cell) extreme(value float64) analytics.Estimate {
	if _, of := c.values.Total(); of > 0 {
		return analytics.Estimate{Value: value, Of: of}
	}
	return analytics.Estimate{}
}

// percentile returns the least value that has such a share of the values at or below it. Its
// interval is Woodruff's: the values at the two ends of that share's own interval.
func (c *cell) percentile(share float64) analytics.Estimate {
	_, of := c.values.Total()
	if of == 0 {
		return analytics.Estimate{}
	}
	bins := slices.SortedFunc(maps.Keys(c.histogram), func(a, b bin) int { return cmp.Compare(a.value, b.value) })
	valueAt := func(share float64) float64 {
		const roundingError = 1e-9
		left := int64(math.Ceil(share*float64(of) - roundingError))
		for _, b := range bins {
			left -= c.histogram[b]
			if left <= 0 {
				return b.value
			}
		}
		return bins[len(bins)-1].value
	}
	e := analytics.Estimate{Value: valueAt(share), Of: of}
	var atOrBelow analytics.Sample
	for b, n := range c.histogram {
		is, _ := numberOf(b.value <= e.Value)
		atOrBelow.Add(b.playerGroup, is*float64(n), n)
	}
	if below := atOrBelow.Share(); below.Interval != nil {
		e.Interval = &analytics.Interval{Low: valueAt(share - (below.Value - below.Interval.Low)), High: valueAt(share + (below.Interval.High - below.Value))}
	}
	return e
}
