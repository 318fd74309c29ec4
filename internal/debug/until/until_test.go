package until

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"testing"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/expression"
	"github.com/tidemark-replay/tidemark/internal/observe"
	"github.com/tidemark-replay/tidemark/internal/testkit/toygame"
	"github.com/tidemark-replay/tidemark/replay"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestItStopsAtTheNearestMoment(t *testing.T) {
	// A weight is dropped every 1,001 ticks, and lands ten ticks later.
	weights, toy := []int64{7, 1, 2, 7, 3, 3, 7, 1}, replay.Native(toygame.Definition(toygame.Sound))
	script := &replay.Recording{Start: replay.Start{Game: "toy"}}
	stops := map[string][]Stop{"state.tick >= 5003": {{Tick: 5003}}}
	for i, weight := range weights {
		tick := int64(1001 * i)
		script.Lines = append(script.Lines, replay.Line{Type: replay.InputLine, Tick: tick, Input: engine.Input{Action: "drop", Args: []int64{weight}}})
		stops["state.weight == 0"] = append(stops["state.weight == 0"], Stop{Tick: tick + 10})
		if weight == 7 {
			stops["state.weight == 7"] = append(stops["state.weight == 7"], Stop{Tick: tick})
			stops["turn.piece == 7"] = append(stops["turn.piece == 7"], Stop{tick + 10, i + 1})
		}
	}
	const end = 8000
	script.Lines = append(script.Lines, replay.Line{Type: replay.EndLine, Tick: end})
	find := func(source string, from int64, back bool) (*Stop, error) {
		return (&Search{toy, script, end, must(observe.CompileCondition(source)), Stop{Tick: from}, back}).Find(t.Context())
	}
	for source, all := range stops {
		dice := rand.New(rand.NewPCG(1, 2))
		for range 60 {
			// Half the searches start on a stop or beside one.
			from, back := dice.Int64N(end), dice.IntN(2) == 0
			if dice.IntN(2) == 0 {
				from = max(all[dice.IntN(len(all))].Tick+dice.Int64N(3)-1, 0)
			}
			var want *Stop
			for _, stop := range all {
				if back && stop.Tick < from || !back && stop.Tick > from && want == nil {
					want = &stop
				}
			}
			none := &Stop{Tick: -1}
			if got := must(find(source, from, back)); *cmp.Or(got, none) != *cmp.Or(want, none) {
				t.Errorf("%s from %d, back %v: got %v, want %v", source, from, back, got, want)
			}
		}
	}
	if _, err := find("state.mass > 0", 0, false); expression.AsUnknown(err) == nil {
		t.Errorf("a missing field gave %v", err)
	}
}

// FuzzCondition checks that searching forward and searching back agree on whether a condition ever holds.
func FuzzCondition(f *testing.F) {
	for _, source := range []string{"state.weight == 7", "turn.piece > 2 && before.weight != state.weight", `game.seed == 0 and facts.a ?? true`, "turn.landed[0] in 1..3"} {
		f.Add(source)
	}
	toy := replay.Native(toygame.Definition(toygame.Sound))
	script := &replay.Recording{Start: replay.Start{Game: "toy"}}
	for i, weight := range []int64{7, 1, 3} {
		script.Lines = append(script.Lines, replay.Line{Type: replay.InputLine, Tick: int64(20 * i), Input: engine.Input{Action: "drop", Args: []int64{weight}}})
	}
	const end = 60
	script.Lines = append(script.Lines, replay.Line{Type: replay.EndLine, Tick: end})
	f.Fuzz(func(t *testing.T, source string) {
		condition, err := observe.CompileCondition(source)
		if err != nil {
			if _, located := errors.AsType[*expression.Error](err); !located {
				t.Errorf("the error is a %T: %v", err, err)
			}
			return
		}
		first, firstErr := (&Search{toy, script, end, condition, Stop{Tick: -1}, false}).Find(t.Context())
		last, lastErr := (&Search{toy, script, end, condition, Stop{Tick: end + 1}, true}).Find(t.Context())
		if errors.Is(errors.Join(firstErr, lastErr), expression.ErrTooMuchWork) {
			return
		}
		if (first == nil) != (last == nil) || first != nil && first.Tick > last.Tick {
			t.Errorf("the first stop is %v (%v), and the last %v (%v)", first, firstErr, last, lastErr)
		}
	})
}
