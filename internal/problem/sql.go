package problem

import (
	"context"

	"github.com/tidemark-replay/tidemark/internal/store"
)

// each runs statements that take the same arguments, until one fails.
func each(ctx context.Context, tx *store.Tx, statements []string, args ...any) error {
	for _, statement := range statements {
		if _, err := tx.ExecContext(ctx, statement, args...); err != nil {
			return err
		}
	}
	return nil
}

// mustChange is [store.Tx.Changes] for a statement whose row has to be there.
func mustChange(tx *store.Tx, statement string, args ...any) error {
	changed, err := tx.Changes(statement, args...)
	if err == nil && !changed {
		return store.ErrNotFound
	}
	return err
}
