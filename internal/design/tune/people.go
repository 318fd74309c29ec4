package tune

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/internal/analytics"
	"github.com/tidemark-replay/tidemark/internal/catalog"
	"github.com/tidemark-replay/tidemark/internal/design/levels"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/turntable"
	"github.com/tidemark-replay/tidemark/replay"
)

// Match is how people and a bot fare on one revision of a level: their win rates, or on an endless level their mean turns.
type Match struct {
	Level    string             `json:"level"`
	Revision string             `json:"revision"`
	People   analytics.Estimate `json:"people"`
	Bot      analytics.Estimate `json:"bot"`
}

// AgainstPeople has a bot play the built-in and published levels that people have played most, until a budget
// is spent. They are endless if the plan's level is, and otherwise not. The matches say how far a value that was tuned for the bot will suit people.
func AgainstPeople(ctx context.Context, db *store.Store, games *catalog.Catalog, e replay.Engine, plan *Plan, budget time.Duration) ([]Match, error) {
	const mostLevels, botGames = 12, 96
	selection, err := analytics.ParseSelection(map[string][]string{"game": {plan.Game}, "players": {analytics.People}})
	if err != nil {
		return nil, err
	}
	view, err := analytics.New(db, games).View(ctx, selection, time.Now())
	if err != nil {
		return nil, err
	}
	all, info := view.Levels(), replay.Describe(e, plan.Game)
	endless := info.EndlessOn(plan.Level)
	ofPeople := func(l *analytics.Level) analytics.Estimate {
		if endless {
			return l.People.MeanTurns
		}
		return l.People.WinRate
	}
	played := slices.DeleteFunc(slices.Clone(all.Levels), func(l analytics.Level) bool { return l.Endless != endless || ofPeople(&l).Of < analytics.CurveGames })
	slices.SortStableFunc(played, func(a, b analytics.Level) int { return cmp.Compare(b.People.Games, a.People.Games) })

	playing, stop := context.WithTimeout(ctx, budget)
	defer stop()
	bots := map[analytics.LevelName]analytics.Estimate{}
	for i := 0; i < len(played) && len(bots) < mostLevels && playing.Err() == nil; i++ {
		level, err := contentOf(ctx, db, info, played[i].LevelName)
		if errors.Is(err, store.ErrNotFound) {
			continue
		} else if err != nil {
			return nil, err
		}
		// A level that this build refuses, or that runs out of time, has no match.
		if results, err := playGames(playing, e, plan.Bot, replay.Start{Game: plan.Game, Level: level, Seed: 1}, botGames, 0, nil); err == nil {
			bots[played[i].LevelName] = easeOf(results, endless)
		}
	}
	var matches []Match
	for _, l := range all.Levels {
		if ease, ok := bots[l.LevelName]; ok {
			matches = append(matches, Match{l.Level, l.Revision, ofPeople(&l), ease})
		}
	}
	return matches, context.Cause(ctx)
}

func contentOf(ctx context.Context, db *store.Store, info *engine.Info, name analytics.LevelName) (field.Value, error) {
	if own, err := info.Level(field.StringValue(name.Level)); err == nil && turntable.Revision(info, own) == name.Revision {
		return own, nil
	}
	return levels.Content(ctx, db.Reader(), info.Name, name.Revision)
}

func easeOf(results []replay.Result, endless bool) analytics.Estimate {
	var wins, turns analytics.Sample
	for i := range results {
		turns.Add(int64(i), float64(results[i].Turns), 1)
		if results[i].Outcome == engine.Won {
			wins.Add(int64(i), 1, 1)
		} else {
			wins.Add(int64(i), 0, 1)
		}
	}
	if endless {
		return turns.Mean()
	}
	return wins.Share()
}
