package insights

import (
	"github.com/tidemark-replay/tidemark/dashboard/internal/chart"
	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/internal/analytics"
)

// mark makes every cell of every chart. A count or a share has behind it what it counts, and a
// mean all that it is a mean of.
func (p *page) mark(value float64, behind analytics.Counted) chart.Cell {
	return chart.Cell{Value: value, Link: p.listLink(behind.Subset), Lists: p.countText(behind.Count)}
}

func (p *page) countMark(c analytics.Counted) chart.Cell { return p.mark(float64(c.N), c) }

// shareMark is of so many turns.
func (p *page) shareMark(part analytics.Counted, of int64) chart.Cell {
	cell := p.mark(share(part.N, of), part)
	cell.Missing, cell.Sample, cell.Thin = of == 0, ui.Plural(of, "turn"), of < thinSample
	return cell
}

func (p *page) meanMark(value float64, of analytics.Counted) chart.Cell {
	cell := p.mark(value, of)
	cell.Missing, cell.Sample = of.N == 0, cell.Lists
	return cell
}

func (p *page) estimateMark(e analytics.Estimate, per string, behind analytics.Counted) chart.Cell {
	cell := p.mark(e.Value, behind)
	cell.Missing, cell.Sample, cell.Thin = e.Of == 0, ui.Plural(e.Of, per), e.Of < analytics.CurveGames
	if e.Interval != nil {
		cell.Low, cell.High = e.Interval.Low, e.Interval.High
	}
	return cell
}

var outcomeSeries = []chart.Series{
	{Name: "Won", Look: chart.Blue}, {Name: "Lost", Look: chart.Orange}, {Name: "Quit", Look: chart.Grey},
	{Name: "Crashed", Look: chart.Purple},
	{Name: ui.Capital(outcomeLabel("abandoned")), Look: chart.Yellow}, {Name: ui.Capital(outcomeLabel("playing")), Look: chart.Green},
}

// outcomeMarks splits the games that meet a filter as [outcomeSeries] does.
func (p *page) outcomeMarks(v *analytics.View, f analytics.Filter) []chart.Cell {
	cells := make([]chart.Cell, len(analytics.OutcomeNames))
	for i, outcome := range analytics.OutcomeNames {
		f.Outcome = outcome
		if games := v.GamesWhere(f); games.N > 0 {
			cells[i] = p.countMark(games)
		}
	}
	return cells
}

// countText is how both a mark and its list say how many: "18 games", "about 170 players".
func (p *page) countText(c analytics.Count) string {
	text := ui.Plural(c.N, string(c.Unit))
	if c.Unit == analytics.PieceUnit {
		text = ui.CountOf(c.N, p.view.Info.Nouns().Piece)
	}
	switch c.Accuracy {
	case analytics.Estimated:
		return "about " + text
	case analytics.LowerBound:
		return "at least " + text
	}
	return text
}
