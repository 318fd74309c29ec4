package rail

import (
	"strconv"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/internal/track"
)

// Check calls none of the rules. It measures their results against the level, so
// that it catches a rule that is wrong on both client and server.
func (g *game) Check() []engine.Violation {
	a := track.Audit{Play: &g.Play}
	flying := 0
	for i := range g.shots {
		if s := &g.shots[i]; s.Flying {
			flying++
			if track.Covered(g.Level.ShotSpeed, g.Tick-s.Began) >= g.Level.ShotRange {
				a.FailAtShooter("shot-past-range", "the shot fired at tick "+strconv.FormatInt(s.Began, 10)+" has flown past the level's range")
			}
		}
	}
	a.Pieces(flying)
	a.HeldInLine()
	a.End(headOf(g.parts), g.Line.Len())
	g.checkParts(&a)
	return a.Violations
}

func (g *game) checkParts(a *track.Audit) {
	balls := 0
	for _, p := range g.parts {
		balls += p.count
	}
	if balls != g.Line.Len() {
		a.Fail("part-count", "the chain's parts hold "+strconv.Itoa(balls)+" balls, but it has "+strconv.Itoa(g.Line.Len()))
		return
	}
	next := 0
	for i := 0; i+1 < len(g.parts); i++ {
		front, rear := g.parts[i], g.parts[i+1]
		next += front.count
		tail := front.head - int64(front.count-1)*g.Level.Diameter
		match := g.Line.Kinds[next-1] == g.Line.Kinds[next]
		fail := func(invariant, fault string) {
			a.Fail(invariant, "balls "+strconv.Itoa(next-1)+" and "+strconv.Itoa(next)+" "+fault, tail, rear.head)
		}
		switch {
		case tail-rear.head <= g.Level.Diameter:
			fail("parts-overlap", "touch or overlap, but have not joined")
		case match && front.rolledBy == 0 && g.Outcome == "":
			fail("no-roll-back", "match across a gap, but the front part is not rolling back")
		case !match && front.rolledBy != 0:
			fail("false-roll-back", "differ, but the front part is rolling back")
		}
	}
}
