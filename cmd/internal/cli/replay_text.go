package cli

import (
	"bufio"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/text/terminal"
	"github.com/tidemark-replay/tidemark/replay"
)

// replayText prints a rerun for people.
type replayText struct {
	out       *bufio.Writer
	recording *replay.Recording
	info      *engine.Info
	columns   []turnColumn
	begun     bool
}

// begin waits for the first turn or the end, so that a recording which is
// refused prints nothing but the error.
func (p *replayText) begin() {
	if !p.begun {
		p.begun = true
		start := &p.recording.Start
		title := fmt.Sprintf("%s, level %s, seed %d", start.Game, cmp.Or(p.info.LevelName(start.Level), "unnamed"), start.Seed)
		if len(start.SavedState) > 0 {
			title += ", from a saved state"
		}
		if start.Bot != "" {
			title += ", played by the " + start.Bot + " bot"
		}
		fmt.Fprintln(p.out, terminal.Safe(title))
	}
}

func (p *replayText) turn(t *replay.Turn) {
	p.begin()
	if t.Number == 1 {
		p.printRow(func(c *turnColumn) any { return c.title })
	}
	p.printRow(func(c *turnColumn) any { return c.value(t) })
}

func (p *replayText) printRow(cell func(*turnColumn) any) {
	cells := make([]string, len(p.columns))
	for i := range p.columns {
		cells[i] = fmt.Sprintf("%*v", p.columns[i].width, cell(&p.columns[i]))
	}
	fmt.Fprintln(p.out, strings.Join(cells, "  "))
}

func (p *replayText) end(result *replay.Result, frame *replay.Frame) {
	p.begin()
	if frame != nil {
		fmt.Fprintf(p.out, "\nat tick %d (%.2f s):\n", frame.Status.Tick, float64(frame.Status.Tick)/engine.TicksPerSecond)
		for _, line := range frameText(frame) {
			fmt.Fprintln(p.out, terminal.Safe(line))
		}
		fmt.Fprintln(p.out)
	}
	fmt.Fprintf(p.out, "%s: %s\n", result.Verdict, summary(result))
	if f := result.FirstBad(); f != nil {
		for _, d := range f.Differences {
			fmt.Fprintf(p.out, "  %-8s %s, rerun %s\n", terminal.Safe(cmp.Or(strings.ToLower(p.info.MeasureTitle(d.Field)), d.Field)),
				terminal.Safe(d.Want), terminal.Safe(d.Got))
		}
	} else if p.recording.IsScript() && frame == nil && slices.ContainsFunc(p.recording.Lines, func(line replay.Line) bool { return line.Type == replay.ExpectLine }) {
		fmt.Fprintln(p.out, "  every expect line holds")
	}
}

// frameText returns the board as its game writes it, or else the state.
func frameText(frame *replay.Frame) (lines []string) {
	if frame.Scene != nil && frame.Scene.Stage != nil && len(frame.Scene.Stage.Text) > 0 {
		return frame.Scene.Stage.Text
	}
	for _, f := range frame.State.Fields() {
		lines = append(lines, f.Name+": "+f.Value.String())
	}
	return lines
}
