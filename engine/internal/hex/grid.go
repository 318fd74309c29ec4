package hex

import "github.com/tidemark-replay/tidemark/engine/internal/fixed"

const (
	maxRows    = 22
	minColumns = 6
	maxColumns = 16
)

const (
	radius   = 17 * fixed.Pixel
	diameter = 2 * radius
	rowPitch = (1732*radius + 500) / 1000
)

// grid is where the cells lie, with the origin at the board's top left.
type grid struct {
	rows, columns int
	// parity is 1 when the top row is short.
	parity int
}

// short is 1 for a row that holds a piece fewer and sits half a piece to the
// right, and 0 for a long one.
func (g grid) short(row int) int { return (row + g.parity) & 1 }

// width returns how many pieces a row holds.
func (g grid) width(row int) int { return g.columns - g.short(row) }

// span returns the mask of a whole row.
func (g grid) span(row int) uint16 { return 1<<g.width(row) - 1 }

// diagonals returns the columns, in the row above and in the row below, that
// touch the given columns of a row. Nothing else in the rules knows how rows
// interlock. The result may reach past the wall.
func (g grid) diagonals(row int, columns uint16) uint16 {
	if g.short(row) == 1 {
		return columns | columns<<1
	}
	return columns | columns>>1
}

func rowY(row int) int64 { return radius + int64(row)*rowPitch }

func (g grid) centre(c cell) fixed.Point {
	return fixed.Point{X: int64(1+g.short(c.row)+2*c.column) * radius, Y: rowY(c.row)}
}

func (g grid) rightWallX() int64 { return int64(g.columns) * diameter }

// limitY is the losing line: the lower edge of the last row.
func (g grid) limitY() int64 { return rowY(g.rows-1) + radius }

func (g grid) shooter() fixed.Point {
	return fixed.Point{X: g.rightWallX() / 2, Y: g.limitY() + diameter}
}

// nearest returns the cell whose centre is nearest to a point. Ties go to the
// upper row, then the left column.
func (g grid) nearest(p fixed.Point) cell {
	row := min(max(int((p.Y-radius)/rowPitch), 0), g.rows-2)
	upper, lower := g.nearestInRow(row, p.X), g.nearestInRow(row+1, p.X)
	up, down := g.centre(upper).Sub(p), g.centre(lower).Sub(p)
	if down.Dot(down) < up.Dot(up) {
		return lower
	}
	return upper
}

func (g grid) nearestInRow(row int, x int64) cell {
	column := int((x - int64(g.short(row))*radius - 1) / diameter)
	return cell{row, min(column, g.width(row)-1)}
}
