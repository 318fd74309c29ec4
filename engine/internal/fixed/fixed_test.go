package fixed

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/tidemark-replay/tidemark/engine"
)

func TestDivRoundsHalfAwayFromZero(t *testing.T) {
	for a := int64(-50); a <= 50; a++ {
		for b := int64(1); b <= 9; b++ {
			if got, want := Div(a, b), int64(math.Round(float64(a)/float64(b))); got != want {
				t.Errorf("%d / %d = %d, want %d", a, b, got, want)
			}
		}
	}
}

func TestSqrtRoundsDown(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 10_000 {
		root := 1 + r.Int64N(3_037_000_498)>>r.IntN(32)
		if got := [3]int64{Sqrt(root*root - 1), Sqrt(root * root), Sqrt(root*root + 2*root)}; got != [3]int64{root - 1, root, root} {
			t.Fatalf("around %d squared: %v", root, got)
		}
	}
	if Sqrt(-4) != 0 || Sqrt(math.MaxInt64) != 3_037_000_499 {
		t.Errorf("at the extremes: %d and %d", Sqrt(-4), Sqrt(math.MaxInt64))
	}
}

func TestHeadingMatchesMathAndMirrors(t *testing.T) {
	const length = 1000 * Pixel
	for angle := int64(-HalfTurn); angle <= HalfTurn; angle++ {
		sin, cos := math.Sincos(float64(angle) / Radian)
		got := Heading(angle, length)
		if math.Hypot(float64(got.X)-sin*length, float64(got.Y)+cos*length) > 2 {
			t.Fatalf("angle %d: %v, want %.1f, %.1f", angle, got, sin*length, -cos*length)
		}
		if mirror := Heading(-angle, length); mirror != (Point{-got.X, got.Y}) {
			t.Fatalf("angle %d: %v is not the mirror of %v", angle, mirror, got)
		}
		if back := got.Angle(); Wrap(back-angle) != 0 {
			t.Fatalf("angle %d came back as %d", angle, back)
		}
	}
}

func TestAngleMatchesMath(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 10_000 {
		span := int64(32_000*Pixel) >> r.IntN(30)
		p := Point{r.Int64N(2*span+1) - span, r.Int64N(2*span+1) - span}
		if want := math.Atan2(float64(p.X), float64(-p.Y)) * Radian; math.Abs(float64(p.Angle())-want) > 0.51 {
			t.Fatalf("%v points at %d, want %.2f", p, p.Angle(), want)
		}
	}
}

func TestWrapTakesAnyAngle(t *testing.T) {
	for _, c := range [][2]int64{{0, 0}, {HalfTurn, HalfTurn}, {HalfTurn + 1, 1 - HalfTurn}, {-HalfTurn - 1, HalfTurn - 1}, {10*HalfTurn + 7, 7}} {
		if got := Wrap(c[0]); got != c[1] {
			t.Errorf("%d wraps to %d, want %d", c[0], got, c[1])
		}
	}
	for _, angle := range []int64{math.MinInt64, math.MaxInt64} {
		if got := Heading(angle, Pixel).Length(); Abs(Wrap(angle)) > HalfTurn || Abs(got-Pixel) > 2 {
			t.Errorf("%d wraps to %d, with a heading %d long", angle, Wrap(angle), got)
		}
	}
}

func TestPoints(t *testing.T) {
	p, q := Point{3 * Pixel, -4 * Pixel}, Point{Pixel, Pixel}
	if p.Length() != 5*Pixel || p.Dot(q) != -Pixel*Pixel || p.Add(q).Sub(p) != q || q.Scale(-3, 2) != (Point{-3 * Pixel / 2, -3 * Pixel / 2}) {
		t.Errorf("length %d, dot %d, sum %v, scaled %v", p.Length(), p.Dot(q), p.Add(q), q.Scale(-3, 2))
	}
	if up, right := (Point{0, -1}), (Point{1, 0}); up.Cross(right) <= 0 {
		t.Error("right of up should be positive")
	}
	if got := p.Scale(1, 8).Scene(); got != (engine.Point{X: 38, Y: -50}) {
		t.Errorf("0.375, -0.5 px is %v in a scene", got)
	}
}
