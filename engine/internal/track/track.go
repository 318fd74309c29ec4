// Package track owns what Chimp Chain and Rail share: the track's geometry, the
// level format, the line of pieces, the shooter, and the way that a game on a
// track is scored, ended and shown. How pieces move and how a shot finds its
// place are each game's own.
//
// Every length here, points included, is in hundredths of a pixel, so that state
// reads as pixels. No error builds up from so coarse a unit, because motion is
// worked out from the tick and never summed from rounded steps.
package track

import (
	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/internal/fixed"
)

// Pixel is the length of one pixel.
const Pixel = int64(engine.Pixel)

// Track is a centre line, measured by arc length from its source.
type Track struct {
	// Length is the distance at which it ends.
	Length int64

	corners []corner
	// buckets[distance/bucketLength] is a segment at or before that distance.
	buckets      []int32
	bucketLength int64
}

// corner is where a straight segment begins.
type corner struct {
	at       fixed.Point
	distance int64
	// heading is the segment's, as an angle.
	heading int64
}

// newTrack measures a list of points. The result has no length unless two of
// them differ.
func newTrack(points []fixed.Point) *Track {
	const fine = 256 // segments are summed more finely than they are stored
	t := new(Track)
	var sum int64
	for i, p := range points {
		if i > 0 {
			step := p.Sub(points[i-1])
			if step == (fixed.Point{}) {
				continue
			}
			sum += fixed.Sqrt(step.Dot(step) * fine * fine)
			t.corners[len(t.corners)-1].heading = step.Angle()
		}
		t.Length = fixed.Div(sum, fine)
		t.corners = append(t.corners, corner{at: p, distance: t.Length})
	}
	t.bucketLength = t.Length/int64(2*len(t.corners)+1) + 1
	for i, distance := 0, int64(0); distance <= t.Length; distance += t.bucketLength {
		for i+2 < len(t.corners) && t.corners[i+1].distance <= distance {
			i++
		}
		t.buckets = append(t.buckets, int32(i))
	}
	return t
}

func (t *Track) clamp(distance int64) int64 { return min(max(distance, 0), t.Length) }

// segment returns the segment that holds a distance on the track.
func (t *Track) segment(distance int64) int {
	i := int(t.buckets[distance/t.bucketLength])
	for i+2 < len(t.corners) && t.corners[i+1].distance <= distance {
		i++
	}
	return i
}

// At returns the position at a distance, or at the nearer end for one off the
// track.
func (t *Track) At(distance int64) fixed.Point {
	distance = t.clamp(distance)
	i := t.segment(distance)
	a, b := t.corners[i], t.corners[i+1]
	return a.at.Add(b.at.Sub(a.at).Scale(distance-a.distance, b.distance-a.distance))
}

// Direction returns an offset that points onwards from a distance.
func (t *Track) Direction(distance int64) fixed.Point {
	i := t.segment(t.clamp(distance))
	return t.corners[i+1].at.Sub(t.corners[i].at)
}

// heading returns the angle of [Track.Direction].
func (t *Track) heading(distance int64) int64 { return t.corners[t.segment(t.clamp(distance))].heading }

// Beside returns the point a length to the right of the track at a distance,
// or to the left for a negative length. Past either end it goes straight on.
func (t *Track) Beside(distance, length int64) fixed.Point {
	on := t.Direction(distance)
	size := on.Length()
	right := fixed.Point{X: -on.Y, Y: on.X}
	return t.At(distance).Add(on.Scale(distance-t.clamp(distance), size)).Add(right.Scale(length, size))
}

// ScenePoint converts a point for a scene.
func ScenePoint(p fixed.Point) engine.Point {
	return engine.Point{X: engine.Length(p.X), Y: engine.Length(p.Y)}
}

// ScenePoint is [Track.At] for a scene.
func (t *Track) ScenePoint(distance int64) engine.Point { return ScenePoint(t.At(distance)) }
