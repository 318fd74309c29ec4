package track

import (
	"strconv"

	"github.com/tidemark-replay/tidemark/engine/internal/fixed"
	"github.com/tidemark-replay/tidemark/engine/internal/level"
)

const (
	maxCoordinate    = 20_000 * Pixel
	maxRadius        = 5_000 * Pixel
	maxTrackLength   = 100_000 * Pixel
	maxPoints        = 4096
	maxRoundedPoints = 256
	maxTurns         = 20

	spiralStepsPerTurn = 240
	arcSteps           = 12
)

// readTrack reads a level's "track". The result is of no use after a fault.
func readTrack(node level.Node) *Track {
	node = node.Required().Object("points", "round", "spiral")
	points, round, spiral := node.Field("points"), node.Field("round"), node.Field("spiral")
	var path []fixed.Point
	switch {
	case points.Present() == spiral.Present():
		node.Fail(`needs either "points" or "spiral"`)
	case points.Present():
		path = readPoints(points, round)
	case round.Present():
		round.Fail(`only a track of "points" has corners to round`)
	default:
		path = readSpiral(spiral)
	}
	t := newTrack(path)
	switch {
	case t.Length == 0:
		node.Fail("has no length; it must pass through at least two different points")
	case t.Length > maxTrackLength:
		node.Fail("is " + Pixels(t.Length) + " long; the limit is " + Pixels(maxTrackLength))
	}
	return t
}

// Pixels writes a length for a message, to the nearest pixel.
func Pixels(length int64) string { return strconv.FormatInt(fixed.Div(length, Pixel), 10) + " px" }

func readPoint(node level.Node) fixed.Point {
	items := node.Required().Items(2)
	if len(items) != 2 {
		node.Fail("expected a point, [x, y]")
		return fixed.Point{}
	}
	return fixed.Point{
		X: items[0].Scaled(Pixel, 0, -maxCoordinate, maxCoordinate),
		Y: items[1].Scaled(Pixel, 0, -maxCoordinate, maxCoordinate),
	}
}

func readPoints(list, round level.Node) []fixed.Point {
	cut, most := round.Scaled(Pixel, 0, 0, maxRadius), maxPoints
	if cut > 0 {
		most = maxRoundedPoints
	}
	var points []fixed.Point
	for _, item := range list.Items(most) {
		points = append(points, readPoint(item))
	}
	if cut == 0 || len(points) < 3 {
		return points
	}
	path := []fixed.Point{points[0]}
	for i := 1; i+1 < len(points); i++ {
		path = appendArc(path, points[i-1], points[i], points[i+1], cut)
	}
	return append(path, points[len(points)-1])
}

// appendArc replaces a corner by the circular arc that leaves its two sides at
// the distance cut from it, or half way along the shorter side.
func appendArc(path []fixed.Point, before, corner, after fixed.Point, cut int64) []fixed.Point {
	in, out := before.Sub(corner), after.Sub(corner)
	cut = min(cut, in.Length()/2, out.Length()/2)
	if cut == 0 {
		return append(path, corner)
	}
	in, out = in.Scale(cut, in.Length()), out.Scale(cut, out.Length())
	// A rational Bézier curve is a circle when its ends and its corner are
	// weighted as the sides are to half the chord.
	chord := in.Sub(out).Length()
	for i := range int64(arcSteps + 1) {
		j := arcSteps - i
		total := cut*(j*j+i*i) + chord*i*j
		p := corner.Add(in.Scale(cut*j*j, total)).Add(out.Scale(cut*i*i, total))
		// Two arcs that meet may miss by a rounding, which would point anywhere.
		if p.Sub(path[len(path)-1]).Length() >= Pixel/2 {
			path = append(path, p)
		}
	}
	return path
}

// readSpiral starts to the right of the centre and winds inwards, clockwise on
// the screen.
func readSpiral(node level.Node) []fixed.Point {
	const turn = 10_000
	node = node.Object("center", "outer", "inner", "turns")
	centre := readPoint(node.Field("center"))
	outer := node.Field("outer").Required().Scaled(Pixel, 0, Pixel, maxRadius)
	inner := node.Field("inner").Required().Scaled(Pixel, 0, 0, outer)
	turns := node.Field("turns").Required().Scaled(turn, turn, turn/100, maxTurns*turn)
	steps := turns*spiralStepsPerTurn/turn + 1
	path := make([]fixed.Point, steps+1)
	for i := range steps + 1 {
		angle := fixed.HalfTurn/2 + fixed.Div(2*fixed.HalfTurn*turns*i, turn*steps)
		path[i] = centre.Add(fixed.Heading(angle, outer+fixed.Div((inner-outer)*i, steps)))
	}
	return path
}
