package leaderboard

import (
	"bytes"
	"context"
	"errors"

	"github.com/tidemark-replay/tidemark/internal/store"
)

const errCopy = Refusal("somebody else has played this very game already")

// A trace has a hash of what each turn did. Changing an aim a little, or the time between moves,
// leaves it as it was, or else makes another game.
type trace []byte

const turnBytes = 4

// runs returns each run of three turns.
func (t trace) runs() map[string]bool {
	const runBytes = 3 * turnBytes
	runs := map[string]bool{}
	for i := 0; i+runBytes <= len(t); i += turnBytes {
		runs[string(t[i:i+runBytes])] = true
	}
	return runs
}

// copies reports whether a game is an earlier one of the same seed, or has at least half of it. Two
// people's games soon part, so they do not share that many turns.
func (t trace) copies(earlier trace) bool {
	const minSharedRuns = 20
	own, theirs, shared := t.runs(), earlier.runs(), 0
	for run := range theirs {
		if own[run] {
			shared++
		}
	}
	return len(t) > 0 && bytes.Equal(t, earlier) || shared >= minSharedRuns && 2*shared >= len(theirs)
}

// checkEntries returns errCopy if a game copies another player's entry: any with the same moves, and of those
// with the same seed, the best and the nearest in score.
func checkEntries(ctx context.Context, tx *store.Tx, e *Entry, p *played) error {
	const compared = 100
	// A level that deals the same pieces on every seed is copied by its moves alone.
	same, err := store.Collect(ctx, tx, store.ScanOne[int], `SELECT 1 FROM entries WHERE board = $1 AND moves = $2 AND moves <> 0 AND player <> $3 LIMIT 1`,
		e.board, p.moves, e.player)
	if err != nil {
		return err
	} else if len(same) > 0 {
		return errCopy
	}
	for _, from := range []int64{-maxScore, -e.Score} {
		traces, err := store.Collect(ctx, tx, store.ScanOne[[]byte], `SELECT e.trace FROM `+ofStandings+`AND s.behind >= $2 AND s.player <> $3
			ORDER BY s.behind, s.entry LIMIT $4`, e.seedBoard, from, e.player, compared)
		for _, earlier := range traces {
			if p.trace.copies(earlier) {
				return errCopy
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// checkRecordings returns errCopy if a game is one that another player or a bot had uploaded before it, and
// may never have entered. Such a game can be had from a share link.
func (b *Boards) checkRecordings(ctx context.Context, r rules, own *store.Summary, p *played) error {
	const lookedAt, maxReruns = 2000, 5
	page, err := b.store.List(ctx, store.Filter{Game: own.Game, Seed: &own.Seed}, "", lookedAt)
	reruns := 0
	for i := 0; i < len(page.Recordings) && reruns < maxReruns; i++ {
		other := &page.Recordings[i]
		mayBeSame := other.Judged < other.Lines || other.Score == p.Score && other.Turns == p.Turns
		if other.Seq >= own.Seq || playerOf(other) == playerOf(own) && other.Bot == "" || !other.Ended || !mayBeSame || other.Bytes > maxRecordingBytes {
			continue
		}
		reruns++
		switch theirs, err := b.rerun(ctx, r, other.Seq); {
		case errors.Is(err, store.ErrNotFound):
		case err != nil:
			return err
		case theirs.holds && p.trace.copies(theirs.trace):
			return errCopy
		}
	}
	return err
}

// playerOf takes a recording that names no player for one of its own.
func playerOf(r *store.Summary) string {
	if r.Player == "" {
		return "recording " + r.ID
	}
	return r.Player
}
