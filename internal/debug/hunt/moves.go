package hunt

import (
	"slices"

	"github.com/tidemark-replay/tidemark/engine"
)

const second = engine.TicksPerSecond

// A style is how one sortie plays. Sorties that each keep to a few habits reach more than ones that mix them all.
type style struct {
	steps int
	// These are chances in 100: of taking a move that the game offers, of waiting until a turn has
	// settled, of an odd wait, and of an odd argument.
	advised, patient, oddWait, oddArgument int
	actions                                []engine.Action
}

func pick[T any](s *sortie, from ...T) T { return from[s.dice.IntN(len(from))] }

func (s *sortie) chance(percent int) bool { return s.dice.IntN(100) < percent }

func (s *sortie) style() style {
	st := style{steps: pick(s, 1, 1, 2, 3, 6, 12, 30), advised: pick(s, 0, 0, 0, 0, 50, 100), patient: pick(s, 0, 50, 100, 100),
		oddWait: pick(s, 0, 10, 60), oddArgument: pick(s, 0, 0, 10, 50), actions: s.info.Actions}
	if some := slices.DeleteFunc(slices.Clone(st.actions), func(a engine.Action) bool { return a.Pose || s.chance(25) }); len(some) > 0 && s.chance(75) {
		st.actions = some
	}
	return st
}

// wander takes random steps. Each is a wait, which may be none, and an input.
func (s *sortie) wander() {
	st := s.style()
	for i := 0; i < st.steps && s.canGoOn(); i++ {
		if s.chance(st.oddWait) {
			s.wait(s.oddWait())
		} else if s.chance(50) {
			s.wait(s.dice.Int64N(second))
		}
		for _, in := range s.choose(&st) {
			if s.canGoOn() {
				s.input(in)
			}
		}
		if s.chance(st.patient) {
			s.settle()
		}
	}
}

// settle waits for a turn that is under way, but not for ever. It is one step.
func (s *sortie) settle() {
	const stride, mostTicks = second / 4, 20 * second
	var err error
	waited := int64(0)
	for ; err == nil && waited < mostTicks && s.game.Status().Busy && s.canGoOn(); waited += stride {
		s.at.tick += stride
		err = s.game.Advance(s.at.tick - s.base)
	}
	if waited > 0 {
		s.stepped(err)
	}
}

// oddWait is very short, very long, or ends on or beside a tick that the state names, as a timer does.
func (s *sortie) oddWait() int64 {
	const mostTicks = 60 * second
	var timers []int64
	for _, n := range s.features.numbers {
		if n > s.at.tick && n-s.at.tick <= mostTicks {
			timers = append(timers, n-s.at.tick)
		} else if n > engine.TicksPerFrame && n <= mostTicks {
			timers = append(timers, n) // it may count down
		}
	}
	if timers != nil && s.chance(50) {
		return pick(s, timers...) + pick[int64](s, -1, 0, 0, 1)
	}
	return pick(s, 1, 1, 2, 1+s.dice.Int64N(16), s.dice.Int64N(10*second), s.dice.Int64N(mostTicks))
}

// choose returns the inputs of a move. It returns none if the game has no action.
func (s *sortie) choose(st *style) []engine.Input {
	if s.chance(st.advised) {
		// A game that panics here has a fault that no player could meet, and one that offers nothing can still be played.
		if moves, _ := s.game.Moves(); len(moves) > 0 {
			move := pick(s, engine.BestMove(moves), engine.BestMove(moves), engine.BestMove(moves), &moves[s.dice.IntN(len(moves))])
			return slices.DeleteFunc(slices.Clone(move.Inputs), func(in engine.Input) bool { return s.info.CheckInput(in) != nil })
		}
	}
	if last := len(s.at.inputs) - 1; last >= 0 && s.chance(st.oddArgument/3) {
		return []engine.Input{s.at.inputs[last].Input}
	} else if len(st.actions) == 0 {
		return nil
	}
	action := pick(s, st.actions...)
	in := engine.Input{Action: action.Name}
	for _, arg := range action.Args {
		in.Args = append(in.Args, s.argument(arg, s.chance(st.oddArgument)))
	}
	return []engine.Input{in}
}

// argument returns one in its range. An odd one is at or past an end of that, or a number from the state.
func (s *sortie) argument(arg engine.Arg, odd bool) int64 {
	// A recording holds no larger number, since JavaScript could not.
	const most = 1<<53 - 1
	low, high := min(max(arg.Min, -most), most), min(max(arg.Max, -most), most)
	n := low + s.dice.Int64N(max(high-low, 0)+1)
	if odd && len(s.features.numbers) > 0 && s.chance(25) {
		n = pick(s, s.features.numbers...)
	} else if odd {
		n = pick(s, low, high, low, high, low-1, high+1, low+1, high-1, 0, 1, -1, (low+high)/2, 1<<31, -1<<31, 1<<32, most, -most)
	}
	return min(max(n, -most), most)
}
