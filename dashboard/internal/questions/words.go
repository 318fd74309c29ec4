package questions

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tidemark-replay/tidemark/dashboard/internal/chart"
	"github.com/tidemark-replay/tidemark/dashboard/internal/filters"
	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/internal/analytics"
	"github.com/tidemark-replay/tidemark/internal/explore"
	"github.com/tidemark-replay/tidemark/internal/expression"
)

var kinds = []struct {
	kind        explore.Kind
	title, lead string
}{
	{explore.ChartKind, "Chart", "Pick turns or games by a condition, then group and measure them."},
	{explore.FunnelKind, "Funnel", "See how many get through some steps in order, and where the rest drop out."},
	{explore.CohortsKind, "Cohorts", "See who comes back on days 1, 7 and 30, by what happened in their first game."},
}

func kindWords(kind explore.Kind) (title, lead string) {
	for _, k := range kinds {
		if k.kind == kind {
			return k.title, k.lead
		}
	}
	return "", ""
}

// unit is what the question counts.
func (p *page) unit() explore.Unit {
	if p.status.Answer != nil {
		return p.status.Answer.Question.Count
	}
	return cmp.Or(p.question.Count, p.question.Kind.Units()[0])
}

func countOf(n int64, unit explore.Unit) string {
	return ui.Plural(n, strings.TrimSuffix(string(unit), "s"))
}

func (p *page) title(source string) string { return explore.Title(p.view.Info, source) }

// describe makes a default name for the question.
func (p *page) describe() string {
	q := &p.question
	switch {
	case q.Kind == explore.FunnelKind:
		return "Funnel of " + string(p.unit()) + ": " + strings.Join(q.Steps, " → ")
	case q.Kind == explore.CohortsKind && q.Where == "":
		return "Who comes back"
	case q.Kind == explore.CohortsKind:
		return "Who comes back after a first game where " + q.Where
	}
	text := ui.Capital(p.unit())
	if measure := p.measureTitle(); q.Measure != "" && measure != text {
		text = measure
	}
	if q.Where != "" {
		text += " where " + q.Where
	}
	if q.GroupBy != "" {
		text += ", by " + ui.Uncapital(p.title(q.GroupBy))
	}
	return text
}

// measureTitle names what a chart's bars show.
func (p *page) measureTitle() string {
	source := p.question.Measure
	if p.status.Answer == nil {
		return source
	}
	c := p.status.Answer.Chart
	of := ui.Uncapital(p.title(c.Of))
	switch {
	case c.Statistic == explore.CountOfRows:
		return ui.Capital(p.unit())
	case c.Statistic == explore.CountOfPlayers:
		return "Players"
	case c.Statistic == explore.Share && c.Of == "":
		return "Share of " + string(p.unit())
	case c.Statistic == explore.Share:
		return "Share with " + of
	case c.Statistic == explore.Percentile && c.Percent != 50:
		return fmt.Sprintf("Percentile %d of %s", c.Percent, of)
	default:
		return ui.Capital(c.Name()) + " of " + of
	}
}

// shareText writes a share with its interval, if it has one.
func shareText(e analytics.Estimate) string {
	if e.Interval == nil {
		return chart.Percent(e.Value)
	}
	return chart.Percent(e.Value) + " (" + chart.Percent(e.Interval.Low) + " to " + chart.Percent(e.Interval.High) + ")"
}

func playersText(e analytics.Estimate) string {
	if e.Interval != nil {
		return "about " + ui.Plural(int64(e.Value), "player")
	}
	return ui.Plural(int64(e.Value), "player")
}

// coverage says which games an answer covers.
func (p *page) coverage(a *explore.Answer) string {
	c, text := a.Coverage, "The answer covers "
	if !a.Progress.Complete {
		text = "So far the answer covers "
	}
	text += ui.Plural(c.Games, "game") + " by " + filters.Whose(p.view) + ", with " + ui.Plural(c.Turns, "turn") + "."
	for _, part := range []struct {
		n      int64
		layout string
	}{
		{c.Rerun, " The state comes from rerunning %s, each on its own build."},
		{c.Unchecked, " No rerun has checked %s."},
		{c.LeftOut, " Left out: %s, not verified or played in the lab or a take-over."},
		{c.Pending, " Still to be rerun, and left out: %s."},
	} {
		if part.n > 0 {
			text += fmt.Sprintf(part.layout, ui.Plural(part.n, "game"))
		}
	}
	return text
}

// gapText says what was unknown, and why.
func (p *page) gapText(gap *explore.Gap) string {
	what := map[string]string{explore.WhereParam: "The condition", explore.GroupByParam: "The group", explore.MeasureParam: "The measure"}[gap.In]
	unit := explore.Games
	if p.question.Kind == explore.ChartKind {
		unit = p.unit()
	}
	builds := make([]string, len(gap.Builds))
	for i, build := range gap.Builds {
		builds[i] = ui.Short(build)
	}
	return fmt.Sprintf("%s is unknown for %s, since %s (as on build %s).", cmp.Or(what, ui.Capital(gap.In)), countOf(gap.Count, unit), gap.Cause, strings.Join(builds, ", "))
}

// valueText writes a row's value of an expression.
func (p *page) valueText(source string, value any) string {
	switch v := value.(type) {
	case nil:
		return "–"
	case float64:
		return chart.Number(v)
	case string:
		return explore.Label(p.view.Info, source, v)
	default:
		return explore.Label(p.view.Info, source, expression.Literal(v))
	}
}

var sideNames = map[explore.Side]string{
	explore.AnySide: "All players", explore.MetSide: "Met the condition", explore.UnmetSide: "Did not", explore.UnknownSide: "Unknown",
}
