package hex

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
)

// position is a board and the shot that a player made on it.
type position struct {
	board board
	angle int64
	kind  int
}

func newGame(t testing.TB, text string, seed uint64) *Game {
	t.Helper()
	value, err := field.ParseJSON(text)
	if err != nil {
		t.Fatal(err)
	}
	l, node := Rules{Rows: 22, OpeningRows: 7, PopPoints: 20, FallPoints: 30, Rams: true}.Read(value)
	if node.Err() != nil {
		t.Fatal(node.Err())
	}
	g := new(Game)
	g.Begin(l, seed)
	return g
}

// playedPositions returns turns from games on Marshfall's board, played with a
// good eye and an unsteady hand against a new row every fourth shot.
func playedPositions(t testing.TB) (positions []position) {
	r := rand.New(rand.NewPCG(3, 4))
	var log engine.Log
	for g := newGame(t, `{}`, 0); len(positions) < 512; log.Reset() {
		if g.lost || g.board.height == 0 {
			g = newGame(t, `{}`, r.Uint64())
		}
		best := slices.MaxFunc(g.Moves(), func(a, b engine.Move) int { return cmp.Compare(a.Worth, b.Worth) })
		for _, in := range best.Inputs {
			if in.Action == actionFire {
				in.Args[0] = clampAngle(in.Args[0] + int64(300*r.NormFloat64()))
				positions = append(positions, position{g.board, in.Args[0], g.loaded})
			}
			g.Input(in, &log)
		}
		if g.Fly(g.tick+maxSteps, &log); !g.lost && len(positions)%4 == 0 {
			g.AddRow(g.MixedRow(), &log)
		}
	}
	return positions
}

// BenchmarkTurn times a flight, its landing, and the pops and falls. Each side
// then puts its board back as it was.
func BenchmarkTurn(b *testing.B) {
	positions := playedPositions(b)
	b.Run("plain", func(b *testing.B) {
		var boards, originals []*plainBoard
		for i := range positions {
			boards, originals = append(boards, newPlain(&positions[i].board)), append(originals, newPlain(&positions[i].board))
		}
		b.ReportAllocs()
		for i := 0; b.Loop(); i = (i + 1) % len(positions) {
			plain := boards[i]
			stop, _, _ := plain.fly(positions[i].angle, nil)
			plain.land(plain.snap(stop), positions[i].kind)
			for row := range plain.cells {
				copy(plain.cells[row], originals[i].cells[row])
			}
		}
	})
	b.Run("tuned", func(b *testing.B) {
		var gone clearance
		b.ReportAllocs()
		for i := 0; b.Loop(); i = (i + 1) % len(positions) {
			p := &positions[i]
			filled, height := p.board.filled, p.board.height
			at := p.board.resolve(p.angle).cell
			p.board.clearance(at, p.kind, &gone)
			p.board.put(at, p.kind)
			p.board.remove(&gone)
			p.board.filled, p.board.height = filled, height
		}
	})
}

// BenchmarkQueries times what a host may ask of a game around each turn.
func BenchmarkQueries(b *testing.B) {
	var log engine.Log
	var codec field.Codec
	g := newGame(b, `{"opening_rows":12}`, 1)
	g.AddRow(g.MixedRow(), &log)
	run := func(name string, query func()) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				query()
			}
		})
	}
	g.fire(4000, &log)
	run("check in flight", func() { g.Check() })
	g.Fly(maxSteps, &log)
	run("check after landing", func() { g.Check() })
	run("hash", func() { engine.Hash(codec.Write(g.Fields)) })
	run("moves", func() { g.Moves() })
	run("scene", func() { g.Draw(engine.View{}, engine.Gauge{}) })
}
