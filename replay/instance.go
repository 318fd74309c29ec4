package replay

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/tetratelabs/wazero/api"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
)

// This file is the host's side of the ABI that docs/abi.md specifies.

const exportPrefix = "tidemark_"

// The codes in an answer's header.
const (
	codeOK = iota
	codeRefused
	codePanicked
	codeUnsupported
)

// instance is a running module.
type instance struct {
	// ctx is held because the methods of engine.Machine take none.
	ctx    context.Context
	cancel context.CancelCauseFunc
	// watchdog cancels ctx if a call takes too long.
	watchdog *time.Timer
	module   *module
	wasm     api.Module
	exports  map[string]api.Function
	codec    field.Codec
	stderr   firstBytes
	info     *engine.Info
}

var errHung = &engine.PanicError{Message: fmt.Sprintf("it gave no answer within %v; look for an endless loop", maxCallTime)}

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
	return in.step("start", &engine.Log{}, func(c *field.Codec) {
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
	return in.step("input", log, input.Fields)
}

func (in *instance) Advance(to int64, log *engine.Log) (engine.Status, error) {
	return in.step("advance", log, func(c *field.Codec) { field.Int(c, "to", &to) })
}

func (in *instance) State(pose bool) ([]byte, error) {
	return in.call("state", in.codec.Write(func(c *field.Codec) { field.Bool(c, "pose", &pose) }))
}

func (in *instance) Restore(state []byte) (status engine.Status, err error) {
	// The state may lie in the module's own memory, which the call can change.
	err = in.exchange("restore", append([]byte(nil), state...), func(c *field.Codec) { field.Object(c, "status", status.Fields) })
	return status, err
}

func (in *instance) Scene(view engine.View) (scene engine.Scene, err error) {
	err = in.ask("scene", view.Fields, scene.Fields)
	return scene, err
}

func (in *instance) Check() (violations []engine.Violation, err error) {
	err = in.ask("check", noFields, func(c *field.Codec) { field.Objects(c, "violations", &violations, (*engine.Violation).Fields) })
	return violations, err
}

func (in *instance) Moves() (moves []engine.Move, err error) {
	err = in.ask("moves", noFields, func(c *field.Codec) { field.Objects(c, "moves", &moves, (*engine.Move).Fields) })
	return moves, err
}

func (in *instance) Position() (level field.Value, err error) {
	err = in.ask("position", noFields, func(c *field.Codec) { field.Any(c, "level", &level) })
	return level, err
}

func (in *instance) Close() error {
	defer in.cancel(nil)
	return in.wasm.Close(context.WithoutCancel(in.ctx))
}

// step makes a call that moves the game on.
func (in *instance) step(name string, log *engine.Log, request func(*field.Codec)) (status engine.Status, err error) {
	var events []engine.Event
	var turns []engine.Turn
	err = in.ask(name, func(c *field.Codec) {
		request(c)
		field.Bool(c, "marks", &log.Marks)
		field.Bool(c, "board", &log.Board)
	}, func(c *field.Codec) {
		field.Object(c, "status", status.Fields)
		field.Objects(c, "events", &events, (*engine.Event).Fields)
		field.Objects(c, "turns", &turns, (*engine.Turn).Fields)
	})
	if err != nil {
		return status, err
	}
	log.Events, log.Turns = append(log.Events, events...), append(log.Turns, turns...)
	return status, checkStatus(name, status)
}

func (in *instance) ask(name string, request, answer func(*field.Codec)) error {
	return in.exchange(name, in.codec.Write(request), answer)
}

func (in *instance) exchange(name string, request []byte, answer func(*field.Codec)) error {
	body, err := in.call(name, request)
	if err != nil {
		return err
	}
	value, err := field.Decode(body)
	if err == nil {
		err = in.codec.Read(value, answer)
	}
	if err != nil {
		return misbehaved(name, "gave an answer that cannot be read: %v", err)
	}
	return nil
}

// call returns the body of an answer, which lies in the module's memory.
func (in *instance) call(name string, request []byte) ([]byte, error) {
	if in.export(name) == nil {
		return nil, errors.ErrUnsupported
	}
	size, memory := uint64(len(request)), in.wasm.Memory()
	at, err := in.invoke("buffer", size)
	if err != nil {
		return nil, err
	}
	if !memory.Write(at, request) {
		return nil, misbehaved("buffer", "gave an address outside its memory")
	}
	if at, err = in.invoke(name, size); err != nil {
		return nil, err
	}
	header, ok := memory.Read(at, 8)
	if !ok {
		return nil, misbehaved(name, "gave an address outside its memory")
	}
	length, code := binary.LittleEndian.Uint32(header), binary.LittleEndian.Uint32(header[4:])
	body, ok := memory.Read(at+8, length)
	switch {
	case length > maxAnswerBytes:
		return nil, misbehaved(name, "gave an answer larger than %d MB", maxAnswerBytes>>20)
	case !ok:
		return nil, misbehaved(name, "gave an answer that runs outside its memory")
	case code == codeOK:
		return body, nil
	case code == codeRefused:
		return nil, errors.New(moduleText(body))
	case code == codePanicked:
		return nil, &engine.PanicError{Message: moduleText(body)}
	case code == codeUnsupported:
		return nil, errors.ErrUnsupported
	}
	return nil, misbehaved(name, "gave the unknown code %d", code)
}

func (in *instance) export(name string) api.Function {
	f, known := in.exports[name]
	if !known {
		f = in.wasm.ExportedFunction(exportPrefix + name)
		in.exports[name] = f
	}
	return f
}

func (in *instance) invoke(name string, params ...uint64) (uint32, error) {
	in.watchdog.Reset(maxCallTime)
	results, err := in.export(name).Call(in.ctx, params...)
	in.watchdog.Stop()
	if err != nil {
		return 0, in.trapped(err)
	}
	return api.DecodeU32(results[0]), nil
}

// trapped explains why the module stopped, in its own words if it left any.
func (in *instance) trapped(err error) error {
	if in.ctx.Err() != nil {
		return context.Cause(in.ctx)
	}
	message := err.Error()
	if len(in.stderr) > 0 {
		message = string(in.stderr)
	}
	// A module with no runtime says nothing, but traps with its memory nearly full.
	if strings.Contains(message, "out of memory") || in.wasm != nil && in.wasm.Memory().Size() > maxMemoryBytes*7/8 {
		return &engine.PanicError{Message: fmt.Sprintf("it ran out of memory; a module may use %d MB", maxMemoryBytes>>20)}
	}
	first, _, _ := strings.Cut(strings.TrimSpace(message), "\n")
	return &engine.PanicError{Message: moduleText([]byte(first))}
}

func misbehaved(name, format string, args ...any) error {
	return &engine.PanicError{Message: exportPrefix + name + " " + fmt.Sprintf(format, args...)}
}

const maxMessageBytes = 1 << 10

// moduleText makes a module's message short and safe to print.
func moduleText(b []byte) string {
	return strings.Map(printable, string(b[:min(len(b), maxMessageBytes)]))
}

// firstBytes keeps the beginning of what is written to it.
type firstBytes []byte

func (f *firstBytes) Write(b []byte) (int, error) {
	*f = append(*f, b[:min(len(b), maxMessageBytes-len(*f))]...)
	return len(b), nil
}
