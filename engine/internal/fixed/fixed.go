// Package fixed owns the engine's integer maths: lengths in fixed point, points,
// and angles with their sines. Floats would not do, because Go fuses
// multiply-add on some processors and not on others.
package fixed

import (
	"math/bits"

	"github.com/tidemark-replay/tidemark/engine"
)

// Pixel is the length of one pixel. Lengths are int64, and the product of two
// fits as long as they stay within ±32,000 pixels.
const Pixel = 1 << 16

// Div returns a/b rounded half away from zero, so that mirrored inputs give
// mirrored results. b is positive.
func Div(a, b int64) int64 {
	if a < 0 {
		return -((b/2 - a) / b)
	}
	return (a + b/2) / b
}

// Abs returns the size of n.
func Abs(n int64) int64 { return max(n, -n) }

// Sqrt returns the square root of n, rounded down.
func Sqrt(n int64) int64 {
	if n <= 0 {
		return 0
	}
	// Newton's method falls towards the root from any guess above it.
	root := int64(1) << ((bits.Len64(uint64(n)) + 1) / 2)
	for {
		next := (root + n/root) / 2
		if next >= root {
			return root
		}
		root = next
	}
}

// SceneLength converts a length for a scene.
func SceneLength(n int64) engine.Length { return engine.Length(Div(n*int64(engine.Pixel), Pixel)) }

// Point is a position or an offset, with y pointing down.
type Point struct{ X, Y int64 }

// Add returns p + q.
func (p Point) Add(q Point) Point { return Point{p.X + q.X, p.Y + q.Y} }

// Sub returns p - q.
func (p Point) Sub(q Point) Point { return Point{p.X - q.X, p.Y - q.Y} }

// Scale returns p times num/den. den is positive.
func (p Point) Scale(num, den int64) Point { return Point{Div(p.X*num, den), Div(p.Y*num, den)} }

// Dot returns the dot product.
func (p Point) Dot(q Point) int64 { return p.X*q.X + p.Y*q.Y }

// Cross returns the cross product, which is positive when q points to the right
// of p on the screen.
func (p Point) Cross(q Point) int64 { return p.X*q.Y - p.Y*q.X }

// Length returns the distance from the origin, rounded down.
func (p Point) Length() int64 { return Sqrt(p.Dot(p)) }

// Scene converts the point for a scene.
func (p Point) Scene() engine.Point { return engine.Point{X: SceneLength(p.X), Y: SceneLength(p.Y)} }
