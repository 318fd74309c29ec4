package chart

import (
	"cmp"
	"math"
	"strconv"
	"unicode/utf8"
)

// An axis runs between two round numbers.
type axis struct{ low, high, step float64 }

// axisFor includes 0, and has about four steps. If whole, none is a fraction.
func axisFor(low, high float64, whole bool) axis {
	return axisBetween(min(low, 0), max(high, 0), whole)
}

// axisBetween is [axisFor] with no need to include 0.
func axisBetween(low, high float64, whole bool) axis {
	if low == high {
		high++
	}
	rough := (high - low) / 4
	step := math.Pow(10, math.Floor(math.Log10(rough)))
	for _, times := range []float64{1, 2, 2.5, 5, 10} {
		if step*times >= rough*0.999 && (times != 2.5 || step >= 10 || high == 1) {
			step *= times
			break
		}
	}
	if whole {
		step = max(step, 1)
	}
	return axis{math.Floor(low/step) * step, math.Ceil(high/step-1e-9) * step, step}
}

func (a axis) ticks() (values []float64) {
	for i := range int(math.Round((a.high-a.low)/a.step)) + 1 {
		values = append(values, a.low+float64(i)*a.step)
	}
	return values
}

// along returns how far along the axis a value lies, from 0 to 100.
func (a axis) along(value float64) float64 { return min(max((value-a.low)/(a.high-a.low), 0), 1) * 100 }

func (c *Chart) valueAxis() axis {
	low, high, whole := 0.0, c.Top, c.Top == 0 && c.Format == nil
	for _, row := range c.Rows {
		sum := 0.0
		for _, cell := range row.Cells {
			sum += cell.Value
			if !c.Stacked {
				sum = max(cell.Value, cell.High)
			}
			low, whole = min(low, cell.Value), whole && cell.Value == math.Trunc(cell.Value)
			if c.Top == 0 {
				high = max(high, sum)
			}
		}
	}
	return axisFor(low, high, whole)
}

// tickLabel shortens a large number, to fit the margin.
func (c *Chart) tickLabel(value float64) string {
	switch size := math.Abs(value); {
	case c.Format != nil || size < 10_000:
		return c.format(value)
	case size < 1e6:
		return Number(value/1e3) + "k"
	}
	return Number(value/1e6) + "M"
}

// A bar is a cell's place: from and to along the value axis, and its lane across the
// row, all from 0 to 100.
type bar struct {
	*Cell
	look            Look
	tooltip         string
	from, to        float64
	lane, laneWidth float64
}

func (c *Chart) bars(row *Row, values axis) (bars []bar) {
	base := 0.0
	for i := range row.Cells {
		cell := &row.Cells[i]
		if cell.Missing || c.Stacked && cell.Value == 0 {
			continue
		}
		b := bar{cell, c.Series[i].Look, c.tooltip(row, i), values.along(base + min(cell.Value, 0)), values.along(base + max(cell.Value, 0)), 0, 100}
		if c.Stacked {
			base += cell.Value
		} else {
			b.laneWidth = 100 / float64(len(row.Cells))
			b.lane = float64(i) * b.laneWidth
		}
		bars = append(bars, b)
	}
	return bars
}

// tickStrides says which rows get a label under a wide chart and under a narrow one.
func (c *Chart) tickStrides() (wide, narrow int) {
	const letterPixels, widePixels, narrowPixels = 6.5, 460, 250
	longest := 0
	for _, row := range c.Rows {
		longest = max(longest, utf8.RuneCountInString(cmp.Or(row.Tick, row.Label)))
	}
	needed := float64(len(c.Rows)) * (float64(longest)*letterPixels + 8)
	wide = max(int(math.Ceil(needed/widePixels)), 1)
	return wide, wide * max(int(math.Ceil(needed/narrowPixels/float64(wide))), 1)
}

func decimal(value float64) string {
	return strconv.FormatFloat(math.Round(value*100)/100, 'f', -1, 64)
}

func percent(value float64) string { return decimal(value) + "%" }
