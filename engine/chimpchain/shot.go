package chimpchain

import (
	"github.com/tidemark-replay/tidemark/engine/internal/fixed"
	"github.com/tidemark-replay/tidemark/engine/internal/track"
)

// shot is a fired gem, with what its ray saw.
type shot struct {
	track.Shot
	// tail and head were the ends of the occupied stretch, and contact is the
	// contact point's distance along the track.
	tail, head, contact int64
}

// cast follows a shot's ray to the first place where it passes through the
// occupied stretch of the tube, and chooses the gem and the side there.
func (g *game) cast(s *shot) {
	l := g.Level
	s.tail, s.head = g.flow, g.head()
	beam := track.Beam{Ray: s.Ray(l), Far: l.ShotRange, Reach: l.Diameter / 2}
	var room [8]track.Pass
	passes := room[:0]
	if g.Line.Len() > 0 {
		passes = l.Track.AppendPasses(passes, &beam, s.tail, s.head)
	}
	if len(passes) == 0 {
		s.Hit, s.Flight = track.Miss, l.OnStage(beam.Ray)
		return
	}
	first := passes[0]
	for _, pass := range passes[1:] {
		if pass.Near < first.Near {
			first = pass
		}
	}
	contact := first.Closest
	s.contact, s.Contact, s.Flight = contact.Distance, l.Track.At(contact.Distance), contact.Along
	s.Hit = int(fixed.Div(s.head-s.contact, l.Diameter))
	s.HitAt = g.distance(s.Hit)
	s.Front = g.inFront(beam.Ray, contact, s.HitAt)
}

// inFront reports whether a contact point lies in front of the gem at a distance.
func (g *game) inFront(ray track.Ray, contact track.Spot, gem int64) bool {
	if contact.Distance != gem {
		return contact.Distance > gem
	}
	// The contact is the gem's very centre, as it is for any ray that clips an
	// end of the line. Then the side is the one that the ray goes by on, or
	// failing that the one that it comes from.
	onwards := g.Level.Track.Direction(gem)
	if by := -contact.Aside * ray.Heading.Cross(onwards); by != 0 {
		return by > 0
	}
	return ray.Heading.Dot(onwards) <= 0
}

// preview returns the shot that firing at an angle would commit to.
func (g *game) preview(angle int64) shot {
	s := shot{Shot: track.Shot{Angle: angle}}
	g.cast(&s)
	return s
}
