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
}

type namedChange struct {
	name string
	impact.Change
}

const maxListedChanges = 20

func (r *impactReport) add(path string, start *replay.Start, change impact.Change) (err error) {
	r.tally.Add(change)
	named := namedChange{recordingName(path, start), change}
	switch {
	case r.asJSON && (change.Effect == impact.Visible || change.Effect == impact.HashOnly):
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
	if r.tally.Total.Visible > 0 || r.hidden != nil {
		fmt.Fprintln(r.out)
	}
	table := newTable(r.out)
	fmt.Fprintln(table, "game\tlevel\tgames\tsame\thash only\tvisible\tskipped")
	for _, row := range r.tally.Rows() {
		fmt.Fprintf(table, "%s\t%s\t%5d\t%4d\t%9d\t%7d\t%7d\n", terminal.Safe(row.Game), terminal.Safe(row.Level), row.Games, row.Same, row.HashOnly, row.Visible, row.Skipped)
	}
	fmt.Fprintf(table, "\n%s\n", r.sentence())
	return errors.Join(table.Flush(), r.printBroken())
}

func (r *impactReport) sentence() string {
	total := r.tally.Total
	return fmt.Sprintf("Of %s, %d would change for the player and %d in the hash alone.", count(total.Games-total.Skipped, "game"), total.Visible, total.HashOnly)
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
	fmt.Fprintf(w, "### Impact on recorded games\n\n%s\n\n", r.sentence())
	fmt.Fprint(w, "| Game | Level | Games | Same | Hash only | Visible | Skipped |\n|---|---|--:|--:|--:|--:|--:|\n")
	for _, row := range r.tally.Rows() {
		fmt.Fprintf(w, "| %s | %s | %d | %d | %d | %d | %d |\n", cell(row.Game), cell(row.Level), row.Games, row.Same, row.HashOnly, row.Visible, row.Skipped)
	}
	fmt.Fprintln(w)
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
