package explore

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/tidemark-replay/tidemark/internal/analytics"
	"github.com/tidemark-replay/tidemark/internal/expression"
)

// A chart has room for so many groups. Beyond that, numbers are put in bands, and the texts that
// come later in one group.
const (
	maxBands = 40
	maxTexts = 100
)

// groups holds a cell for each value of a grouping.
type groups struct {
	// bands are by their least value. That and width are in thousandths.
	bands     map[float64]*cell
	width     float64
	widenings int
	// hasDecimals says that some number has not been whole.
	hasDecimals bool
	// texts are by a string, a bool or nil.
	texts          map[any]*cell
	other, unknown *cell
}

func (g *groups) cell(f *evaluation) *cell {
	ensure := func(c **cell) *cell {
		if *c == nil {
			*c = newCell()
		}
		return *c
	}
	key := f.group
	switch key.(type) {
	case int, float64:
		number, _ := numberOf(key)
		return g.band(number)
	}
	switch {
	case f.groupUnknown != nil:
		return ensure(&g.unknown)
	case g.texts[key] != nil:
	case len(g.texts) == maxTexts:
		return ensure(&g.other)
	default:
		g.texts[key] = newCell()
	}
	return g.texts[key]
}

func (g *groups) lowOf(thousandths float64) float64 {
	return math.Floor(thousandths/g.width)*g.width + 0 // adding 0 makes 0 of -0
}

func (g *groups) band(number float64) *cell {
	thousandths := math.Round(number * 1000)
	g.hasDecimals = g.hasDecimals || number != math.Trunc(number)
	if g.bands[g.lowOf(thousandths)] == nil {
		g.bands[g.lowOf(thousandths)] = newCell()
	}
	for len(g.bands) > maxBands {
		g.widen()
	}
	return g.bands[g.lowOf(thousandths)]
}

// widen merges the bands into those of the next width in 1, 5, 10, 50 and so on. Each width
// divides the next, so the outcome does not depend on the order of the rows.
func (g *groups) widen() {
	g.width *= [...]float64{5, 2}[g.widenings%2]
	g.widenings++
	narrow := g.bands
	g.bands = map[float64]*cell{}
	for _, low := range slices.Sorted(maps.Keys(narrow)) {
		if wide := g.bands[g.lowOf(low)]; wide != nil {
			wide.merge(narrow[low])
		} else {
			g.bands[g.lowOf(low)] = narrow[low]
		}
	}
}

func decimal(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

// nameBand names the band that begins at so many thousandths.
func (g *groups) nameBand(thousandths float64) Group {
	low, high := thousandths/1000, (thousandths+g.width)/1000
	switch {
	case g.width == 1 || !g.hasDecimals && g.width <= 1000:
		return Group{Label: decimal(low), Key: low}
	case g.hasDecimals:
		return Group{Label: decimal(low) + " to under " + decimal(high), Low: &low, High: &high}
	default:
		return Group{Label: decimal(low) + " to " + decimal(high-1), Low: &low, High: &high}
	}
}

func labelOf(key any) string {
	if text, _ := key.(string); text != "" {
		return text
	}
	return expression.Literal(key)
}

// report lists the numbers in order, then the texts, and then the rest.
func (g *groups) report(a *Answer, m *measure) []Group {
	all := []Group{}
	for _, low := range slices.Sorted(maps.Keys(g.bands)) {
		band := g.nameBand(low)
		all = append(all, g.bands[low].report(a, m, band, "="+band.Label))
	}
	for _, key := range slices.SortedFunc(maps.Keys(g.texts), func(a, b any) int {
		return cmp.Or(analytics.CompareNames(labelOf(a), labelOf(b)), cmp.Compare(expression.Literal(a), expression.Literal(b)))
	}) {
		all = append(all, g.texts[key].report(a, m, Group{Label: labelOf(key), Key: key}, "="+expression.Literal(key)))
	}
	if g.other != nil {
		all = append(all, g.other.report(a, m, Group{Label: "(other)"}, "other-groups"))
	}
	if g.unknown != nil {
		all = append(all, g.unknown.report(a, m, Group{Label: "(unknown)"}, "unknown-group"))
	}
	return all
}
