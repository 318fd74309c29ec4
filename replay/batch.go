package replay

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/replay/internal/answer"
)

// batcher makes a module's calls ahead of time, many in one tidemark_batch, and
// hands out their answers as the game makes the same calls one by one. So the game
// has one way of working, and its findings are those of the single calls.
//
// If a batch fails, the batcher takes a new instance to where that batch began and
// makes single calls from then on, which find what is wrong.
type batcher struct {
	*instance
	// steps holds the current step and those to come. They are all valid.
	steps []step
	// check says that the invariants are wanted, and events that the events are.
	check, events bool

	// calls holds the last batch's answers, of which taken have been handed out.
	calls []answer.Progress
	taken int
	// history holds the calls that have moved the game on.
	history []pastCall
}

// step is an advance to a tick, and then an input unless its action is "".
type step struct {
	to    int64
	input engine.Input
}

type pastCall struct {
	name    string
	request []byte
	fuel    int64
}

// newBatcher returns nil unless the machine is a module's that has the call.
func newBatcher(machine engine.Machine) *batcher {
	in, ok := machine.(*instance)
	if !ok || !in.module.batches {
		return nil
	}
	b := &batcher{instance: in}
	in.moved = func(name string, request []byte, fuel int64) {
		b.history = append(b.history, pastCall{name, bytes.Clone(request), fuel})
	}
	return b
}

func (b *batcher) Input(in engine.Input, log *engine.Log) (engine.Status, error) {
	if call, err := b.next(log); err != nil {
		return engine.Status{}, err
	} else if call != nil {
		return b.logProgress("input", call, log)
	}
	return b.instance.Input(in, log)
}

func (b *batcher) Advance(to int64, log *engine.Log) (engine.Status, error) {
	if call, err := b.next(log); err != nil {
		return engine.Status{}, err
	} else if call != nil {
		return b.logProgress("advance", call, log)
	}
	return b.instance.Advance(to, log)
}

// Check relies on a batch stopping at the call after which an invariant fails.
func (b *batcher) Check() ([]engine.Violation, error) {
	if b.taken < len(b.calls) {
		return nil, nil
	}
	return b.instance.Check()
}

// hash returns the state's hash after the last call, if a batch gave it.
func (b *batcher) hash() (_ uint64, ok bool) {
	if b.taken == 0 || len(b.calls[b.taken-1].Turns) == 0 {
		return 0, false
	}
	return b.calls[b.taken-1].Hash, true
}

// next returns the answer to the game's next call, or nil if it must be made singly.
func (b *batcher) next(log *engine.Log) (*answer.Progress, error) {
	if b.taken == len(b.calls) {
		b.calls, b.taken = b.calls[:0], 0
		if batching := len(b.steps) > 0 && b.batchFailure == nil; !batching {
			return nil, nil
		}
		if err := b.fetch(log); err != nil {
			b.calls, b.batchFailure = nil, err
			return nil, b.rewind()
		}
	}
	b.taken++
	return &b.calls[b.taken-1], nil
}

func (b *batcher) fetch(log *engine.Log) error {
	// A game that is too slow for this loses little by single calls, which have
	// the whole budget.
	request, fuel := b.request(log), b.module.budget.perCall/8
	body, err := b.call("batch", request, fuel)
	if err != nil {
		return err
	}
	if b.calls, err = b.answers.Batch(slices.Grow(b.calls, 3*len(b.steps)), body); err != nil {
		return fmt.Errorf("its answer cannot be read: %w", err)
	}
	if len(b.calls) == 0 || len(b.calls) > b.callsForSteps() {
		return fmt.Errorf("it reports %d calls, which the steps do not lead to", len(b.calls))
	}
	b.moved("batch", request, fuel)
	return nil
}

func (b *batcher) request(log *engine.Log) []byte {
	stride, check := int64(strideTicks), b.check && b.module.checks
	return b.codec.Write(func(c *field.Codec) {
		field.Int(c, "tick", &b.tick)
		field.Int(c, "stride", &stride)
		field.Bool(c, "check", &check)
		field.Bool(c, "events", &b.events)
		field.Bool(c, "marks", &log.Marks)
		field.Bool(c, "board", &log.Board)
		field.List(c, "steps", &b.steps, func(c *field.Codec, _ string, s *step) {
			pose, count := s.input.Action != "" && b.info.Action(s.input.Action).Pose, len(s.input.Args)
			field.Int(c, "", &s.to)
			field.String(c, "", &s.input.Action)
			field.Bool(c, "", &pose)
			field.Int(c, "", &count)
			for i := range s.input.Args {
				field.Int(c, "", &s.input.Args[i])
			}
		})
	})
}

// callsForSteps returns how many of the batch's calls the game will ask for.
func (b *batcher) callsForSteps() int {
	steps, tick := b.steps, b.tick
	for i := range b.calls {
		for len(steps) > 0 && tick >= steps[0].to && steps[0].input.Action == "" {
			steps = steps[1:]
		}
		if len(steps) == 0 || i > 0 && b.calls[i-1].Status.Outcome != "" {
			return i
		} else if tick >= steps[0].to {
			steps = steps[1:]
		}
		tick = b.calls[i].Status.Tick
	}
	return len(b.calls)
}

// rewind replaces the instance by one that has made only the calls in the history.
func (b *batcher) rewind() error {
	history := b.history
	b.history, b.moved = nil, nil
	if err := b.reopen(); err != nil {
		return err
	}
	for _, past := range history {
		if _, err := b.call(past.name, past.request, past.fuel); err != nil {
			return err
		}
	}
	return nil
}

// BatchError is for the conformance suite. It returns why the machine gave up on
// batches, which matches [errors.ErrUnsupported] if its module has no such call.
func (in *instance) BatchError() error {
	if !in.module.batches {
		return errors.ErrUnsupported
	}
	return in.batchFailure
}
