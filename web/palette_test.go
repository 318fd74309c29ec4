package web_test

import (
	"math"
	"testing"

	"github.com/lucasb-eyer/go-colorful"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/web"
)

// ciede2000 is on the usual scale, where black to white is 100. The library
// divides lightness and distances by 100.
func ciede2000(a, b colorful.Color) float64 { return 100 * a.DistanceCIEDE2000(b) }

func TestColourDistanceScale(t *testing.T) {
	if got := ciede2000(colorful.Color{}, colorful.Color{R: 1, G: 1, B: 1}); math.Abs(got-100) > 0.01 {
		t.Errorf("black and white are %.3f apart, want 100", got)
	}
}

// closest returns the least distance between any two colours, and those two.
func closest(t *testing.T, colours []string) (distance float64, pair [2]string) {
	t.Helper()
	distance = math.Inf(1)
	parsed := make([]colorful.Color, len(colours))
	for i, text := range colours {
		var err error
		if parsed[i], err = colorful.Hex(text); err != nil {
			t.Fatal(err)
		}
		for j := range i {
			if d := ciede2000(parsed[i], parsed[j]); d < distance {
				distance, pair = d, [2]string{colours[j], text}
			}
		}
	}
	t.Logf("the closest are %s, %.1f apart", pair, distance)
	return distance, pair
}

// A browser test shows that the gems are painted in these colours.
func TestTheTwelveGemsDifferInColour(t *testing.T) {
	var colours []string
	for kind := range 12 {
		colours = append(colours, web.KindColour(kind))
	}
	if distance, pair := closest(t, colours); distance < 15 {
		t.Errorf("%s are %.1f apart in CIEDE2000, want at least 15", pair, distance)
	}
}

func TestThePlatformsMarksDifferInColour(t *testing.T) {
	var colours []string
	for _, role := range []string{
		engine.MarkPath, engine.MarkBounce, engine.MarkLanded, engine.MarkPopped, engine.MarkFallen, engine.MarkFault,
	} {
		colours = append(colours, web.MarkColour(role))
	}
	if distance, pair := closest(t, colours); distance < 15 {
		t.Errorf("%s are %.1f apart in CIEDE2000, want at least 15", pair, distance)
	}
}

func TestKindsBeyondThePaletteWrapRound(t *testing.T) {
	for kind, like := range map[int]int{12: 0, 29: 5, -1: 11, math.MinInt32: 4} {
		if got, want := web.KindColour(kind), web.KindColour(like); got != want {
			t.Errorf("kind %d is %s, want %s", kind, got, want)
		}
	}
}
