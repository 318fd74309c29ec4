package shrink_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/internal/debug/shrink"
	"github.com/tidemark-replay/tidemark/internal/design/bot"
	"github.com/tidemark-replay/tidemark/internal/testkit/toygame"
	"github.com/tidemark-replay/tidemark/replay"
)

func toy(fault toygame.Fault) replay.Engine { return replay.Native(toygame.Definition(fault)) }

var sound = toy(toygame.Sound)

// play returns a game of random weights in which a 7 comes late.
func play(t *testing.T, e replay.Engine) *replay.Recording {
	t.Helper()
	for seed := range uint64(100) {
		recording, _, err := bot.Random.Play(t.Context(), e, replay.Start{Game: "toy", Seed: seed, Build: strings.Repeat("b", 64)}, bot.Options{})
		if err != nil {
			t.Fatal(err)
		}
		for _, line := range recording.Lines {
			if line.Type == replay.InputLine && line.Input.Args[0] == 7 {
				if line.N > 20 {
					return recording
				}
				break
			}
		}
	}
	t.Fatal("no seed has a late 7")
	return nil
}

// fails runs a case from its text, as an exported test does.
func fails(t *testing.T, c *shrink.Case, e replay.Engine) bool {
	t.Helper()
	var text strings.Builder
	if _, err := c.Script.WriteTo(&text); err != nil {
		t.Fatal(err)
	}
	script, err := replay.Read(strings.NewReader(text.String()))
	if err != nil {
		t.Fatalf("%v in\n%s", err, &text)
	}
	result, err := replay.Rerun(t.Context(), e, script, replay.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return result.Verdict.Failed()
}

func TestShrinkKeepsTheOneInputThatMatters(t *testing.T) {
	for _, fault := range []toygame.Fault{toygame.BreaksInvariant, toygame.Panics, toygame.Overscores} {
		faulty := toy(fault)
		for name, engines := range map[string]shrink.Engines{
			"played on the faulty build": {Own: faulty, Other: sound, OtherIsRight: true},
			"played on the sound build":  {Own: sound, Other: faulty},
		} {
			c, err := shrink.Shrink(t.Context(), play(t, engines.Own), engines)
			if err != nil {
				t.Fatalf("%s, %s: %v", fault, name, err)
			}
			if c.Inputs() != 1 || c.Script.Lines[0].Input.Args[0] != 7 || !fails(t, c, faulty) || fails(t, c, sound) {
				t.Errorf("%s, %s: %s\n%+v", fault, name, c.About, c.Script)
			}
		}
	}
}

func TestCasesOfAGameFromASavedState(t *testing.T) {
	state, err := field.ParseJSON(`{"tick":5000,"score":900,"fill":150,"weight":0,"dropped":0,"luck":3,"aim":0}`)
	if err != nil {
		t.Fatal(err)
	}
	script := &replay.Recording{Start: replay.Start{Game: "toy", SavedState: state.Append(nil)}}
	for i, weight := range []int64{1, 2, 7, 3} {
		script.Lines = append(script.Lines, replay.Line{Type: replay.InputLine, Tick: int64(20 * i), Input: engine.Input{Action: "drop", Args: []int64{weight}}})
	}
	faulty := toy(toygame.Overscores)
	c, err := shrink.Shrink(t.Context(), script, shrink.Engines{Own: sound, Other: faulty})
	if err != nil || c.Inputs() != 1 || c.Script.Lines[2].Claim.Score != 973 || !fails(t, c, faulty) || fails(t, c, sound) {
		t.Errorf("the shrunk case is %+v, %v", c.Script, err)
	}
	// A later position takes the saved state's place.
	c, err = shrink.Stated(t.Context(), sound, script, replay.Claim{Turn: 4, Has: replay.FieldLanded, Landed: []int{163}}, true)
	if err != nil || c.Inputs() != 1 || c.Script.Start.SavedState != nil || fails(t, c, sound) {
		t.Errorf("the stated case is %+v, %v", c.Script, err)
	}
}

func TestADivergenceWithNoSecondBuildIsCutOffAtItsTurn(t *testing.T) {
	faulty := toy(toygame.Overscores)
	recording := play(t, faulty)
	result, err := replay.Rerun(t.Context(), sound, recording, replay.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, otherIsRight := range []bool{false, true} {
		c, err := shrink.Shrink(t.Context(), recording, shrink.Engines{Other: sound, OtherIsRight: otherIsRight})
		if err != nil || c.Inputs() != result.Visible.Turn || fails(t, c, faulty) != otherIsRight || fails(t, c, sound) == otherIsRight {
			t.Errorf("other is right %v: %+v, %v", otherIsRight, c, err)
		}
	}
}

func TestThereIsNothingToShrinkWhenOnlyTheHashDiffers(t *testing.T) {
	_, err := shrink.Shrink(t.Context(), play(t, sound), shrink.Engines{Own: sound, Other: toy(toygame.ExtraField)})
	if !errors.Is(err, shrink.ErrNoFailure) {
		t.Errorf("got %v", err)
	}
}

func TestAWholeRecording(t *testing.T) {
	for _, c := range []struct{ playedOn, failsOn toygame.Fault }{
		{toygame.Sound, toygame.Overscores},
		{toygame.BreaksInvariant, toygame.BreaksInvariant},
		{toygame.Panics, toygame.Panics},
	} {
		whole, err := shrink.Whole(t.Context(), toy(c.playedOn), play(t, toy(c.playedOn)))
		if err != nil || whole.Inputs() < 10 || !fails(t, whole, toy(c.failsOn)) || fails(t, whole, sound) || fails(t, whole, toy(toygame.ExtraField)) {
			t.Errorf("%+v: %+v, %v", c, whole, err)
		}
	}
}

func TestAWholeRecordingExpectsWhatTheRightBuildGives(t *testing.T) {
	faulty := toy(toygame.Overscores)
	for _, otherIsRight := range []bool{false, true} {
		engines := shrink.Engines{Own: faulty, Other: sound, OtherIsRight: otherIsRight}
		c, err := shrink.Make(t.Context(), play(t, faulty), engines, replay.Claim{}, false)
		if err != nil || c.Inputs() < 10 || fails(t, c, faulty) != otherIsRight || fails(t, c, sound) == otherIsRight {
			t.Errorf("other is right %v: %+v, %v", otherIsRight, c, err)
		}
	}
}

func TestAStatedTurn(t *testing.T) {
	recording := play(t, sound)
	for small, inputs := range map[bool]int{false: 9, true: 1} {
		for popped, wantFails := range map[int]bool{0: false, 3: true} {
			c, err := shrink.Stated(t.Context(), sound, recording, replay.Claim{Turn: 9, Has: replay.FieldPopped, Popped: popped}, small)
			if err != nil || c.Inputs() != inputs || fails(t, c, sound) != wantFails || strings.Contains(c.About, "already") == wantFails {
				t.Errorf("small %v, popped %d: %+v, %v", small, popped, c, err)
			}
		}
	}
	_, err := shrink.Stated(t.Context(), sound, recording, replay.Claim{Turn: 999, Has: replay.FieldPopped}, false)
	if err == nil || !strings.Contains(err.Error(), "there is no turn 999") {
		t.Errorf("got %v", err)
	}
}

func TestShrinkBringsAnArgumentIntoItsRangeUnlessTheFaultNeedsIt(t *testing.T) {
	const absurd = 1<<53 - 1
	for want, failsWith := range map[int64]func(weight int64) bool{
		9:      func(int64) bool { return true },
		1:      func(weight int64) bool { return weight != 9 },
		absurd: func(weight int64) bool { return weight > 1<<32 },
	} {
		script := &replay.Recording{Start: replay.Start{Game: "toy"},
			Lines: []replay.Line{{Type: replay.InputLine, Input: engine.Input{Action: "drop", Args: []int64{absurd}}}}}
		c, err := shrink.While(t.Context(), sound, script, func(script *replay.Recording) *replay.Finding {
			if first := script.Lines[0]; first.Type == replay.InputLine && failsWith(first.Input.Args[0]) {
				return &replay.Finding{Kind: replay.BrokenInvariant, Turn: 1}
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		} else if got := c.Script.Lines[0].Input.Args[0]; got != want {
			t.Errorf("the weight is %d, not %d", got, want)
		}
	}
}
