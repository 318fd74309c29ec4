package shrink

import (
	"slices"
	"strings"

	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/replay"
)

// Only a game knows how its levels place pieces. So this file tries edits that suit any level, and keeps
// one if the game then starts with fewer pieces in its scene and still fails in the same way.

// blanks are the words that commonly stand for an empty cell in a row of text.
var blanks = []string{"-", ".", "_", "0"}

// A board is a level that pieces are being taken off.
type board struct {
	*search
	level  field.Value
	pieces int
}

// dropPieces reports whether it took any off.
func (s *search) dropPieces() bool {
	d := s.best.draft
	// A position lists its pieces, where a built-in level may deal them from the seed.
	level, err := replay.Position(s.ctx, s.engine, &replay.Recording{Start: d.start}, 0)
	if err != nil {
		level, err = replay.Describe(s.engine, d.start.Game).Level(d.start.Level)
	}
	if err != nil || len(d.start.SavedState) > 0 {
		return false
	}
	b := &board{search: s, level: level}
	b.pieces = b.piecesOf(d.start.Level)
	first := b.pieces
	// One piece may be needed only to hold another.
	for before := 0; b.pieces != before; {
		before = b.pieces
		for _, f := range level.Fields() {
			b.dropItems(f.Name)
			b.blankCells(f.Name)
		}
	}
	return b.pieces < first
}

// piecesOf returns -1 for a level that the game refuses, or if it has no scene.
func (b *board) piecesOf(level field.Value) int {
	start := b.best.draft.start
	start.Level = level
	frame, err := replay.Seek(b.ctx, b.engine, &replay.Recording{Start: start}, 0)
	if err != nil || frame.Scene == nil {
		return -1
	}
	return len(frame.Scene.Pieces)
}

// tryList tries the level with other items in one of its lists.
func (b *board) tryList(name string, items []field.Value) bool {
	d := b.best.draft
	d.start.Level = b.level.With(name, field.ListValue(items...))
	pieces := b.piecesOf(d.start.Level)
	taken := pieces >= 0 && pieces < b.pieces && b.try(d, func(ended draft) bool { return len(ended.inputs) <= len(d.inputs) })
	if taken {
		b.level, b.pieces = d.start.Level, pieces
	}
	return taken
}

func (b *board) items(name string) []field.Value { return b.level.Get(name).Items() }

// dropItems shortens a list, such as that of a chain's pieces or of a board's rows.
func (b *board) dropItems(name string) {
	b.dropRuns(func() int { return len(b.items(name)) }, func(from, to int) bool {
		return b.tryList(name, slices.Concat(b.items(name)[:from], b.items(name)[to:]))
	})
}

// blankCells empties cells in a list of rows, whose words or else whose characters are cells.
func (b *board) blankCells(name string) {
	for _, blank := range blanks {
		type cell struct{ row, column int }
		// The last come first, since pieces usually hang from those before them.
		filled := func() (cells []cell) {
			for row, text := range b.items(name) {
				words, _ := cellsOf(text.Text())
				for column, word := range words {
					if word != blank {
						cells = append(cells, cell{row, column})
					}
				}
			}
			slices.Reverse(cells)
			return cells
		}
		blanked := func(cells []cell) []field.Value {
			rows := slices.Clone(b.items(name))
			for _, c := range cells {
				words, gap := cellsOf(rows[c.row].Text())
				words[c.column] = blank
				rows[c.row] = field.StringValue(strings.Join(words, gap))
			}
			return rows
		}
		// If the game takes this for an empty cell, then a board of nothing else has fewer pieces.
		if pieces := b.piecesOf(b.level.With(name, field.ListValue(blanked(filled())...))); pieces < 0 || pieces >= b.pieces {
			continue
		}
		b.dropRuns(func() int { return len(filled()) }, func(from, to int) bool { return b.tryList(name, blanked(filled()[from:to])) })
		return
	}
}

// cellsOf splits a row, and says what joins it again.
func cellsOf(row string) (cells []string, gap string) {
	if words := strings.Fields(row); len(words) > 1 {
		return words, " "
	}
	return strings.Split(row, ""), ""
}
