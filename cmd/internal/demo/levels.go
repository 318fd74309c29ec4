package demo

import (
	"context"
	"time"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/internal/design/levels"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/turntable"
)

// The demo has a trial of an easier revision of one level.
const (
	trialGame, trialLevel = "chimpchain", "pyramid"
	trialDays             = 14
	trialShare            = 50
)

// easier returns the revision that is on trial.
func easier(level field.Value) field.Value {
	tenths, _ := level.Get("speed").Scaled(10)
	kinds, _ := level.Get("kinds").Int()
	return level.With("speed", field.DecimalValue(tenths*4/5, 1)).With("kinds", field.IntValue(kinds-1))
}

// levelAt returns the level that the player was given so long ago.
func (p *player) levelAt(age time.Duration) field.Value {
	if len(p.game.Levels) == 0 {
		return field.Value{}
	}
	level := p.game.Levels[p.level%len(p.game.Levels)]
	if name := level.Get("name"); p.game.Name != trialGame || name.Text() != trialLevel || age >= trialDays*day {
		return name
	}
	tried := easier(level)
	trial := levels.Trial{Game: trialGame, Revision: turntable.Revision(nil, tried)}
	if trial.Includes(store.HashPlayer(p.id), trialShare) {
		return tried
	}
	return level.Get("name")
}

// trialIndex returns the place among a game's levels of the one on trial, or -1.
func trialIndex(game *engine.Info) int {
	for i, level := range game.Levels {
		if game.Name == trialGame && game.LevelName(level) == trialLevel {
			return i
		}
	}
	return -1
}

// publishTrial leaves a level alone if someone has published it already.
func publishTrial(ctx context.Context, w *world) error {
	publisher := &levels.Publisher{Store: w.Store, Builds: w.Builds, Now: func() time.Time { return w.now.Add(-trialDays * day) }}
	for _, game := range w.Games {
		i := trialIndex(&game)
		if i < 0 {
			continue
		}
		published, err := levels.Read(ctx, w.Store.Reader(), game.Name)
		if err == nil && published.Level(trialLevel).Version() == 0 {
			_, err = publisher.Publish(ctx, game.Name, easier(game.Levels[i]), trialShare, levels.AnyVersion)
		}
		return err
	}
	return nil
}
