package cli

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/tidwall/gjson"

	"github.com/tidemark-replay/tidemark/internal/debug/testgen"
	"github.com/tidemark-replay/tidemark/internal/page"
	"github.com/tidemark-replay/tidemark/internal/text/terminal"
	"github.com/tidemark-replay/tidemark/replay"
)

// pageFlags are the flags with which a test of a page game says what is right.
type pageFlags struct {
	expect []string
	tick   int64
}

// shrinkPage cuts a page game off after its first fault, or else after its last report.
func (f *caseFlags) shrinkPage(cmd *cobra.Command, recording *replay.Recording) (*page.Visit, string, error) {
	whole, result, err := f.rerunPage(cmd.Context(), recording, replay.MaxTick)
	if err != nil {
		return nil, "", err
	}
	step, about := whole.Steps(), "the player's report"
	tick, reported := page.ReportTick(recording)
	if fault := result.Fault; fault != nil {
		step, tick, about = result.FaultStep, fault.Tick, fault.What
	} else if !reported {
		return nil, "", errors.New("nothing fails in this game and it has no report, so there is nothing to shrink to")
	}
	cut, err := whole.CutAfter(step, tick)
	if err == nil {
		cmd.PrintErrf("kept %d of %s, up to tick %d\n%s\n", cut.Steps(), count(int(whole.Steps()), "step"), tick, terminal.Safe(about))
	}
	return cut, about, err
}

// testPage writes a page game as a test, and says whether that fails now.
func (f *caseFlags) testPage(cmd *cobra.Command, recording *replay.Recording, given *pageFlags) (testgen.File, error) {
	if f.turn != 0 {
		return testgen.File{}, errors.New("a page game's turns have no places or pops; say what is right with --expect FIELD=VALUE")
	}
	c := &testgen.PageCase{Tick: page.LastTick(recording)}
	if isFolder(f.enginePath) {
		c.Folder = f.enginePath
	}
	for _, text := range given.expect {
		name, value, _ := strings.Cut(text, "=")
		expected, err := testgen.ParseExpected(name, value)
		if errors.Is(err, testgen.ErrBadValue) {
			return testgen.File{}, fmt.Errorf("--expect %s: %w", name, err)
		} else if err != nil {
			return testgen.File{}, fmt.Errorf("--expect %w", err)
		}
		c.Expected = append(c.Expected, expected)
	}
	if cmd.Flags().Changed("tick") {
		c.Tick = min(max(given.tick, 0), c.Tick)
	} else if tick, reported := page.ReportTick(recording); reported && len(c.Expected) > 0 {
		c.Tick = tick
	}
	failure, err := f.tryPage(cmd.Context(), recording, c)
	if err != nil {
		return testgen.File{}, err
	}
	if failure == "" {
		cmd.PrintErrln("The test passes now. If the game is wrong all the same, say what is right with --expect FIELD=VALUE.")
	} else {
		cmd.PrintErrln(terminal.Safe("The test fails now: " + failure))
	}
	return testgen.WritePage(c)
}

// tryPage completes a case by a rerun, and returns why its test fails, or "".
func (f *caseFlags) tryPage(ctx context.Context, recording *replay.Recording, c *testgen.PageCase) (failure string, _ error) {
	whole, result, err := f.rerunPage(ctx, recording, c.Tick)
	if err != nil {
		return "", err
	}
	for _, expected := range c.Expected {
		i := slices.IndexFunc(result.State, func(field [2]string) bool { return field[0] == expected[0] })
		if i < 0 {
			return "", fmt.Errorf(`--expect: the state has no field %q; "tidemark replay --tick %d" shows its fields`, expected[0], c.Tick)
		} else if got := result.State[i][1]; !sameJSON(got, expected[1]) {
			failure = fmt.Sprintf("%s is %.200s, and should be %.200s", expected[0], got, expected[1])
		}
	}
	faults := result.Errors
	if result.Broken != nil {
		faults = append(faults, *result.Broken)
	}
	if len(faults) > 0 {
		first := slices.MinFunc(faults, func(a, b replay.Finding) int { return int(a.Tick - b.Tick) })
		failure = first.What
		if len(c.Expected) == 0 {
			c.Tick = first.Tick
		}
	}
	if c.AsRecorded = len(faults)+len(c.Expected) == 0; c.AsRecorded && result.Visible != nil {
		failure = result.Visible.String()
	}
	c.Visit, err = whole.CutAfter(whole.Steps(), c.Tick)
	return failure, err
}

func sameJSON(a, b string) bool {
	return reflect.DeepEqual(gjson.Parse(a).Value(), gjson.Parse(b).Value())
}
