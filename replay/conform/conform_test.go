package conform_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tidemark-replay/tidemark/internal/catalog/modulefile"
	"github.com/tidemark-replay/tidemark/internal/testkit/exampletest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
	"github.com/tidemark-replay/tidemark/internal/testkit/toygame"
	"github.com/tidemark-replay/tidemark/replay"
	"github.com/tidemark-replay/tidemark/replay/conform"
)

func failures(t *testing.T, fault toygame.Fault) (text string) {
	for _, result := range conform.Run(t.Context(), replay.Native(toygame.Definition(fault)), "toy", conform.Options{}) {
		if result.Failed() {
			text += result.Check + ": " + result.Failure.Error() + "; " + result.Advice + "\n"
		}
	}
	return text
}

func TestASoundGamePasses(t *testing.T) {
	if got := failures(t, toygame.Sound); got != "" {
		t.Error(got)
	}
}

func TestEachFaultIsCaughtByItsCheck(t *testing.T) {
	for fault, want := range map[toygame.Fault][]string{
		toygame.ForgetsField:    {"restoring the state", "state.score is", "missing from the state's fields"},
		toygame.CountsSteps:     {"one jump equals tick by tick", "in steps of 1", "state.luck is"},
		toygame.KeepsState:      {"leaves nothing behind", "state.luck is"},
		toygame.AimCounts:       {"the pose does not affect the rules", "state.score is"},
		toygame.SceneChanges:    {"looking at the game does not change it", "luck is"},
		toygame.ForgetsPose:     {"the scene depends on the game alone", "scene.shooter.angle is"},
		toygame.BreaksInvariant: {"the invariants hold", "watertight"},
		toygame.Panics:          {"the game runs", "index out of range"},
		toygame.RunsPastTurn:    {"the game runs", "advance must stop at the end of that tick"},
		toygame.NeverAdvances:   {"the game runs", "it went to 0"},
		toygame.NeverSettles:    {"the game runs", "no turn settled"},
	} {
		t.Run(string(fault), func(t *testing.T) {
			for line := range strings.Lines(failures(t, fault)) {
				missing := false
				for _, part := range append(want, "tick") {
					missing = missing || !strings.Contains(line, part)
				}
				if !missing {
					return
				}
			}
			t.Errorf("no failure says %q:\n%s", want, failures(t, fault))
		})
	}
}

func TestAWrongBatchIsCaught(t *testing.T) {
	for fault, want := range map[string]string{
		"SOUND":            "<nil>",
		"BREAKS_INVARIANT": "<nil>",
		"CORE_ONLY":        "unsupported",
		"BATCH_OVERSCORES": "].score is",
		"BATCH_TRAPS":      "tidemark_batch: the engine panicked: wasm error: unreachable",
	} {
		e, err := replay.Compile(t.Context(), exampletest.Tally(t, fault))
		if err != nil {
			t.Fatal(err)
		}
		results := conform.Run(t.Context(), e, "tally", conform.Options{})
		if last := results[len(results)-1]; !strings.Contains(last.Check, "batch") || !strings.Contains(fmt.Sprint(last.Failure), want) {
			t.Errorf("%s: got %+v, want %s", fault, last, want)
		}
	}
}

// repeatFailure returns how a module fails the check that the same inputs give the same game.
func repeatFailure(t *testing.T, module []byte, game string) string {
	t.Helper()
	e, err := replay.Compile(t.Context(), module)
	if err != nil {
		t.Fatal(err)
	}
	results := conform.Run(t.Context(), e, game, conform.Options{})
	if len(results) < 2 {
		t.Fatalf("got %+v", results)
	}
	return fmt.Sprint(results[1].Failure)
}

func TestWhatAModuleTakesFromItsHostAtStartUpIsCaught(t *testing.T) {
	for fault, want := range map[string]string{
		"SOUND":              "<nil>",
		"RANDOM_AT_START":    "as in a browser: at tick 0: state.",
		"CLOCK_AT_START":     "as in a browser: at tick 0: state.",
		"RANDOM_DESCRIPTION": "as in a browser: in the game's description, title is",
	} {
		if got := repeatFailure(t, exampletest.Tally(t, fault), "tally"); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", fault, got, want)
		}
	}
}

func TestAGoModuleThatRangesOverAMapAtStartUpIsCaught(t *testing.T) {
	testenv.Slow(t)
	module, err := modulefile.Build(t.Context(), testenv.Root(t), "./replay/conform/testdata/maporder")
	if err != nil {
		t.Fatal(err)
	}
	if got := repeatFailure(t, module, "toy"); !strings.Contains(got, "as in a browser") {
		t.Errorf("got %s", got)
	}
}
