package leaderboard

import (
	"context"

	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/replay"
)

// Replay is what it takes to play an entry again on the current build, and nothing else.
type Replay struct {
	Name  string      `json:"name"`
	Score int64       `json:"score"`
	Seed  uint64      `json:"seed,string"`
	Level field.Value `json:"level"`
	// Ticks is how long it lasts.
	Ticks  int64   `json:"ticks"`
	Inputs []Input `json:"inputs"`
}

// Input is one of a [Replay].
type Input struct {
	Tick   int64   `json:"tick"`
	Action string  `json:"action"`
	Args   []int64 `json:"args"`
}

// Replay returns the replay of one of a game's entries, or [store.ErrNotFound], or a [Refusal] for today's daily game.
func (b *Boards) Replay(ctx context.Context, game string, id int64) (*Replay, error) {
	e, err := store.Only(selectEntries(ctx, b.store.Reader(), `entries AS e WHERE id = $1 AND game = $2 AND holds = 1 AND hidden = 0`, id, game))
	if err != nil {
		return nil, err
	} else if !e.Watchable {
		return nil, Refusal("a daily game can be watched once its day is over")
	}
	summary, err := store.Only(store.Select(ctx, b.store.Reader(), store.Filter{Seqs: []int64{e.Recording}}))
	if err != nil {
		return nil, err
	}
	stored, err := b.store.ViewOf(ctx, &summary)
	if err != nil {
		return nil, err
	}
	start, lines, err := stored.Open()
	if err != nil {
		return nil, err
	}
	r := &Replay{Name: e.Name, Score: e.Score, Seed: e.seed, Level: start.Level, Inputs: []Input{}}
	if start.Level.IsZero() {
		// Another level may have become the first since.
		r.Level = levelNamed(e.Level)
	}
	for line, err := range lines {
		switch {
		case err != nil:
			return nil, err
		case line.Type == replay.InputLine:
			r.Inputs = append(r.Inputs, Input{line.Tick, line.Input.Action, append([]int64{}, line.Input.Args...)})
		case line.Type == replay.EndLine:
			r.Ticks = line.Tick
		}
	}
	return r, nil
}
