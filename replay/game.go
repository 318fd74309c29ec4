package replay

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/tidemark-replay/tidemark/engine"
)

// strideTicks is the most that one advance covers. A native game cannot be
// interrupted, so the context is checked between strides.
const strideTicks = 60 * engine.TicksPerSecond

// game drives a machine as every host must: it numbers the turns, hashes the
// state after each, and checks the invariants.
type game struct {
	ctx     context.Context
	machine engine.Machine
	// batcher is the machine again if it takes batches, and otherwise nil.
	batcher *batcher
	info    *engine.Info
	options Options
	// savedTick is the machine's own tick at the game's tick 0.
	savedTick int64
	// onTurn is called with each turn before the options' OnTurn is.
	onTurn func(*Turn)

	log    engine.Log
	status engine.Status
	turn   Turn // the last one
	// broken is the first invariant that failed, or else the panic.
	broken *Finding
}

// start begins the game. The caller closes g.machine, unless it is nil.
func (g *game) start(ctx context.Context, e Engine, start *Start, options Options) (err error) {
	g.ctx, g.options, g.info = ctx, options, Describe(e, start.Game)
	g.log = engine.Log{Marks: options.Marks, Board: options.Board}
	if g.machine, err = e.Machine(ctx); err != nil {
		g.machine = nil
		return err
	}
	if g.batcher = newBatcher(g.machine); g.batcher != nil {
		g.machine = g.batcher
		g.batcher.check, g.batcher.events = !options.SkipInvariants, options.OnEvent != nil
	}
	status, err := g.machine.Start(start.Game, start.Seed, start.Level)
	if err == nil && len(start.SavedState) > 0 {
		status, err = g.restore(start.SavedState)
	}
	return g.after(status, g.refusal(err, start.Source), true)
}

// refusal blames a line for an error that the game's rules gave.
func (g *game) refusal(err error, source int) error {
	if err == nil || isPanic(err) || g.ctx.Err() != nil {
		return err
	}
	return &LineError{source, err}
}

func (g *game) over() bool { return g.status.Outcome != "" }

func (g *game) input(in engine.Input, source int) error {
	g.log.Reset()
	status, err := g.machine.Input(in, &g.log)
	return g.after(status, g.refusal(err, source), err == nil && !g.info.Action(in.Action).Pose)
}

// advance runs to a tick, or to the end of the game.
func (g *game) advance(to int64) error {
	return g.advanceWhile(to, func() bool { return true })
}

// advanceWhile is advance, but stops after any turn once more gives false.
func (g *game) advanceWhile(to int64, more func() bool) error {
	for g.status.Tick < to && !g.over() && more() {
		if g.ctx.Err() != nil {
			return context.Cause(g.ctx)
		}
		from, target := g.status.Tick, min(to, g.status.Tick+strideTicks)
		g.log.Reset()
		status, err := g.machine.Advance(target, &g.log)
		if err == nil && (status.Tick > target || status.Tick <= from && status.Outcome == "") {
			err = &engine.PanicError{Message: fmt.Sprintf("asked to advance from tick %d to %d, it went to %d", from, target, status.Tick)}
		}
		if err = g.after(status, err, status.Outcome != ""); err != nil {
			return err
		}
	}
	return nil
}

// after handles the result of a call to the machine: it reports the events and the
// turns, and checks the invariants if check is set or a turn settled.
func (g *game) after(status engine.Status, err error, check bool) error {
	if err != nil {
		return g.failed(err)
	}
	g.status = status
	if g.options.OnEvent != nil {
		for _, event := range g.log.Events {
			g.options.OnEvent(event)
		}
	}
	if len(g.log.Turns) > 0 {
		hash, err := g.hash()
		if err != nil {
			return err
		}
		for i := range g.log.Turns {
			g.turn = Turn{Turn: g.log.Turns[i], Number: g.turn.Number + 1, Hash: hash}
			if g.turn.Number > MaxLines {
				return g.failed(&engine.PanicError{Message: "it settled more turns than a recording can hold"})
			}
			if g.onTurn != nil {
				g.onTurn(&g.turn)
			}
			if g.options.OnTurn != nil {
				g.options.OnTurn(&g.turn)
			}
		}
	}
	if g.broken != nil || g.options.SkipInvariants || !check && len(g.log.Turns) == 0 {
		return nil
	}
	return g.check()
}

func (g *game) check() error {
	violations, err := g.machine.Check()
	if err != nil && !errors.Is(err, errors.ErrUnsupported) {
		return g.failed(err)
	}
	if len(violations) > 0 {
		v := violations[0]
		g.broken = &Finding{Kind: BrokenInvariant, Turn: g.turn.Number, Tick: g.status.Tick,
			Cause: moduleText([]byte(v.Invariant)), What: moduleText([]byte(v.Message)), Marks: v.Marks}
		if len(g.log.Turns) == 0 {
			g.broken.Turn++
		}
		if g.batcher != nil {
			g.batcher.check = false
		}
	}
	return nil
}

// failed notes err if it is a panic, and returns it.
func (g *game) failed(err error) error {
	if panicked, ok := errors.AsType[*engine.PanicError](err); ok && g.broken == nil {
		message := moduleText([]byte(panicked.Message))
		g.broken = &Finding{Kind: EnginePanic, Turn: g.turn.Number + 1, Tick: g.status.Tick,
			Cause: strings.Join(strings.FieldsFunc(message, isDigit), "N"), What: "the engine panicked: " + message}
	}
	return err
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func (g *game) hash() (uint64, error) {
	if g.batcher != nil {
		if hash, ok := g.batcher.hash(); ok {
			return hash, nil
		}
	}
	state, err := g.machine.State(false)
	if err != nil {
		return 0, g.failed(err)
	}
	return engine.Hash(state), nil
}

// end returns the end line that the game would have if it stopped here.
func (g *game) end() (Line, error) {
	hash, err := g.hash()
	return Line{Type: EndLine, Tick: g.status.Tick,
		Claim: Claim{Has: endFields, Outcome: g.status.Outcome, Score: g.status.Score, Hash: hash}}, err
}

// result describes the game as it stopped. Its verdict is broken or empty.
func (g *game) result(end *Line) Result {
	result := Result{
		Outcome: end.Claim.Outcome, Turns: g.turn.Number, Score: g.status.Score, Tick: g.status.Tick,
		Hash: end.Claim.Hash, PeakDanger: g.status.PeakDanger, Broken: g.broken,
	}
	if g.broken != nil {
		result.Verdict = Broken
	}
	return result
}

func isPanic(err error) bool {
	_, ok := errors.AsType[*engine.PanicError](err)
	return ok
}
