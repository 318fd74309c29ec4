package leaderboard

import (
	"bytes"
	"cmp"
	"context"
	"slices"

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

// copies reports whether a game is an earlier one of the same seed, or has much of it. Two people's games soon
// part, so they do not share that many turns. A very short one is never a copy: a puzzle may have one solution.
func (t trace) copies(earlier trace) bool {
	// A stretch of 10 turns has 8 runs, and one of 22 has 20.
	const some, many = 8, 20
	own, theirs, shared := t.runs(), earlier.runs(), 0
	for run := range theirs {
		if own[run] {
			shared++
		}
	}
	return len(t) >= (some+2)*turnBytes && bytes.Equal(t, earlier) ||
		shared >= some && 4*shared >= 3*len(theirs) || shared >= many && 2*shared >= len(theirs)
}

// checkEntries returns errCopy if a game copies another player's entry on any revision of its level: any with the
// same moves, and of those with the same seed, the best and the nearest in score.
func checkEntries(ctx context.Context, tx *store.Tx, e *Entry, p *played) error {
	const compared = 100
	// A level that deals the same pieces on every seed is copied by its moves alone.
	same, err := store.Collect(ctx, tx, store.ScanOne[int], `SELECT 1 FROM entries WHERE moves = $1 AND moves <> 0 AND game = $2 AND level = $3
		AND player <> $4 LIMIT 1`, p.moves, e.game, e.Level, e.player)
	if err != nil {
		return err
	} else if len(same) > 0 {
		return errCopy
	}
	for _, side := range []string{`<= $5 ORDER BY score DESC`, `> $5 ORDER BY score`, `> $5 ORDER BY score DESC`} {
		traces, err := store.Collect(ctx, tx, store.ScanOne[[]byte], `SELECT trace FROM entries WHERE game = $1 AND level = $2 AND seed = $3 AND player <> $4
			AND score `+side+` LIMIT $6`, e.game, e.Level, int64(e.seed), e.player, e.Score, compared)
		if err != nil {
			return err
		} else if slices.ContainsFunc(traces, func(earlier []byte) bool { return p.trace.copies(earlier) }) {
			return errCopy
		}
	}
	return nil
}

// checkRecordings returns errCopy if a game is one that another player or a bot had uploaded before it, and
// may never have entered. Such a game can be had from a share link.
func (b *Boards) checkRecordings(ctx context.Context, r rules, own *store.Summary, p *played) error {
	const lookedAt, maxReruns = 2000, 5
	page, err := b.store.List(ctx, store.Filter{Game: own.Game, Seed: &own.Seed}, "", lookedAt)
	if err != nil {
		return err
	}
	others := slices.DeleteFunc(page.Recordings, func(other store.Summary) bool {
		return other.Seq >= own.Seq || playerOf(&other) == playerOf(own) && other.Bot == "" || !other.Ended || other.Bytes > maxRecordingBytes
	})
	// One that awaits its verdict may have any score.
	distance := func(other *store.Summary) int64 {
		if other.Judged < other.Lines {
			return 1
		}
		return max(other.Score-p.Score, p.Score-other.Score)
	}
	slices.SortStableFunc(others, func(a, b store.Summary) int { return cmp.Compare(distance(&a), distance(&b)) })
	for i := range min(len(others), maxReruns) {
		switch theirs, err := b.rerun(ctx, r, others[i].Seq, ""); {
		case cannotRerun(ctx, err):
		case err != nil:
			return err
		case theirs.holds && (p.trace.copies(theirs.trace) || p.moves != 0 && p.moves == theirs.moves):
			return errCopy
		}
	}
	return nil
}

// playerOf returns a recording's player. A recording that names none counts as a separate player.
func playerOf(r *store.Summary) string {
	if r.Player == "" {
		return "recording " + r.ID
	}
	return r.Player
}
