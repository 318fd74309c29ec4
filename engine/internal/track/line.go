package track

import "slices"

// MinRun is the fewest pieces alike that pop.
const MinRun = 3

// Line is the pieces of a game in order, head first.
type Line struct {
	Kinds []uint8
	IDs   []int32
}

// Len returns the number of pieces.
func (l *Line) Len() int { return len(l.Kinds) }

// Insert puts a piece in at an index.
func (l *Line) Insert(index int, id int32, kind int) {
	l.Kinds, l.IDs = slices.Insert(l.Kinds, index, uint8(kind)), slices.Insert(l.IDs, index, id)
}

// Span is the pieces from index From up to but not including To.
type Span struct{ From, To int }

// Len returns the number of pieces.
func (s Span) Len() int { return s.To - s.From }

// Run returns the pieces alike around an index, looking only within a span.
func (l *Line) Run(index int, within Span) Span {
	return l.widen(Span{index, index}, l.Kinds[index], within)
}

// widen adds to a span the pieces of a kind that lie next to it.
func (l *Line) widen(s Span, kind uint8, within Span) Span {
	for s.From > within.From && l.Kinds[s.From-1] == kind {
		s.From--
	}
	for s.To < within.To && l.Kinds[s.To] == kind {
		s.To++
	}
	return s
}

// Matches reports whether the pieces on both sides of a slot are alike. Slot i
// is in front of piece i.
func (l *Line) Matches(slot int) bool {
	return slot > 0 && slot < l.Len() && l.Kinds[slot-1] == l.Kinds[slot]
}

// Palette returns the kinds in the line.
func (l *Line) Palette() (p Palette) {
	for _, kind := range l.Kinds {
		p |= 1 << kind
	}
	return p
}

// Palette is a set of kinds, a bit for each.
type Palette uint16

// WholePalette returns every kind of the level.
func (l *Level) WholePalette() Palette { return 1<<l.Kinds - 1 }

// Has reports whether the palette has a kind.
func (p Palette) Has(kind int) bool { return p>>kind&1 != 0 }
