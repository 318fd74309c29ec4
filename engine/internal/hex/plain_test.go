package hex

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tidemark-replay/tidemark/engine/internal/fixed"
)

// plainBoard is the rules written the obvious way, word for word. It is the
// reference for the tuned board and the baseline for its benchmark.
type plainBoard struct {
	grid
	cells [][]*plainPiece
}

type plainPiece struct {
	kind int
	at   fixed.Point
}

func newPlain(b *board) *plainBoard {
	p := &plainBoard{grid: b.grid}
	for row := range b.rows {
		p.cells = append(p.cells, make([]*plainPiece, b.width(row)))
	}
	for c := range b.filled.all() {
		p.cells[c.row][c.column] = &plainPiece{b.kind(c), b.centre(c)}
	}
	return p
}

func (p *plainBoard) piece(c cell) *plainPiece { return p.cells[c.row][c.column] }

func (p *plainBoard) neighbours(c cell) []cell {
	left := c.column - 1 + (c.row+p.parity)%2
	found := make([]cell, 0, 6)
	for _, n := range [...]cell{
		{c.row - 1, left}, {c.row - 1, left + 1}, {c.row, c.column - 1},
		{c.row, c.column + 1}, {c.row + 1, left}, {c.row + 1, left + 1},
	} {
		if n.row >= 0 && n.row < p.rows && n.column >= 0 && n.column < len(p.cells[n.row]) {
			found = append(found, n)
		}
	}
	return found
}

// fly steps a shot until it stops, calling visit at each step if it is not nil.
func (p *plainBoard) fly(angle int64, visit func(fixed.Point)) (stop fixed.Point, steps, bounces int64) {
	at, step := p.shooter(), fixed.Heading(angle, stepLength)
	for {
		at, steps = at.Add(step), steps+1
		if wall := min(max(at.X, radius), p.rightWallX()-radius); wall != at.X {
			at.X, step.X, bounces = 2*wall-at.X, -step.X, bounces+1
		}
		if visit != nil {
			visit(at)
		}
		if at.Y <= radius || p.touches(at) {
			return at, steps, bounces
		}
	}
}

func (p *plainBoard) touches(at fixed.Point) bool {
	for _, row := range p.cells {
		for _, piece := range row {
			if piece != nil {
				if d := piece.at.Sub(at); d.Dot(d) < reach*reach {
					return true
				}
			}
		}
	}
	return false
}

// snap returns the nearest empty cell that is in the top row or touches a piece.
func (p *plainBoard) snap(at fixed.Point) (best cell) {
	least := int64(1) << 62
	for row := range p.cells {
		for column, piece := range p.cells[row] {
			c := cell{row, column}
			if d := p.centre(c).Sub(at); piece == nil && d.Dot(d) < least &&
				(row == 0 || slices.ContainsFunc(p.neighbours(c), func(n cell) bool { return p.piece(n) != nil })) {
				best, least = c, d.Dot(d)
			}
		}
	}
	return best
}

func (p *plainBoard) flood(from []cell, joins func(*plainPiece) bool) (found []cell, seen [][]bool) {
	for _, row := range p.cells {
		seen = append(seen, make([]bool, len(row)))
	}
	visit := func(cells []cell) {
		for _, c := range cells {
			if piece := p.piece(c); piece != nil && !seen[c.row][c.column] && joins(piece) {
				seen[c.row][c.column] = true
				found = append(found, c)
			}
		}
	}
	visit(from)
	for done := 0; done != len(found); done++ {
		visit(p.neighbours(found[done]))
	}
	return found, seen
}

// land puts a piece in a cell and removes what pops and falls.
func (p *plainBoard) land(at cell, kind int) (popped, fallen []cell) {
	p.cells[at.row][at.column] = &plainPiece{kind, p.centre(at)}
	popped, _ = p.flood([]cell{at}, func(piece *plainPiece) bool { return piece.kind == kind })
	if len(popped) < 3 {
		return nil, nil
	}
	for _, c := range popped {
		p.cells[c.row][c.column] = nil
	}
	var top []cell
	for column := range p.cells[0] {
		top = append(top, cell{0, column})
	}
	_, held := p.flood(top, func(*plainPiece) bool { return true })
	for row := range p.cells {
		for column, piece := range p.cells[row] {
			if piece != nil && !held[row][column] {
				p.cells[row][column] = nil
				fallen = append(fallen, cell{row, column})
			}
		}
	}
	return popped, fallen
}

func setOf(list ...cell) (set cells) {
	for _, c := range list {
		set[c.row] |= c.bit()
	}
	return set
}

// scatteredBoard returns a board of any size and density, loose pieces and all.
func scatteredBoard(r *rand.Rand) *board {
	b := &board{grid: grid{rows: []int{13, 22}[r.IntN(2)], columns: minColumns + r.IntN(maxColumns-minColumns+1), parity: r.IntN(2)}}
	kinds, percent := 1+r.IntN(4), 50+r.IntN(51)
	for row := range r.IntN(b.rows) {
		for column := range b.width(row) {
			if r.IntN(100) < percent {
				b.put(cell{row, column}, r.IntN(kinds))
			}
		}
	}
	return b
}

// randomBoard returns a board that could be played on.
func randomBoard(r *rand.Rand) *board {
	b := scatteredBoard(r)
	b.remove(&clearance{nPopped: 1, fallen: b.loose(&b.filled)})
	return b
}

func TestTunedTurnEqualsPlain(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var pops, falls, banks int
	for range 1000 {
		b := randomBoard(r)
		plain := newPlain(b)
		for shot := 0; shot < 12 && !b.reachesLimit(); shot++ {
			angle, kind := r.Int64N(2*maxAngle+1)-maxAngle, r.IntN(3)
			if shot%4 == 0 {
				angle = []int64{0, -maxAngle, maxAngle, 1, -1}[r.IntN(5)]
			}
			before := b.text()
			stop, steps, bounces := plain.fly(angle, nil)
			at := plain.snap(stop)
			f, ray := b.resolve(angle), b.ray(angle)
			if f.steps != steps || ray.at(steps) != stop || ray.bounces(steps) != bounces || f.cell != at {
				t.Fatalf("%q at %d: %+v, want %d steps and %d bounces to %v", before, angle, f, steps, bounces, at)
			}
			popped, fallen := plain.land(at, kind)
			var gone clearance
			b.clearance(at, kind, &gone)
			if want := (clearance{setOf(popped...), setOf(fallen...), len(popped), len(fallen)}); gone != want {
				t.Fatalf("%q, %d at %v: cleared %v, want %v", before, kind, at, gone, want)
			}
			b.put(at, kind)
			b.remove(&gone)
			pops, falls, banks = pops+min(len(popped), 1), falls+min(len(fallen), 1), banks+min(int(bounces), 1)
		}
	}
	if min(pops, falls, banks) < 200 {
		t.Errorf("only %d pops, %d falls and %d banks were compared", pops, falls, banks)
	}
}
