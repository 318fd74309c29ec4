package insights

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/a-h/templ"

	"github.com/tidemark-replay/tidemark/dashboard/internal/chart"
	"github.com/tidemark-replay/tidemark/dashboard/internal/filters"
	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/internal/analytics"
)

func (p *page) overview(ctx context.Context) (templ.Component, error) {
	o, err := p.Overview(ctx, p.asked, p.now)
	if err != nil {
		return nil, err
	}
	p.view = o.View
	if len(o.Days) == 0 {
		return nil, nil
	}
	if p.asked.Game == "" && !o.HasPeople() && len(p.played) > 0 {
		one := p.asked
		one.Game = p.played[0]
		v, err := p.View(ctx, one, p.now)
		if err != nil {
			return nil, err
		}
		p.demo = filters.HasDemo(v)
	}
	pins, err := p.pins(ctx, p.asked.Game)
	return p.overviewPage(o, pins, p.dayCharts(o)), err
}

// chartedDays is the most days that a chart has room for.
const chartedDays = 120

// everyDay fills in the days with no games. It says whether it left out early ones.
func everyDay(days []analytics.Day) (all []analytics.Day, cut bool) {
	byDate := map[string]analytics.Day{}
	for _, day := range days {
		byDate[day.Date] = day
	}
	last, _ := time.Parse(time.DateOnly, days[len(days)-1].Date)
	for back := chartedDays - 1; back >= 0; back-- {
		if date := last.AddDate(0, 0, -back).Format(time.DateOnly); date >= days[0].Date {
			day := byDate[date]
			day.Date = date
			all = append(all, day)
		}
	}
	return all, len(all) == 0 || all[0].Date != days[0].Date
}

func (p *page) dayCharts(o *analytics.Overview) []*chart.Chart {
	axis := "Day in " + cmp.Or(o.Selection.Zone, "UTC")
	games := &chart.Chart{Title: "Games by day", RowTitle: axis, ValueTitle: "Games", Stacked: true, Series: outcomeSeries,
		Note: fmt.Sprintf("A game with no end is abandoned after %.0f idle minutes, until more of it arrives.", analytics.IdleTime.Minutes())}
	players := &chart.Chart{Title: "Players by day", RowTitle: axis, ValueTitle: "Players", Stacked: true,
		Series: []chart.Series{{Name: "Returning", Look: chart.Blue}, {Name: "New", Look: chart.Green}},
		Note:   "A returning player has played on an earlier day of this selection. " + sampleNote(o.Players)}
	turns := &chart.Chart{Title: "Turns by day", RowTitle: axis, ValueTitle: "Turns", Series: oneSeries("Turns")}
	length := &chart.Chart{Title: "Length of a game by day", RowTitle: axis, ValueTitle: "Mean seconds", Series: oneSeries("Mean seconds")}
	score := &chart.Chart{Title: "Score by day", RowTitle: axis, ValueTitle: "Mean points", Series: oneSeries("Mean score")}

	days, cut := everyDay(o.Days)
	if cut {
		games.Note += fmt.Sprintf(" The charts show the last %d days; set the dates to see earlier ones.", chartedDays)
	}
	for _, day := range days {
		date, _ := time.Parse(time.DateOnly, day.Date)
		add := func(c *chart.Chart, cells ...chart.Cell) {
			c.Rows = append(c.Rows, chart.Row{Label: date.Format("Mon 2 Jan 2006"), Tick: date.Format("2 Jan"), Cells: cells})
		}
		that := o.OnDay(day)
		all := that.GamesWhere(analytics.Filter{})
		add(games, p.outcomeMarks(that, analytics.Filter{})...)
		add(players, p.countMark(o.GamesWhere(analytics.Filter{Returning: day.Date})), p.countMark(o.GamesWhere(analytics.Filter{New: day.Date})))
		add(turns, p.countMark(that.TurnsWhere(analytics.Filter{})))
		add(length, p.meanMark(day.MeanSeconds(), all))
		add(score, p.meanMark(day.MeanScore(), all))
	}
	if o.Selection.Game == "" {
		return []*chart.Chart{games, players, turns, length} // games' scores do not compare
	}
	return []*chart.Chart{games, players, turns, length, score}
}

func sampleNote(p analytics.Players) string {
	if p.Exact() {
		return ""
	}
	return fmt.Sprintf("Past %s games, players are estimated: here from all the games of %s.",
		ui.Count(analytics.PlayerSampleGames), ui.Plural(p.Sampled, "player"))
}

// about marks a count of players that is an estimate.
func about(p analytics.Players, n int64) string {
	if p.Exact() {
		return ui.Count(n)
	}
	return "≈ " + ui.Count(n)
}
