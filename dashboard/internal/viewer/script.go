package viewer

import (
	"context"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/replay"
)

type object = map[string]any

// scriptData returns what the page's scripts need. dashboard/static/viewer/types.js
// describes it.
func (v *view) scriptData(ctx context.Context) object {
	type markedRow struct {
		row
		Marks []field.Value `json:"marks,omitempty"`
	}
	rows := make([]markedRow, len(v.table.rows))
	for i, each := range v.table.rows {
		rows[i] = markedRow{each, encodeMarks(each.marks)}
	}
	highlights, panes := []object{}, []object{}
	for _, n := range v.highlights() {
		highlights = append(highlights, object{"from": n.from, "to": n.to, "turn": n.turn, "marks": encodeMarks(n.marks)})
	}
	for _, pane := range v.panes {
		panes = append(panes, object{"build": pane.build, "module": v.moduleLink(ctx, pane), "end": v.endOf(pane), "art": pane.artData()})
	}
	asset := ui.SiteOf(ctx).WebAsset
	data := object{
		"scripts":   object{"machine": asset("engine/machine.js"), "renderer": asset("draw/renderer.js"), "marks": asset("draw/marks.js")},
		"recording": v.inputs(), "panes": panes, "turns": rows, "highlights": highlights,
		"tick": v.tick, "turn": v.chosen, "atPanic": v.atPanic, "screen": nil,
		"words": object{"turn": v.own.info.Nouns().Turn.Singular, "aims": v.own.info.Aims(), "phrases": phrasesOf(v.own.info)},
	}
	if v.report != nil {
		data["report"] = v.report.line
	}
	if v.hasScreen() {
		data["screen"] = object{"width": v.Start.Client.Width, "height": v.Start.Client.Height}
	}
	return data
}

func (v *view) inputs() object {
	type input struct {
		Tick   int64   `json:"tick"`
		Action string  `json:"action"`
		Args   []int64 `json:"args,omitempty"`
	}
	inputs := make([]input, 0, len(v.Lines))
	for i := range v.Lines {
		if line := &v.Lines[i]; line.Type == replay.InputLine {
			inputs = append(inputs, input{line.Tick, line.Input.Action, line.Input.Args})
		}
	}
	recording := object{"id": "", "game": v.Start.Game, "seed": strconv.FormatUint(v.Start.Seed, 10), "level": v.Start.Level, "inputs": inputs}
	if v.beganFromSave() {
		start := replay.Start{SavedState: v.Start.SavedState}
		recording["savedState"] = gjson.GetBytes(start.AppendJSON(nil), "saved_state").Str
	}
	if v.summary != nil {
		recording["id"] = v.summary.ID
	}
	return recording
}

// endOf returns the tick up to which the worker runs a pane's build. A panic comes
// somewhere in the minute after the last tick that the server saw.
func (v *view) endOf(pane *run) int64 {
	if pane.panicked(v.lastTick()) {
		return max(v.lastTick(), pane.result.Tick+60*engine.TicksPerSecond)
	}
	return pane.result.Tick
}

func (v *view) moduleLink(ctx context.Context, pane *run) string {
	folder := string(ui.Builds)
	if v.public {
		folder = v.path
	}
	return ui.URL(ctx, folder+"/"+pane.build+".wasm")
}

// hasScreen reports whether the player's screen is known, and of a size that a
// canvas can have.
func (v *view) hasScreen() bool {
	client := v.Start.Client
	return min(client.Width, client.Height) >= 100 && max(client.Width, client.Height) <= 8192
}

func encodeMarks(marks []engine.Mark) []field.Value {
	values := make([]field.Value, len(marks))
	var codec field.Codec
	for i := range marks {
		values[i], _ = field.Decode(codec.Write(marks[i].Fields)) // it reads what it wrote
	}
	return values
}

// roles lists the overlays that this recording has, in the order first met.
func (v *view) roles() (roles []string) {
	const limit = 24
	add := func(marks []engine.Mark) {
		for _, mark := range marks {
			if len(roles) < limit && !slices.Contains(roles, mark.Role) {
				roles = append(roles, mark.Role)
			}
		}
	}
	for _, pane := range v.panes {
		for i := range pane.turns {
			add(pane.turns[i].Marks)
		}
	}
	for _, each := range v.table.rows {
		add(each.marks)
	}
	for _, n := range v.highlights() {
		add(n.marks)
	}
	if len(v.panes) > 1 {
		roles = append(roles, markDiffers)
	}
	return roles
}
