package playtest

import (
	"context"
	"time"

	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/internal/design/bot"
	"github.com/tidemark-replay/tidemark/internal/parallel"
	"github.com/tidemark-replay/tidemark/replay"
)

// Side is one level's part in a comparison.
type Side struct {
	Summary
	// Recordings and Results have an item for each seed.
	Recordings []*replay.Recording
	Results    []replay.Result
}

// Compare plays the plan's seeds on each of the levels, in place of its own level
// and without calling OnGame. When the budget is spent it keeps the seeds that every
// level has finished, so the sides always have the same ones; if there are none it
// returns [context.DeadlineExceeded].
func Compare(ctx context.Context, e replay.Engine, plan Plan, budget time.Duration, levels ...field.Value) ([]Side, error) {
	type game struct {
		recording *replay.Recording
		result    replay.Result
	}
	type round struct {
		games []game
		err   error
	}
	playing, stop := context.WithTimeout(ctx, budget)
	defer stop()
	sides := make([]Side, len(levels))
	for r := range parallel.Map(bot.Starts(plan.Start, plan.Games), func(start replay.Start) (r round) {
		r.games = make([]game, len(levels))
		for i := 0; i < len(levels) && r.err == nil; i++ {
			start.Level = levels[i]
			r.games[i].recording, r.games[i].result, r.err = plan.Bot.Play(playing, e, start, bot.Options{LimitTicks: plan.LimitTicks})
		}
		return r
	}) {
		if r.err != nil {
			if outOfTime := playing.Err() != nil && ctx.Err() == nil; outOfTime && len(sides[0].Results) > 0 {
				break
			}
			return nil, r.err
		}
		for i, g := range r.games {
			sides[i].Recordings, sides[i].Results = append(sides[i].Recordings, g.recording), append(sides[i].Results, g.result)
		}
	}
	for i := range sides {
		sides[i].Summary = summarise(sides[i].Results)
		sides[i].Reading = sides[i].reading(replay.Describe(e, plan.Start.Game).EndlessOn(levels[i]))
	}
	return sides, nil
}
