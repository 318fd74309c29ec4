package replay

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/internal/catalog/modulefile"
	"github.com/tidemark-replay/tidemark/internal/testkit/exampletest"
)

// watched is a module that remembers its last machine.
type watched struct {
	*module
	last *instance
}

func (w *watched) Machine(ctx context.Context) (engine.Machine, error) {
	machine, err := w.module.Machine(ctx)
	w.last, _ = machine.(*instance)
	return machine, err
}

// randomGame returns a script of random inputs, some of them at one tick or
// minutes apart, and sometimes more than one window of them.
func randomGame(dice *rand.Rand, info *engine.Info) *Recording {
	script := &Recording{Start: Start{Game: info.Name, Seed: dice.Uint64()}}
	if info.Actions[0].Name == "drop" {
		script.Start.Level = field.Value{}.With("limit", field.IntValue([]int64{0, 60, 1_000_000, 1_000_000}[dice.IntN(4)]))
	}
	var tick int64
	count := []int{0, 5, 40, 40, 700}[dice.IntN(5)]
	for i := range count {
		tick += dice.Int64N([]int64{1, 12, 12, 200}[dice.IntN(4)])
		if dice.IntN(100) == 0 {
			tick += 3 * strideTicks
		}
		action := info.Actions[dice.IntN(len(info.Actions))]
		in := engine.Input{Action: action.Name}
		for _, arg := range action.Args {
			value := arg.Min + dice.Int64N(arg.Max-arg.Min+1)
			if value == 7 && i < count*3/4 {
				value = 1 // the faults that show at 7 come late
			}
			in.Args = append(in.Args, value)
		}
		script.Lines = append(script.Lines, Line{Type: InputLine, Tick: tick, Input: in})
	}
	return script
}

// damage changes a recording in one of the ways that a rerun must handle, or in none.
func damage(dice *rand.Rand, r *Recording) {
	at := dice.IntN(len(r.Lines))
	switch line := &r.Lines[at]; dice.IntN(9) {
	case 0:
		r.Lines = r.Lines[:at]
	case 1:
		r.Lines = slices.Delete(r.Lines, at, at+1)
	case 2:
		line.Claim.Score++
	case 3:
		line.Input.Action = "unknown"
	case 4:
		r.Start.Seed++
	case 5:
		r.Start.Build = ""
	case 6:
		*line = Line{Type: EndLine, N: line.N, Tick: line.Tick}
	}
}

// record plays a script with Play, and returns its recording and all that was reported.
func record(t *testing.T, e Engine, script *Recording) (*Recording, string) {
	start := script.Start
	start.Build = "any"
	recorder, err := NewRecorder(t.Context(), e, start, Options{})
	if err != nil {
		return nil, err.Error()
	}
	err = errors.Join(recorder.Play(script.Lines), recorder.Advance(recorder.Status().Tick+100))
	recording, result, finishErr := recorder.Finish()
	return recording, fmt.Sprintf("%v %v\n%+v\n%s", err, finishErr, recording.Lines, describeResult(result))
}

func describeResult(r Result) string {
	findings := fmt.Sprintf("%#v\n%#v\n%#v", r.Broken, r.Divergence, r.Visible)
	r.Broken, r.Divergence, r.Visible = nil, nil, nil
	return fmt.Sprintf("%+v\n%s", r, findings)
}

// transcript reruns a recording and seeks in it, and returns all that is reported.
func transcript(t *testing.T, e Engine, r *Recording, choices uint) (Verdict, []string) {
	var lines []string
	options := Options{Marks: choices&1 != 0, Board: choices&2 != 0, SkipInvariants: choices&12 == 0}
	options.OnTurn = func(turn *Turn) { lines = append(lines, fmt.Sprintf("%+v", *turn)) }
	if choices&16 != 0 {
		options.OnEvent = func(event engine.Event) { lines = append(lines, fmt.Sprintf("%+v", event)) }
	}
	frame, err := Seek(t.Context(), e, r, int64(choices)*40)
	lines = append(lines, fmt.Sprint(frame.Status, frame.Turns, frame.Hash, err))
	result, err := Rerun(t.Context(), e, r, options)
	return result.Verdict, append(lines, describeResult(result), fmt.Sprint(err))
}

// compareWithSingleCalls plays random games of each of a module's games both ways.
// Batches may fail only in the games that failing names.
func compareWithSingleCalls(t *testing.T, m *module, games int, failing ...string) map[Verdict]int {
	t.Helper()
	if !m.batches {
		t.Fatal("the module has no tidemark_batch")
	}
	single, batched, verdicts := *m, &watched{module: m}, map[Verdict]int{}
	single.batches = false
	for i := range m.infos {
		for seed := range uint64(games) {
			info, dice := &m.infos[i], rand.New(rand.NewPCG(seed, uint64(i)))
			script := randomGame(dice, info)
			recording, want := record(t, &single, script)
			if _, got := record(t, batched, script); got != want {
				t.Fatalf("%s, seed %d: the recorder differs:\n%s", info.Name, seed, cmp.Diff(want, got))
			}
			if recording == nil {
				recording = script
			} else {
				damage(dice, recording)
			}
			choices := dice.UintN(32)
			verdict, wantLines := transcript(t, &single, recording, choices)
			if _, got := transcript(t, batched, recording, choices); !slices.Equal(got, wantLines) {
				t.Fatalf("%s, seed %d: the rerun differs:\n%s", info.Name, seed, cmp.Diff(wantLines, got))
			}
			if err := batched.last.BatchError(); err != nil && !slices.Contains(failing, info.Name) {
				t.Fatalf("%s, seed %d: a batch failed: %v", info.Name, seed, err)
			}
			verdicts[verdict]++
		}
	}
	return verdicts
}

func mustCompile(t *testing.T, wasm []byte) *module {
	t.Helper()
	return mustEngine(t, &Builds{Module: wasm, CacheDir: "off"}, BuildID(wasm)).(*module)
}

func TestBatchesInGoAgreeWithSingleCalls(t *testing.T) {
	wasm, err := modulefile.Build(t.Context(), "testdata/toys", ".")
	if err != nil {
		t.Fatal(err)
	}
	verdicts := compareWithSingleCalls(t, mustCompile(t, wasm), 16, "panics")
	for _, verdict := range []Verdict{Verified, Diverged, Broken, Unchecked, ""} {
		if verdicts[verdict] == 0 {
			t.Errorf("no game had the verdict %q: %v", verdict, verdicts)
		}
	}
}

func TestBatchesInCAgreeWithSingleCalls(t *testing.T) {
	compareWithSingleCalls(t, mustCompile(t, exampletest.C(t)), 20)
	for _, fault := range []string{"SOUND", "COUNTS_STEPS", "BREAKS_INVARIANT", "BAD_OUTCOME"} {
		t.Run(fault, func(t *testing.T) { compareWithSingleCalls(t, tally(t, fault), 12) })
	}
	for _, fault := range []string{"TRAPS", "REFUSES", "LONG_ANSWER"} {
		t.Run(fault, func(t *testing.T) { compareWithSingleCalls(t, tally(t, fault), 12, "tally") })
	}
}

func TestAGameTooSlowForABatchStillVerifies(t *testing.T) {
	e := &watched{module: tally(t, "SLOW_TICKS")}
	e.budget = budget{perCall: 1_000_000, perTick: 10_000}
	recording, _ := record(t, e, adding(strideTicks, 1, 2, 3))
	result, err := Rerun(t.Context(), e, recording, Options{})
	if err != nil || result.Verdict != Verified || result.Turns != 3 {
		t.Errorf("got %+v, %v", result, err)
	}
	if err := e.last.BatchError(); err == nil || !strings.Contains(err.Error(), "limit on work") {
		t.Errorf("the batch gave %v", err)
	}
}

func TestAStreamsErrorComesAfterTheTurnsBeforeIt(t *testing.T) {
	script, errCut, turns := adding(10, 1, 2, 3), errors.New("cut off"), 0
	var reused Line
	result, err := RerunLines(t.Context(), tally(t), &script.Start, func(yield func(*Line, error) bool) {
		for _, line := range script.Lines {
			reused.Type, reused.Tick, reused.Input.Action = line.Type, line.Tick, line.Input.Action
			reused.Input.Args = append(reused.Input.Args[:0], line.Input.Args...)
			yield(&reused, nil)
		}
		yield(nil, errCut)
	}, Options{OnTurn: func(turn *Turn) {
		turns++
		if want := int64([]int{4, 9, 15}[turn.Number-1]); turn.Score != want {
			t.Errorf("turn %d has the score %d, want %d", turn.Number, turn.Score, want)
		}
	}})
	if !errors.Is(err, errCut) || turns != 3 {
		t.Errorf("got %+v, %v after %d turns", result, err, turns)
	}
}
