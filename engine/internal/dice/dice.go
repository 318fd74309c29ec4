// Package dice owns the games' randomness: a PCG whose state is part of the
// game's state.
package dice

import (
	"math/bits"
	"math/rand/v2"

	"github.com/tidemark-replay/tidemark/engine/field"
)

// Dice is a seeded source of random numbers. A copy rolls the same numbers.
type Dice struct {
	pcg     rand.PCG
	scratch [20]byte // for the marshalled PCG, which would otherwise be allocated
}

// New returns dice for a seed.
func New(seed uint64) Dice {
	var d Dice
	d.pcg.Seed(seed, 0x7469_6465_6d61_726b) // "tidemark"
	return d
}

// Roll returns a number from 0 to n-1. It does its own scaling so that games
// depend on no more of the standard library than the PCG itself.
func (d *Dice) Roll(n int) int {
	hi, _ := bits.Mul64(d.pcg.Uint64(), uint64(n))
	return int(hi)
}

// Fields lists the state.
func (d *Dice) Fields(c *field.Codec) {
	state, _ := d.pcg.AppendBinary(d.scratch[:0]) // "pcg:", then two big-endian words; never fails
	var hi, lo uint64
	for i := range 8 {
		hi, lo = hi<<8|uint64(state[4+i]), lo<<8|uint64(state[12+i])
	}
	field.Uint64(c, "hi", &hi)
	field.Uint64(c, "lo", &lo)
	d.pcg.Seed(hi, lo)
}
