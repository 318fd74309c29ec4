package maintenance

import (
	"context"
	"slices"

	"github.com/dustin/go-humanize/english"

	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/team"
)

// Uploads wait for each write of a deletion, and it takes room on the disk, so one ends
// at any of these.
const (
	maxWriteRecordings = 64
	maxWriteTurns      = 20_000
	maxWriteBytes      = 4 << 20
)

// A sweeper is a deriver that keeps text which many recordings share. Sweep erases what
// none has any longer.
type sweeper interface {
	Sweep(context.Context) error
}

// Spare returns those of some recordings that must not be deleted.
type Spare func(ctx context.Context, q store.Querier, seqs []int64) ([]int64, error)

// Delete removes the recordings that a filter chooses, with all that was derived
// from them, and returns how many they were. spare may be nil.
func (m *Maintenance) Delete(ctx context.Context, filter store.Filter, spare Spare) (int, error) {
	deleted, err := m.deleteInBatches(ctx, filter, spare)
	for _, deriver := range m.derivers {
		if s, ok := deriver.(sweeper); ok && err == nil {
			err = s.Sweep(ctx)
		}
	}
	return deleted, err
}

// Audit notes in the audit log that the context's visitor has deleted so many recordings, if any. The
// clause that says which must name no player.
func (m *Maintenance) Audit(ctx context.Context, deleted int, which string) error {
	if deleted == 0 {
		return nil
	}
	// What was deleted before an interruption is gone all the same.
	return m.store.Write(context.WithoutCancel(ctx), func(tx *store.Tx) error {
		m.store.MakeRoom(tx)
		return team.Audit(ctx, tx, team.Deletion, "deleted %s %s", english.Plural(deleted, "recording", ""), which)
	})
}

func (m *Maintenance) deleteInBatches(ctx context.Context, filter store.Filter, spare Spare) (deleted int, _ error) {
	var batch []store.Summary
	var turns, bytes int64
	for summary, err := range m.store.Summaries(ctx, filter) {
		if err != nil {
			return deleted, err
		}
		batch, turns, bytes = append(batch, *summary), turns+int64(summary.Turns), bytes+summary.Bytes
		if len(batch) < maxWriteRecordings && turns < maxWriteTurns && bytes < maxWriteBytes {
			continue
		}
		n, err := m.deleteBatch(ctx, filter, batch, spare)
		deleted, batch, turns, bytes = deleted+n, nil, 0, 0
		if err != nil {
			return deleted, err
		}
	}
	n, err := m.deleteBatch(ctx, filter, batch, spare)
	return deleted + n, err
}

func (m *Maintenance) deleteBatch(ctx context.Context, filter store.Filter, batch []store.Summary, spare Spare) (int, error) {
	if len(batch) == 0 {
		return 0, nil
	}
	filter.Seqs = store.SeqsOf(batch)
	candidates, err := choose(ctx, m.store.Reader(), filter, spare)
	if len(candidates) == 0 {
		return 0, err
	}
	// Games that the backfill has not reached take a rerun, so that is done before the write.
	filter.Seqs = store.SeqsOf(candidates)
	tables, err := m.verifier.MissingTables(ctx, filter.Seqs)
	if err != nil {
		return 0, err
	}
	var deleted []int64
	err = m.store.Write(ctx, func(tx *store.Tx) error {
		m.store.MakeRoom(tx)
		// They are chosen again, since an idle recording may just have grown.
		chosen, err := choose(ctx, tx, filter, spare)
		if err != nil {
			return err
		}
		deleted = store.SeqsOf(chosen)
		return m.delete(ctx, tx, deleted, tables)
	})
	if err != nil {
		return 0, err
	}
	return len(deleted), nil
}

// choose returns the recordings that a filter with Seqs chooses, apart from those spared.
func choose(ctx context.Context, q store.Querier, filter store.Filter, spare Spare) ([]store.Summary, error) {
	chosen, err := store.Select(ctx, q, filter)
	if err != nil || spare == nil {
		return chosen, err
	}
	spared, err := spare(ctx, q, filter.Seqs)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(chosen, func(r store.Summary) bool { return slices.Contains(spared, r.Seq) }), nil
}

func (m *Maintenance) delete(ctx context.Context, tx *store.Tx, seqs []int64, missingTables map[store.TurnTableKey][]byte) error {
	for key, table := range missingTables {
		if !slices.Contains(seqs, key.Seq) {
			continue
		}
		if err := m.store.SaveTurnTable(tx, key, table); err != nil {
			return err
		}
	}
	for _, deriver := range m.derivers {
		if err := deriver.Forget(ctx, tx, seqs); err != nil {
			return err
		}
	}
	for _, seq := range seqs {
		if err := m.store.Delete(tx, seq); err != nil {
			return err
		}
	}
	return nil
}
