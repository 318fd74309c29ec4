package guest

import (
	"slices"

	"github.com/tidemark-replay/tidemark/engine"
)

// lastPieces holds the latest scene's pieces as a flat list, and memory for the next.
type lastPieces struct {
	flat, spare []int64
	room        []engine.Piece
}

// take reports whether a scene's pieces are the same as the one's before.
func (l *lastPieces) take(pieces []engine.Piece) (same bool) {
	if len(pieces) > cap(l.room) {
		l.room = make([]engine.Piece, 0, 2*len(pieces))
	}
	flat := l.spare[:0]
	for i := range pieces {
		p := &pieces[i]
		flat = append(flat, int64(p.ID), int64(p.Kind), int64(p.At.X), int64(p.At.Y), int64(p.Radius),
			p.Angle, int64(p.Distance), int64(len(p.Place)))
		for _, n := range p.Place {
			flat = append(flat, int64(n))
		}
	}
	l.flat, l.spare = flat, l.flat
	return slices.Equal(l.flat, l.spare)
}
