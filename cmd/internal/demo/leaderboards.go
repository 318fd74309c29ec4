package demo

import (
	"context"
	"errors"
	"fmt"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/design/bot"
	"github.com/tidemark-replay/tidemark/internal/leaderboard"
	"github.com/tidemark-replay/tidemark/internal/store"
)

// entriesPerGame is how many bots enter a game of each first level.
const entriesPerGame = 8

// enterGames fills the board of each game's first level. Only casual bots enter, so that a person can win.
func enterGames(ctx context.Context, w *world, uploads []store.Upload) error {
	for _, game := range w.Games {
		entered := map[string]bool{}
		for _, u := range uploads {
			if len(entered) == entriesPerGame || len(u.Lines) == 0 {
				continue
			}
			start, last := &u.Start, &u.Lines[len(u.Lines)-1]
			isFinished := last.Claim.Outcome == engine.Won || last.Claim.Outcome == engine.Lost
			if start.Game != game.Name || start.Bot != bot.Casual.Name || entered[start.Player] || !isFinished ||
				game.LevelName(start.Level) != game.LevelName(game.Levels[0]) {
				continue
			}
			err := w.Boards.EnterDemo(ctx, start.ID, fmt.Sprintf("Demo bot %d", len(entered)+1))
			// A game with a planted problem is refused, as anyone's would be.
			if _, refused := errors.AsType[leaderboard.Refusal](err); err == nil {
				entered[start.Player] = true
			} else if !refused {
				return err
			}
		}
	}
	return nil
}
