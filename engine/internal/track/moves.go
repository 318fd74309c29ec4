package track

import (
	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/internal/fixed"
)

// MaxTargets bounds how many slots, counted from the head, advice looks at.
const MaxTargets = 512

// Target is a slot that a shot can reach.
type Target struct {
	Slot int
	// Within is the pieces that a shot there would be touching.
	Within        Span
	Angle, Flight int64
}

// Window finds the middle of the angles that reach a slot. aim gives the angle
// to a point so far along the track from the slot, and try whether a shot at an
// angle goes in there, and after what flight.
//
// A slot takes shots from half a diameter either side, so the two tried are the
// middles of its halves. Nothing that hides a slot is narrow enough to fit
// between them.
func (l *Level) Window(aim func(offset int64) int64, try func(angle int64) (int64, bool)) (angle, flight int64, ok bool) {
	a, b := aim(l.Diameter/4), aim(-l.Diameter/4)
	flightA, okA := try(a)
	flightB, okB := try(b)
	switch {
	case okA && okB:
		return fixed.Wrap(a + fixed.Wrap(b-a)/2), (flightA + flightB) / 2, true
	case okA:
		return a, flightA, true
	}
	return b, flightB, okB
}

// Prospect is what a piece would do in a slot.
type Prospect struct {
	// Run is how many alike would then lie together, itself included.
	Run int
	// Splits says that it would part two pieces alike.
	Splits bool
	// Popped and Points include the combos that would follow.
	Popped int
	Points int64
}

func (l *Line) prospect(t Target, kind int) Prospect {
	gone := l.widen(Span{t.Slot, t.Slot}, uint8(kind), t.Within)
	p := Prospect{Run: gone.Len() + 1}
	p.Splits = p.Run == 1 && l.Matches(t.Slot)
	for run, step := p.Run, 0; run >= MinRun; step++ {
		p.Popped += run
		p.Points += Points(run, step)
		if gone.From == 0 || gone.To == l.Len() || l.Kinds[gone.From-1] != l.Kinds[gone.To] {
			break
		}
		wider := l.widen(gone, l.Kinds[gone.To], Span{0, l.Len()})
		gone, run = wider, wider.Len()-gone.Len()
	}
	return p
}

// Advise returns a move for each target with the loaded piece, and then with the
// next if that differs, as a game's own judgement ranks them.
func (p *Play) Advise(targets []Target, worth func(slot int, p Prospect) int64) []engine.Move {
	// The moves share three allocations, since bots ask before every shot.
	moves := make([]engine.Move, 0, 2*len(targets))
	inputs := make([]engine.Input, 0, 2*len(targets))
	angles, path := make([]int64, len(targets)), make([]engine.Point, 0, 2*len(targets))
	for i, t := range targets {
		angles[i] = t.Angle
		inputs = append(inputs, engine.Input{Action: ActionSwap}, engine.Input{Action: ActionFire, Args: angles[i : i+1 : i+1]})
		path = append(path, ScenePoint(p.Level.Shooter), ScenePoint(p.Level.Shooter.Add(fixed.Heading(t.Angle, t.Flight))))
	}
	for swaps, kind := range [...]int{p.Shooter.Loaded.Kind, p.Shooter.Next.Kind} {
		if swaps > 0 && kind == p.Shooter.Loaded.Kind {
			break
		}
		for i, t := range targets {
			prospect, end := p.Line.prospect(t, kind), 2*i+2
			moves = append(moves, engine.Move{
				Inputs: inputs[end-1-swaps : end : end], Path: path[end-2 : end : end],
				Worth: worth(t.Slot, prospect), Points: prospect.Points,
			})
		}
	}
	return moves
}
