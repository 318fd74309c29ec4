package track

import (
	"strconv"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/internal/fixed"
)

// Miss is the index that a shot hits and lands at when it hits nothing.
const Miss = -1

// The roles of the marks that track games add to the platform's.
const (
	markContact  = "contact"
	markHit      = "hit"
	markSide     = "side"
	markRollBack = "rollback"
	markHead     = "head"
)

// Shot is a fired piece and what has come of it.
type Shot struct {
	ID           int32
	Kind         int
	Began, Angle int64
	Flying       bool

	// Flight is the length of its way, once that is known.
	Flight int64
	// Hit is the index of the piece that it hit, which was then at the distance
	// HitAt. Front says on which side of that piece it goes in.
	Hit   int
	HitAt int64
	Front bool
	// Landed is the index at which it went in.
	Landed int
	// Popped counts pieces and Pops runs, so Pops is the next combo step.
	Popped, Pops int

	// The rest is pose, kept for the turn's marks.
	Contact  fixed.Point
	landedAt int64
	runs     []poppedRun
	rolls    []roll
}

type poppedRun struct {
	index, count int
	distance     int64
}

type roll struct{ from, to int64 }

// Ray returns the shot's way.
func (s *Shot) Ray(l *Level) Ray { return NewRay(l.Shooter, s.Angle) }

// Flown returns how far the shot has flown by a tick, if nothing stops it.
func (s *Shot) Flown(l *Level, tick int64) int64 {
	return min(Covered(l.ShotSpeed, tick-s.Began), l.ShotRange)
}

// Slot returns the index at which a shot goes in on one side of a piece.
func Slot(hit int, front bool) int {
	if front {
		return hit
	}
	return hit + 1
}

// Side names a side of a piece.
func Side(front bool) string {
	if front {
		return "in front"
	}
	return "behind"
}

// RolledBack notes that the shot sent pieces back from one distance to another.
func (s *Shot) RolledBack(from, to int64) { s.rolls = append(s.rolls, roll{from, to}) }

// Settle logs a shot's turn, with the facts that both games have.
func (p *Play) Settle(s *Shot, head int64, log *engine.Log) *engine.Turn {
	t := log.Settle()
	t.Began, t.Tick, t.Piece, t.Popped, t.Score = s.Began, p.Tick, s.Kind, s.Popped, p.Score
	t.Facts = append(t.Facts,
		engine.Fact{Name: engine.FactDanger, Value: int64(p.danger)},
		engine.Fact{Name: engine.FactAngle, Value: s.Angle},
		engine.Fact{Name: engine.FactCombo, Value: int64(max(s.Pops-1, 0))},
		engine.Fact{Name: factPieces, Value: int64(p.Line.Len())})
	if s.Landed != Miss {
		t.Landed = append(t.Landed, s.Landed)
		t.Facts = append(t.Facts,
			engine.Fact{Name: factSide, Text: Side(s.Front)},
			engine.Fact{Name: factAlong, Value: int64(p.Level.percent(s.HitAt))},
			engine.Fact{Name: factFlight, Value: s.Flight / Pixel})
	}
	if log.Marks {
		t.Marks = s.appendMarks(t.Marks, p.Level)
		if p.Line.Len() > 0 {
			t.Marks = append(t.Marks, p.Level.Ring(markHead, head, 0, "head "+strconv.Itoa(p.danger)+"%"))
		}
	}
	return t
}

// Ring returns a mark round the piece at a distance, which has an index.
func (l *Level) Ring(role string, distance int64, index int, label string) engine.Mark {
	return engine.Mark{Role: role, At: l.Track.ScenePoint(distance), Radius: l.radius(), Place: []int{index}, Label: label}
}

// Path returns the way from the shooter to a length along a ray.
func (l *Level) Path(ray Ray, length int64) []engine.Point {
	return []engine.Point{ScenePoint(l.Shooter), ScenePoint(ray.At(length))}
}

func (s *Shot) appendMarks(marks []engine.Mark, l *Level) []engine.Mark {
	path := l.Path(s.Ray(l), s.Flight)
	marks = append(marks, engine.Mark{Role: engine.MarkPath, At: path[1], Path: path})
	if s.Landed == Miss {
		return marks
	}
	towards := s.HitAt - l.Diameter
	if s.Front {
		towards = s.HitAt + l.Diameter
	}
	marks = append(marks,
		engine.Mark{Role: markContact, At: ScenePoint(s.Contact)},
		l.Ring(markHit, s.HitAt, s.Hit, ""),
		l.stretch(markSide, s.HitAt, towards, Side(s.Front)),
		l.Ring(engine.MarkLanded, s.landedAt, s.Landed, ""))
	for step, run := range s.runs {
		for i := range run.count {
			label := ""
			if step > 0 && i == run.count/2 {
				label = "combo " + strconv.Itoa(step)
			}
			marks = append(marks, l.Ring(engine.MarkPopped, run.distance-int64(i)*l.Diameter, run.index+i, label))
		}
	}
	for _, r := range s.rolls {
		marks = append(marks, l.stretch(markRollBack, r.from, r.to, ""))
	}
	return marks
}

// stretch returns a mark that follows the track and ends At its second distance.
func (l *Level) stretch(role string, from, to int64, label string) engine.Mark {
	steps := min(4*fixed.Abs(to-from)/l.Diameter+1, 32)
	path := make([]engine.Point, steps+1)
	for i := range steps + 1 {
		path[i] = ScenePoint(l.Track.Beside(from+(to-from)*i/steps, 0))
	}
	return engine.Mark{Role: role, At: path[steps], Path: path, Label: label}
}
