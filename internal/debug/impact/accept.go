package impact

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/replay"
)

// Accept returns the recording that a game's inputs make on another build. It keeps the game's id and
// its other lines, such as reports. Inputs that come after the game's new end are left out. It refuses a
// game that would break, since a recording of that would pass from then on.
func Accept(ctx context.Context, e replay.Engine, build string, old *replay.Recording) (*replay.Recording, error) {
	start := old.Start
	start.Build, start.Raw = build, withField(start.Raw, "build", strconv.Quote(build))
	game, err := replay.NewRecorder(ctx, e, start, replay.Options{})
	if err != nil {
		return nil, err
	}
	var inputs, notes []replay.Line
	var lastTick int64
	ended := false
	for _, line := range old.Lines {
		if !ended {
			lastTick = max(lastTick, line.Tick)
		}
		switch line.Type {
		case replay.InputLine:
			inputs = append(inputs, line)
		case replay.EndLine:
			ended, lastTick = true, line.Tick
		case replay.TurnLine:
		default:
			notes = append(notes, line)
		}
	}
	err = errors.Join(game.Play(inputs), game.Advance(lastTick))
	// The turn that ended the game may now take longer.
	const mostTicks = 20 * engine.TicksPerSecond
	endedItself := Outcome(old) == engine.Won || Outcome(old) == engine.Lost
	for tick := lastTick + 1; err == nil && endedItself && game.Status().Busy && game.Status().Outcome == "" && tick <= lastTick+mostTicks; tick++ {
		err = game.Advance(tick)
	}
	fresh, result, finishErr := game.Finish()
	if err = errors.Join(err, finishErr); err != nil {
		return nil, err
	} else if result.Broken != nil && Outcome(old) != engine.Crashed {
		return nil, fmt.Errorf("it breaks on the changed rules: %s", result.Broken)
	}
	if !ended && result.Outcome == engine.Quit {
		fresh.Lines = fresh.Lines[:len(fresh.Lines)-1]
	}
	fresh.Lines = merge(fresh.Lines, inputs, notes)
	return fresh, nil
}

// Outcome returns what a recording's end line says, or "" if it has none.
func Outcome(r *replay.Recording) engine.Outcome {
	if i := slices.IndexFunc(r.Lines, func(line replay.Line) bool { return line.Type == replay.EndLine }); i >= 0 {
		return r.Lines[i].Claim.Outcome
	}
	return ""
}

// merge gives the new input lines their old text, which may tell of the pointer, puts the notes
// among the lines by their ticks, and numbers them all.
func merge(lines, inputs, notes []replay.Line) (merged []replay.Line) {
	for _, line := range lines {
		for len(notes) > 0 && notes[0].Tick < line.Tick {
			merged, notes = append(merged, notes[0]), notes[1:]
		}
		if line.Type == replay.InputLine {
			line, inputs = inputs[0], inputs[1:]
		}
		merged = append(merged, line)
	}
	merged = slices.Concat(merged, notes)
	for i := range merged {
		merged[i].N, merged[i].Raw = i+1, withField(merged[i].Raw, "n", strconv.Itoa(i+1))
	}
	return merged
}

// withField replaces a field of a line's text, and leaves the rest as it was written.
func withField(line, name, value string) string {
	old := gjson.Get(line, name)
	if !old.Exists() {
		return line
	}
	return line[:old.Index] + value + line[old.Index+len(old.Raw):]
}
