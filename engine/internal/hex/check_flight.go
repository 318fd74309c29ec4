package hex

import (
	"math/bits"
	"slices"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/internal/fixed"
)

// The flight is checked as it is drawn, in a scene's units. It shares no figure
// with the flight's own code.
const (
	longestStep = int64(sceneRadius) * 6 / 10
	// touchDistance is 0.85 diameter. A step can carry a shot inside it, but
	// never as far as deepest.
	touchDistance = int64(sceneRadius) * 17 / 10
	deepest       = touchDistance - longestStep
	// farthestCell is as far as a point can be from the nearest cell: 2/√3 radii.
	farthestCell = int64(sceneRadius) * 116 / 100
	// slack allows for rounding to a scene's units.
	slack = 2
)

func vector(p engine.Point) fixed.Point { return fixed.Point{X: int64(p.X), Y: int64(p.Y)} }

// checkFlight looks at a shot that takes a path, in so many steps, to a cell.
func (b *board) checkFlight(f *findings, path []engine.Point, steps int64, landing cell) {
	line := func() engine.Mark { return engine.Mark{Role: engine.MarkFault, At: path[0], Path: slices.Clone(path)} }
	stop := vector(path[len(path)-1])

	var length int64
	var crossed cells
	touches := stop.Y <= int64(sceneRadius)+slack
	for i := range path[1:] {
		from, to := vector(path[i]), vector(path[i+1])
		leg := to.Sub(from).Length()
		length += leg
		for row := b.height - 1; row >= 0; row-- {
			y := int64(fixed.SceneLength(rowY(row)))
			if y < to.Y-touchDistance-slack {
				break
			} else if y > from.Y+touchDistance+slack {
				continue
			}
			left := int64(fixed.SceneLength(b.centre(cell{row, 0}).X))
			for mask := b.filled[row]; mask != 0; mask &= mask - 1 {
				column := bits.TrailingZeros16(mask)
				centre := fixed.Point{X: left + 2*int64(sceneRadius)*int64(column), Y: y}
				// Most pieces are too far from the leg's line to matter.
				if fixed.Abs(to.Sub(from).Cross(centre.Sub(from))) > (touchDistance+slack)*(leg+1) {
					continue
				}
				touches = touches || within(centre.Sub(stop), touchDistance+slack)
				if nearLeg(centre.Sub(from), to.Sub(from), leg) {
					crossed[row] |= 1 << column
				}
			}
		}
	}
	if step := length / steps; step > longestStep {
		f.add("long-step", "the shot moves "+whole(step/int64(engine.Pixel))+" px a step, and at more than "+
			whole(longestStep/int64(engine.Pixel))+" px it can pass through a piece", b.markAll([]engine.Mark{line()}, engine.MarkFault, &crossed)...)
	}
	if crossed != (cells{}) {
		f.addPieces("shot-through-piece", b.grid, b.picture(&crossed), "is in the way of a shot that passes through it")
	}
	if !touches {
		f.add("early-stop", "the shot stops short of the ceiling and of every piece", line())
	}
	if cause := b.unfit(landing, stop); cause != "" {
		f.add("bad-landing", "the shot is to land at "+landing.String()+", which "+cause, b.mark(engine.MarkFault, landing), line())
	}
}

// unfit says why a shot that stops at a point cannot land in a cell, if it cannot.
func (b *board) unfit(c cell, stop fixed.Point) (cause string) {
	var pieces picture
	for row := max(c.row-1, 0); row < min(c.row+2, maxRows); row++ {
		pieces[row] = b.pictureRow(row, b.filled[row])
	}
	centre := b.centre(c)
	switch x := uint64(1) << (centre.X / radius); {
	case pieces[c.row]&x != 0:
		return "is not empty"
	case c.row > 0 && pieces.touching(c.row)&x == 0:
		return "touches no piece"
	case !within(vector(centre.Scene()).Sub(stop), farthestCell):
		return "is not the nearest cell to where it stops"
	}
	return ""
}

func within(offset fixed.Point, distance int64) bool { return offset.Dot(offset) <= distance*distance }

// nearLeg reports whether a straight leg of a given length, from the origin,
// goes deeper into a piece than one step could take it.
func nearLeg(centre, leg fixed.Point, length int64) bool {
	switch along := centre.Dot(leg); {
	case along <= 0:
		return within(centre, deepest)
	case along >= leg.Dot(leg):
		return within(centre.Sub(leg), deepest)
	}
	return fixed.Abs(leg.Cross(centre)) < deepest*length
}
