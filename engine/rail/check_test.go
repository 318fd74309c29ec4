package rail

import (
	"testing"

	"github.com/tidemark-replay/tidemark/engine/internal/track"
)

func TestEachInvariantCanFail(t *testing.T) {
	for _, c := range []struct {
		invariant, message string
		spoil              func(*game)
	}{
		{"parts-overlap", "balls 0 and 1 touch or overlap, but have not joined", func(g *game) { g.parts[0].head = 3000 }},
		{"part-count", "the chain's parts hold 3 balls, but it has 2", func(g *game) { g.parts[0].count++ }},
		{"false-roll-back", "balls 0 and 1 differ, but the front part is rolling back", func(g *game) { g.parts[0].rolledBy = 5 }},
		{"no-roll-back", "balls 0 and 1 match across a gap, but the front part is not rolling back", func(g *game) { g.Line.Kinds[0] = 2 }},
		{"held-kind-gone", "the shooter holds kind 0, of which none is left", func(g *game) { g.Shooter.Next = track.Held{} }},
		{"shot-past-range", "the shot fired at tick 73 has flown past the level's range", func(g *game) { g.Tick += 400 }},
		{"outcome", "the game is still going with 2 pieces left and the head at 1000 px of 1000 px", func(g *game) { g.parts[0].head = 100_000 }},
	} {
		t.Run(c.invariant, func(t *testing.T) {
			g := straight(t, 48, `"chain":[1,0,0,2],"queue":[0,3,3,3]`)
			g.Shoot(48)
			g.Do("fire", 20_000)
			c.spoil(g.Game.(*game))
			g.WantInvariant(c.invariant, c.message)
		})
	}
}
