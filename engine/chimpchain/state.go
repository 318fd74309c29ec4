package chimpchain

import (
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/engine/internal/track"
)

func (g *game) Fields(c *field.Codec) {
	g.Play.Fields(c)
	track.Length(c, "flow", &g.flow, 0)
	field.Object(c, "source", func(c *field.Codec) {
		field.IntIn(c, "supply", &g.supply, 0, g.Level.Balls)
		field.IntIn(c, "dry_tick", &g.dryTick, 0, g.Tick)
		field.Object(c, "dice", g.source.Fields)
	})
	field.Optional(c, "shot", &g.fired, g.shotFields)
	if c.Reading() && g.Outcome == "" && g.head() >= g.Level.Track.Length {
		c.Fail("flow", "puts the head in the pit, but the game is not over")
	}
}

func (g *game) shotFields(c *field.Codec) {
	s := &g.shot
	g.ShotFields(&s.Shot, c)
	track.Length(c, "tail", &s.tail, 0)
	track.Distance(c, "head", &s.head)
	track.Distance(c, "contact", &s.contact)
	if s.Flying && s.Hit >= g.Line.Len() {
		c.Fail("hit", "the line has no such gem")
	}
}

// Position carries over the supply, but not the gems that it will bring or the
// speed that a dry line has gained.
func (g *game) Position(began field.Value) field.Value {
	tail := g.flow
	if g.supply > 0 {
		tail = min(tail, g.Level.Diameter-1)
	}
	return g.Play.Position(began, g.supply, tail, nil)
}
