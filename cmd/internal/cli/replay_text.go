package cli

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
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
	// lastTwo are the latest turns, the later one last.
	lastTwo [2]replay.Turn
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
	p.lastTwo = [2]replay.Turn{p.lastTwo[1], *t}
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

// remark explains a verdict. It is for standard error, since programs read the verdict off the end of standard output.
func (p *replayText) remark(w io.Writer, result *replay.Result) {
	if result.Verdict == replay.Broken {
		p.printInputsBefore(w, result.Broken)
	} else if p.recording.IsScript() && result.Verdict == replay.Unchecked && result.Broken == nil {
		fmt.Fprintln(w, "Nothing broke. A script is unchecked because it has no player's game to compare with.")
	}
}

// printInputsBefore lists the inputs that led to a fault: the last of those since the turn before its own.
func (p *replayText) printInputsBefore(w io.Writer, fault *replay.Finding) {
	const most = 10
	var since replay.Turn
	for _, t := range p.lastTwo {
		if t.Number < fault.Turn {
			since = t
		}
	}
	from := since.Tick
	if since.Number > 0 && since.Began == since.Tick && since.Tick < fault.Tick {
		from++ // that turn settled in the tick of its own input
	}
	var inputs []replay.Line
	for _, line := range p.recording.Lines {
		if line.Type != replay.InputLine || line.Tick < from || line.Tick > fault.Tick {
			continue
		}
		// Of a run of poses, such as a moving aim, the last is enough.
		if n := len(inputs); n > 0 && p.isPose(&inputs[n-1]) && inputs[n-1].Input.Action == line.Input.Action {
			inputs = inputs[:n-1]
		}
		inputs = append(inputs, line)
	}
	if len(inputs) == 0 {
		return
	}
	title := "inputs since the start"
	if since.Number > 0 {
		title = fmt.Sprint("inputs since turn ", since.Number)
	}
	if len(inputs) > most {
		title, inputs = fmt.Sprintf("the last %d %s", most, title), inputs[len(inputs)-most:]
	}
	fmt.Fprintf(w, "%s:\n", title)
	for _, line := range inputs {
		words := line.Input.Action + " " + strings.Trim(fmt.Sprint(line.Input.Args), "[]")
		fmt.Fprintf(w, "  tick %-7d %s\n", line.Tick, terminal.Safe(strings.TrimSpace(words)))
	}
}

func (p *replayText) isPose(line *replay.Line) bool {
	action := p.info.Action(line.Input.Action)
	return action != nil && action.Pose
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
