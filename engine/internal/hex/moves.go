package hex

import (
	"math/bits"
	"slices"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/internal/fixed"
)

const (
	// sweepStep is the angle between the shots tried. A cell at the far end of
	// the tallest board is five of them wide.
	sweepStep = 100
	// safeWidth is the window, in shots tried, that a steady hand nearly always
	// hits. A move with a narrower one is worth less.
	safeWidth = 10
)

// sweep holds one step of each shot tried, from the left.
var sweep = func() []fixed.Point {
	steps := make([]fixed.Point, 2*maxAngle/sweepStep+1)
	for i := range steps {
		steps[i] = fixed.Heading(int64(i)*sweepStep-maxAngle, stepLength)
	}
	return steps
}()

// window is a run of angles that all land in one cell.
type window struct {
	// flight is the shot at its middle.
	flight
	width int64
}

// Moves is [engine.Adviser.Moves]: a shot into each cell that can be reached,
// with the loaded piece and with the next.
func (g *Game) Moves() []engine.Move {
	if g.Over() || g.flying {
		return nil
	}
	windows := g.board.windows()
	moves := make([]engine.Move, 0, 2*len(windows))
	for _, w := range windows {
		r := g.board.ray(w.angle)
		path := r.path(w.steps)
		inputs := []engine.Input{{Action: actionSwap}, {Action: actionFire, Args: []int64{w.angle}}}
		moves = append(moves, g.move(w, g.loaded, inputs[1:], path))
		if g.next != g.loaded {
			swapped := g.move(w, g.next, inputs, path)
			swapped.Worth-- // all else being equal, do not swap
			moves = append(moves, swapped)
		}
	}
	return moves
}

// windows returns the widest window into each cell, from left to right.
func (b *board) windows() []window {
	windows := make([]window, 0, 4*maxColumns)
	first, target := int64(-maxAngle), b.swept(-maxAngle).cell
	for angle := first + sweepStep; first <= maxAngle; angle += sweepStep {
		next := cell{row: -1}
		if angle <= maxAngle {
			next = b.swept(angle).cell
		}
		if next == target {
			continue
		}
		width := (angle - first) / sweepStep
		i := slices.IndexFunc(windows, func(w window) bool { return w.cell == target })
		if i < 0 {
			i, windows = len(windows), append(windows, window{})
		}
		if width > windows[i].width {
			windows[i] = window{flight{angle: first + width/2*sweepStep, cell: target}, width}
		}
		first, target = angle, next
	}
	for i := range windows {
		windows[i].flight = b.swept(windows[i].angle)
	}
	return windows
}

// swept is resolve for one of the angles tried.
func (b *board) swept(angle int64) flight {
	r := b.rayBy(angle, sweep[(angle+maxAngle)/sweepStep])
	return b.follow(angle, &r)
}

// move weighs a shot. Any pop is worth more than any shot without one; those
// are better beside their own kind and high up, and worst in the last row.
func (g *Game) move(w window, kind int, inputs []engine.Input, path []engine.Point) engine.Move {
	const popWorth, pairWorth, rowWorth = 1000, 60, 10
	b, rules := &g.board, &g.level.rules
	var gone clearance
	b.clearance(w.cell, kind, &gone)
	move := engine.Move{Inputs: inputs, Path: path}
	aim := min(w.width, safeWidth)
	switch {
	case gone.nPopped > 0:
		move.Points = int64(gone.nPopped)*rules.PopPoints + int64(gone.nFallen)*rules.FallPoints
		if gone.nPopped+gone.nFallen == b.filled.count()+1 {
			move.Points += rules.ClearPoints
		}
		move.Worth = popWorth + move.Points*(safeWidth+aim)
	case w.cell.row < b.rows-1:
		move.Worth = int64(pairWorth*min(b.alikeBeside(w.cell, kind), 1)+rowWorth*(b.rows-w.cell.row)) + 4*aim
	}
	return move
}

// alikeBeside counts the pieces of a kind that touch a cell.
func (b *board) alikeBeside(c cell, kind int) (n int) {
	for row := max(c.row-1, 0); row < min(c.row+2, b.height); row++ {
		touching := b.diagonals(c.row, c.bit())
		if row == c.row {
			touching = c.bit()<<1 | c.bit()>>1
		}
		n += bits.OnesCount16(touching & b.filled[row] & b.ofKind[kind][row])
	}
	return n
}
