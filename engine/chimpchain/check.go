package chimpchain

import (
	"strconv"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/internal/fixed"
	"github.com/tidemark-replay/tidemark/engine/internal/track"
)

// slack is how far the invariants let a length be out, for rounding.
const slack = track.Pixel / 4

// Check calls none of the rules. It measures their results against the level, so
// that it catches a rule that is wrong on both client and server.
func (g *game) Check() []engine.Violation {
	a := track.Audit{Play: &g.Play}
	flying := 0
	if g.shot.Flying {
		flying = 1
	}
	a.Pieces(flying)
	a.End(g.flow+int64(g.Line.Len()-1)*g.Level.Diameter, g.Line.Len()+g.supply)
	g.checkSource(&a)
	g.checkPace(&a)
	switch {
	case g.fired && g.shot.Hit == track.Miss:
		g.shot.checkMiss(&a)
	case g.fired:
		g.shot.checkHit(&a)
	}
	return a.Violations
}

func (g *game) checkSource(a *track.Audit) {
	if g.supply == 0 {
		a.HeldInLine()
		return
	}
	if g.flow >= g.Level.Diameter {
		a.Fail("tail-adrift", "the tail is "+track.Pixels(g.flow)+" from a source that still holds "+
			strconv.Itoa(g.supply)+" gems", 0, g.flow)
	}
	if choices := g.Shooter.Choices; choices != 0 && choices != g.Level.Kinds {
		a.FailAtShooter("narrow-palette", "the cannon drew from "+strconv.Itoa(choices)+" of the level's "+
			strconv.Itoa(g.Level.Kinds)+" kinds while the source was still feeding")
	}
}

// checkPace works out how far the line has crept from the gems fed and the flow,
// which no shot may change.
func (g *game) checkPace(a *track.Audit) {
	l := g.Level
	crept := int64(l.Balls-g.supply)*l.Diameter + g.flow - l.Tail
	least := l.Pushed(g.Tick)
	most := least
	if g.supply == 0 {
		dry := g.Tick - g.dryTick
		least += track.Covered(l.Speed, max(dry-speedUpTicks, 0)) / 2
		most += track.Covered(l.Speed, dry) / 2
	}
	switch {
	case crept < least-slack:
		a.Fail("line-stalled", "the line has fallen "+track.Pixels(least-crept)+" behind the level's pace", g.flow)
	case crept > most+slack:
		a.Fail("line-too-fast", "the line has run "+track.Pixels(crept-most)+" ahead of the level's pace", g.flow)
	}
}

// checkMiss looks for a gem in the way of a shot that hit nothing.
func (s *shot) checkMiss(a *track.Audit) {
	l, ray := a.Level, s.Ray(a.Level)
	for i, distance := 0, s.head; distance >= s.tail; i, distance = i+1, distance-l.Diameter {
		along, aside := ray.Sight(l.Track.At(distance))
		if along > slack && along < l.ShotRange-slack && fixed.Abs(aside) < l.Diameter/2-slack {
			a.Fail("missed-gem", "the shot counts as a miss, but its ray goes through gem "+strconv.Itoa(i), distance)
			return
		}
	}
}

func (s *shot) checkHit(a *track.Audit) {
	l := a.Level
	gem, name := s.head-int64(s.Hit)*l.Diameter, "gem "+strconv.Itoa(s.Hit)
	switch offset := s.contact - gem; {
	case s.contact < s.tail || s.contact > s.head:
		a.Fail("hit-empty-tunnel", "the shot stopped in empty tunnel at "+track.Pixels(s.contact)+
			", when the line lay from "+track.Pixels(s.tail)+" to "+track.Pixels(s.head), s.contact)
	case fixed.Abs(offset) > l.Diameter/2+slack:
		a.Fail("wrong-gem", "the shot chose "+name+", which is "+track.Pixels(fixed.Abs(offset))+
			" from its contact point", gem, s.contact)
	case !s.isClosest(l):
		a.Fail("contact-not-closest", "the shot's contact point at "+name+
			" is not where its ray comes closest to the centre line", s.contact)
	case offset != 0 && s.Front != (offset > 0):
		a.Fail("wrong-side", "the shot's contact point is "+beside(offset > 0)+name+
			", but it was put "+track.Side(s.Front), gem)
	case s.Landed != track.Miss && (s.Front && s.Landed != s.Hit || !s.Front && s.Landed != s.Hit+1):
		a.Fail("wrong-side", "the shot was committed to a place "+beside(s.Front)+name+
			", but it went in at index "+strconv.Itoa(s.Landed), gem)
	}
}

func beside(front bool) string {
	if front {
		return "in front of "
	}
	return "behind "
}

// isClosest reports whether the contact point is inside the tube, and the
// occupied centre line comes no nearer to the ray just either side of it.
func (s *shot) isClosest(l *track.Level) bool {
	ray := s.Ray(l)
	_, at := ray.Sight(l.Track.At(s.contact))
	for _, distance := range [...]int64{max(s.contact-track.Pixel, s.tail), min(s.contact+track.Pixel, s.head)} {
		along, aside := ray.Sight(l.Track.At(distance))
		inRange := along > track.Pixel && along < l.ShotRange-track.Pixel
		if inRange && fixed.Abs(aside) < fixed.Abs(at)-slack {
			return false
		}
	}
	return fixed.Abs(at) <= l.Diameter/2+slack
}
