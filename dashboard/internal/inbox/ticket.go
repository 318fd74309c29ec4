package inbox

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/internal/problem"
)

// ticket answers with a problem as Markdown, as plain text so that a browser shows it to be copied.
// It names no player.
func (p *Pages) ticket(w http.ResponseWriter, r *http.Request) error {
	v, err := p.loadProblem(r, nil)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	_, _ = io.WriteString(w, markdown(r.Context(), v)) // fails only if the visitor has gone
	return nil
}

var backticks = regexp.MustCompile("`+")

// fence returns a run of backticks, at least so long, that is longer than any in a text.
func fence(text string, least int) string {
	for _, run := range backticks.FindAllString(text, -1) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}

// code keeps a client's text from becoming markup, a link or a mention, which backslashes would not.
func code(text string) string {
	text = strings.Join(strings.Fields(text), " ")
	if strings.Contains(text, "`") {
		text = " " + text + " "
	}
	return fence(text, 1) + text + fence(text, 1)
}

func codeBlock(text string) string { return fence(text, 3) + "\n" + text + "\n" + fence(text, 3) }

func markdown(ctx context.Context, v *problemView) string {
	var b strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&b, format+"\n", args...) }
	line("# %s\n", code(v.Title))
	line("[Problem %d in Tidemark](%s) is %s, in %s.\n", v.ID, ui.Absolute(ctx, ui.ProblemURL(ctx, v.ID)), v.Status, code(v.EnvironmentName()))
	if v.Location != "" {
		line("- **Where:** %s", code(v.Location))
	}
	line("- **Seen in:** %s, by %s", ui.Plural(v.Recordings, "recording"), ui.Plural(v.Players, "player"))
	if v.Recordings > 0 {
		line("- **When:** from %s to %s", v.FirstSeen.Format(time.RFC3339), v.LastSeen.Format(time.RFC3339))
	}
	for _, facet := range problem.Facets {
		var labels []string
		for _, t := range v.tallies[facet] {
			if t.Label != "" && len(labels) < labelsShown {
				labels = append(labels, fmt.Sprintf("%s (%s)", code(labelName(ctx, facet, t.Label)), ui.Count(t.Recordings)))
			}
		}
		if labels != nil {
			line("- **%s:** %s", ui.Capital(facet), strings.Join(labels, ", "))
		}
	}
	if e := v.shown; e != nil {
		line("\n## An example\n\n%s\n", codeBlock(exampleText(e, &v.trace)))
		line("[Watch it](%s)", ui.Absolute(ctx, viewerURL(ctx, e)))
		for _, c := range commandsFor(v.Kind, e, v.info, v.need) {
			line("\n%s:\n\n%s", c.purpose, codeBlock("tidemark "+c.verb+" "+ui.Absolute(ctx, ui.RecordingURL(ctx, e.Recording.ID))+c.flags))
		}
	}
	heading := "\n## Notes\n"
	for _, n := range v.notes {
		if n.Status == "" {
			line("%s\n%s", heading, codeBlock(n.Text))
			heading = ""
		}
	}
	return b.String()
}

func exampleText(e *problem.Example, trace *problem.Trace) string {
	lines := []string{sentenceOf(e)}
	for _, d := range e.Differences {
		lines = append(lines, fmt.Sprintf("%s: %s in the recording, %s in the rerun", d.Field, d.Want, d.Got))
	}
	if trace.Frames != nil {
		lines = append(lines, stackText(trace.Frames))
	} else if e.Stack != "" {
		lines = append(lines, e.Stack)
	}
	return strings.Join(lines, "\n")
}
