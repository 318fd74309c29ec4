package verifier

import (
	"context"
	"errors"
	"slices"

	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/turntable"
)

// MissingTables makes the encoded turn tables that the derivers count for some recordings,
// but that are not stored, because the first release counted games without them. It leaves
// out those that the caller has, and those of recordings that can no longer be rerun.
func (v *Verifier) MissingTables(ctx context.Context, seqs []int64, have ...store.TurnTableKey) (map[store.TurnTableKey][]byte, error) {
	reader := v.config.Store.Reader()
	var keys []store.TurnTableKey
	for _, deriver := range v.config.Derivers {
		// A deriver whose tables cannot be read fails later, and alone.
		counted, err := deriver.Counted(ctx, reader, seqs)
		if errors.Is(err, store.ErrUnavailable) {
			return nil, err
		}
		keys = append(keys, counted...)
	}
	keys = slices.DeleteFunc(keys, func(key store.TurnTableKey) bool { return slices.Contains(have, key) })
	keys, err := store.AbsentTurnTables(ctx, reader, keys)
	if err != nil {
		return nil, err
	}
	tables := map[store.TurnTableKey][]byte{}
	for _, key := range keys {
		table, err := v.tableOf(ctx, key)
		if err != nil && !isPermanent(err) && !errors.Is(err, store.ErrNotFound) {
			return nil, err
		} else if table != nil {
			tables[key] = table.Encode()
		}
	}
	return tables, nil
}

func (v *Verifier) tableOf(ctx context.Context, key store.TurnTableKey) (*turntable.Table, error) {
	stored, err := v.config.Store.LoadSeq(ctx, key.Seq)
	if err != nil {
		return nil, err
	}
	var r Rerun
	err = v.rerun(ctx, &r, stored, key.Lines, rerunOptions{})
	return r.Table, err
}
