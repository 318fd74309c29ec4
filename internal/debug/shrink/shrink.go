package shrink

import (
	"context"
	"errors"
	"slices"

	"github.com/tidemark-replay/tidemark/replay"
)

// Engines are the builds on which a recording may fail.
type Engines struct {
	// Own is the build that it was played on, or nil if that is not at hand.
	Own replay.Engine
	// Other is the build to compare with, such as the current one.
	Other replay.Engine
	// OtherIsRight decides a disagreement between the two: the case expects
	// what Other gives, not what the player saw.
	OtherIsRight bool
}

// ErrNoFailure says that there is nothing to shrink towards.
var ErrNoFailure = errors.New("nothing fails: no invariant breaks, the engine does not panic, and the builds agree")

// Shrink cuts a failing recording down to as few inputs, pieces and ticks as it can find that fail
// in the same way: by the same invariant or panic on either build, or else by the
// two builds disagreeing in the same field.
//
// A divergence that only the player's device can reproduce is cut off after its
// first bad turn, since there is no second build to try other inputs on.
func Shrink(ctx context.Context, recording *replay.Recording, engines Engines) (*Case, error) {
	var onOther replay.Result
	for _, e := range slices.Compact([]replay.Engine{engines.Own, engines.Other}) {
		if e == nil {
			continue
		}
		var err error
		if onOther, err = replay.Rerun(ctx, e, recording, replay.Options{}); err != nil {
			return nil, err
		}
		if onOther.Broken != nil {
			return smallest(ctx, e, breaks(ctx, e), recording, draftOf(recording, onOther.Tick))
		}
	}
	if engines.Own != nil && engines.Own != engines.Other {
		right, wrong := engines.Own, engines.Other
		if engines.OtherIsRight {
			right, wrong = wrong, right
		}
		c, err := smallest(ctx, right, disagrees(ctx, right, wrong), recording, draftOf(recording, onOther.Tick))
		if !errors.Is(err, ErrNoFailure) {
			return c, err
		}
	}
	if onOther.Visible == nil {
		return nil, ErrNoFailure
	}
	return cutOff(ctx, recording, engines, onOther)
}

// While is [Shrink] for a finding of the caller's own, which find looks for in a script. If ctx ends, it
// returns the smallest case so far with the error.
func While(ctx context.Context, e replay.Engine, recording *replay.Recording, find func(script *replay.Recording) *replay.Finding) (*Case, error) {
	return smallest(ctx, e, func(d draft) *failure {
		if finding := find(d.script()); finding != nil {
			return &failure{draft: d.until(finding), finding: finding}
		}
		return nil
	}, recording, draftOf(recording, 0))
}

// Disagrees returns the first thing that a player would see go otherwise on one build than on the right one, or nil.
func Disagrees(ctx context.Context, script *replay.Recording, right, wrong replay.Engine) *replay.Finding {
	if f := disagrees(ctx, right, wrong)(draftOf(script, 0)); f != nil {
		return f.finding
	}
	return nil
}

// Disagreement is [Shrink] for what [Disagrees] finds.
func Disagreement(ctx context.Context, script *replay.Recording, right, wrong replay.Engine) (*Case, error) {
	c, err := smallest(ctx, right, disagrees(ctx, right, wrong), script, draftOf(script, 0))
	if c != nil {
		dropUnusedMeasures(c.Script, replay.Describe(right, script.Start.Game))
	}
	return c, err
}

// cutOff ends a recording at its first visible divergence.
func cutOff(ctx context.Context, recording *replay.Recording, engines Engines, result replay.Result) (*Case, error) {
	d, right := draftOf(recording, result.Tick), recording
	if engines.OtherIsRight {
		var err error
		if right, err = record(ctx, engines.Other, d); err != nil {
			return nil, err
		}
	}
	f := diverging(d, right, result.Visible)
	return f.draft.newCase(recording, result.Visible.String(), f.expected...), nil
}

// failure is a draft that fails, ended where it does.
type failure struct {
	draft    draft
	finding  *replay.Finding
	expected []replay.Line
}

// A probe returns how a draft fails, or nil if it does not or cannot be run.
type probe func(draft) *failure

func breaks(ctx context.Context, e replay.Engine) probe {
	return func(d draft) *failure {
		result, err := replay.Rerun(ctx, e, d.script(), replay.Options{})
		if err != nil || result.Broken == nil {
			return nil
		}
		return &failure{draft: d.until(result.Broken), finding: result.Broken}
	}
}

func disagrees(ctx context.Context, right, wrong replay.Engine) probe {
	return func(d draft) *failure {
		recording, err := record(ctx, right, d)
		if err != nil {
			return nil
		}
		result, err := replay.Rerun(ctx, wrong, recording, replay.Options{SkipInvariants: true})
		if err != nil || result.Visible == nil {
			return nil
		}
		f := diverging(d, recording, result.Visible)
		// The script's own finding names the two values without saying who played.
		if result, err = replay.Rerun(ctx, wrong, f.draft.script(f.expected...), replay.Options{SkipInvariants: true}); err != nil || result.Visible == nil {
			return nil
		}
		f.finding = result.Visible
		return f
	}
}

// diverging ends a draft at a divergence, and expects there what right has.
func diverging(d draft, right *replay.Recording, finding *replay.Finding) *failure {
	f := &failure{draft: d, finding: finding}
	aboutEnd := finding.Cause == "outcome"
	for _, line := range right.Lines {
		switch expect, ok := expectation(line); {
		case !ok:
		case line.Claim.Turn == 0:
			// A finding about the end has the last turn's number if the two share a tick.
			if len(f.expected) == 0 || line.Tick == f.draft.endTick {
				f.expected = append(f.expected, expect)
			}
			return f
		case line.Claim.Turn == finding.Turn && !aboutEnd:
			f.expected, f.draft = []replay.Line{expect}, d.before(max(line.Tick, finding.Tick))
		}
	}
	return f
}

// record plays a draft on an engine, as a player would have.
func record(ctx context.Context, e replay.Engine, d draft) (*replay.Recording, error) {
	start := d.start
	start.Build = "draft" // any name makes it a recording, whose lines are checked
	recorder, err := replay.NewRecorder(ctx, e, start, replay.Options{SkipInvariants: true})
	if err != nil {
		return nil, err
	}
	err = errors.Join(recorder.Play(d.inputs), recorder.Advance(d.endTick))
	recording, _, finishErr := recorder.Finish()
	return recording, errors.Join(err, finishErr)
}
