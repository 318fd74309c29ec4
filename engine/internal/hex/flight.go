package hex

import (
	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/internal/fixed"
)

const (
	maxAngle = 14 * fixed.Radian / 10
	// stepLength is how far a shot goes in a tick, at 1250 pixels a second.
	stepLength = 1250 * fixed.Pixel / engine.TicksPerSecond
	// reach is how near to a piece's centre a shot's centre stops.
	reach = 85 * diameter / 100
)

func clampAngle(angle int64) int64 { return min(max(angle, -maxAngle), maxAngle) }

// ray is a shot's line of flight with the walls unfolded: instead of bouncing,
// it runs straight on through mirror images of the board. Mirroring whole
// numbers is exact, so any step can be worked out without those before it.
//
// Unfolded positions are measured from the first place that the shot's centre
// can be, against the wall behind it, towards the wall that it is aimed at.
type ray struct {
	from fixed.Point
	// lane is the distance that the centre can move between the walls.
	lane int64
	// across and up are one step. Neither is negative.
	across, up int64
	leftwards  bool
}

func (g grid) ray(angle int64) ray { return g.rayBy(angle, fixed.Heading(angle, stepLength)) }

// rayBy is ray for an angle whose step is known.
func (g grid) rayBy(angle int64, step fixed.Point) ray {
	return ray{g.shooter(), g.rightWallX() - diameter, fixed.Abs(step.X), -step.Y, angle < 0}
}

func (r *ray) unfolded(steps int64) int64 { return r.lane/2 + steps*r.across }

// fold turns an unfolded position into a distance from the left of the lane.
func (r *ray) fold(x int64) int64 {
	if r.leftwards {
		x += r.lane
	}
	if x > r.lane {
		x = r.lane - fixed.Abs(x%(2*r.lane)-r.lane)
	}
	return x
}

func (r *ray) at(steps int64) fixed.Point {
	return fixed.Point{X: radius + r.fold(r.unfolded(steps)), Y: r.from.Y - steps*r.up}
}

func (r *ray) bounces(steps int64) int64 { return (r.unfolded(steps) - 1) / r.lane }

// path runs from the shooter through each bounce to where the shot is after so
// many steps.
func (r *ray) path(steps int64) []engine.Point {
	return r.appendPath(make([]engine.Point, 0, r.bounces(steps)+2), steps)
}

// usualPathPoints is more than most paths have.
const usualPathPoints = 8

func (r *ray) appendPath(path []engine.Point, steps int64) []engine.Point {
	path = append(path, r.from.Scene())
	for i := range r.bounces(steps) {
		wall := (i + 1) * r.lane
		y := r.from.Y - fixed.Div((wall-r.lane/2)*r.up, r.across)
		path = append(path, fixed.Point{X: radius + r.fold(wall), Y: y}.Scene())
	}
	return append(path, r.at(steps).Scene())
}

// flight is a shot resolved.
type flight struct {
	angle, steps int64
	// hitRow is the row of the piece that stops it, or 0 at the ceiling.
	hitRow int
	cell   cell
}

// resolve works out a whole shot. The shot, the guide and the bots all use it.
//
// The shot lands in the nearest empty cell that is in the top row or touches a
// piece, and that is simply the nearest cell. No point is more than 1.16 radii
// from a cell; the shot stops at least 1.39 radii from every piece, so that cell
// is empty; and it is then within 2.86 radii of the piece hit, which only a
// neighbour is.
func (b *board) resolve(angle int64) flight {
	r := b.ray(angle)
	return b.follow(angle, &r)
}

// follow is resolve for an angle whose ray is known.
func (b *board) follow(angle int64, r *ray) flight {
	steps, hitRow := b.contact(r)
	return flight{angle, steps, hitRow, b.nearest(r.at(steps))}
}

// contact returns the first step at which a ray meets the ceiling or is within
// reach of a piece. The mirror images of the board join into one endless
// honeycomb, so in each row it need only look at the cells that the line passes.
func (b *board) contact(r *ray) (steps int64, hitRow int) {
	const slopeUnit, rounding = 1 << 16, fixed.Pixel / 8
	slope := r.across * slopeUnit / r.up
	sweep := reach*stepLength/r.up + rounding
	// Positions in a row are counted in radii, from far enough back to keep
	// them positive, by a whole number of there-and-back lanes.
	lane := uint32(2 * (b.columns - 1))
	start := 2*r.lane + r.lane/2
	if r.leftwards {
		start += r.lane
	}

	steps = (r.from.Y - radius + r.up - 1) / r.up
	for row := b.height - 1; row >= 0; row-- {
		climb := r.from.Y - rowY(row)
		if climb-reach >= steps*r.up {
			break
		}
		crossing := start + climb*slope/slopeUnit
		site, last := uint32((crossing-sweep)/radius+1), uint32((crossing+sweep)/radius)
		for site += (site ^ uint32(b.short(row))) & 1; site <= last; site += 2 {
			folded := site % (2 * lane)
			if b.filled[row]>>(min(folded, 2*lane-folded)/2)&1 == 0 {
				continue
			}
			if n := r.firstWithinReach(int64(site)*radius-start, climb); n < steps {
				steps, hitRow = n, row
			}
		}
	}
	return steps, hitRow
}

// firstWithinReach returns the first step within reach of a point that lies so
// far across and up from the shooter, or never if the steps pass it by.
func (r *ray) firstWithinReach(across, up int64) int64 {
	const never = 1 << 62
	step := fixed.Point{X: r.across, Y: r.up}
	toGo := fixed.Point{X: across, Y: up}
	n := max((toGo.Dot(step)/stepLength-reach)/stepLength, 1)
	for toGo = toGo.Sub(fixed.Point{X: n * step.X, Y: n * step.Y}); toGo.Dot(toGo) >= reach*reach; n++ {
		if toGo.Dot(step) < 0 {
			return never
		}
		toGo = toGo.Sub(step)
	}
	return n
}

// course describes a flight for a scene.
func (g grid) course(f flight) *engine.Course {
	r := g.ray(f.angle)
	return &engine.Course{Path: r.path(f.steps), Place: f.cell.place(), At: g.centre(f.cell).Scene()}
}
