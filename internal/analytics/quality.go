package analytics

import (
	"context"
	"crypto/sha256"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/replay"
)

// Finding the best shot costs about as much as rerunning a whole game, so shots are
// judged in one game in SampleGames, at one turn in SampleTurns. The recording's id
// chooses both, so every rerun has the same sample.
const (
	SampleGames = 8
	SampleTurns = 8
	// maxJudged bounds the cost of a very long game.
	maxJudged = 64
)

// sampleOf returns the index of the first turn to judge, if the game has any.
func sampleOf(id string) (first int, sampled bool) {
	sum := sha256.Sum256([]byte(id))
	return int(sum[1] % SampleTurns), sum[0]%SampleGames == 0
}

// judgeShots sets the best points of the sampled turns, from the position before
// the inputs of the tick at which each began.
func (p *played) judgeShots(ctx context.Context, e replay.Engine, r *store.Stored, counted int) error {
	next, sampled := sampleOf(r.ID)
	end := min(len(p.turns), SampleTurns*maxJudged)
	if !sampled || next >= end {
		return nil
	}
	start, lines, err := r.Open()
	if err != nil {
		return err
	}
	game, err := replay.NewRecorder(ctx, e, start, replay.Options{SkipInvariants: true})
	if err != nil {
		return err
	}
	defer game.Finish() //nolint:errcheck // it only frees the machine
	for line, err := range lines {
		if err != nil || line.N > counted {
			return err
		} else if line.Type != replay.InputLine {
			continue
		}
		for ; next < end && p.turns[next].began <= line.Tick; next += SampleTurns {
			if err := game.Advance(p.turns[next].began); err != nil {
				return err
			}
			// A game that cannot advise still has all its other figures.
			moves, err := game.Moves()
			if err != nil {
				return context.Cause(ctx)
			} else if len(moves) > 0 {
				p.turns[next].best = max(engine.BestMove(moves).Points, 0)
			}
		}
		if next >= end {
			break
		}
		if err := game.Advance(line.Tick); err != nil {
			return err
		}
		if err := game.Input(line.Input); err != nil {
			return err
		}
	}
	return nil
}
