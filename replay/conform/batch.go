package conform

import (
	"context"
	"errors"
	"fmt"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/replay"
)

// batchMachine is a module's machine. A rerun uses batches if it is given one
// unwrapped, and turns to single calls silently if a batch fails.
type batchMachine interface{ BatchError() error }

// wrappedEngine passes each of an engine's machines through a function.
type wrappedEngine struct {
	replay.Engine
	wrap func(engine.Machine) engine.Machine
}

func (e wrappedEngine) Machine(ctx context.Context) (engine.Machine, error) {
	machine, err := e.Engine.Machine(ctx)
	if err != nil {
		return nil, err
	}
	return e.wrap(machine), nil
}

// batches reruns the trial with batches and without, with every option on and with every option off.
func (t *trial) batches() error {
	var last batchMachine
	batched := wrappedEngine{t.engine, func(m engine.Machine) engine.Machine {
		last, _ = m.(batchMachine)
		return m
	}}
	single := wrappedEngine{t.engine, func(m engine.Machine) engine.Machine { return struct{ engine.Machine }{m} }}
	for _, all := range []bool{true, false} {
		got, err := t.rerun(batched, all)
		if err != nil {
			return err
		} else if last == nil {
			return errors.ErrUnsupported
		} else if err := last.BatchError(); err != nil {
			return fmt.Errorf("tidemark_batch: %w", err)
		}
		want, err := t.rerun(single, all)
		if err == nil {
			err = want.compare(got)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// rerun plays the trial as a script, and returns all that the rerun reports.
func (t *trial) rerun(e replay.Engine, all bool) (observation, error) {
	script := &replay.Recording{Start: replay.Start{Game: t.info.Name, Seed: t.seed, Level: t.level}}
	var tick int64
	for _, s := range t.stops {
		for _, in := range s.inputs {
			script.Lines = append(script.Lines, replay.Line{Type: replay.InputLine, Tick: s.tick, Input: in})
		}
		tick = s.tick
	}
	script.Lines = append(script.Lines, replay.Line{Type: replay.EndLine, Tick: tick})

	var turns []field.Value
	var events []engine.Event
	options := replay.Options{Marks: all, Board: all, SkipInvariants: !all, OnTurn: func(turn *replay.Turn) {
		value, _ := field.Decode(new(field.Codec).Write(func(c *field.Codec) { // it is encoded here
			turn.Fields(c)
			field.Uint64(c, "hash", &turn.Hash)
		}))
		turns = append(turns, value)
	}}
	if all {
		options.OnEvent = func(event engine.Event) { events = append(events, event) }
	}
	result, err := replay.Rerun(t.ctx, e, script, options)
	return new(field.Codec).Write(func(c *field.Codec) {
		field.List(c, "turns", &turns, field.Any)
		field.Objects(c, "events", &events, (*engine.Event).Fields)
		field.Int(c, "tick", &result.Tick)
		field.Int(c, "score", &result.Score)
		field.Int(c, "peak_danger", &result.PeakDanger)
		field.String(c, "outcome", &result.Outcome)
		field.Uint64(c, "hash", &result.Hash)
		field.Pointer(c, "broken", &result.Broken, func(f *replay.Finding, c *field.Codec) {
			field.Int(c, "tick", &f.Tick)
			field.String(c, "what", &f.What)
		})
	}), err
}
