// Package conform owns the conformance suite: the checks that any game must pass
// for its recordings to replay. It sees a game only through [engine.Machine], so
// it runs alike on Go code and on a module in any language.
package conform

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/replay"
)

// Options size the suite.
type Options struct {
	// Levels are tried as well as the game's built-in ones.
	Levels []field.Value
	// Patience is how long one check of one game may take. The default is a
	// minute.
	Patience time.Duration
}

// Outcome is how one check went.
type Outcome struct {
	// Check says what must hold.
	Check string
	// Failure is nil if it does. It matches [errors.ErrUnsupported] if the game
	// lacks the optional part that the check is about.
	Failure error
}

// Failed reports whether the check found a fault.
func (o Outcome) Failed() bool {
	return o.Failure != nil && !errors.Is(o.Failure, errors.ErrUnsupported)
}

var checks = []struct {
	name string
	run  func(*trial) error
}{
	{"the game runs, and reports its ticks and turns", (*trial).play},
	{"the same inputs give the same game", (*trial).repeat},
	{"a game leaves nothing behind for the next", (*trial).reuse},
	{"one jump equals tick by tick", (*trial).strides},
	{"the pose does not affect the rules", (*trial).poses},
	{"looking at the game does not change it", (*trial).queries},
	{"restoring the state and going on changes nothing", (*trial).restores},
	{"the scene depends on the game alone", (*trial).scenes},
	{"the invariants hold", (*trial).invariants},
}

// Run puts a game through every check, on each of its levels.
func Run(ctx context.Context, e replay.Engine, game string, options Options) []Outcome {
	outcomes := make([]Outcome, len(checks))
	for i, check := range checks {
		outcomes[i].Check = check.name
	}
	patience := cmp.Or(options.Patience, time.Minute)
	hung := fmt.Errorf("it gave no answer within %v; look for an endless loop", patience)
	for _, t := range trials(e, replay.Describe(e, game), options.Levels) {
		for i, check := range checks {
			if outcomes[i].Failure != nil {
				continue
			}
			var cancel context.CancelFunc
			t.ctx, cancel = context.WithTimeoutCause(ctx, patience, hung)
			err := check.run(t)
			cancel()
			if err != nil {
				outcomes[i].Failure = fmt.Errorf("%s: %w", t.name(), err)
			}
			// The first check records the game that the others compare with.
			if err != nil && i == 0 {
				return outcomes[:1]
			}
		}
	}
	return outcomes
}

// trials returns a game on each level, and enough on the first to make four.
func trials(e replay.Engine, info *engine.Info, extra []field.Value) (all []*trial) {
	levels := append(append([]field.Value(nil), info.Levels...), extra...)
	if len(levels) == 0 {
		levels = []field.Value{{}}
	}
	for i := range max(len(levels), 4) {
		// The first seed is the largest, and the others count on from 0.
		all = append(all, &trial{engine: e, info: info, level: levels[i%len(levels)], seed: uint64(i - 1)})
	}
	return all
}
