package lab

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/a-h/templ"

	"github.com/tidemark-replay/tidemark/dashboard/internal/chart"
	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/analytics"
	"github.com/tidemark-replay/tidemark/internal/design/tune"
)

// tuning is the result of a search, with the text and the charts that the page makes of it.
type tuning struct {
	*tune.Result
	info    *engine.Info
	plan    tune.Plan
	matches []tune.Match
}

func (t *tuning) field() engine.LevelField {
	fields := tune.Fields(t.info, t.plan.Level)
	f := fields[slices.IndexFunc(fields, func(f engine.LevelField) bool { return f.Path == t.Field })]
	f.Title = cmp.Or(f.Title, f.Path)
	return f
}

func (t *tuning) valueText(value float64) string {
	return analytics.WithUnit(tune.Format(value), t.field().Unit)
}

// success gives the words for a game that meets the goal: "won", or "lasted 2:00 in".
func (t *tuning) success() string {
	if t.plan.LengthTicks > 0 {
		return "lasted " + ui.Length(t.plan.LengthTicks) + " in"
	}
	return "won"
}

func (t *tuning) goalText() string {
	if t.plan.LengthTicks > 0 {
		return "half the games lasting " + ui.Length(t.plan.LengthTicks)
	}
	return chart.Percent(t.plan.WinRate) + " won"
}

func (t *tuning) checkText() string {
	c := &t.Check
	text := fmt.Sprintf("On %s with fresh seeds, the %s bot %s %s (%s to %s).",
		ui.Plural(c.Games, "game"), t.plan.Bot.Name, t.success(), chart.Percent(c.Share), chart.Percent(c.Low), chart.Percent(c.High))
	if t.plan.LengthTicks > 0 && c.MedianSeconds < 2*float64(t.plan.LengthTicks)/engine.TicksPerSecond {
		text += " Their median length was " + ui.Length(int64(c.MedianSeconds*engine.TicksPerSecond)) + "."
	}
	return text
}

// curve draws the probes as a line, or as columns if they spread too far for one axis.
func (t *tuning) curve() templ.Component {
	f, goal := t.field(), t.plan.WinRate
	c := &chart.Chart{Title: "What the bot did at each value", Note: "Whiskers are 95% confidence intervals. Most games are played near the goal.",
		RowTitle: f.Title, ValueTitle: "Share of games won", Format: chart.Percent, Top: 1, Sampled: true,
		Series: []chart.Series{{Name: ui.Capital(t.plan.Bot.Name + " bot"), Look: chart.Blue}}}
	if f.Unit != "" {
		c.RowTitle += " (" + f.Unit + ")"
	}
	if t.plan.LengthTicks > 0 {
		c.ValueTitle, goal = "Share of games that lasted "+ui.Length(t.plan.LengthTicks), 0.5
	}
	for _, p := range t.Curve {
		c.Rows = append(c.Rows, chart.Row{Label: tune.Format(p.Value), At: p.Value,
			Cells: []chart.Cell{{Value: p.Share, Low: p.Low, High: p.High, Sample: ui.Plural(p.Games, "game")}}})
	}
	if last := len(c.Rows) - 1; last == 0 || c.Rows[last].At > 20*max(t.From, t.Check.Value) {
		return chart.Columns(c)
	}
	c.Series = append(c.Series, chart.Series{Name: "Goal", Look: chart.Orange})
	for i := range c.Rows {
		c.Rows[i].Cells = append(c.Rows[i].Cells, chart.Cell{Value: goal, Missing: i > 0 && i < len(c.Rows)-1})
	}
	return chart.Lines(c)
}

func (t *tuning) againstPeople() *chart.Chart {
	c := &chart.Chart{Title: "This bot beside people", Note: "On the levels that people have played most. Where the bot does better, people will find the tuned level harder than its goal.",
		RowTitle: "Level", ValueTitle: "Share of games won", Format: chart.Percent, Top: 1,
		Series: []chart.Series{{Name: "People", Look: chart.Blue}, {Name: ui.Capital(t.plan.Bot.Name + " bot"), Look: chart.Purple}}}
	if t.info.EndlessOn(t.plan.Level) {
		c.ValueTitle, c.Format, c.Top = "Mean turns survived", nil, 0
	}
	for _, m := range t.matches {
		row := chart.Row{Label: ui.Clip(m.Level, 32)}
		if slices.ContainsFunc(t.matches, func(other tune.Match) bool { return other.Level == m.Level && other.Revision != m.Revision }) {
			row.Label += ", " + m.Revision
		}
		for _, e := range []analytics.Estimate{m.People, m.Bot} {
			cell := chart.Cell{Value: e.Value, Sample: ui.Plural(e.Of, "game")}
			if e.Interval != nil {
				cell.Low, cell.High = e.Interval.Low, e.Interval.High
			}
			row.Cells = append(row.Cells, cell)
		}
		c.Rows = append(c.Rows, row)
	}
	return c
}
