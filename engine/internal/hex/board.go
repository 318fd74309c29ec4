package hex

import "math/bits"

// minGroup is the fewest pieces that pop.
const minGroup = 3

// board is the pieces at rest on a grid.
type board struct {
	grid
	filled cells
	// height is the number of rows down to the lowest piece.
	height int
	// kinds and ofKind say the same thing, by cell and by kind. They mean
	// nothing outside filled, so taking a piece away leaves them alone.
	kinds  [maxRows]Row
	ofKind [Ram + 1]cells
}

func (b *board) kind(c cell) int { return int(b.kinds[c.row][c.column]) }

func (b *board) put(c cell, kind int) {
	b.ofKind[b.kind(c)][c.row] &^= c.bit()
	b.ofKind[kind][c.row] |= c.bit()
	b.kinds[c.row][c.column] = int8(kind)
	b.filled[c.row] |= c.bit()
	b.height = max(b.height, c.row+1)
}

// row returns a row's pieces.
func (b *board) row(row int) Row {
	pieces := b.kinds[row]
	for gaps := b.span(row) &^ b.filled[row]; gaps != 0; gaps &= gaps - 1 {
		pieces[bits.TrailingZeros16(gaps)] = Gap
	}
	return pieces
}

// putRow puts as many of the pieces as the row holds, and returns how many.
func (b *board) putRow(row int, pieces *Row) (n int) {
	for column, kind := range pieces[:b.width(row)] {
		if kind != Gap {
			b.put(cell{row, column}, int(kind))
			n++
		}
	}
	return n
}

// count returns how many pieces of a kind there are.
func (b *board) count(kind int) (n int) {
	for row, mask := range b.filled[:b.height] {
		n += bits.OnesCount16(mask & b.ofKind[kind][row])
	}
	return n
}

// has reports whether there is a piece of a kind.
func (b *board) has(kind int) bool {
	for row, mask := range b.filled[:b.height] {
		if mask&b.ofKind[kind][row] != 0 {
			return true
		}
	}
	return false
}

// reachesLimit reports whether a piece rests on the losing line.
func (b *board) reachesLimit() bool { return rowY(b.height-1)+radius >= b.limitY() }

// flood grows a set, which starts in one row, to all that it is joined to
// through cells that are in both a and b. It returns the set's size.
func (g grid) flood(reached *cells, start int, a, b *cells) (n int) {
	n = bits.OnesCount16(reached[start])
	for due := uint32(1) << start; due != 0; {
		row := bits.TrailingZeros32(due)
		due &= due - 1
		run := runs(reached[row], a[row]&b[row])
		n += bits.OnesCount16(run &^ reached[row])
		reached[row] = run
		touched := g.diagonals(row, run)
		for next := row - 1; next <= row+1; next += 2 {
			if uint(next) >= maxRows {
				continue
			}
			if more := touched & a[next] & b[next] &^ reached[next]; more != 0 {
				reached[next] |= more
				n += bits.OnesCount16(more)
				due |= 1 << next
			}
		}
	}
	return n
}

// loose returns the pieces that cannot be reached from the top row.
func (g grid) loose(filled *cells) (loose cells) {
	loose[0] = filled[0]
	g.flood(&loose, 0, filled, filled)
	for row := range loose {
		loose[row] ^= filled[row]
	}
	return loose
}

// clearance is what a landing takes off the board.
type clearance struct {
	popped, fallen   cells
	nPopped, nFallen int
}

// clearance works out what would pop and fall if a piece landed in a cell.
func (b *board) clearance(at cell, kind int, out *clearance) {
	*out = clearance{}
	filled, alike := b.filled, b.ofKind[kind]
	filled[at.row] |= at.bit()
	alike[at.row] |= at.bit()

	out.popped[at.row] = at.bit()
	size := b.flood(&out.popped, at.row, &filled, &alike)
	if size < minGroup {
		// With nothing gone, nothing has lost its hold.
		out.popped = cells{}
		return
	}
	for row := range filled {
		filled[row] &^= out.popped[row]
	}
	out.fallen = b.loose(&filled)
	out.nPopped, out.nFallen = size, out.fallen.count()
}

// remove takes away what has popped and fallen.
func (b *board) remove(gone *clearance) {
	if gone.nPopped == 0 {
		return
	}
	for row := range b.height {
		b.filled[row] &^= gone.popped[row] | gone.fallen[row]
	}
	for b.height > 0 && b.filled[b.height-1] == 0 {
		b.height--
	}
}

// pushDown makes room for a new top row. The parity flips as the rows move, so
// that each keeps its width.
func (b *board) pushDown() {
	b.filled.pushDown()
	for kind := range b.ofKind {
		b.ofKind[kind].pushDown()
	}
	copy(b.kinds[1:], b.kinds[:])
	if b.height > 0 {
		b.height = min(b.height+1, maxRows)
	}
	b.parity ^= 1
}

// anchor fills a gap in a new top row above each cluster that would otherwise
// hang from nothing, and returns how many it filled.
func (b *board) anchor(kind func() int) (n int) {
	loose := b.loose(&b.filled)
	for column := range b.width(0) {
		if gap := (cell{0, column}); b.diagonals(0, gap.bit())&loose[1] != 0 {
			b.put(gap, kind())
			loose = b.loose(&b.filled)
			n++
		}
	}
	return n
}

// text returns the rows as a level writes them, down to the lowest piece.
func (b *board) text() []string {
	lines := make([]string, b.height)
	for row := range lines {
		lines[row] = string(b.kinds[row].text(new(rowText), b.width(row), b.filled[row]))
	}
	return lines
}
