package page

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/tidemark-replay/tidemark/replay"
)

// Steps returns how many steps the visit has.
func (v *Visit) Steps() (steps int64) {
	for _, payload := range v.payloads {
		steps += gjson.GetBytes(payload, "count").Int()
	}
	return steps
}

// CutAfter returns the visit without the steps after one, or the lines after that step's tick.
func (v *Visit) CutAfter(step, tick int64) (*Visit, error) {
	game := &replay.Recording{Start: v.Game().Start}
	for _, line := range v.Game().Lines {
		changes := map[string]any{"n": len(game.Lines) + 1}
		// Only a steps line has "from". One that is in parts has no "count", and so stays whole.
		from, count := gjson.Get(line.Raw, "from").Int(), gjson.Get(line.Raw, "count").Int()
		if line.Tick > tick || from > step {
			continue
		} else if line.Type == replay.StepsLine && from+count > step {
			changes["count"], changes["until"] = step-from, tick
		}
		changed, err := replay.ParseLine(withFields(&line, changes))
		if err != nil {
			return nil, err
		}
		game.Lines = append(game.Lines, changed)
	}
	cut := &Visit{Recordings: append(slices.Clone(v.Recordings[:len(v.Recordings)-1]), game)}
	return cut, cut.readSteps()
}

// withFields returns a line's text with some of its fields replaced, and all in their order.
func withFields(line *replay.Line, changes map[string]any) []byte {
	text := []byte{'{'}
	for name, value := range gjson.ParseBytes(line.AppendJSON(nil)).ForEach {
		raw := []byte(value.Raw)
		if change, changed := changes[name.Str]; changed {
			raw, _ = json.Marshal(change) // they are numbers and texts
		}
		text = append(append(append(append(text, name.Raw...), ':'), raw...), ',')
	}
	text[len(text)-1] = '}'
	return text
}

// Public returns a recording with only what a rerun reads: no player's id, report, error or event.
func Public(whole *replay.Recording) *replay.Recording {
	start := &whole.Start
	public := &replay.Recording{Start: replay.Start{ID: start.ID, Game: start.Game, Seed: start.Seed, Build: start.Build,
		Client: replay.Client{Width: start.Client.Width, Height: start.Client.Height}}}
	text := public.Start.AppendJSON(nil)
	public.Start.Raw = string(text[:len(text)-1]) + `,"page":` + cmp.Or(gjson.Get(start.Raw, "page").Raw, "null") + "}"
	for _, line := range whole.Lines {
		if !slices.Contains([]replay.LineType{replay.StepsLine, replay.LevelLine, replay.TurnLine, replay.EndLine}, line.Type) {
			// An empty line keeps the numbering whole.
			line = replay.Line{Type: replay.PerfLine, N: line.N, Tick: line.Tick}
		}
		public.Lines = append(public.Lines, line)
	}
	return public
}
