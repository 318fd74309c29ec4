package rail

import (
	"slices"

	"github.com/tidemark-replay/tidemark/engine/internal/track"
)

// forecast looks ahead for the guide and the autopilot. It allows for the
// chain's motion, but not for pops that are yet to happen.
type forecast struct {
	*game
	// Room that one question after another reuses.
	later  []part
	passes [8]track.Pass
}

// partsAt returns the parts as they will lie at a tick, until the next call.
func (f *forecast) partsAt(tick int64) []part {
	f.later = append(f.later[:0], f.parts...)
	f.move(f.later, tick)
	for i := len(f.later) - 2; i >= 0; i-- {
		f.later[i].head = max(f.later[i].head, f.later[i+1].head+int64(f.later[i].count)*f.Level.Diameter)
	}
	return f.later
}

// shoot returns what would become of a shot fired now at an angle.
func (f *forecast) shoot(angle int64) track.Shot {
	s := shot{Shot: track.Shot{Began: f.Tick, Angle: angle, Hit: track.Miss}}
	s.plot(f.Level, f.passes[:])
	// No ball will get as far as these while the shot flies.
	furthest := max(f.head(), headOf(f.partsAt(f.Tick+track.TicksToCover(f.Level.ShotRange, f.Level.ShotSpeed))))
	s.passes = slices.DeleteFunc(s.passes, func(p track.Pass) bool { return p.From > furthest })
	for tick := f.Tick; len(s.passes) > 0 && s.Flown(f.Level, tick) < f.Level.ShotRange; {
		tick = max(tick+1, s.nextTick(f.Level))
		if parts := f.partsAt(tick); headOf(parts) > f.Level.Track.Length+f.Level.Diameter || f.strike(&s, parts, tick) {
			break
		}
	}
	return s.Shot
}
