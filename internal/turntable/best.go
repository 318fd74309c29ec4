package turntable

import (
	"context"
	"crypto/sha256"
	"errors"
	"iter"
	"slices"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/replay"
)

// Finding the best move costs about as much as rerunning a whole game, so it is done in
// one game in SampleGames, at one turn in SampleTurns. The recording's id chooses both,
// so every rerun has the same sample.
const (
	SampleGames = 8
	SampleTurns = 8
	// maxSampled bounds the cost of a very long game.
	maxSampled = 64
)

// Sample reports whether a recording is in the sample, and its first turn that is.
func Sample(id string) (first int, sampled bool) {
	sum := sha256.Sum256([]byte(id))
	return int(sum[1] % SampleTurns), sum[0]%SampleGames == 0
}

// AddBestMoves plays a recording again, once all its turns have been added, and sets the
// best points of the sampled ones, from the first that [Sample] gave. Each is found in the
// position before the inputs of the tick at which the turn began.
func (b *Builder) AddBestMoves(ctx context.Context, e replay.Engine, start *replay.Start, lines iter.Seq2[*replay.Line, error], first int) error {
	next, end := first, min(b.table.Turns, SampleTurns*maxSampled)
	if next >= end {
		return nil
	}
	game, err := replay.NewRecorder(ctx, e, *start, replay.Options{SkipInvariants: true})
	if err != nil {
		return err
	}
	defer game.Finish() //nolint:errcheck // it only frees the machine
	var inputs []replay.Line
	for line, err := range lines {
		if err != nil {
			return err
		} else if line.Type != replay.InputLine {
			continue
		}
		for ; next < end && b.began.NumberOr(next, 0) <= line.Tick; next += SampleTurns {
			if err := errors.Join(game.Play(inputs), game.Advance(b.began.NumberOr(next, 0))); err != nil {
				return err
			}
			inputs = inputs[:0]
			moves, err := game.Moves()
			if err != nil {
				return context.Cause(ctx) // a game that cannot advise still has its other measures
			} else if len(moves) > 0 {
				b.best.setNumber(next, max(engine.BestMove(moves).Points, 0))
			}
		}
		if next >= end {
			break
		}
		input := engine.Input{Action: line.Input.Action, Args: slices.Clone(line.Input.Args)}
		inputs = append(inputs, replay.Line{Type: replay.InputLine, Tick: line.Tick, Input: input})
	}
	return nil
}
