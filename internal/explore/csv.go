package explore

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"strconv"
	"time"

	"github.com/tidemark-replay/tidemark/internal/analytics"
	"github.com/tidemark-replay/tidemark/internal/export"
	"github.com/tidemark-replay/tidemark/internal/expression"
)

// writeLine writes a line of CSV. A nil cell is empty, and a spreadsheet reads a string as text.
func writeLine(w *bufio.Writer, cells ...any) error {
	line := w.AvailableBuffer()
	for _, cell := range cells {
		switch v := cell.(type) {
		case nil:
		case string:
			line = export.AppendCSVText(line, v)
		case float64:
			line = strconv.AppendFloat(line, v, 'f', -1, 64)
		default:
			line = append(line, expression.Literal(v)...)
		}
		line = append(line, ',')
	}
	line[len(line)-1] = '\n'
	_, err := w.Write(line)
	return err
}

// WriteRows is [Run.Do] for a chart. It writes every row that meets the condition as CSV.
func (r *Run) WriteRows(ctx context.Context, out io.Writer) error {
	w := bufio.NewWriter(out)
	r.OnRow(func(row Row) error {
		var turn any
		if row.Turn > 0 {
			turn = row.Turn
		}
		return writeLine(w, row.Recording, row.Received.Format(time.RFC3339), row.Level, row.Outcome, row.Bot, turn, row.Tick, row.Event, row.Group, row.Value)
	})
	_ = writeLine(w, "recording", "received", "level", "outcome", "bot", "turn", "tick", "event", "group", "value") // a failure stays with w
	if err := r.Do(ctx); err != nil {
		return err
	}
	return w.Flush()
}

// WriteCSV writes the answer's figures, with a line for each group, step, or cohort and day.
func (a *Answer) WriteCSV(out io.Writer) error {
	w := bufio.NewWriter(out)
	line := func(e *analytics.Estimate, cells ...any) {
		switch {
		case e == nil:
			cells = append(cells, "of", "low", "high")
		case e.Interval != nil:
			cells = append(cells, e.Value, e.Of, e.Interval.Low, e.Interval.High)
		case e.Of > 0:
			cells = append(cells, e.Value, e.Of, nil, nil)
		default:
			cells = append(cells, nil, 0, nil, nil)
		}
		_ = writeLine(w, cells...) // a failure stays with w
	}
	switch {
	case a.Funnel != nil:
		line(nil, "step", "condition", "reached", "dropped", "unknown", "share_of_previous")
		for i, s := range a.Funnel.Steps {
			line(&s.OfPrevious, i+1, s.Condition, s.Reached.Count, s.Dropped.Count, s.Unknown.Count)
		}
	case a.Cohorts != nil:
		line(nil, "first_day", "first_game", "players", "day", "back", "share")
		for _, c := range a.Cohorts.Days {
			for _, r := range c.Returns {
				line(&r.Share, c.Day, string(c.Side), c.Players.Count, r.Day, r.Back.Count)
			}
		}
	default:
		line(nil, "group", string(a.Question.Count), a.Chart.Name())
		for _, g := range a.Chart.Bars() {
			line(&g.Figure, cmp.Or[any](g.Key, g.Label), g.Matches)
		}
	}
	return w.Flush()
}
