// Package chart owns the drawing of figures as SVG. Each chart has a title, axes, a
// tooltip and a link on every mark, and the same numbers as a table.
//
// A chart has no fixed width: marks are placed in percentages, so its text is the
// same size on a phone. dashboard/static/analytics/chart.css gives the colours, and
// [Patterns] the hatching that tells series apart without them.
package chart

import (
	"math"
	"strings"

	"github.com/dustin/go-humanize"
)

// Chart is rows of figures, with a cell for each series.
type Chart struct {
	Title string
	// Note says how to read it, and may be empty.
	Note string
	// RowTitle and ValueTitle name the axes, with their units.
	RowTitle, ValueTitle string
	// Format writes a value. If it is nil, [Number] does.
	Format func(float64) string
	// Top, if it is not 0, is the end of the value axis.
	Top float64
	// Stacked puts a row's cells end to end, and not side by side.
	Stacked bool
	// Sampled says that a chart of lines has samples of a curve. Each then has whiskers, and their axis need not include 0.
	Sampled bool
	Series  []Series
	Rows    []Row
}

// Series is one kind of cell.
type Series struct {
	Name string
	Look Look
}

// Look is a colour with its hatching or its dashes.
type Look string

// The looks.
const (
	Blue   Look = "blue"
	Orange Look = "orange"
	Grey   Look = "grey"
	Purple Look = "purple"
	Yellow Look = "yellow"
	Green  Look = "green"
)

// Looks lists them in the order in which to use them.
var Looks = []Look{Blue, Orange, Grey, Purple, Yellow, Green}

// Row is a place on the axis that is not the values'.
type Row struct {
	Label string
	// Tick is a short label for an axis, if Label is too long for one.
	Tick string
	// At is where the row lies in a chart of lines.
	At float64
	// Flag is a word of warning to show beside the label, and Aside a remark.
	Flag, Aside string
	Cells       []Cell
}

// Cell is one mark.
type Cell struct {
	Value   float64
	Missing bool
	// Low and High are a confidence interval if they differ.
	Low, High float64
	// Sample says what the value is of, such as "40 games". Thin says that this is
	// too few to lean on, which fades the mark.
	Sample string
	Thin   bool
	// Link leads to the list of what is behind it, and Lists says how many that is, such as "18 games".
	Link, Lists string
}

func (c *Cell) ranged() bool { return c.Low != c.High }

// Number writes a value with as many decimals as its size deserves.
func Number(value float64) string {
	scale := 100.0
	if size := math.Abs(value); size >= 100 {
		scale = 1
	} else if size >= 10 {
		scale = 10
	}
	rounded := math.Round(value*scale) / scale
	if rounded == 0 {
		return "0"
	}
	return strings.Replace(humanize.Commaf(rounded), "-", "−", 1)
}

// Percent writes a share.
func Percent(share float64) string {
	// Only all is 100%, and only none is 0%.
	if size := math.Abs(share); size < 0.095 || 0.99 < size && size < 1 {
		return Number(math.Round(share*1000)/10) + "%"
	}
	return Number(math.Round(share*100)) + "%"
}

func (c *Chart) format(value float64) string {
	if c.Format == nil {
		return Number(value)
	}
	return c.Format(value)
}

// reading is a cell's value with its interval and its sample.
func (c *Chart) reading(cell *Cell) string { return c.format(cell.Value) + c.caveat(cell) }

func (c *Chart) caveat(cell *Cell) (text string) {
	if cell.ranged() {
		text = " (" + c.format(cell.Low) + " to " + c.format(cell.High) + ")"
	}
	if cell.Sample != "" {
		text += " of " + cell.Sample
	}
	return text
}

func (c *Chart) tooltip(row *Row, series int) string {
	cell := &row.Cells[series]
	text := c.RowTitle + ": " + row.Label + "\n" + c.Series[series].Name + ": " + c.reading(cell)
	if cell.Lists != "" {
		text += "\nLists " + cell.Lists
	}
	return text
}

// legend lists the series that have any mark, unless there is only one series.
func (c *Chart) legend() (shown []Series) {
	for i, series := range c.Series {
		for _, row := range c.Rows {
			if cell := row.Cells[i]; len(c.Series) > 1 && !cell.Missing && (cell.Value != 0 || !c.Stacked) {
				shown = append(shown, series)
				break
			}
		}
	}
	return shown
}
