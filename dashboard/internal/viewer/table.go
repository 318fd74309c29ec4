package viewer

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/replay"
)

// table is a run's turns in words.
type table struct {
	columns []ui.Column
	rows    []row
}

// row is a turn in words. Its JSON is for the scripts.
type row struct {
	Began   int64    `json:"began"`
	Tick    int64    `json:"tick"`
	Eve     int64    `json:"eve"`
	Cells   []string `json:"cells"`
	Summary string   `json:"summary"`
	Facts   string   `json:"facts,omitempty"`
	Reading string   `json:"reading,omitempty"`
	// Flag is "failed", "odd" or empty.
	Flag  string `json:"flag,omitempty"`
	marks []engine.Mark
}

// columns gives each column's text, which is empty where a turn has nothing to say.
var columns = []struct {
	title string
	text  func(*engine.Info, *turn) string
}{
	{"Time", func(_ *engine.Info, t *turn) string { return ui.Clock(t.Tick) }},
	{"Piece", pieceName},
	{"Landed", func(_ *engine.Info, t *turn) string { return join(t.Landed, ", ") }},
	{"Pops", func(_ *engine.Info, t *turn) string { return unlessZero(t.Popped) }},
	{"Falls", func(_ *engine.Info, t *turn) string { return unlessZero(t.Fallen) }},
	{"Score", func(_ *engine.Info, t *turn) string { return ui.Count(t.Score) }},
}

// newTable leaves out the columns that the game has no use for.
func newTable(r *run, recording *replay.Recording, fault *diagnosis) table {
	tb := table{columns: []ui.Column{{Title: "Turn"}}, rows: make([]row, len(r.turns))}
	inputs := inputsByTick(r.info, recording)
	for i := range r.turns {
		t, row := &r.turns[i], &tb.rows[i]
		row.Began, row.Tick, row.Eve, row.Facts = t.Began, t.Tick, t.eve, facts(r.info, t)
		input := inputs[t.Began]
		row.Summary = summarise(r.info, t, input)
		if input != nil {
			read := readAim(r, t, input)
			if row.Reading, row.marks = read.text, read.marks; read.odd {
				row.Flag = "odd"
			}
		}
		if fault != nil && fault.finding.Turn == t.Number {
			row.Flag = "failed"
		}
	}
	for _, column := range columns {
		if !slices.ContainsFunc(r.turns, func(t turn) bool { return column.text(r.info, &t) != "" }) {
			continue
		}
		tb.columns = append(tb.columns, ui.Column{Title: column.title})
		for i := range r.turns {
			tb.rows[i].Cells = append(tb.rows[i].Cells, column.text(r.info, &r.turns[i]))
		}
	}
	return tb
}

// inputsByTick finds the input that would have begun a turn at each tick: of those
// that change the state, the first with an aim, or else the last.
func inputsByTick(info *engine.Info, recording *replay.Recording) map[int64]*replay.Line {
	inputs := map[int64]*replay.Line{}
	for i := range recording.Lines {
		line := &recording.Lines[i]
		if line.Type != replay.InputLine || info == nil {
			continue
		}
		if action := info.Action(line.Input.Action); action == nil || action.Pose {
			continue
		}
		if earlier := inputs[line.Tick]; earlier != nil {
			if _, arg := aimOf(info, earlier.Input); arg != nil {
				continue
			}
		}
		inputs[line.Tick] = line
	}
	return inputs
}

// summarise gives "fire -3120 with red: lands at row 6, column 2, pops 4, scores 40."
func summarise(info *engine.Info, t *turn, input *replay.Line) string {
	var results []string
	if len(t.Landed) > 0 {
		results = append(results, "lands at "+replay.PlaceName(t.Landed))
	} else if aims(info) {
		results = append(results, "misses")
	}
	if t.Popped > 0 {
		results = append(results, "pops "+ui.Count(t.Popped))
	}
	if t.Fallen > 0 {
		results = append(results, "drops "+ui.Count(t.Fallen))
	}
	text := strings.Join(append(results, "scores "+ui.Count(t.points)), "; ")
	if input != nil {
		move := strings.TrimSpace(input.Input.Action + " " + join(input.Input.Args, " "))
		if piece := pieceName(info, t); piece != "" {
			move += " (" + piece + ")"
		}
		text = move + ": " + text
	}
	return ui.Sentence(text)
}

func facts(info *engine.Info, t *turn) string {
	var all []string
	for _, fact := range t.Facts {
		if fact.Name != engine.FactAngle || !aims(info) {
			all = append(all, fact.Name+"\u00a0"+cmp.Or(fact.Text, strconv.FormatInt(fact.Value, 10)))
		}
	}
	return strings.Join(all, " · ")
}

// aims reports whether a game is a shooter.
func aims(info *engine.Info) bool {
	return info != nil && slices.ContainsFunc(info.Actions, func(a engine.Action) bool {
		return slices.ContainsFunc(a.Args, func(arg engine.Arg) bool { return arg.Angle })
	})
}

func pieceName(info *engine.Info, t *turn) string {
	if info != nil && t.Piece >= 0 && t.Piece < len(info.Kinds) {
		return info.Kinds[t.Piece].Name
	}
	return unlessZero(t.Piece)
}

func unlessZero(n int) string {
	if n == 0 {
		return ""
	}
	return ui.Count(n)
}

func join[T int | int64](numbers []T, between string) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(numbers), "[]"), " ", between)
}
