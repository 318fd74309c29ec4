package store

import (
	"context"
	"hash/crc32"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/replay"
)

// A shelf holds the recordings that have one game, level, outcome and build. One small
// index on it serves any mix of those four filters, however few recordings they choose.
//
// Its number is a short hash of each of the four, side by side. Two may collide, so a
// query still tests the columns. Shelves are stored: how they are numbered cannot change.
const (
	shelfPartBits    = 12
	shelfBuildDigits = 4
	// unshelved holds the recordings that await a rerun, and may hold any other.
	unshelved = 0
	// maxShelves is where visiting each shelf stops being quicker than reading the list.
	maxShelves = 1000
)

// shelfOf returns a shelf's number, and a mask of the parts that are given. An empty
// part stands for any.
func shelfOf(game, level string, outcome engine.Outcome, build string) (shelf, mask int64) {
	if len(build) < shelfBuildDigits {
		build = ""
	}
	const all = 1<<shelfPartBits - 1
	for _, part := range []string{game, level, string(outcome), build[:min(len(build), shelfBuildDigits)]} {
		shelf, mask = shelf<<shelfPartBits, mask<<shelfPartBits
		if part != "" {
			shelf, mask = shelf|int64(crc32.ChecksumIEEE([]byte(part))&all), mask|all
		}
	}
	return shelf, mask
}

// hasIndex reports whether an index of its own narrows the filter down.
func (f *Filter) hasIndex() bool {
	return f.Seed != nil || f.Seqs != nil || f.IDPrefix != "" || f.Player != "" ||
		f.Reported || f.Failed || f.Verdict != "" && f.Verdict != replay.Verified
}

// shelved returns the filter's conditions, and among them the shelves to look on where
// that helps. It finds those by hopping through the index from one shelf to the next.
func (f *Filter) shelved(ctx context.Context, q Querier) (*conditions, error) {
	c := f.conditions()
	wanted, mask := shelfOf(f.Game, f.Level, f.Outcome, f.Build)
	if mask == 0 || f.hasIndex() {
		return c, nil
	}
	shelves, err := Collect(ctx, q, ScanOne[int64], `WITH RECURSIVE used (shelf) AS (
			SELECT MIN(shelf) FROM recordings
			UNION ALL
			SELECT (SELECT MIN(shelf) FROM recordings WHERE shelf > used.shelf) FROM used WHERE shelf IS NOT NULL
		) SELECT shelf FROM used WHERE shelf & $1 = $2 LIMIT $3`, mask, wanted, maxShelves)
	c.addIf(len(shelves) < maxShelves, "shelf IN "+Among(append(shelves, unshelved)))
	return c, err
}
