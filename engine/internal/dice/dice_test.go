package dice

import (
	"math"
	"slices"
	"testing"

	"github.com/tidemark-replay/tidemark/engine/field"
)

func rolls(d *Dice) (list []int) {
	for range 8 {
		list = append(list, d.Roll(1000))
	}
	return list
}

// A change here changes every game, and could come from a new Go.
func TestRollsArePinned(t *testing.T) {
	d := New(math.MaxUint64)
	if got, want := rolls(&d), []int{150, 403, 81, 220, 705, 20, 502, 328}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestRollsAreEvenFromTheFirst(t *testing.T) {
	const sides, seeds = 6, 60_000
	var counts [sides]int
	for seed := range uint64(seeds) {
		d := New(seed)
		counts[d.Roll(sides)]++
	}
	// 400 is more than four standard deviations.
	if slices.Min(counts[:]) < seeds/sides-400 || slices.Max(counts[:]) > seeds/sides+400 {
		t.Errorf("the first rolls of neighbouring seeds fall as %v", counts)
	}
}

func TestCopiesAndRestoredDiceRollAlike(t *testing.T) {
	d, restored := New(1), New(2)
	rolls(&d)
	copied := d
	var c field.Codec
	state, err := field.Decode(c.Write(d.Fields))
	if err == nil {
		err = c.Read(state, restored.Fields)
	}
	if err != nil {
		t.Fatal(err)
	}
	if want := rolls(&copied); !slices.Equal(rolls(&d), want) || !slices.Equal(rolls(&restored), want) {
		t.Errorf("listing or restoring %s changed the rolls", state)
	}
}
