package explore

import (
	"context"
	"errors"

	"github.com/tidemark-replay/tidemark/internal/observe"
	"github.com/tidemark-replay/tidemark/internal/page"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/replay"
)

// rerun plays a game on its own build, and gives each turn's states to a function until that
// returns false. It stops early, with no error, if the game can no longer be rerun.
func (e *Explorer) rerun(ctx context.Context, g *game, onTurn observe.TurnFunc) error {
	if page.Describes(g.info) {
		return nil
	}
	stored, err := e.Store.LoadSeq(ctx, g.Seq)
	if err == nil {
		err = e.rerunStored(ctx, stored, onTurn)
	}
	if ctx.Err() != nil || errors.Is(err, store.ErrUnavailable) {
		return errors.Join(context.Cause(ctx), err)
	}
	return nil
}

func (e *Explorer) rerunStored(ctx context.Context, stored *store.Stored, onTurn observe.TurnFunc) error {
	start, lines, err := stored.Open()
	if err != nil {
		return err
	}
	build, err := e.Builds.Engine(ctx, start.Build)
	if err != nil {
		return err
	}
	_, err = replay.RerunLines(ctx, observe.Turns(build, start.Game, onTurn), &start, lines, replay.Options{SkipInvariants: true})
	return err
}
