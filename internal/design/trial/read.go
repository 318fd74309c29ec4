package trial

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/internal/analytics"
	"github.com/tidemark-replay/tidemark/internal/catalog"
	"github.com/tidemark-replay/tidemark/internal/design/levels"
	"github.com/tidemark-replay/tidemark/internal/page"
	"github.com/tidemark-replay/tidemark/internal/store"
)

// DesignOf describes a trial of a game, whose newest build info is of. The level is the one on trial.
func DesignOf(t *levels.Trial, level field.Value, info *engine.Info) Design {
	began := t.Phases[0].Setting
	d := Design{Trial: new(*t), NewLevel: t.Control == "" && began.IsNew, Next: began.Next, Endless: info.EndlessOn(level), Opaque: page.Describes(info)}
	d.Control = cmp.Or(t.Control, began.BuiltIn)
	return d
}

// Read works out how a trial stands among some players, who are as in an [analytics.Selection]. It starts no engine.
func Read(ctx context.Context, db *store.Store, games *catalog.Catalog, d Design, players string, now time.Time) (Result, error) {
	t := tally{d, map[int64]*player{}}
	until := cmp.Or(d.Ended, now).Add(2 * Window)
	if err := analytics.New(db, games).EachAttempt(ctx, d.Game, players, d.Began(), until, t.add); err != nil {
		return Result{}, err
	}
	if slices.Contains(d.measures(), Length) {
		if err := t.readLengths(ctx, db); err != nil {
			return Result{}, err
		}
	}
	return t.result(now), nil
}

func (t *tally) readLengths(ctx context.Context, db *store.Store) error {
	const batch = 1000
	byRecording, seqs := map[int64]*player{}, []int64(nil)
	for _, p := range t.players {
		byRecording[p.first.Recording], seqs = p, append(seqs, p.first.Recording)
	}
	for some := range slices.Chunk(seqs, batch) {
		lengths, err := store.Lengths(ctx, db.Reader(), some)
		if err != nil {
			return err
		}
		for seq, length := range lengths {
			byRecording[seq].length = time.Duration(length.Ticks) * time.Second / engine.TicksPerSecond
		}
	}
	return nil
}
