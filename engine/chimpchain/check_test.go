package chimpchain

import (
	"testing"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/internal/track"
)

func TestEachInvariantCanFail(t *testing.T) {
	for _, c := range []struct {
		invariant, message string
		spoil              func(*game)
	}{
		{"tail-adrift", "the tail is 44 px from a source that still holds 4 gems", func(g *game) { g.flow += 3200; g.supply++ }},
		{"line-stalled", "the line has fallen 5 px behind the level's pace", func(g *game) { g.flow -= 500 }},
		{"line-too-fast", "the line has run 5 px ahead of the level's pace", func(g *game) { g.flow += 500 }},
		{"narrow-palette", "the cannon drew from 3 of the level's 4 kinds while the source was still feeding", func(g *game) { g.Shooter.Choices = 3 }},
		{"wrong-side", "the shot's contact point is in front of gem 1, but it was put behind", func(g *game) { g.shot.Front = false }},
		{"wrong-side", "the shot was committed to a place in front of gem 1, but it went in at index 2", func(g *game) { g.shot.Landed = 2 }},
		{"wrong-gem", "the shot chose gem 0, which is 24 px from its contact point", func(g *game) { g.shot.Hit = 0 }},
		{"contact-not-closest", "the shot's contact point at gem 1 is not where its ray comes closest to the centre line", func(g *game) { g.shot.contact -= 500 }},
		{"hit-empty-tunnel", "the shot stopped in empty tunnel at 300 px, when the line lay from 0 px to 64 px", func(g *game) { g.shot.contact = 30000 }},
		{"missed-gem", "the shot counts as a miss, but its ray goes through gem 1", func(g *game) { g.shot.Hit = track.Miss }},
		{"piece-count", "the line has 4 pieces, but those supplied and shot, less those popped, come to 3", func(g *game) { g.shot.Flying = true }},
		{"piece-id", "piece 2 has the id 1, which is not its own", func(g *game) { g.Line.IDs[2] = 1 }},
		{"outcome", "the game is won with 7 pieces left and the head at 108 px of 1000 px", func(g *game) { g.Outcome = engine.Won }},
	} {
		t.Run(c.invariant, func(t *testing.T) {
			g := straight(t, 40, `"chain":[0,1,2],"queue":[3],"balls":3,"speed":36`)
			g.Shoot(40)
			c.spoil(g.Game.(*game))
			g.WantInvariant(c.invariant, c.message)
		})
	}
}
