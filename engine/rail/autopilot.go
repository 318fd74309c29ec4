package rail

import (
	"slices"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/internal/track"
)

// Moves offers each slot that a shot can reach, aiming where it will be by then.
// It offers none while an earlier shot may yet change the chain.
func (g *game) Moves() []engine.Move {
	if g.Outcome != "" || g.Tick >= track.MaxTick || len(g.shots) == maxShots || slices.ContainsFunc(g.shots, g.mayStrike) {
		return nil
	}
	f := forecast{game: g}
	var targets []track.Target
	for i := range g.parts {
		balls := g.onTrack(i)
		for slot := balls.From; slot <= balls.To && slot < track.MaxTargets; slot++ {
			if angle, flight, ok := f.window(i, slot, balls); ok {
				targets = append(targets, track.Target{Slot: slot, Within: balls, Angle: angle, Flight: flight})
			}
		}
	}
	return g.Advise(targets, worth)
}

// mayStrike reports whether a shot is in flight with some of the track ahead.
func (g *game) mayStrike(s shot) bool {
	return s.Flying && slices.ContainsFunc(s.passes, func(p track.Pass) bool { return p.Far > s.Flown(g.Level, g.Tick) })
}

// window finds the angle that puts a shot in a slot of a part.
func (f *forecast) window(i, slot int, balls track.Span) (angle, flight int64, ok bool) {
	l := f.Level
	middle := f.distance(i, slot) + l.Diameter/2
	away := l.Track.At(middle).Sub(l.Shooter)
	arrival := f.Tick + track.TicksToCover(max(away.Length()-l.Diameter, 0), l.ShotSpeed)
	middle += f.partsAt(arrival)[i].head - f.parts[i].head
	// A shot stops short of the centre line, on the shooter's side.
	short := l.Diameter * 15 / 16
	if l.Track.Direction(middle).Cross(away) > 0 {
		short = -short
	}
	return l.Window(
		func(offset int64) int64 { return l.Track.Beside(middle+offset, short).Sub(l.Shooter).Angle() },
		func(angle int64) (int64, bool) {
			s := f.shoot(angle)
			return s.Flight, s.Hit >= balls.From && s.Hit < balls.To && track.Slot(s.Hit, s.Front) == slot
		})
}

// worth is the autopilot. It makes the longest run that it can, counting what
// would pop after it, parts two alike only if it must, and of equals prefers the
// nearest to the hole.
func worth(slot int, p track.Prospect) int64 {
	length := int64(max(p.Run, p.Popped))
	if p.Splits {
		length = 0
	}
	return (length+1)*track.MaxTargets - int64(slot)
}
