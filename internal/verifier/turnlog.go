package verifier

import (
	"fmt"
	"strconv"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/internal/terminal"
	"github.com/tidemark-replay/tidemark/replay"
)

// appendTurn appends a turn's line of the turn log. Its game, seed and level are
// what the play page needs to open the same game.
func appendTurn(b []byte, start *replay.Start, turn *replay.Turn) []byte {
	b = fmt.Appendf(b, "recording=%.8s game=%s seed=%d", start.ID, terminal.Safe(start.Game), start.Seed)
	if start.Level.Kind() == field.KindString {
		b = fmt.Appendf(b, " level=%+q", start.Level.Text())
	}
	b = fmt.Appendf(b, " turn=%d piece=%d landed=", turn.Number, turn.Piece)
	for i, n := range turn.Landed {
		if i > 0 {
			b = append(b, ',')
		}
		b = strconv.AppendInt(b, int64(n), 10)
	}
	if len(turn.Landed) == 0 {
		b = append(b, "miss"...)
	}
	b = fmt.Appendf(b, " popped=%d fallen=%d score=%d", turn.Popped, turn.Fallen, turn.Score)
	for _, fact := range turn.Facts {
		if fact.Name == engine.FactRows || fact.Name == engine.FactParity {
			b = fmt.Appendf(b, " %s=%d", fact.Name, fact.Value)
		}
	}
	return append(b, '\n')
}
