package explore

import (
	"time"

	"github.com/tidemark-replay/tidemark/internal/turntable"
)

// Row is a game, or a turn or an event of one.
type Row struct {
	Recording string `json:"recording"`
	// Turn counts from 1, and is 0 unless the row is at a turn. Tick is when that settled, when the
	// event came, or else the game's last.
	Turn  int    `json:"turn,omitempty"`
	Tick  int64  `json:"tick"`
	Event string `json:"event,omitempty"`
	// Group and Value are a chart's grouping and measure here, if it has them and they are known.
	Group any `json:"group,omitempty"`
	Value any `json:"value,omitempty"`

	Received time.Time `json:"received"`
	Level    string    `json:"level"`
	Outcome  string    `json:"outcome"`
	Bot      string    `json:"bot,omitempty"`
}

// row describes a moment. A game with no turn table has only itself as a whole.
func (g *game) row(at moment) Row {
	row := Row{Recording: g.ID, Tick: g.Ticks, Received: g.Received, Level: g.Level, Outcome: outcomeOf(g.Summary), Bot: g.Bot}
	switch at.of {
	case Turns:
		row.Turn, row.Tick = at.index+1, g.table.Measure(turntable.Tick).NumberOr(at.index, 0)
	case Events:
		row.Event, row.Tick = g.table.Events[at.index].Name, g.table.Events[at.index].Tick
	default:
	}
	return row
}
