package hunt

import (
	"context"
	"time"

	"github.com/tidemark-replay/tidemark/internal/debug/shrink"
	"github.com/tidemark-replay/tidemark/replay"
)

// A suspect is a finding with the script that led to it.
type suspect struct {
	*replay.Finding
	script *replay.Recording
	// condition is set for a finding of the kind [Reached].
	condition *Condition
}

func keyOf(f *replay.Finding) faultKey { return faultKey{f.Kind, f.Cause} }

func (r *hunter) isKnown(f *replay.Finding) bool { return r.confirmed[keyOf(f)] }

// confirm plays a suspect from its start, and shrinks it.
func (r *hunter) confirm(ctx context.Context, s suspect) error {
	if r.isKnown(s.Finding) {
		return nil
	}
	shrinking, cancel := context.WithTimeout(ctx, maxShrinkTime)
	defer cancel()
	var c *shrink.Case
	if s.Kind == replay.Divergence {
		c, _ = shrink.Disagreement(shrinking, s.script, r.Against, r.Engine)
	} else {
		c, _ = shrink.While(shrinking, r.Engine, s.script, func(script *replay.Recording) *replay.Finding { return r.findAgain(shrinking, s, script) })
	}
	// A search that is cut short still gives the smallest case so far.
	if c == nil {
		if ctx.Err() == nil {
			r.replays, r.report.Unconfirmed = true, appendUnique(r.report.Unconfirmed, s.What)
		}
		return context.Cause(ctx)
	}
	r.confirmed[keyOf(s.Finding)] = true
	r.report.Faults++
	return r.OnFault(&Fault{c, s.Kind, s.Cause, r.report.Steps})
}

// findAgain returns nil unless a script has a suspect's cause, without passing a turn that is to be avoided.
func (r *hunter) findAgain(ctx context.Context, s suspect, script *replay.Recording) *replay.Finding {
	w := r.newTester(ctx, opening(script.Start))
	result, err := replay.Rerun(ctx, w.observe(r.Engine), script, replay.Options{})
	found := result.Broken
	if s.Kind == Reached {
		found = w.reached[s.condition]
	}
	if err != nil || found == nil || keyOf(found) != keyOf(s.Finding) || w.avoidedAt > 0 && w.avoidedAt < found.Turn {
		return nil
	}
	return found
}

// maxShrinkTime is for a fault whose every try is slow.
const maxShrinkTime = 15 * time.Second
