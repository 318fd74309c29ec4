package chimpchain

import (
	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/internal/track"
)

func (g *game) Scene(view engine.View) engine.Scene {
	scene := g.Show(view, g.AppendPieces(view.NoPieces(), track.Span{To: g.Line.Len()}, g.head()), g.supply)
	scene.Gauges = append(scene.Gauges, engine.Gauge{Name: "combo", Value: int64(max(g.shot.Pops-1, 0))})
	if s := &g.shot.Shot; s.Flying {
		shown := g.InFlight(s, min(s.Flown(g.Level, g.Tick), s.Flight))
		shown.Course = g.Level.Course(s)
		scene.Shots = []engine.Shot{shown}
	}
	if g.Outcome == "" {
		guide := g.preview(scene.Shooter.Angle)
		scene.Guide = g.Level.Course(&guide.Shot)
	}
	return scene
}
