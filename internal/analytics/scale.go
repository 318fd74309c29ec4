package analytics

import (
	"math"
	"math/bits"
)

// A scale puts any number in one of a few hundred bands. Below 2^(scale+1) each
// number has its own, and after that each doubling has 2^scale.
type scale uint

const (
	// progressScale is for turn numbers and seconds.
	progressScale scale = 5
	// factScale is for a fact's values, counted in its steps.
	factScale scale = 4
)

func (s scale) band(n int64) int {
	if n < 0 {
		return ^s.band(^n)
	}
	shift := max(bits.Len64(uint64(n))-int(s)-1, 0)
	return shift<<s + int(n>>shift)
}

// bounds returns the least and the greatest number of a band.
func (s scale) bounds(band int) (low, high int64) {
	if band < 0 {
		low, high = s.bounds(^band)
		return ^high, ^low
	}
	shift := max(band>>s-1, 0)
	low = int64(band-shift<<s) << shift
	return low, low + (1<<shift - 1)
}

// floorDiv divides by a positive number, rounding down.
func floorDiv(n, by int64) int64 {
	if n < 0 {
		return ^(^n / by)
	}
	return n / by
}

// ratio is 0 where there is nothing to divide by.
func ratio(n, by int64) float64 {
	if by <= 0 {
		return 0
	}
	return float64(n) / float64(by)
}

// SectorDegrees is the width of a sector of the aim rose.
const SectorDegrees = 5

// sectorOf returns the first degree of an aim's sector, from -180 to 175.
func sectorOf(angle int64) int {
	sector := int(math.Floor(math.Mod(float64(angle)/10_000*180/math.Pi, 360) / SectorDegrees))
	return (sector*SectorDegrees+540+360)%360 - 180
}
