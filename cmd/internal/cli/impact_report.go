package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/tidemark-replay/tidemark/internal/debug/impact"
	"github.com/tidemark-replay/tidemark/internal/page"
	"github.com/tidemark-replay/tidemark/internal/text/terminal"
	"github.com/tidemark-replay/tidemark/replay"
)

// impactReport prints what impact finds, as text, JSON Lines or Markdown.
type impactReport struct {
	out                io.Writer
	asJSON, asMarkdown bool

	tally  impact.Tally
	broken brokenGames
	// visible has the first changes that a player would see, for Markdown. hidden has changes of the
	// hash alone: one example for each first differing field.
	visible, hidden []namedChange
	// withErrors counts the page games that had an error, and stillThrowing those that keep one.
	withErrors, stillThrowing int
}

type namedChange struct {
	name string
	impact.Change
}

const maxListedChanges = 20

func (r *impactReport) add(path string, start *replay.Start, change impact.Change) (err error) {
	r.tally.Add(change)
	named := namedChange{recordingName(path, start), change}
	if err := r.addRemarks(&named); err != nil {
		return err
	}
	switch {
	case r.asJSON && (change.Effect == impact.Visible || change.Effect == impact.HashOnly || len(change.Errors) > 0):
		err = printJSON(r.out, struct {
			Type string `json:"type"`
			File string `json:"file,omitempty"`
			ID   string `json:"id,omitempty"`
			impact.Change
		}{"change", path, start.ID, change})
	case change.Effect == impact.Visible && !r.asMarkdown:
		_, err = fmt.Fprintf(r.out, "%s: turn %d: %s\n", named.name, change.Turn, terminal.Safe(change.What))
	case change.Effect == impact.Visible && len(r.visible) < maxListedChanges:
		r.visible = append(r.visible, named)
	case change.Fields != nil && len(r.hidden) < maxListedChanges:
		if !slices.ContainsFunc(r.hidden, func(other namedChange) bool { return other.Fields[0] == change.Fields[0] }) {
			r.hidden = append(r.hidden, named)
		}
	}
	return err
}

// addRemarks counts a game's errors. In text it says what became of each.
func (r *impactReport) addRemarks(c *namedChange) error {
	var remarks []string
	for i := range c.Errors {
		remarks = append(remarks, errorLines(&c.Errors[i])[0])
	}
	if len(c.Errors) > 0 {
		r.withErrors++
	}
	if slices.ContainsFunc(c.Errors, func(e page.RecordedError) bool { return e.Fate == page.Remains }) {
		r.stillThrowing++
	}
	if r.asJSON || r.asMarkdown {
		return nil
	}
	for _, remark := range remarks {
		if _, err := fmt.Fprintf(r.out, "%s: %s\n", c.name, terminal.Safe(remark)); err != nil {
			return err
		}
	}
	return nil
}

// impactColumn is one of the table's counts.
type impactColumn struct {
	title string
	count func(*impact.Row) int
}

// columns leaves out the count for page games unless some game has it.
func (r *impactReport) columns() []impactColumn {
	columns := []impactColumn{
		{"Games", func(row *impact.Row) int { return row.Games }},
		{"Same", func(row *impact.Row) int { return row.Same }},
		{"Hash only", func(row *impact.Row) int { return row.HashOnly }},
		{"Visible", func(row *impact.Row) int { return row.Visible }},
		{"Skipped", func(row *impact.Row) int { return row.Skipped }},
	}
	if r.tally.Total.ErrorGone > 0 {
		columns = append(columns, impactColumn{"Error gone", func(row *impact.Row) int { return row.ErrorGone }})
	}
	return columns
}

func (r *impactReport) end() error {
	switch {
	case r.asJSON:
		return r.endJSON()
	case r.asMarkdown:
		return errors.Join(r.endMarkdown(), r.printBroken())
	}
	for _, c := range r.hidden {
		fmt.Fprintf(r.out, "%s: hash only: %s\n", c.name, terminal.Safe(c.What))
	}
	if total := r.tally.Total; total.Visible+r.withErrors > 0 || r.hidden != nil {
		fmt.Fprintln(r.out)
	}
	table, columns := newTable(r.out), r.columns()
	fmt.Fprint(table, "game\tlevel")
	for _, c := range columns {
		fmt.Fprintf(table, "\t%s", strings.ToLower(c.title))
	}
	for _, row := range r.tally.Rows() {
		fmt.Fprintf(table, "\n%s\t%s", terminal.Safe(row.Game), terminal.Safe(row.Level))
		for _, c := range columns {
			fmt.Fprintf(table, "\t%*d", len(c.title), c.count(row))
		}
	}
	fmt.Fprintf(table, "\n\n%s\n", r.sentences())
	return errors.Join(table.Flush(), r.printBroken())
}

func (r *impactReport) sentences() string {
	total := r.tally.Total
	lines := []string{fmt.Sprintf("Of %s, %d would change for the player and %d in the hash alone.", count(total.Games-total.Skipped, "game"), total.Visible, total.HashOnly)}
	if r.withErrors > 0 {
		lines = append(lines, fmt.Sprintf("Of %s with an error, %d would still have it.", count(r.withErrors, "game"), r.stillThrowing))
	}
	if total.ErrorGone > 0 {
		lines = append(lines, fmt.Sprintf("In %s an error is gone. A difference from there on is expected, and is not counted as a change.", count(total.ErrorGone, "game")))
	}
	if total.Uncompared > 0 {
		lines = append(lines, fmt.Sprintf(`That counts %s with no expect line, for which nothing was compared. To check the invariants, use "tidemark verify".`, count(total.Uncompared, "script")))
	}
	return strings.Join(lines, "\n")
}

func (r *impactReport) endJSON() error {
	type typed struct {
		Type string `json:"type"`
		*impact.Row
	}
	for _, row := range r.tally.Rows() {
		if err := printJSON(r.out, typed{"level", row}); err != nil {
			return err
		}
	}
	return errors.Join(r.printBroken(), printJSON(r.out, typed{"result", &r.tally.Total}))
}

func (r *impactReport) printBroken() error {
	switch g := r.broken; {
	case g.Games == 0:
		return nil
	case r.asJSON:
		return printJSON(r.out, brokenGames{"broken", g.Games, g.Still})
	default:
		_, err := fmt.Fprintf(r.out, "Of %s besides, %d would still break.\n", count(g.Games, "broken game"), g.Still)
		return err
	}
}

var backticks = regexp.MustCompile("`+")

// markdownCode makes a code span of a client's text, in which nothing is a link, a mention or markup.
func markdownCode(text string) string {
	fence := "`"
	for _, run := range backticks.FindAllString(text, -1) {
		fence = max(fence, run+"`")
	}
	if text == "" || strings.Contains(text, "`") {
		text = " " + text + " "
	}
	return fence + terminal.Safe(text) + fence
}

func (r *impactReport) endMarkdown() error {
	w := bufio.NewWriter(r.out)
	cell := func(text string) string { return strings.ReplaceAll(markdownCode(text), "|", `\|`) }
	fmt.Fprintf(w, "### Impact on recorded games\n\n%s\n\n", r.sentences())
	columns := r.columns()
	fmt.Fprint(w, "| Game | Level |")
	for _, c := range columns {
		fmt.Fprintf(w, " %s |", c.title)
	}
	fmt.Fprint(w, "\n|---|---|", strings.Repeat("--:|", len(columns)))
	for _, row := range r.tally.Rows() {
		fmt.Fprintf(w, "\n| %s | %s |", cell(row.Game), cell(row.Level))
		for _, c := range columns {
			fmt.Fprintf(w, " %d |", c.count(row))
		}
	}
	fmt.Fprint(w, "\n\n")
	for _, c := range r.visible {
		fmt.Fprintf(w, "- %s, turn %d: %s\n", markdownCode(c.name), c.Turn, markdownCode(c.What))
	}
	if more := r.tally.Total.Visible - len(r.visible); more > 0 {
		fmt.Fprintf(w, "- and %d more\n", more)
	}
	for _, c := range r.hidden {
		fmt.Fprintf(w, "- %s, hash only: %s\n", markdownCode(c.name), markdownCode(c.What))
	}
	if r.visible != nil || r.hidden != nil {
		fmt.Fprintln(w)
	}
	return w.Flush()
}
