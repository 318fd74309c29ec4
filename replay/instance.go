package replay

import (
	"context"
	"errors"

	"github.com/tetratelabs/wazero/api"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/replay/internal/answer"
	"github.com/tidemark-replay/tidemark/replay/internal/sandbox"
)

// instance is a running module as an [engine.Machine]: the host's side of the
// calls that docs/abi.md specifies.
type instance struct {
	// ctx is held because the methods of engine.Machine take none.
	ctx    context.Context
	module *module
	// wasm is nil once the instance is closed.
	wasm    *sandbox.Instance
	exports map[string]api.Function
	codec   field.Codec
	answers answer.Reader
	info    *engine.Info
	tick    int64
	// state is a copy, since the module's memory goes to another game on Close.
	state []byte

	// moved, if set, is told of each call that has moved the game on.
	moved func(name string, request []byte, fuel int64)
	// batchFailure is why a [batcher] gave up on batches.
	batchFailure error
}

func newInstance(ctx context.Context, m *module) *instance {
	return &instance{ctx: ctx, module: m, codec: field.Codec{Lenient: true}}
}

func noFields(*field.Codec) {}

func (in *instance) Start(game string, seed uint64, level field.Value) (engine.Status, error) {
	// The host looks up the game and the level, so that a module need not.
	if in.info = Describe(in.module, game); in.info == nil {
		return engine.Status{}, engine.UnknownGame(game, in.module.infos)
	}
	level, err := in.info.Level(level)
	if err != nil {
		return engine.Status{}, err
	}
	return in.step("start", 0, &engine.Log{}, func(c *field.Codec) {
		field.String(c, "game", &game)
		field.Uint64(c, "seed", &seed)
		field.Any(c, "level", &level)
	})
}

func (in *instance) Input(input engine.Input, log *engine.Log) (engine.Status, error) {
	if in.info == nil {
		return engine.Status{}, errors.New("no game has been started")
	} else if err := in.info.CheckInput(input); err != nil {
		return engine.Status{}, err
	}
	return in.step("input", 0, log, input.Fields)
}

func (in *instance) Advance(to int64, log *engine.Log) (engine.Status, error) {
	return in.step("advance", to-in.tick, log, func(c *field.Codec) { field.Int(c, "to", &to) })
}

func (in *instance) State(pose bool) ([]byte, error) {
	body, err := in.call("state", in.codec.Write(func(c *field.Codec) { field.Bool(c, "pose", &pose) }), in.module.budget.perCall)
	if err != nil {
		return nil, err
	}
	in.state = append(in.state[:0], body...)
	return in.state, nil
}

func (in *instance) Restore(state []byte) (status engine.Status, err error) {
	body, err := in.call("restore", state, in.module.budget.perCall)
	if err == nil {
		err = in.decode("restore", body, func(c *field.Codec) { field.Object(c, "status", status.Fields) })
	}
	if err != nil {
		return status, err
	}
	if in.moved != nil {
		in.moved("restore", state, in.module.budget.perCall)
	}
	in.tick = status.Tick
	return status, nil
}

func (in *instance) Scene(view engine.View) (scene engine.Scene, err error) {
	err = in.ask("scene", view.Fields, scene.Fields)
	return scene, err
}

func (in *instance) Check() (violations []engine.Violation, err error) {
	err = in.ask("check", noFields, func(c *field.Codec) { field.Objects(c, "violations", &violations, (*engine.Violation).Fields) })
	return violations, err
}

func (in *instance) Moves() ([]engine.Move, error) {
	body, err := in.call("moves", in.codec.Write(noFields), in.module.budget.perCall)
	if err != nil {
		return nil, err
	}
	if moves, err := in.answers.Moves(body); err == nil {
		return moves, nil
	}
	var moves []engine.Move
	err = in.decode("moves", body, func(c *field.Codec) { field.Objects(c, "moves", &moves, (*engine.Move).Fields) })
	return moves, err
}

func (in *instance) Position() (level field.Value, err error) {
	err = in.ask("position", noFields, func(c *field.Codec) { field.Any(c, "level", &level) })
	return level, err
}

func (in *instance) Close() error {
	if in.wasm != nil {
		in.wasm.Close()
		in.wasm = nil
	}
	return nil
}

// step makes a call that moves the game on by at most so many ticks.
func (in *instance) step(name string, ticks int64, log *engine.Log, request func(*field.Codec)) (engine.Status, error) {
	encoded, fuel := in.codec.Write(func(c *field.Codec) {
		request(c)
		field.Bool(c, "marks", &log.Marks)
		field.Bool(c, "board", &log.Board)
	}), in.module.budget.forTicks(ticks)
	body, err := in.call(name, encoded, fuel)
	if err != nil {
		return engine.Status{}, err
	}
	if in.moved != nil {
		in.moved(name, encoded, fuel)
	}
	progress, err := in.answers.Progress(body)
	if err != nil {
		return in.decodeProgress(name, body, log)
	}
	return in.logProgress(name, &progress, log)
}

// decodeProgress reads a step's answer by the general path, which says what is wrong with it.
func (in *instance) decodeProgress(name string, body []byte, log *engine.Log) (engine.Status, error) {
	var p answer.Progress
	err := in.decode(name, body, func(c *field.Codec) {
		field.Object(c, "status", p.Status.Fields)
		field.Objects(c, "events", &p.Events, (*engine.Event).Fields)
		field.Objects(c, "turns", &p.Turns, (*engine.Turn).Fields)
	})
	if err != nil {
		return engine.Status{}, err
	}
	return in.logProgress(name, &p, log)
}

// logProgress adds a step's answer to the log, and returns its status.
func (in *instance) logProgress(name string, p *answer.Progress, log *engine.Log) (engine.Status, error) {
	in.tick = p.Status.Tick
	log.Events, log.Turns = append(log.Events, p.Events...), append(log.Turns, p.Turns...)
	return p.Status, checkStatus(name, p.Status)
}

func (in *instance) ask(name string, request, fields func(*field.Codec)) error {
	body, err := in.call(name, in.codec.Write(request), in.module.budget.perCall)
	if err != nil {
		return err
	}
	return in.decode(name, body, fields)
}

func (in *instance) decode(name string, body []byte, fields func(*field.Codec)) error {
	value, err := field.Decode(body)
	if err == nil {
		err = in.codec.Read(value, fields)
	}
	if err != nil {
		return misbehaved(name, "gave an answer that cannot be read: %v", err)
	}
	return nil
}

// reopen replaces the running module by a new one, which is ready for start.
func (in *instance) reopen() error {
	if err := in.open(); err != nil || in.module.described {
		return err
	}
	// The ABI promises a module that this is its first call.
	_, err := in.call("describe", in.codec.Write(noFields), in.module.budget.perCall)
	return err
}

func (in *instance) open() (err error) {
	in.Close()
	in.exports = map[string]api.Function{}
	if in.wasm, err = in.module.program.Instantiate(in.ctx, in.module.budget.perCall); err != nil {
		return explainStop(in.ctx, err)
	}
	return nil
}
