package hex

import (
	"iter"
	"math/bits"
	"strconv"
)

// cell is a place on the board, counted from 0 at the top left.
type cell struct{ row, column int }

func (c cell) bit() uint16 { return 1 << c.column }

func (c cell) place() []int { return []int{c.row, c.column} }

func (c cell) String() string {
	return "row " + strconv.Itoa(c.row) + ", column " + strconv.Itoa(c.column)
}

// cells is a set of cells: a mask for each row, in which bit c is column c.
type cells [maxRows]uint16

func (s *cells) has(c cell) bool { return s[c.row]&c.bit() != 0 }

func (s *cells) count() (n int) {
	for row := 0; row < maxRows; row += 2 {
		n += bits.OnesCount32(uint32(s[row]) | uint32(s[row+1])<<16)
	}
	return n
}

// all yields the cells row by row, from the left.
func (s *cells) all() iter.Seq[cell] {
	return func(yield func(cell) bool) {
		for row, mask := range s {
			for ; mask != 0; mask &= mask - 1 {
				if !yield(cell{row, bits.TrailingZeros16(mask)}) {
					return
				}
			}
		}
	}
}

// pushDown moves every cell down a row.
func (s *cells) pushDown() {
	copy(s[1:], s[:])
	s[0] = 0
}

// runs returns the unbroken runs of within that hold a bit of seeds. Each round
// doubles the distance covered, so four cross the widest row.
func runs(seeds, within uint16) uint16 {
	left, right := within, within
	seeds |= left&(seeds>>1) | right&(seeds<<1)
	left, right = left&(left>>1), right&(right<<1)
	seeds |= left&(seeds>>2) | right&(seeds<<2)
	left, right = left&(left>>2), right&(right<<2)
	seeds |= left&(seeds>>4) | right&(seeds<<4)
	left, right = left&(left>>4), right&(right<<4)
	return seeds | left&(seeds>>8) | right&(seeds<<8)
}
