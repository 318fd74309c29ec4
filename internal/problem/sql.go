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

// changes runs a statement and reports whether it changed a row.
func changes(ctx context.Context, tx *store.Tx, statement string, args ...any) (bool, error) {
	result, err := tx.ExecContext(ctx, statement, args...)
	if err != nil {
		return false, err
	}
	rows, err := result.RowsAffected()
	return rows > 0, err
}

// mustChange is [changes] for a statement whose row has to be there.
func mustChange(ctx context.Context, tx *store.Tx, statement string, args ...any) error {
	changed, err := changes(ctx, tx, statement, args...)
	if err == nil && !changed {
		return store.ErrNotFound
	}
	return err
}

func oneIf(condition bool) int64 {
	if condition {
		return 1
	}
	return 0
}
