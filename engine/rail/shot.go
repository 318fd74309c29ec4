package rail

import (
	"cmp"
	"slices"

	"github.com/tidemark-replay/tidemark/engine/internal/fixed"
	"github.com/tidemark-replay/tidemark/engine/internal/track"
)

// shot is a fired ball. A ball in flight can touch others only where its ray is
// within a diameter of the track, so it looks for them only there and then.
type shot struct {
	track.Shot
	// These follow from the angle and are not state. passes are those that it has
	// not yet left behind, nearest first.
	ray    track.Ray
	passes []track.Pass
}

// plot finds where the shot's ray passes the track, reusing room if it can.
func (s *shot) plot(l *track.Level, room []track.Pass) {
	reach := reach(l)
	s.ray = s.Ray(l)
	beam := track.Beam{Ray: s.ray, Near: -reach, Far: l.ShotRange + reach, Reach: reach}
	s.passes = l.Track.AppendPasses(room[:0], &beam, 0, l.Track.Length)
	slices.SortStableFunc(s.passes, func(a, b track.Pass) int { return cmp.Compare(a.Near, b.Near) })
}

// reach is how far apart two balls are when they touch, and a little for rounding.
func reach(l *track.Level) int64 { return l.Diameter + track.Pixel/4 }

// nextTick returns the first tick at which the shot could strike or run out of
// range.
func (s *shot) nextTick(l *track.Level) int64 {
	length := l.ShotRange
	if len(s.passes) > 0 {
		length = min(length, max(s.passes[0].Near-reach(l), 0))
	}
	return s.Began + track.TicksToCover(length, l.ShotSpeed)
}

// strike reports whether a shot touches a ball of some parts during a tick, and
// notes in the shot the first that it touches.
func (g *game) strike(s *shot, parts []part, tick int64) bool {
	l := g.Level
	from, to := s.Flown(l, tick-1), s.Flown(l, tick)
	for len(s.passes) > 0 && s.passes[0].Far+reach(l) < from {
		s.passes = s.passes[1:]
	}
	for _, pass := range s.passes {
		if pass.Near-reach(l) > to {
			break
		}
		if pass.To == l.Track.Length {
			pass.To = max(pass.To, headOf(parts)) // on its last tick the head is past the end
		}
		first := 0
		for _, p := range parts {
			// Skip the balls of this part that are beyond the pass.
			i := max(p.head-pass.To+l.Diameter-1, 0) / l.Diameter
			for distance := p.head - i*l.Diameter; i < int64(p.count) && distance >= pass.From; i, distance = i+1, distance-l.Diameter {
				s.touch(l, first+int(i), distance, l.Track.At(distance), from, to)
			}
			first += p.count
		}
	}
	return s.Hit != track.Miss
}

// touch notes a ball as the one struck, if the shot touches it while flying from
// one length to another, and before any ball noted so far. The whole step counts,
// so no shot is fast enough to pass through a ball.
func (s *shot) touch(l *track.Level, index int, distance int64, ball fixed.Point, from, to int64) {
	along, aside := s.ray.Sight(ball)
	depth := l.Diameter*l.Diameter - aside*aside
	if short := max(along-to, from-along, 0); depth <= 0 || short*short > depth {
		return
	}
	flight := min(max(along-fixed.Sqrt(depth), from), to)
	if s.Hit != track.Miss && cmp.Or(cmp.Compare(flight, s.Flight), cmp.Compare(index, s.Hit)) >= 0 {
		return
	}
	offset := s.ray.At(flight).Sub(ball)
	s.Hit, s.HitAt, s.Flight = index, distance, flight
	s.Front = offset.Dot(l.Track.Direction(distance)) >= 0
	s.Contact = ball.Add(offset.Scale(1, 2))
}

// shot returns the open shot with an id, or nil.
func (g *game) shot(id int32) *track.Shot {
	for i := range g.shots {
		if g.shots[i].ID == id {
			return &g.shots[i].Shot
		}
	}
	return nil
}
