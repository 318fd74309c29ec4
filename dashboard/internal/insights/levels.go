package insights

import (
	"context"
	"fmt"
	"slices"

	"github.com/a-h/templ"

	"github.com/tidemark-replay/tidemark/dashboard/internal/chart"
	"github.com/tidemark-replay/tidemark/dashboard/internal/filters"
	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/internal/analytics"
	published "github.com/tidemark-replay/tidemark/internal/design/levels"
)

func (p *page) levels(ctx context.Context) (templ.Component, error) {
	if _, err := p.look(ctx); err != nil {
		return nil, err
	}
	levels := p.view.Levels()
	if len(levels.Levels) == 0 {
		return nil, nil
	}
	for _, s := range sidesOf(levels) {
		p.shown = append(p.shown, p.view.By(s.players))
	}
	return p.levelsPage(levels), nil
}

// A side is the people, or the bot that is shown beside them.
type side struct {
	chart.Series
	// players chooses them in a selection.
	players string
	of      func(*analytics.Level) *analytics.Funnel
}

// sidesOf lists those that have played.
func sidesOf(levels analytics.Levels) []side {
	return slices.DeleteFunc([]side{
		{chart.Series{Name: "People", Look: chart.Blue}, analytics.People, func(l *analytics.Level) *analytics.Funnel { return &l.People }},
		{chart.Series{Name: ui.Capital(levels.Bot + " bot"), Look: chart.Purple}, levels.Bot, func(l *analytics.Level) *analytics.Funnel { return &l.Bots }},
	}, func(s side) bool {
		return !slices.ContainsFunc(levels.Levels, func(l analytics.Level) bool { return s.of(&l).Games > 0 })
	})
}

// gamesOf returns the view of a side's games on a level.
func (p *page) gamesOf(s side, level *analytics.Level) *analytics.View {
	return p.view.OnLevel(level.LevelName).By(s.players)
}

// byLevel fills a chart with an estimate for each level and side. The filter chooses the
// games behind one.
func (p *page) byLevel(c *chart.Chart, levels analytics.Levels, behind analytics.Filter, figure func(*analytics.Funnel) analytics.Estimate) *chart.Chart {
	names, sides := p.view.LevelNames(), sidesOf(levels)
	c.RowTitle = "Level"
	for _, s := range sides {
		c.Series = append(c.Series, s.Series)
	}
	if len(sides) == 1 {
		c.Series[0].Look, c.Note = chart.Blue, "Played by "+filters.PlayersLabel(sides[0].players)+". "+c.Note
	}
	for _, level := range levels.Levels {
		row := chart.Row{Label: levelLabel(names, level.LevelName)}
		for _, s := range sides {
			row.Cells = append(row.Cells, p.estimateMark(figure(s.of(&level)), "game", p.gamesOf(s, &level).GamesWhere(behind)))
		}
		c.Rows = append(c.Rows, row)
	}
	return c
}

const intervalNote = "Whiskers are 95% confidence intervals that count each player once."

var thinNote = fmt.Sprintf(" A faded bar rests on fewer than %d games.", analytics.CurveGames)

func (p *page) curve(levels analytics.Levels) *chart.Chart {
	c := &chart.Chart{Title: "The difficulty curve", Note: intervalNote + thinNote, ValueTitle: "Share of games won", Format: chart.Percent, Top: 1}
	behind := analytics.Filter{Outcome: "won"}
	if levels.Endless {
		c.ValueTitle, c.Format, c.Top, behind = "Mean turns survived", nil, 0, analytics.Filter{}
	}
	p.byLevel(c, levels, behind, func(f *analytics.Funnel) analytics.Estimate { return *levels.Ease(f) })
	for i, level := range levels.Levels {
		c.Rows[i].Flag = string(level.People.Flag)
		if level.People.Flag == "" {
			c.Rows[i].Flag = string(level.Bots.Flag)
		}
	}
	return c
}

func (p *page) peaks(levels analytics.Levels) *chart.Chart {
	return p.byLevel(&chart.Chart{Title: "Peak danger", Note: "How near a game came to being lost. A loss is 100%.",
		ValueTitle: "Mean peak danger", Format: dangerFormat, Top: 100},
		levels, analytics.Filter{}, func(f *analytics.Funnel) analytics.Estimate { return f.PeakDanger })
}

func (p *page) funnel(levels analytics.Levels, s side) *chart.Chart {
	c := &chart.Chart{Title: "Starts and how they ended: " + filters.PlayersLabel(s.players), RowTitle: "Level", ValueTitle: "Games", Stacked: true, Series: outcomeSeries}
	names := p.view.LevelNames()
	for _, level := range levels.Levels {
		c.Rows = append(c.Rows, chart.Row{Label: levelLabel(names, level.LevelName),
			Cells: p.outcomeMarks(p.gamesOf(s, &level), analytics.Filter{})})
	}
	return c
}

// flagReason says what is odd about a flagged level.
func flagReason(levels analytics.Levels, s side, f *analytics.Funnel) string {
	expected := chart.Percent(f.Expected)
	if levels.Endless {
		expected = chart.Number(f.Expected)
	}
	return fmt.Sprintf("is %s for %s: %s, against %s on the levels around it.", f.Flag, filters.PlayersLabel(s.players), easeText(levels, f), expected)
}

// hardestReason says why one of the hardest levels is so.
func hardestReason(levels analytics.Levels, s side, hardest []*analytics.Level, level *analytics.Level) string {
	rank, f := "the hardest level", s.of(level)
	if len(hardest) > 1 {
		rank = "one of the hardest levels"
	}
	reason := fmt.Sprintf("is %s for %s: %s", rank, filters.PlayersLabel(s.players), easeText(levels, f))
	if slices.ContainsFunc(levels.Standing(s.of), func(other *analytics.Level) bool {
		return !slices.Contains(hardest, other) && levels.Ease(s.of(other)).Value == levels.Ease(f).Value
	}) {
		reason += ", as on others, but with a higher peak danger, " + dangerFormat(f.PeakDanger.Value)
	}
	return reason + ". It is not flagged as too hard, which goes by the levels around it and not by a fixed goal."
}

// replacement returns the live revision that has taken the place of one that players used to get, or "".
// A page game's charts do not tell revisions apart.
func (p *page) replacement(level *analytics.Level) string {
	if level.Draft || level.Status == published.Live || level.Status == published.OnTrial || level.Level == "" || !p.hasLab() {
		return ""
	}
	return p.view.LiveRevision(level.Level)
}

func (p *page) hasTrial(level string) bool {
	return slices.ContainsFunc(p.view.Trials(), func(t *published.Trial) bool { return published.Key(t.Level) == published.Key(level) })
}

// easeText says how a side fares on a level.
func easeText(levels analytics.Levels, f *analytics.Funnel) string {
	if levels.Endless {
		return chart.Number(f.MeanTurns.Value) + " turns a game"
	}
	return chart.Percent(f.WinRate.Value) + " of games won"
}

// revisionLink compares a side's games on a revision with its games on the last one that it played
// before, if there is one.
func (p *page) revisionLink(levels analytics.Levels, i int, s side) string {
	level := &levels.Levels[i]
	for _, earlier := range slices.Backward(levels.Levels[:i]) {
		if earlier.Level == level.Level && level.Level != "" && s.of(&earlier).Games > 0 && s.of(level).Games > 0 {
			return p.compareLink(onLevel(earlier.LevelName, "players", s.players,
				analytics.VersusPrefix+"level", level.Level, analytics.VersusPrefix+"revision", level.Revision)...)
		}
	}
	return ""
}
