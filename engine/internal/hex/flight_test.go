package hex

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/internal/fixed"
)

func TestEveryStepIsWhereSteppingPutsIt(t *testing.T) {
	b := boardOf(t, "- - - - - - - - - -")
	plain := newPlain(b)
	for angle := int64(-maxAngle); angle <= maxAngle; angle += 700 {
		r, steps, last := b.ray(angle), int64(0), b.shooter()
		plain.fly(angle, func(at fixed.Point) {
			steps++
			if r.at(steps) != at {
				t.Fatalf("angle %d, step %d: at %v, want %v", angle, steps, r.at(steps), at)
			}
			if at.Sub(last).Length() > radius*6/10 || at.X < radius || at.X > b.rightWallX()-radius {
				t.Fatalf("angle %d: a step from %v to %v is too long or leaves the board", angle, last, at)
			}
			last = at
		})
		if steps > maxSteps {
			t.Errorf("angle %d takes %d steps, more than a state may hold", angle, steps)
		}
	}
}

func TestWallsMirrorAShot(t *testing.T) {
	b := boardOf(t, "- - - - - - - - - -")
	path := b.course(b.resolve(7000)).Path
	if len(path) != 4 || path[1].X != 32300 || path[2].X != 1700 {
		t.Fatalf("the path is %v, want bounces a radius from the right wall and then the left", path)
	}
	for i := range 3 {
		leg := vector(path[i+1]).Sub(vector(path[i]))
		if got := math.Atan2(math.Abs(float64(leg.X)), float64(-leg.Y)); math.Abs(got-0.7) > 0.001 {
			t.Errorf("leg %d leans %.4f rad, want 0.7", i, got)
		}
	}
}

func TestShotStopsWithinReachAndNoSooner(t *testing.T) {
	// Straight up from the middle of an 11-column board is column 5 of a long row.
	g := newGame(t, `{"columns":11,"rows":["- - - - - 0 - - - - -"]}`, 0)
	r, piece := g.board.ray(0), g.board.centre(cell{0, 5})
	f := g.board.resolve(0)
	away := func(steps int64) float64 { return float64(r.at(steps).Sub(piece).Length()) / diameter }
	if away(f.steps) >= 0.85 || away(f.steps-1) < 0.85 || f.cell != (cell{1, 4}) {
		t.Errorf("stopped %.3f diameters away, after %.3f, and landed at %v", away(f.steps), away(f.steps-1), f.cell)
	}
}

func TestEveryAngleLandsWhereTheGuideEnds(t *testing.T) {
	g := newGame(t, `{"rows":[
		"0 1 2 3 4 5 0 1 2 3", "1 2 - 4 5 0 1 - 3", "2 3 - 5 0 - 2 - 4 5", "3 - - 0 - - 3 - 5",
		"4 5 - 1 2 - 4 - - 1", "5 - - 2 - 4 5 - 2", "- 1 - 3 - 5 - - 3 -"]}`, 0)
	plain := newPlain(&g.board)
	var log engine.Log
	for angle := int64(-maxAngle); angle <= maxAngle; angle++ {
		guide := g.Draw(engine.View{Aiming: true, Aim: angle}, engine.Gauge{}).Guide
		played := *g
		log.Reset()
		played.fire(angle, &log)
		broken := played.Check()
		landing, _ := played.Fly(maxSteps, &log)
		at := cell{landing.Turn.Landed[0], landing.Turn.Landed[1]}
		attached := at.row == 0 || slices.ContainsFunc(plain.neighbours(at), g.board.filled.has)
		if g.board.filled.has(at) || !attached || !slices.Equal(guide.Place, at.place()) || len(broken) > 0 {
			t.Fatalf("angle %d landed at %v (attached: %v), the guide at %v; broken: %v", angle, at, attached, guide.Place, broken)
		}
	}
}

func TestMovesDoWhatTheySay(t *testing.T) {
	r := rand.New(rand.NewPCG(9, 10))
	for range 40 {
		g := newGame(t, `{"rows":[],"queue":[0,1]}`, 0)
		g.board = *randomBoard(r)
		type outcome struct {
			at   cell
			kind int
		}
		offered := map[outcome]bool{}
		for _, move := range g.Moves() {
			played, log := *g, engine.Log{Marks: true}
			for _, in := range move.Inputs {
				played.Input(in, &log)
			}
			landing, _ := played.Fly(maxSteps, &log)
			turn, key := landing.Turn, outcome{played.shot.cell, played.shot.kind}
			if offered[key] || turn.Score != move.Points || !slices.Equal(turn.Marks[0].Path, move.Path) {
				t.Fatalf("%q: %+v gave %+v (offered before: %v)", g.board.text(), move, turn, offered[key])
			}
			offered[key] = true
		}
		for angle := int64(-maxAngle); angle <= maxAngle; angle += sweepStep {
			if at := g.board.resolve(angle).cell; !offered[outcome{at, 0}] || !offered[outcome{at, 1}] {
				t.Fatalf("%q: %v can be reached, but is not offered for both pieces", g.board.text(), at)
			}
		}
	}
}

func TestMovesAimAtTheMiddleOfTheWidestWindow(t *testing.T) {
	b := &newGame(t, `{"opening_rows":15}`, 1).board
	for _, w := range b.windows() {
		room := func(step int64) (n int64) {
			for a := w.angle + step; a == clampAngle(a) && b.resolve(a).cell == w.cell; a += step {
				n++
			}
			return n
		}
		if left, right := room(-sweepStep), room(sweepStep); fixed.Abs(left-right) > 1 || left+right+1 != w.width {
			t.Errorf("%+v has room for %d shots to its left and %d to its right", w, left, right)
		}
	}
}
