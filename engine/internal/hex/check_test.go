package hex

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/tidemark-replay/tidemark/engine"
)

func TestInvariantsNameWhatIsWrong(t *testing.T) {
	// Straight up, a 0 lands at row 2, column 4, pops two more and drops the 1.
	const level = `{"queue":[0],"rows":[
		"2 - - - 0 - - - - 3",
		" - - - 1 0 - - - -"]}`
	var log engine.Log
	fire := func(g *Game) { g.fire(-100, &log) }
	play := func(g *Game) { fire(g); g.Fly(maxSteps, &log) }
	for _, c := range []struct {
		invariant, message string
		place              []int
		spoil              func(*Game)
	}{
		{"limit-line", "the losing line is 623 px down, but a piece in the last row reaches 652 px", nil,
			func(g *Game) { g.board.rows-- }},
		{"false-loss", "the game is lost, but no piece rests in the last row", nil,
			func(g *Game) { g.lost = true }},
		{"missed-loss", "the piece at row 21, column 2 rests in the last row, but the game goes on", []int{21, 2},
			func(g *Game) { g.board.put(cell{21, 2}, 0) }},
		{"row-shift", "the piece at row 0, column 9 was lost or moved sideways when a new row came", []int{0, 9},
			func(g *Game) { g.AddRow(g.MixedRow(), &log); g.witness.afterRow.filled[1] &^= 1 << 9 }},
		{"shot-through-piece", "the piece at row 1, column 4 is in the way of a shot that passes through it", []int{1, 4},
			func(g *Game) { fire(g); g.shot.steps += 4 }},
		{"early-stop", "the shot stops short of the ceiling and of every piece", nil,
			func(g *Game) { fire(g); g.shot.steps-- }},
		{"bad-landing", "the shot is to land at row 1, column 4, which is not empty", []int{1, 4},
			func(g *Game) { fire(g); g.shot.cell = cell{1, 4} }},
		{"bad-landing", "the shot is to land at row 3, column 4, which touches no piece", []int{3, 4},
			func(g *Game) { fire(g); g.shot.cell = cell{3, 4} }},
		{"bad-landing", "the shot is to land at row 2, column 3, which is not the nearest cell to where it stops", []int{2, 3},
			func(g *Game) { fire(g); g.shot.cell = cell{2, 3} }},
		{"moved-landing", "the shot was committed to row 2, column 4, but landed at row 2, column 5", []int{2, 4},
			func(g *Game) { fire(g); g.shot.cell.column++; g.Fly(maxSteps, &log) }},
		{"wrong-pop", "the piece at row 0, column 4 stayed, though the shot made it one of three or more alike (and 2 more)", []int{0, 4},
			func(g *Game) { play(g); g.witness.gone = clearance{} }},
		{"wrong-pop", "the piece at row 0, column 0 popped, though the shot did not make it one of three or more alike", []int{0, 0},
			func(g *Game) { play(g); g.witness.gone.popped[0] |= 1 }},
		{"wrong-fall", "the piece at row 0, column 9 fell, though it was still joined to the top row", []int{0, 9},
			func(g *Game) { play(g); g.witness.gone.fallen[0] |= 1 << 9 }},
		{"outside-walls", "the piece at row 1, column 9 sticks out through the wall", []int{1, 9},
			func(g *Game) { g.board.put(cell{1, 9}, 0) }},
		{"loose-piece", "the piece at row 1, column 3 hangs from nothing", []int{1, 3},
			func(g *Game) { play(g); g.board.put(cell{1, 3}, 1) }},
		{"piece-count", "the board's pieces number 1, but 6 have come and 4 have gone", nil,
			func(g *Game) { play(g); g.board.filled[0] &^= 1 }},
		{"score", "the score is 91, but the pops, falls and clears come to 90", nil,
			func(g *Game) { play(g); g.score++ }},
		{"outcome", "a puzzle must be won when its board is cleared, and only then", nil,
			func(g *Game) { play(g); g.level.Puzzle, g.tally.clears = true, 1 }},
		{"ram-loaded", "the shooter holds a Ram", nil,
			func(g *Game) { g.next = Ram }},
	} {
		t.Run(c.invariant, func(t *testing.T) {
			g := newGame(t, level, 0)
			c.spoil(g)
			found := g.Check()
			if len(found) == 0 || found[0].Invariant != c.invariant || found[0].Message != c.message {
				t.Fatalf("found %+v, want first %q", found, c.message)
			}
			if c.place != nil && (found[0].Marks[0].Role != engine.MarkFault || !slices.Equal(found[0].Marks[0].Place, c.place)) {
				t.Errorf("marked %+v, want a fault at %v", found[0].Marks, c.place)
			}
		})
	}
	for _, sound := range []func(*Game){fire, play} {
		g := newGame(t, level, 0)
		if sound(g); g.Check() != nil {
			t.Errorf("a sound game breaks %+v", g.Check())
		}
	}
}

func TestRememberingWhatPassedHidesNothing(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	var log engine.Log
	found := map[string]bool{}
	for seed := range uint64(300) {
		for g := newGame(t, `{"kinds":3}`, seed); !g.lost && g.tick < 2000; log.Reset() {
			switch {
			case g.flying:
				g.Fly(g.tick+maxSteps, &log)
			case r.IntN(5) == 0:
				g.AddRow(g.MixedRow(), &log)
			default:
				g.fire(r.Int64N(2*maxAngle)-maxAngle, &log)
			}
			g.Check()
			spoilt := *g
			w := &spoilt.witness
			sets := []*cells{&spoilt.board.filled, &w.alike, &w.landing.filled, &w.gone.popped, &w.gone.fallen, &w.beforeRow.filled, &w.afterRow.filled}
			sets[r.IntN(len(sets))][r.IntN(10)] ^= 1 << r.IntN(10)
			plain := spoilt
			plain.passed = passed{}
			want := plain.Check()
			for range 2 {
				if got := spoilt.Check(); !reflect.DeepEqual(got, want) {
					t.Fatalf("seed %d, tick %d: found %+v, want %+v", seed, g.tick, got, want)
				}
			}
			for _, v := range want {
				found[v.Invariant] = true
			}
		}
	}
	for _, invariant := range []string{"row-shift", "wrong-pop", "wrong-fall", "outside-walls", "loose-piece"} {
		if !found[invariant] {
			t.Errorf("nothing broke %s", invariant)
		}
	}
}

func TestPicturesShowEachPieceWhereItIsDrawn(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	for i := range 1000 {
		g, set, want := grid{parity: i % 2}, cells{}, picture{}
		for row := range r.IntN(maxRows + 1) {
			set[row] = uint16(r.Uint32())
		}
		for c := range set.all() {
			want[c.row] |= 1 << (g.centre(c).X / radius)
		}
		if got := g.picture(&set); got != want {
			t.Fatalf("%x is drawn as %x, want %x", set, got, want)
		}
	}
}

func TestLongStepIsFound(t *testing.T) {
	g := newGame(t, `{}`, 0)
	g.fire(3000, new(engine.Log))
	var f findings
	g.board.checkFlight(&f, g.board.course(g.shot.flight).Path, g.shot.steps/3, g.shot.cell)
	const want = "the shot moves 15 px a step, and at more than 10 px it can pass through a piece"
	if len(f) != 1 || f[0].Invariant != "long-step" || f[0].Message != want {
		t.Errorf("found %+v, want %q", f, want)
	}
}
