package leaderboard

import (
	"context"
	"slices"

	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/verifier"
)

// Spared returns those of some recordings that retention must keep: the top of each level's board, and of each
// day's. Any seed has a board, so sparing the top of all those would spare every entry. As many of a level's
// entries that no longer hold are kept too, since the deploy that took them off may be undone.
func Spared(ctx context.Context, q store.Querier, seqs []int64) (kept []int64, _ error) {
	entries, err := selectEntries(ctx, q, `entries AS e WHERE recording IN `+store.InList(seqs))
	var boards []int64
	for _, e := range entries {
		boards = append(boards, e.board)
		if e.daily {
			boards = append(boards, e.seedBoard)
		}
	}
	slices.Sort(boards)
	for _, board := range slices.Compact(boards) {
		best, err := top(ctx, q, board, TopPlaces)
		if err != nil {
			return nil, err
		}
		lapsed, err := selectEntries(ctx, q, `entries AS e WHERE board = $1 AND holds = 0 AND hidden = 0 ORDER BY score DESC LIMIT $2`, board, TopPlaces)
		if err != nil {
			return nil, err
		}
		for _, e := range append(best, lapsed...) {
			kept = append(kept, e.Recording)
		}
	}
	return kept, err
}

// Deriver takes deleted recordings off the boards. Entries are players' own choices, so no rerun makes or removes one.
type Deriver struct{}

var _ verifier.Deriver = Deriver{}

// Name implements [verifier.Deriver].
func (Deriver) Name() string { return "leaderboards" }

// Counted implements [verifier.Deriver].
func (Deriver) Counted(context.Context, store.Querier, []int64) ([]store.TurnTableKey, error) {
	return nil, nil
}

// Save implements [verifier.Deriver].
func (Deriver) Save(context.Context, *store.Tx, []*verifier.Rerun) error { return nil }

// Forget implements [verifier.Deriver].
func (Deriver) Forget(ctx context.Context, tx *store.Tx, seqs []int64) error {
	entries, err := selectEntries(ctx, tx, `entries AS e WHERE recording IN `+store.InList(seqs))
	for i := 0; i < len(entries) && err == nil; i++ {
		err = change(ctx, tx, &entries[i], `DELETE FROM entries WHERE id = $1`)
	}
	return err
}

// Reset implements [verifier.Deriver]. A reindex has every entry checked again.
func (Deriver) Reset(ctx context.Context, tx *store.Tx) error {
	_, err := tx.ExecContext(ctx, `UPDATE entries SET checked = ''`)
	return err
}
