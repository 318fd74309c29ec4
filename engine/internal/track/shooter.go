package track

import (
	"math/bits"

	"github.com/tidemark-replay/tidemark/engine/internal/dice"
)

// Shooter holds the piece to fire and the one after it.
type Shooter struct {
	Loaded, Next Held
	// Choices is how many kinds the latest draw chose among, or 0 before any.
	Choices int
	// Aim is pose.
	Aim int64

	queue    []int
	dequeued int
	dice     dice.Dice
}

// Held is a piece in the shooter.
type Held struct {
	Kind int
	// Queued says that the level's queue gave it, so the rules leave it be.
	Queued bool
}

// Reload moves the next piece up and takes another, from the level's queue
// while that lasts and then from a palette.
func (s *Shooter) Reload(palette Palette) {
	s.Loaded = s.Next
	if s.dequeued < len(s.queue) {
		s.Next = Held{s.queue[s.dequeued], true}
		s.dequeued++
	} else {
		s.draw(&s.Next, palette)
	}
}

// Restrict draws again for each held piece that is not of a palette.
func (s *Shooter) Restrict(palette Palette) {
	for _, held := range [...]*Held{&s.Loaded, &s.Next} {
		if !held.Queued && !palette.Has(held.Kind) {
			s.draw(held, palette)
		}
	}
}

// draw changes nothing if the palette is empty, as it is once a game is won.
func (s *Shooter) draw(held *Held, palette Palette) {
	if palette == 0 {
		return
	}
	s.Choices = bits.OnesCount16(uint16(palette))
	for range s.dice.Roll(s.Choices) {
		palette &= palette - 1
	}
	*held = Held{Kind: bits.TrailingZeros16(uint16(palette))}
}
