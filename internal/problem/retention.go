package problem

import (
	"context"
	"time"

	"github.com/tidemark-replay/tidemark/internal/store"
)

// Anyone can send an error, so what a problem keeps from retention is bounded.
const (
	// sparedExamples is how many of an open problem's recordings are kept, newest first.
	sparedExamples = 10
	// untouchedGrace is how much longer they are kept if nobody has acted on the problem.
	untouchedGrace = 90 * 24 * time.Hour
)

// Spared returns the function that says which recordings retention must keep, of those that
// have had no line since a time: any with an unread report or one that is joined to an open
// problem, and an open problem's examples. One that is still queued may turn out to be either,
// so it is spared too, which matters most during a reindex.
//
// A page game is rerun from the start of its visit, so a visit is kept whole while any of its games is.
func Spared(idleSince time.Time) func(ctx context.Context, q store.Querier, seqs []int64) ([]int64, error) {
	return func(ctx context.Context, q store.Querier, seqs []int64) ([]int64, error) {
		kept, err := needed(ctx, q, seqs, idleSince)
		if err != nil {
			return nil, err
		}
		visits, err := store.Visits(ctx, q, seqs)
		for i := 0; i < len(visits) && err == nil; i++ {
			var games, neededGames []int64
			isRecent := false
			for _, game := range visits[i] {
				games, isRecent = append(games, game.Seq), isRecent || game.Updated.After(idleSince)
			}
			if neededGames, err = needed(ctx, q, games, idleSince); isRecent || len(neededGames) > 0 {
				kept = append(kept, games...)
			}
		}
		return kept, err
	}
}

func needed(ctx context.Context, q store.Querier, seqs []int64, idleSince time.Time) ([]int64, error) {
	unprocessed, err := store.Unprocessed(ctx, q, seqs)
	if err != nil {
		return nil, err
	}
	list := store.InList(seqs)
	kept, err := store.Collect(ctx, q, store.ScanOne[int64], `
		SELECT recording FROM occurrences AS o WHERE recording IN `+list+`
			AND EXISTS (SELECT 1 FROM problems WHERE id = o.problem AND status = 'open' AND (changed > 0 OR o.seen > $1))
			AND NOT EXISTS (SELECT 1 FROM occurrences WHERE problem = o.problem AND (seen, recording) > (o.seen, o.recording) LIMIT 1 OFFSET $2)
		UNION SELECT recording FROM reports WHERE recording IN `+list+` GROUP BY recording
			HAVING COUNT(*) FILTER (WHERE state = 'unread' OR (SELECT status FROM problems WHERE id = reports.problem) = 'open') > 0`,
		idleSince.Add(-untouchedGrace).UnixMilli(), sparedExamples-1)
	return append(kept, unprocessed...), err
}
