package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"

	"github.com/pressly/goose/v3"

	"github.com/tidemark-replay/tidemark/migrations"
)

// versionTable lists the migrations that have been applied. Its name tells our
// databases from those of other programs that use goose.
const versionTable = "tidemark_migrations"

// schema is how far a database has been set up.
type schema struct {
	empty, current bool
	// moving says that a [Move] to it has begun and not finished.
	moving bool
}

// readSchema refuses a database that this release must not write to.
func readSchema(ctx context.Context, d dialect, db *sql.DB) (schema, error) {
	tables, err := Collect(ctx, db, ScanOne[string], d.traits().tables)
	if err != nil || len(tables) == 0 {
		return schema{empty: true}, err
	}
	if !slices.Contains(tables, versionTable) {
		return schema{}, errors.New("it is another program's database; name a new or empty one")
	}
	var applied int
	if err := db.QueryRowContext(ctx, `SELECT COALESCE(MAX(version_id), 0) FROM `+versionTable).Scan(&applied); err != nil {
		return schema{}, classify(err)
	}
	known := len(migrations.All())
	if applied > known {
		return schema{}, fmt.Errorf("it comes from a newer release (schema %d, and this release knows up to %d) and was left untouched; "+
			"upgrade Tidemark or restore a backup", applied, known)
	}
	return schema{current: applied == known, moving: slices.Contains(tables, movingTable)}, nil
}

// applyMigrations applies each missing one in a transaction, as spell writes it.
func applyMigrations(ctx context.Context, db *sql.DB, kind goose.Dialect, spell func(string) string) error {
	var steps []*goose.Migration
	for i, text := range migrations.All() {
		steps = append(steps, goose.NewGoMigration(int64(i+1), &goose.GoFunc{RunTx: func(ctx context.Context, tx *sql.Tx) error {
			_, err := tx.ExecContext(ctx, spell(text))
			return err
		}}, nil))
	}
	// The provider is not closed, because that would close db.
	provider, err := goose.NewProvider(kind, db, nil,
		goose.WithGoMigrations(steps...), goose.WithTableName(versionTable), goose.WithDisableGlobalRegistry(true))
	if err == nil {
		_, err = provider.Up(ctx)
	}
	return err
}

// movingTable is there from the start of a [Move] until it has succeeded.
const movingTable = "tidemark_moving"
