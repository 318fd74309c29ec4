package observe

import (
	"bytes"
	"context"
	"errors"
	"slices"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/replay"
)

// A TurnFunc is given a turn with the states before and after it. If it returns false, the game
// stops with an error. The turn is valid only during the call.
type TurnFunc func(turn *engine.Turn, before, after State) (more bool)

// Turns returns an engine that gives each turn of a game to a function. On a module it is slower
// than the engine itself, since it takes no batches.
func Turns(e replay.Engine, game string, onTurn TurnFunc) replay.Engine {
	return observedEngine{e, replay.Describe(e, game), onTurn}
}

type observedEngine struct {
	replay.Engine
	info   *engine.Info
	onTurn TurnFunc
}

func (e observedEngine) Machine(ctx context.Context) (engine.Machine, error) {
	machine, err := e.Engine.Machine(ctx)
	return &observer{Machine: machine, observedEngine: e}, err
}

// An observer is a machine that keeps the states around each turn. The state before a turn is the
// one just before the input that began it. If no input did, it is the one after the turn before.
type observer struct {
	engine.Machine
	observedEngine observedEngine
	status         engine.Status
	// current is the state since the last call, if that has been read, and settled the state after the last turn.
	current, settled State
	// inputs holds those that may have begun a turn which has yet to settle, oldest first.
	inputs []pastInput
}

type pastInput struct {
	tick   int64
	before State
	// began says that it is known to have begun a turn.
	began bool
}

var errSeenEnough = errors.New("no further turn is wanted")

func (o *observer) State(pose bool) ([]byte, error) {
	if pose {
		return o.Machine.State(true)
	}
	return o.state()
}

func (o *observer) state() (State, error) {
	if o.current == nil {
		encoded, err := o.Machine.State(false)
		if err != nil {
			return nil, err
		}
		o.current = bytes.Clone(encoded)
	}
	return o.current, nil
}

func (o *observer) Start(game string, seed uint64, level field.Value) (engine.Status, error) {
	return o.begin(o.Machine.Start(game, seed, level))
}

func (o *observer) Restore(saved []byte) (engine.Status, error) {
	return o.begin(o.Machine.Restore(saved))
}

func (o *observer) begin(status engine.Status, err error) (engine.Status, error) {
	o.status, o.current = status, nil
	if err == nil {
		o.settled, err = o.state()
	}
	return status, err
}

func (o *observer) Input(in engine.Input, log *engine.Log) (engine.Status, error) {
	if action := o.observedEngine.info.Action(in.Action); action == nil || action.Pose {
		return o.Machine.Input(in, log)
	}
	before, err := o.state()
	if err != nil {
		return o.status, err
	}
	status, err := o.Machine.Input(in, log)
	// A turn is seldom under way for longer than this many inputs, which bounds the memory.
	const maxInputs = 256
	input := pastInput{o.status.Tick, before, status.Busy && !o.status.Busy || len(log.Turns) > 0}
	o.inputs = append(o.inputs[max(len(o.inputs)-maxInputs, 0):], input)
	return o.moved(status, err, log)
}

func (o *observer) Advance(to int64, log *engine.Log) (engine.Status, error) {
	status, err := o.Machine.Advance(to, log)
	return o.moved(status, err, log)
}

func (o *observer) moved(status engine.Status, err error, log *engine.Log) (engine.Status, error) {
	o.status, o.current = status, nil
	if err != nil || len(log.Turns) == 0 {
		return status, err
	}
	after, err := o.state()
	for i := 0; i < len(log.Turns) && err == nil; i++ {
		if !o.observedEngine.onTurn(&log.Turns[i], o.takeBefore(log.Turns[i].Began), after) {
			err = errSeenEnough
		}
	}
	o.settled = after
	return status, err
}

// takeBefore returns the state before the turn that began at a tick. Of that tick's inputs it
// takes the first that is known to have begun a turn, or else the last.
func (o *observer) takeBefore(tick int64) State {
	chosen := -1
	for i, input := range o.inputs {
		if input.tick == tick && (chosen < 0 || !o.inputs[chosen].began) {
			chosen = i
		}
	}
	if chosen < 0 {
		return o.settled
	}
	before := o.inputs[chosen].before
	o.inputs = slices.Delete(o.inputs, chosen, chosen+1)
	return before
}
