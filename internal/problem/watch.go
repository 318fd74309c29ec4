package problem

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"slices"
	"strconv"

	"github.com/tidemark-replay/tidemark/internal/store"
)

// Watch is a condition that must never hold in a game.
type Watch struct {
	ID                    int64
	Game, Name, Condition string
	// Environment is that of its problem. Empty is production.
	Environment string
}

func (w *Watch) cause() Cause {
	return Cause{Kind: Watched, Game: w.Game, Title: oneLine(w.Name, MaxTitleRunes), Key: "watch " + strconv.FormatInt(w.ID, 10)}.in(w.Environment)
}

// Breach is the first moment of a recording at which a watch's condition holds. Its Turn is 0
// unless the condition is about turns.
type Breach struct {
	Turn int
	Tick int64
}

// Problem returns the id of a watch's problem and how many recordings have it, or zeros if it has none.
func (w *Watch) Problem(ctx context.Context, q store.Querier) (id, recordings int64, err error) {
	err = q.QueryRowContext(ctx, `SELECT id, recordings FROM problems WHERE fingerprint = $1`, w.cause().fingerprint()).Scan(&id, &recordings)
	if errors.Is(err, sql.ErrNoRows) {
		return 0, 0, nil
	}
	return id, recordings, err
}

// Rename gives a watch's problem, if it has one, the watch's name.
func (w *Watch) Rename(ctx context.Context, tx *store.Tx) error {
	_, err := tx.ExecContext(ctx, `UPDATE problems SET title = $1 WHERE fingerprint = $2`, w.cause().Title, w.cause().fingerprint())
	return err
}

// recountBreaches counts the watches' occurrences again, once all counts have been cleared.
func recountBreaches(ctx context.Context, tx *store.Tx) error {
	kept, err := store.Collect(ctx, tx, func(rows *sql.Rows, o *occurrence) error { return rows.Scan(&o.problem, &o.counted) },
		`SELECT problem, counted FROM occurrences WHERE source = $1`, string(FromWatch))
	for i := 0; i < len(kept) && err == nil; i++ {
		var counted counts
		if err = json.Unmarshal([]byte(kept[i].counted), &counted); err == nil {
			err = counted.apply(ctx, tx, kept[i].problem, +1)
		}
	}
	return err
}

// Save stores what a watch has found in some recordings, in place of what it found there before.
// The breaches are by [store.Summary.Seq]. A recording that has been deleted is passed over.
func (w *Watch) Save(ctx context.Context, tx *store.Tx, checked []int64, breaches map[int64]Breach) error {
	id, _, err := w.Problem(ctx, tx)
	if err != nil {
		return err
	}
	changed, err := store.Collect(ctx, tx, store.ScanOne[int64], `SELECT recording FROM occurrences
		WHERE problem = $1 AND source = $2 AND recording IN `+store.InList(checked), id, string(FromWatch))
	if err != nil {
		return err
	}
	for seq := range breaches {
		changed = append(changed, seq)
	}
	recordings, err := store.Select(ctx, tx, store.Filter{Seqs: append([]int64{}, changed...)})
	for i := 0; i < len(recordings) && err == nil; i++ {
		err = w.saveOne(ctx, tx, &recordings[i], breaches)
	}
	return err
}

func (w *Watch) saveOne(ctx context.Context, tx *store.Tx, recording *store.Summary, breaches map[int64]Breach) error {
	stored, err := occurrencesOf(ctx, tx, recording.Seq)
	if err != nil {
		return err
	}
	id, err := problemFor(ctx, tx, w.cause(), FromWatch, store.Unlimited)
	if err != nil {
		return err
	}
	wanted := slices.DeleteFunc(slices.Clone(stored), func(o occurrence) bool { return o.problem == id && o.source == FromWatch })
	if breach, found := breaches[recording.Seq]; found {
		evidence := Evidence{Turn: breach.Turn, Tick: breach.Tick, Sentence: plain(w.Condition, maxMessageRunes), Watch: w.ID}
		wanted = slices.Insert(wanted, 0, occurrence{problem: id, source: FromWatch, evidence: encode(evidence)})
	}
	return replaceOccurrences(ctx, tx, recording, stored, wanted)
}
