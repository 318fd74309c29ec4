package analytics

import (
	"cmp"
	"context"
	"database/sql"
	"time"

	"github.com/tidemark-replay/tidemark/internal/store"
)

// An entry is a row of the ledger. With the turn table of its lines, it gives exactly what the
// rollups hold for that game.
type entry struct {
	recording, series int64
	received, player  int64
	lines             int
	state             state
	fine              bool
	active            int64
	// release is the symbol under which its frame times are counted.
	release int
}

const entryColumns = `recording, series, received, player, lines, state, fine, active, release`

func scanEntry(rows *sql.Rows, e *entry) error {
	return rows.Scan(&e.recording, &e.series, &e.received, &e.player, &e.lines, &e.state, &e.fine, &e.active, &e.release)
}

func readEntries(ctx context.Context, q store.Querier, recordings ...int64) ([]entry, error) {
	return store.Collect(ctx, q, scanEntry, `SELECT `+entryColumns+` FROM analytics_games WHERE recording IN `+store.InList(recordings))
}

func recordingsOf(entries []entry) []int64 {
	seqs := make([]int64, len(entries))
	for i := range entries {
		seqs[i] = entries[i].recording
	}
	return seqs
}

// tablesOf names the turn tables of those entries that are counted.
func tablesOf(entries []entry) (keys []store.TurnTableKey) {
	for _, e := range entries {
		if e.state.counted() {
			keys = append(keys, store.TurnTableKey{Seq: e.recording, Lines: e.lines})
		}
	}
	return keys
}

func (e *entry) write(ctx context.Context, tx *store.Tx) error {
	_, err := tx.ExecContext(ctx, `INSERT INTO analytics_games (`+entryColumns+`) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)`,
		e.recording, e.series, e.received, e.player, e.lines, int(e.state), store.OneIf(e.fine), e.active, e.release)
	return err
}

func (e *entry) erase(ctx context.Context, tx *store.Tx) error {
	_, err := tx.ExecContext(ctx, `DELETE FROM analytics_games WHERE recording = $1`, e.recording)
	return err
}

// Every time zone's days begin on a quarter of an hour, so that is the unit of time.
const quarterMillis = int64(15 * time.Minute / time.Millisecond)

func (e *entry) quarter() int64 { return floorDiv(e.received, quarterMillis) }

// A span is the length of time that a rollup covers.
type span int

const (
	spanBlock span = iota // 32 days
	spanDay               // in UTC
	spanQuarter
	// spanTimeline is a day too, and holds topicQuarter alone.
	spanTimeline
)

const dayQuarters = 96

func (s span) quarters() int64 { return [...]int64{32 * dayQuarters, dayQuarters, 1, dayQuarters}[s] }

func (s span) startOf(quarter int64) int64 { return floorDiv(quarter, s.quarters()) * s.quarters() }

// A player's hash is below PlayerHashes. Its high bits choose samples of players, and
// its low bits the player's group.
const (
	PlayerHashes = store.PlayerHashes
	PlayerGroups = 32
)

const noPlayer = -1

// PlayerHash stands for a recording's player. A recording that names none has one of its own.
func PlayerHash(r *store.Summary) int64 { return store.HashPlayer(cmp.Or(r.Player, r.ID)) }

func groupOf(player int64) int { return int(player % PlayerGroups) }
