package hunt

import (
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/engine/games"
	"github.com/tidemark-replay/tidemark/internal/testkit/toygame"
	"github.com/tidemark-replay/tidemark/replay"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func toy(fault toygame.Fault) replay.Engine { return replay.Native(toygame.Definition(fault)) }

// run hunts on all of a game's levels, by default the toy's.
func run(t *testing.T, h Hunt) (faults []*Fault, _ Report) {
	if h.Game == "" {
		h.Game = "toy"
	}
	h.Levels, h.OnFault = replay.Describe(h.Engine, h.Game).Levels, func(f *Fault) error { faults = append(faults, f); return nil }
	report := must(h.Run(t.Context()))
	return faults, report
}

func TestEachFaultComesOutOnceAndShrunk(t *testing.T) {
	for kind, h := range map[replay.FindingKind]Hunt{
		replay.BrokenInvariant: {Engine: toy(toygame.BreaksInvariant)},
		replay.EnginePanic:     {Engine: toy(toygame.Panics)},
		replay.Divergence:      {Engine: toy(toygame.Overscores), Against: toy(toygame.Sound)},
	} {
		h.Steps = 5000
		faults, _ := run(t, h)
		if len(faults) != 1 || faults[0].Kind != kind || faults[0].Inputs() != 1 {
			t.Fatalf("%s: got %d faults, of which the first is %+v", kind, len(faults), faults)
		}
		if verdict := must(replay.Rerun(t.Context(), h.Engine, faults[0].Script, replay.Options{})); verdict.FirstBad() == nil {
			t.Errorf("%s: the script passes on the faulty rules", kind)
		} else if verdict = must(replay.Rerun(t.Context(), toy(toygame.Sound), faults[0].Script, replay.Options{})); verdict.FirstBad() != nil {
			t.Errorf("%s: the script fails on the sound rules", kind)
		}
	}
	if faults, _ := run(t, Hunt{Engine: toy(toygame.ExtraField), Against: toy(toygame.Sound), Steps: 5000}); faults != nil {
		t.Errorf("a field that no player sees gave %+v", faults[0])
	}
}

// A lock is the toy with a code of ten weights, one chance in 9^10, beside a clock and dice that always change.
type lock struct {
	engine.Game
	right, dice int64
}

type lockLevel struct{ engine.Level }

func (l lockLevel) Start(seed uint64) engine.Game { return &lock{Game: l.Level.Start(seed)} }

var code = []int64{3, 1, 4, 1, 5, 9, 2, 6, 5, 3}

func (l *lock) Input(in engine.Input, log *engine.Log) {
	if in.Action == "drop" {
		l.dice = (l.dice*1103515245 + l.Status().Tick + 12345) % (1 << 31)
		if in.Args[0] != code[l.right] {
			l.right = 0
		} else if l.right++; l.right == int64(len(code)) {
			panic("the lock is open")
		}
	}
	l.Game.Input(in, log)
}

func (l *lock) Fields(c *field.Codec) {
	l.Game.Fields(c)
	field.Int(c, "right", &l.right)
	field.Int(c, "dice", &l.dice)
}

func lockEngine() replay.Engine {
	return wrapped(func(l engine.Level) engine.Level { return lockLevel{l} })
}

func wrapped(wrap func(engine.Level) engine.Level) replay.Engine {
	definition := toygame.Definition(toygame.Sound)
	load := definition.Load
	definition.Load = func(value field.Value) (engine.Level, error) {
		level, err := load(value)
		return wrap(level), err
	}
	return replay.Native(definition)
}

func TestItReachesWhatChanceNeverWouldAndRepeatsOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	var reports []Report
	for _, cores := range []int{1, 4} {
		runtime.GOMAXPROCS(cores)
		faults, report := run(t, Hunt{Engine: lockEngine(), Seed: 3, Steps: 100_000})
		if reports = append(reports, report); len(faults) != 1 || faults[0].Inputs() != len(code) {
			t.Fatalf("got %+v, and %+v", faults, report)
		}
	}
	if diff := cmp.Diff(reports[0], reports[1]); diff != "" {
		t.Error(diff)
	}
}

func TestItStartsFromAPlayersGame(t *testing.T) {
	nearly := &replay.Recording{Start: replay.Start{Game: "toy"}}
	for _, weight := range code[:len(code)-1] {
		nearly.Lines = append(nearly.Lines, replay.Line{Type: replay.InputLine, Input: engine.Input{Action: "drop", Args: []int64{weight}}})
	}
	alone, _ := run(t, Hunt{Engine: lockEngine(), Steps: 3000})
	helped, _ := run(t, Hunt{Engine: lockEngine(), Steps: 3000, From: []*replay.Recording{nearly}})
	if len(alone) != 0 || len(helped) != 1 {
		t.Errorf("it found %d faults alone, and %d from the game", len(alone), len(helped))
	}
}

func TestConditionsToReachAndToAvoid(t *testing.T) {
	conditions := func(sources ...string) (all []*Condition) {
		for _, source := range sources {
			all = append(all, must(ParseCondition(source)))
		}
		return all
	}
	faults, report := run(t, Hunt{Engine: toy(toygame.Sound), Steps: 20_000, Avoid: conditions("turn.piece == 9"),
		Reach: conditions("turn.piece == 8 && turn.turn == 3", "turn.turn == 2 && state.score >= 180", "state.mass > 1")})
	if len(faults) != 1 || faults[0].Kind != Reached || faults[0].Inputs() != 3 {
		t.Errorf("got %+v", faults)
	}
	for _, want := range []string{"state.score >= 180", "state.mass is missing"} {
		if !slices.ContainsFunc(report.Never, func(what string) bool { return strings.Contains(what, want) }) {
			t.Errorf("it says nothing of %s: %q", want, report.Never)
		}
	}
}

func TestAShortHuntFindsNothingInTheBuiltInGames(t *testing.T) {
	e := replay.Native(games.All()...)
	for _, info := range e.Games() {
		faults, report := run(t, Hunt{Engine: e, Game: info.Name, Seed: 1, Steps: 15_000})
		for _, f := range faults {
			t.Errorf("%s: %s", info.Name, f.About)
		}
		if len(report.Unconfirmed) > 0 || report.Turns < 1000 {
			t.Errorf("%s: %+v", info.Name, report)
		}
	}
}

// A forgetful game is a lock that opens at once if it has been restored.
type forgetful struct {
	lock
	restored bool
}

type forgetfulLevel struct{ engine.Level }

func (l forgetfulLevel) Start(seed uint64) engine.Game {
	return &forgetful{lock: lock{Game: l.Level.Start(seed)}}
}

func (f *forgetful) Input(in engine.Input, log *engine.Log) {
	if f.restored {
		panic("the lock is open")
	}
	f.lock.Input(in, log)
}

func (f *forgetful) Fields(c *field.Codec) {
	f.lock.Fields(c)
	f.restored = f.restored || c.Reading()
}

func TestAFaultOfRestoringHidesNoRealOne(t *testing.T) {
	faults, report := run(t, Hunt{Engine: wrapped(func(l engine.Level) engine.Level { return forgetfulLevel{l} }), Seed: 3, Steps: 100_000})
	if len(faults) != 1 || faults[0].Inputs() != len(code) || len(report.Unconfirmed) != 1 {
		t.Errorf("got %+v, and %+v", faults, report)
	}
}
