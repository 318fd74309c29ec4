package chimpchain

import (
	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/internal/track"
)

// Moves offers each slot that the cannon can see. A shot is committed when it is
// fired, so there is no need to aim ahead of the line.
func (g *game) Moves() []engine.Move {
	if g.Outcome != "" || g.shot.Flying || g.Line.Len() == 0 {
		return nil
	}
	l, slots := g.Level, min(g.Line.Len()+1, track.MaxTargets)
	targets := make([]track.Target, 0, slots)
	for slot := range slots {
		middle := g.distance(slot) + l.Diameter/2
		angle, flight, ok := l.Window(
			func(offset int64) int64 { return l.Track.Beside(middle+offset, 0).Sub(l.Shooter).Angle() },
			func(angle int64) (int64, bool) {
				s := g.preview(angle)
				return s.Flight, s.Hit != track.Miss && track.Slot(s.Hit, s.Front) == slot
			})
		if ok {
			targets = append(targets, track.Target{Slot: slot, Within: track.Span{To: g.Line.Len()}, Angle: angle, Flight: flight})
		}
	}
	return g.Advise(targets, worth)
}

// worth is the greedy solver. It extends the run nearest the pit, else makes the
// pair nearest the pit, else parks the gem as far back as it can without parting
// two alike.
func worth(slot int, p track.Prospect) int64 {
	const tier = 2 * track.MaxTargets
	switch {
	case p.Run >= track.MinRun:
		return int64(4*tier - slot)
	case p.Run == 2:
		return int64(3*tier - slot)
	case !p.Splits:
		return int64(tier + slot)
	}
	return int64(slot)
}
