package track

import (
	"slices"
	"strconv"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/internal/fixed"
)

const effectTicks = engine.TicksPerSecond * 3 / 10

// effect is a piece that lately landed or popped.
type effect struct {
	id             int32
	kind           uint8
	popped         bool
	tick, distance int64
}

// record notes that a span of pieces, the first at a distance, has just landed
// or popped. Old records are dropped only here, so the list is the same however
// time was stepped.
func (p *Play) record(span Span, distance int64, popped bool) {
	old := 0
	for old < len(p.effects) && p.Tick-p.effects[old].tick >= effectTicks {
		old++
	}
	p.effects = slices.Delete(p.effects, 0, old)
	for i := span.From; i < span.To; i++ {
		p.effects = append(p.effects, effect{p.Line.IDs[i], p.Line.Kinds[i], popped, p.Tick, distance})
		distance -= p.Level.Diameter
	}
}

func (l *Level) radius() engine.Length { return engine.Length(l.Diameter / 2) }

func (l *Level) piece(id int32, kind uint8, distance int64) engine.Piece {
	return engine.Piece{
		ID: int(id), Kind: int(kind), At: l.Track.ScenePoint(distance), Radius: l.radius(),
		Angle: l.Track.heading(distance), Distance: engine.Length(distance),
	}
}

// AppendPieces appends a span of touching pieces, the first at a distance.
func (p *Play) AppendPieces(pieces []engine.Piece, span Span, distance int64) []engine.Piece {
	pieces = slices.Grow(pieces, span.Len())
	places := make([]int, span.Len())
	for i := range places {
		places[i] = span.From + i
		piece := p.Level.piece(p.Line.IDs[places[i]], p.Line.Kinds[places[i]], distance-int64(i)*p.Level.Diameter)
		piece.Place = places[i : i+1 : i+1]
		pieces = append(pieces, piece)
	}
	return pieces
}

// InFlight shows a shot a length along its way.
func (p *Play) InFlight(s *Shot, flown int64) engine.Shot {
	at := ScenePoint(s.Ray(p.Level).At(flown))
	return engine.Shot{Piece: engine.Piece{ID: int(s.ID), Kind: s.Kind, At: at, Radius: p.Level.radius(), Angle: s.Angle}}
}

// Course returns the way of a shot whose Flight and Hit are known. That of a
// miss ends at the edge of the stage.
func (l *Level) Course(s *Shot) *engine.Course {
	ray := s.Ray(l)
	if s.Hit == Miss {
		path := l.Path(ray, l.OnStage(ray))
		return &engine.Course{Path: path, At: path[1]}
	}
	path := l.Path(ray, s.Flight)
	return &engine.Course{Path: path, At: path[1], Place: []int{Slot(s.Hit, s.Front)}}
}

// Show returns the scene round a game's pieces, with no shots or guide. supply
// is how many pieces are still to come.
func (p *Play) Show(view engine.View, pieces []engine.Piece, supply int) engine.Scene {
	l, s := p.Level, &p.Shooter
	scene := engine.Scene{
		Pieces:  pieces,
		Shooter: &engine.Shooter{At: ScenePoint(l.Shooter), Radius: l.radius(), Angle: s.Aim, Loaded: s.Loaded.Kind, Next: s.Next.Kind},
		Gauges:  []engine.Gauge{{Name: "supply", Value: int64(supply), Max: int64(l.Balls)}},
	}
	if view.Aiming {
		scene.Shooter.Angle = fixed.Wrap(view.Aim)
	}
	for _, e := range p.effects {
		// Time stops with the game, so an effect would stay on the last frame.
		if age := p.Tick - e.tick; age < effectTicks && p.Outcome == "" {
			shown := engine.Effect{Piece: l.piece(e.id, e.kind, e.distance), Type: engine.EventLand, Progress: int(age * 100 / effectTicks)}
			if e.popped {
				shown.Type = engine.EventPop
			}
			scene.Effects = append(scene.Effects, shown)
		}
	}
	if view.Stage {
		line := engine.Line{Role: engine.LineTrack, Width: engine.Length(l.Diameter), Path: make([]engine.Point, len(l.Track.corners))}
		for i, c := range l.Track.corners {
			line.Path[i] = ScenePoint(c.at)
		}
		scene.Stage = &engine.Stage{Min: ScenePoint(l.low), Max: ScenePoint(l.high), Lines: []engine.Line{line}, Text: p.text(pieces, supply)}
	}
	return scene
}

// text writes the pieces head first as a level's chain does, with the width of
// each gap in brackets.
func (p *Play) text(pieces []engine.Piece, supply int) []string {
	chain, where := []byte("chain:"), "no piece on the track"
	for i, piece := range pieces {
		if i == 0 {
			where = "head at " + Pixels(int64(piece.Distance)) + " of " + Pixels(p.Level.Track.Length)
		} else if gap := int64(pieces[i-1].Distance-piece.Distance) - p.Level.Diameter; gap > 0 {
			chain = append(chain, " ("+Pixels(gap)+")"...)
		}
		chain = strconv.AppendInt(append(chain, ' '), int64(piece.Kind), 10)
	}
	return []string{
		string(chain),
		where + ", " + strconv.Itoa(supply) + " to come",
		"loaded " + strconv.Itoa(p.Shooter.Loaded.Kind) + ", next " + strconv.Itoa(p.Shooter.Next.Kind),
	}
}
