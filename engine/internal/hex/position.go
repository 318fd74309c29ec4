package hex

import (
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/engine/internal/level"
)

// Position is [engine.Positioner.Position], for the board and the shooter. It
// leaves out a shot in the air, and any piece that a level may not have, which
// only a lost game or faulty rules can hold.
func (g *Game) Position(began field.Value) field.Value {
	b := g.board
	b.filled[b.rows-1] = 0
	for row, mask := range b.unheld() {
		b.filled[row] &^= mask
	}
	// An empty board keeps a row, which says its parity.
	b.height = min(max(b.height, 1), b.rows-1)
	var rows []field.Value
	for _, text := range b.text() {
		rows = append(rows, field.StringValue(text))
	}
	position := level.With(began, "name", field.Value{})
	position = level.With(position, "rows", field.ListValue(rows...))
	return level.With(position, "queue", level.KindsValue(append([]int{g.loaded, g.next}, g.level.queue[g.queued:]...)))
}

// unheld returns the pieces that hang from nothing, as the invariants see them.
// So a build with faulty rules takes the same levels as a sound one.
func (b *board) unheld() cells {
	pieces := b.picture(&b.filled)
	loose := pieces.unheld()
	return loose.cells()
}
