package shrink

import (
	"context"
	"errors"
	"slices"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/replay"
)

// A search looks for the smallest draft that fails as a first one does.
type search struct {
	ctx context.Context
	// engine writes positions as levels, and counts their pieces.
	engine replay.Engine
	probe  probe
	best   *failure
}

func smallest(ctx context.Context, e replay.Engine, p probe, recording *replay.Recording, whole draft) (*Case, error) {
	s := &search{ctx, e, p, p(whole)}
	if s.best == nil {
		return nil, errors.Join(ctx.Err(), ErrNoFailure)
	}
	s.tryFewer(s.best.draft.withoutPoses(e))
	first := s.best.draft
	// The first level is the easier to read, so it is kept if it allows as few.
	s.dropInputs()
	if len(s.best.draft.inputs) > 1 {
		for _, from := range []draft{first, s.best.draft} {
			for later := range from.fromPositions(ctx, e) {
				if s.tryFewer(later) {
					break
				}
			}
		}
		s.dropInputs()
	}
	s.tameArguments()
	s.shortenWaits()
	if s.dropPieces() {
		s.dropInputs()
		s.tameArguments()
		s.shortenWaits()
	}
	return s.best.draft.newCase(recording, s.best.finding.String(), s.best.expected...), ctx.Err()
}

// try takes a draft as the best if it fails in the same way, and passes a test once it is ended there.
func (s *search) try(d draft, better func(ended draft) bool) bool {
	// After a change the failure may come a little later.
	d.endTick = min(d.endTick+10*engine.TicksPerSecond, replay.MaxTick)
	f := s.probe(d)
	taken := f != nil && f.finding.Kind == s.best.finding.Kind && f.finding.Cause == s.best.finding.Cause && better(f.draft)
	if taken {
		s.best = f
	}
	return taken
}

func (s *search) tryFewer(d draft) bool {
	return s.try(d, func(ended draft) bool { return len(ended.inputs) < len(s.best.draft.inputs) })
}

// maxTries bounds each part of the search in a long game.
const maxTries = 600

// dropRuns tries to do without runs of some items, from all of them down to single ones.
func (s *search) dropRuns(count func() int, tryWithout func(from, to int) bool) {
	tries := maxTries
	for size := count(); size > 0; {
		dropped := false
		for from := 0; from < count() && tries > 0 && s.ctx.Err() == nil; tries-- {
			if tryWithout(from, min(from+size, count())) {
				dropped = true
			} else {
				from += size
			}
		}
		if size > 1 || !dropped {
			size /= 2
		}
	}
}

func (s *search) dropInputs() {
	s.dropRuns(func() int { return len(s.best.draft.inputs) }, func(from, to int) bool { return s.tryFewer(s.best.draft.without(from, to)) })
}

// tameArguments replaces each argument that is outside its described range with the nearer end of
// that, or 0, or the other end. One that stays outside is therefore part of the fault.
func (s *search) tameArguments() {
	info := replay.Describe(s.engine, s.best.draft.start.Game)
	tries := maxTries
	for i := 0; i < len(s.best.draft.inputs) && tries > 0 && s.ctx.Err() == nil; i++ {
		input := s.best.draft.inputs[i].Input
		action := info.Action(input.Action)
		for j := 0; action != nil && j < min(len(action.Args), len(input.Args)); j++ {
			for _, value := range tamer(action.Args[j], input.Args[j]) {
				tries--
				if s.tryArgument(i, j, value) {
					break
				}
			}
		}
	}
}

// tamer returns the values to try in place of an argument's, best first.
func tamer(arg engine.Arg, value int64) []int64 {
	switch {
	case arg.Min >= arg.Max:
		return nil
	case value > arg.Max:
		return []int64{arg.Max, max(arg.Min, min(0, arg.Max)), arg.Min}
	case value < arg.Min:
		return []int64{arg.Min, max(arg.Min, min(0, arg.Max)), arg.Max}
	default:
		return nil
	}
}

func (s *search) tryArgument(input, arg int, value int64) bool {
	d := s.best.draft
	if input >= len(d.inputs) {
		return false
	}
	d.inputs = slices.Clone(d.inputs)
	changed := &d.inputs[input].Input
	changed.Args = slices.Clone(changed.Args)
	changed.Args[arg] = value
	return s.try(d, func(draft) bool { return true })
}

// shortenWaits cuts the wait before each input to nothing, or else halves it for as long as it can.
func (s *search) shortenWaits() {
	tries := maxTries
	for i := 0; i < len(s.best.draft.inputs) && s.ctx.Err() == nil; i++ {
		cut := func(ticks int64) bool {
			d := s.best.draft
			d.inputs, d.endTick = slices.Clone(d.inputs), d.endTick-ticks
			for j := i; j < len(d.inputs); j++ {
				d.inputs[j].Tick -= ticks
			}
			tries--
			return ticks > 0 && tries > 0 && s.try(d, func(ended draft) bool { return ended.endTick < s.best.draft.endTick })
		}
		if cut(s.best.draft.waitBefore(i)) {
			continue
		}
		for halved := true; halved; {
			halved = cut(s.best.draft.waitBefore(i) / 2)
		}
	}
}

// waitBefore returns the ticks between an input and the one before, or 0 if there is no such input.
func (d draft) waitBefore(i int) int64 {
	switch {
	case i >= len(d.inputs):
		return 0
	case i == 0:
		return d.inputs[0].Tick
	default:
		return d.inputs[i].Tick - d.inputs[i-1].Tick
	}
}
