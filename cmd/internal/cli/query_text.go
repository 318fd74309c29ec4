package cli

import (
	"bufio"
	"cmp"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/dustin/go-humanize"

	"github.com/tidemark-replay/tidemark/internal/analytics"
	"github.com/tidemark-replay/tidemark/internal/explore"
	"github.com/tidemark-replay/tidemark/internal/text/terminal"
)

// printAnswer prints a chart's figures and its newest rows. w keeps any write error for its Flush.
func printAnswer(w *bufio.Writer, a *explore.Answer) {
	c, unit := a.Chart, strings.TrimSuffix(string(a.Question.Count), "s")
	matches, players := count(c.Matches.Count, unit), count(int64(c.Players.Value), "player")
	if a.Question.Where != "" && c.Share.Of > 0 {
		matches = fmt.Sprintf("%d of %s meet the condition: %s%s", c.Matches.Count, count(c.Share.Of, unit),
			percent(c.Share.Value), interval(" (%s to %s)", c.Share, percent))
	}
	if c.Players.Interval != nil {
		players = "about " + players
	}
	fmt.Fprintf(w, "%s, by %s\n%s\n", matches, players, describeCoverage(a))
	for _, gap := range a.Gaps {
		fmt.Fprintf(w, "--%s is unknown for %s, since %s (%s)\n", flagOf(gap.In), count(gap.Count, unit), terminal.Safe(gap.Cause), describeBuilds(gap.Builds))
	}
	table := newTable(w)
	if len(c.Groups) > 0 || c.Statistic != explore.CountOfRows && c.Total.Figure.Of > 0 {
		printGroups(table, a)
	}
	const mostRows = 10
	list, _ := a.List(explore.AllMark)
	for i, row := range list.Rows[:min(len(list.Rows), mostRows)] {
		if i == 0 {
			fmt.Fprint(table, "\nNEWEST\tAT\tTICK\tLEVEL\tOUTCOME\n")
		}
		at := cmp.Or(terminal.Safe(row.Event), "end")
		if row.Turn > 0 {
			at = fmt.Sprint("turn ", row.Turn)
		}
		fmt.Fprintf(table, "%s\t%s\t%d\t%s\t%s\n", row.Recording, at, row.Tick, terminal.Safe(row.Level), terminal.Safe(row.Outcome))
	}
	table.Flush()
	if list.Count > mostRows {
		fmt.Fprintf(w, "and %d more, which --json lists\n", list.Count-mostRows)
	}
}

func printGroups(table *tabwriter.Writer, a *explore.Answer) {
	c, format := a.Chart, func(x float64) string { return humanize.FtoaWithDigits(x, 3) }
	if c.Statistic == explore.Share {
		format = percent
	}
	figures := func(cells ...any) string {
		if c.Statistic == explore.CountOfRows {
			return ""
		}
		return fmt.Sprintf("\t%v\t%v\t%v", cells...)
	}
	fmt.Fprintf(table, "\nGROUP\t%s%s\n", strings.ToUpper(string(a.Question.Count)), figures(strings.ToUpper(c.Name()), "OF", "95% INTERVAL"))
	for _, g := range c.Bars() {
		value := format(g.Figure.Value)
		if g.Figure.Of == 0 {
			value = "-"
		}
		fmt.Fprintf(table, "%s\t%d%s\n", terminal.Safe(g.Label), g.Matches, figures(value, g.Figure.Of, cmp.Or(interval("%s to %s", g.Figure, format), "-")))
	}
}

func percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }

func interval(layout string, e analytics.Estimate, format func(float64) string) string {
	if e.Interval == nil {
		return ""
	}
	return fmt.Sprintf(layout, format(e.Interval.Low), format(e.Interval.High))
}

func describeCoverage(a *explore.Answer) string {
	c := a.Coverage
	text := "the answer covers " + count(c.Games, "game")
	var parts []string
	for _, part := range []struct {
		n      int64
		layout string
	}{
		{c.Rerun, "; reran %d for their state"},
		{c.Unchecked, "; no rerun has checked %d"},
		{c.LeftOut, "; left out %d (not verified, or played in the lab or a take-over)"},
		{c.Pending, "; left out %d that have no turn table"},
	} {
		if part.n > 0 {
			parts = append(parts, fmt.Sprintf(part.layout, part.n))
		}
	}
	text += strings.Join(parts, "")
	if a.ReadsEvents {
		text += "; events are the client's word"
	}
	return text
}

func describeBuilds(builds []string) string {
	short := make([]string, len(builds))
	for i, build := range builds {
		short[i] = fmt.Sprintf("%.12s", build)
	}
	return "as on build " + strings.Join(short, ", ")
}
