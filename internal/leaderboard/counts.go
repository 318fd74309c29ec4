package leaderboard

import (
	"context"

	"github.com/tidemark-replay/tidemark/internal/store"
)

// A player's place is one more than the number of higher scores, and counting those would take longer
// as a board grows. So a board keeps a count for each prefix of its scores' hexadecimal digits. A higher
// score first differs at some digit, so the place is a sum of at most 15 counts for each digit.

const (
	scoreDigits = 14
	// maxScore is the most that has a place of its own, and its negative the least.
	maxScore = 1<<(4*scoreDigits-1) - 1
)

// digitsOf returns a number that is never negative and sorts as the score does.
func digitsOf(score int64) int64 { return min(max(score, -maxScore), maxScore) + maxScore }

// prefixOf numbers the prefix that is left when so many digits are cut off.
func prefixOf(digits int64, cut int) int64 { return digits>>(4*cut)<<4 | int64(cut) }

// count adds a score to a board's counts, or with a change of -1 takes it off.
func count(ctx context.Context, tx *store.Tx, board, score, change int64) error {
	for cut := range scoreDigits {
		var left int64
		prefix := prefixOf(digitsOf(score), cut)
		err := tx.QueryRowContext(ctx, `INSERT INTO standing_counts (board, prefix, standings) VALUES ($1, $2, $3) ON CONFLICT (board, prefix)
			DO UPDATE SET standings = standing_counts.standings + excluded.standings RETURNING standings`, board, prefix, change).Scan(&left)
		if err == nil && left == 0 {
			_, err = tx.ExecContext(ctx, `DELETE FROM standing_counts WHERE board = $1 AND prefix = $2`, board, prefix)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// countAbove returns how many of a board's standings have a higher score.
func countAbove(ctx context.Context, q store.Querier, board, score int64) (int64, error) {
	var prefixes []int64
	for cut := range scoreDigits {
		for higher := digitsOf(score)>>(4*cut) + 1; higher%16 != 0; higher++ {
			prefixes = append(prefixes, prefixOf(higher<<(4*cut), cut))
		}
	}
	return sumCounts(ctx, q, board, prefixes)
}

// countAll returns how many standings a board has.
func countAll(ctx context.Context, q store.Querier, board int64) (int64, error) {
	const cut = scoreDigits - 1
	prefixes := make([]int64, 16)
	for digit := range prefixes {
		prefixes[digit] = prefixOf(int64(digit)<<(4*cut), cut)
	}
	return sumCounts(ctx, q, board, prefixes)
}

func sumCounts(ctx context.Context, q store.Querier, board int64, prefixes []int64) (sum int64, err error) {
	err = q.QueryRowContext(ctx, `SELECT COALESCE(SUM(standings), 0) FROM standing_counts WHERE board = $1 AND prefix IN `+store.InList(prefixes), board).Scan(&sum)
	return sum, err
}
