package replay

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/engine/games"
	"github.com/tidemark-replay/tidemark/internal/testkit/exampletest"
	"github.com/tidemark-replay/tidemark/internal/testkit/toygame"
)

func inputs(action string, everyTicks int64, args ...int64) (lines []Line) {
	for i, arg := range args {
		lines = append(lines, Line{Type: InputLine, Tick: int64(i+1) * everyTicks, Input: engine.Input{Action: action, Args: []int64{arg}}})
	}
	return lines
}

// resumed returns the rest of a script, from the state that it has at a tick.
func resumed(t *testing.T, e Engine, script *Recording, tick int64) *Recording {
	t.Helper()
	g, err := seek(t.Context(), e, script, tick)
	if err != nil {
		t.Fatal(err)
	}
	defer g.machine.Close()
	state, err := g.machine.State(true)
	if err != nil {
		t.Fatal(err)
	}
	rest := &Recording{Start: Start{Game: script.Start.Game, Seed: script.Start.Seed + 1, SavedState: bytes.Clone(state)}}
	for _, line := range script.Lines {
		if line.Tick -= tick; line.Tick > 0 {
			rest.Lines = append(rest.Lines, line)
		}
	}
	return rest
}

// reportedAfter lists the turns and events of a rerun after a tick, counting from there.
func reportedAfter(t *testing.T, e Engine, r *Recording, tick int64) (turns, events []string) {
	t.Helper()
	_, err := Rerun(t.Context(), e, r, Options{OnTurn: func(turn *Turn) {
		if turn.Tick > tick {
			turns = append(turns, fmt.Sprint(max(turn.Began-tick, 0), turn.Tick-tick, turn.Score, turn.Hash))
		}
	}, OnEvent: func(event engine.Event) {
		if event.Tick > tick {
			events = append(events, fmt.Sprint(event.Tick-tick, event.Type))
		}
	}})
	if err != nil {
		t.Fatal(err)
	}
	return turns, events
}

func TestAGameGoesOnFromItsSavedState(t *testing.T) {
	merge := mustCompile(t, exampletest.C(t))
	single, batched := *merge, &watched{module: merge}
	single.batches = false
	slides := &Recording{Start: Start{Game: "merge", Seed: 5}, Lines: inputs("slide", 100, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1)}
	shots := &Recording{Start: Start{Game: "marshfall", Seed: 5}, Lines: inputs("fire", 400, 0, 3000, -3000, 6000, -6000, 100)}
	for name, c := range map[string]struct {
		engine Engine
		script *Recording
		tick   int64
	}{
		"between turns":   {&single, slides, 490},
		"within a turn":   {&single, slides, 505},
		"in batches":      {batched, slides, 505},
		"on native rules": {Native(games.All()...), shots, 1210},
	} {
		rest := resumed(t, c.engine, c.script, c.tick)
		wantTurns, wantEvents := reportedAfter(t, c.engine, c.script, c.tick)
		if turns, events := reportedAfter(t, c.engine, rest, 0); len(turns) < 4 || !slices.Equal(turns, wantTurns) || !slices.Equal(events, wantEvents) {
			t.Errorf("%s: got %q and %q, want %q and %q", name, turns, events, wantTurns, wantEvents)
		}
		want, _ := Seek(t.Context(), c.engine, c.script, c.tick+250)
		if got, err := Seek(t.Context(), c.engine, rest, 250); err != nil || got.Hash != want.Hash || got.Status.Tick != 250 {
			t.Errorf("%s: seeking gave %+v, %v", name, got.Status, err)
		}
		recording, _ := record(t, c.engine, rest)
		if result, err := Rerun(t.Context(), c.engine, recording, Options{}); err != nil || result.Verdict != Verified || result.Turns != len(wantTurns) {
			t.Errorf("%s: its recording gave %+v, %v", name, result, err)
		}
	}
	if err := batched.last.BatchError(); err != nil {
		t.Errorf("a batch failed: %v", err)
	}
}

func TestAFailedBatchGoesBackToTheSavedState(t *testing.T) {
	traps := &watched{module: tally(t, "TRAPS")}
	script := &Recording{Start: Start{Game: "tally"}, Lines: inputs("add", 100, 5, 5, 1, 7)}
	whole, _ := Rerun(t.Context(), traps, script, Options{})
	result, err := Rerun(t.Context(), traps, resumed(t, traps, script, 250), Options{})
	if err != nil || traps.last.BatchError() == nil || result.Verdict != Broken || result.Score != whole.Score || result.Broken.Tick != 150 {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestSavedStatesThatCannotBeRestored(t *testing.T) {
	toy := Native(toygame.Definition(toygame.Sound))
	const rest = `"score":0,"weight":0,"dropped":0,"luck":0,"aim":0}`
	for _, c := range []struct {
		engine      Engine
		state, want string
	}{
		{toy, `{"tick":"soon","fill":0,` + rest, "line 1: the saved state cannot be restored: state: tick"},
		{toy, `{"tick":9,"fill":999,` + rest, "line 1: the saved state is of a game that is over"},
		{toy, `{"tick":-1,"fill":0,` + rest, "line 1: the saved state is at tick -1"},
		{toy, `{"tick":9007199254740991,"fill":0,` + rest, "line 1: the saved state is at tick 9007199254740991"},
		{tally(t, "CORE_ONLY"), `{}`, "line 1: the game begins from a saved state, but its module lacks tidemark_restore"},
	} {
		state, err := field.ParseJSON(c.state)
		if err != nil {
			t.Fatal(err)
		}
		_, err = Rerun(t.Context(), c.engine, &Recording{Start: Start{Game: c.engine.Games()[0].Name, SavedState: state.Append(nil), Source: 1}}, Options{})
		if _, refused := errors.AsType[*LineError](err); !refused || !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.state, err, c.want)
		}
	}
}

func TestReadingASavedState(t *testing.T) {
	ofSize := func(bytes int) string {
		return `"tidemark-state-1:` + base64.StdEncoding.EncodeToString(make([]byte, bytes)) + `"`
	}
	for _, c := range []struct {
		value, refusal string
		bytes          int
	}{
		{value: ofSize(2), bytes: 2},
		{value: ofSize(64 << 10), bytes: 64 << 10},
		{value: ofSize(64<<10 + 1), refusal: `"saved_state" holds a state larger than 64 KB`},
		{value: ofSize(0), refusal: "a state in base64"},
		{value: `"tidemark-state-1:C*=="`, refusal: "a state in base64"},
		// An earlier client may have used the name for something of its own.
		{value: `"CAA="`}, {value: `{"slot":2}`}, {value: `true`},
	} {
		line := `{"type":"start","game":"toy","seed":"1","saved_state":` + c.value + `}`
		r, err := Read(strings.NewReader(line))
		if (err != nil) != (c.refusal != "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
			t.Errorf("%.40s: got %v, want %q", c.value, err, c.refusal)
		} else if err == nil {
			r.Start.Raw = ""
			if written := string(r.Start.AppendJSON(nil)); len(r.Start.SavedState) != c.bytes || c.bytes > 0 && written != line {
				t.Errorf("%.40s: read %d bytes, and wrote %.100s", c.value, len(r.Start.SavedState), written)
			}
		}
	}
}
