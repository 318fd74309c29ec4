package store

import (
	"context"
	"crypto/rand"
)

// Secret returns the random secret of that name, which it makes if there is none.
func (s *Store) Secret(ctx context.Context, name string) (string, error) {
	values, err := Collect(ctx, s.reader, ScanOne[string], `SELECT value FROM secrets WHERE name = $1`, name)
	if err != nil {
		return "", err
	} else if len(values) > 0 {
		return values[0], nil
	}
	return s.newSecret(ctx, name, "secrets.value")
}

// ReplaceSecret gives a secret a new random value, which it returns.
func (s *Store) ReplaceSecret(ctx context.Context, name string) (string, error) {
	return s.newSecret(ctx, name, "excluded.value")
}

func (s *Store) newSecret(ctx context.Context, name, winner string) (value string, err error) {
	err = s.Write(ctx, func(tx *Tx) error {
		return tx.QueryRowContext(ctx, `INSERT INTO secrets (name, value) VALUES ($1, $2)
			ON CONFLICT (name) DO UPDATE SET value = `+winner+` RETURNING value`, name, rand.Text()).Scan(&value)
	})
	return value, err
}
