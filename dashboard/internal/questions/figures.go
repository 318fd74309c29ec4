package questions

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/a-h/templ"

	"github.com/tidemark-replay/tidemark/dashboard/internal/chart"
	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/internal/analytics"
	"github.com/tidemark-replay/tidemark/internal/explore"
)

// A mark of fewer rows than thinSample is faded.
const thinSample = 30

// cell makes a chart's mark. Its sample is counted in the unit of, and the rows behind it in the unit lists.
func (p *page) cell(e analytics.Estimate, of explore.Unit, behind explore.Tally, lists explore.Unit) chart.Cell {
	c := chart.Cell{Value: e.Value, Missing: e.Of == 0, Sample: countOf(e.Of, of), Thin: e.Of < thinSample,
		Link: p.markURL(behind.Mark), Lists: countOf(behind.Count, lists)}
	if e.Interval != nil {
		c.Low, c.High = e.Interval.Low, e.Interval.High
	}
	return c
}

// figure draws an answer's chart.
func (p *page) figure(a *explore.Answer, title, note string) templ.Component {
	c := &chart.Chart{Title: title, Note: note, Format: chart.Percent}
	switch {
	case a.Funnel != nil:
		p.addSteps(c, a.Funnel)
	case a.Cohorts != nil:
		p.addReturns(c, a.Cohorts)
	default:
		p.addGroups(c, a.Chart)
		if rows := alongAxis(c.Rows, a.Chart.Groups); rows != nil {
			c.Rows = rows
			return chart.Columns(c)
		}
	}
	return chart.Bars(c)
}

// alongAxis lays numeric groups out as a histogram, with an empty row for each gap. It returns
// nil if the groups are few, are not numbers or spread too far, and so read better as bars.
func alongAxis(rows []chart.Row, groups []explore.Group) (all []chart.Row) {
	const mostBars, mostColumns = 12, 120
	if len(rows) <= mostBars {
		return nil
	}
	first, width := 0.0, 1.0
	for i, g := range groups {
		low, isNumber := g.Key.(float64)
		if g.Low != nil {
			low, width, isNumber = *g.Low, *g.High-*g.Low, true
		}
		if i == 0 {
			first = low
		}
		column := math.Round((low - first) / width)
		if !isNumber || column < float64(len(all)) || column >= mostColumns {
			return nil
		}
		for len(all) < int(column) {
			all = append(all, chart.Row{Label: chart.Number(first + float64(len(all))*width), Cells: []chart.Cell{{Missing: true}}})
		}
		all = append(all, rows[i])
	}
	return all
}

func (p *page) groupLabel(g *explore.Group) string {
	return explore.Label(p.view.Info, p.question.GroupBy, g.Label)
}

func (p *page) addGroups(c *chart.Chart, found *explore.Chart) {
	c.RowTitle, c.ValueTitle = ui.Clip(cmp.Or(p.title(p.question.GroupBy), "Group"), 50), ui.Clip(p.measureTitle(), 50)
	c.Series = []chart.Series{{Name: c.ValueTitle, Look: chart.Blue}}
	if found.Statistic != explore.Share {
		c.Format = nil
	}
	for _, g := range found.Bars() {
		row := chart.Row{Label: p.groupLabel(&g), Cells: []chart.Cell{p.cell(g.Figure, p.unit(), g.Behind, p.unit())}}
		if g.Low != nil {
			row.Tick = chart.Number(*g.Low)
		}
		if cell := &row.Cells[0]; found.Statistic == explore.CountOfRows {
			cell.Sample, cell.Thin = "", false
			row.Aside = chart.Percent(float64(g.Matches) / float64(max(found.Matches.Count, 1)))
		} else {
			row.Aside = cell.Sample
		}
		c.Rows = append(c.Rows, row)
	}
}

func stepName(i int) string { return "Step " + strconv.Itoa(i+1) }

func (p *page) addSteps(c *chart.Chart, f *explore.Funnel) {
	c.RowTitle, c.ValueTitle, c.Top = "Step", "Share of the "+string(p.unit())+" that met step 1", 1
	c.Series = []chart.Series{{Name: "Reached", Look: chart.Blue}}
	for i, step := range f.Steps {
		if i == 0 {
			step.OfFirst.Interval = nil // it is all by definition
		}
		c.Rows = append(c.Rows, chart.Row{Label: fmt.Sprintf("%d. %s", i+1, ui.Clip(step.Condition, 34)), Aside: ui.Count(step.Reached.Count),
			Cells: []chart.Cell{p.cell(step.OfFirst, p.unit(), step.Reached, explore.Games)}})
	}
}

func (p *page) addReturns(c *chart.Chart, cohorts *explore.Cohorts) {
	c.RowTitle, c.ValueTitle = "Back on", "Share of players"
	for i, cohort := range cohorts.Totals {
		c.Series = append(c.Series, chart.Series{Name: sideNames[cohort.Side] + ": " + ui.Plural(cohort.Players.Count, "player"), Look: chart.Looks[i]})
	}
	for i, day := range explore.ReturnDays {
		row := chart.Row{Label: "Day " + strconv.Itoa(day)}
		for _, cohort := range cohorts.Totals {
			row.Cells = append(row.Cells, p.cell(cohort.Returns[i].Share, explore.Players, cohort.Returns[i].Back, explore.Games))
		}
		c.Rows = append(c.Rows, row)
	}
}

// listTitles says what each of an answer's marks lists.
func (p *page) listTitles(a *explore.Answer) map[string]string {
	titles := map[string]string{}
	switch {
	case a.Funnel != nil:
		for i, step := range a.Funnel.Steps {
			titles[step.Reached.Mark] = stepName(i) + ": where it was reached"
			titles[step.Dropped.Mark] = stepName(i) + ": the last games of those who dropped out"
			titles[step.Unknown.Mark] = stepName(i) + ": the last games of those for whom it is unknown"
		}
	case a.Cohorts != nil:
		for _, cohort := range slices.Concat(a.Cohorts.Totals, a.Cohorts.Days) {
			name := cmp.Or(cohort.Day, "All days") + " · " + sideNames[cohort.Side]
			titles[cohort.Players.Mark] = name + ": first games"
			for _, r := range cohort.Returns {
				titles[r.Back.Mark] = fmt.Sprintf("%s: back on day %d", name, r.Day)
			}
		}
	default:
		titles[a.Chart.Matches.Mark], titles[a.Chart.Total.Behind.Mark] = "All that match", "All that the bar is of"
		titles[a.Chart.Unknown.Mark] = "Those for which the condition is unknown"
		for _, g := range a.Chart.Groups {
			titles[g.Behind.Mark] = p.title(p.question.GroupBy) + ": " + p.groupLabel(&g)
		}
	}
	return titles
}
