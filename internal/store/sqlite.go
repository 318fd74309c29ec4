package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"

	"github.com/pressly/goose/v3"
	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"github.com/tidemark-replay/tidemark/migrations"
)

// This file holds all that is particular to SQLite.

const (
	driverName = "sqlite"
	beginWrite = "BEGIN IMMEDIATE"
)

func source(path, options string) string {
	// Another process, such as an import, may hold the write lock for a while.
	return "file:" + (&url.URL{Path: filepath.ToSlash(filepath.Clean(path))}).EscapedPath() + "?_pragma=busy_timeout(30000)&" + options
}

func readerSource(path string) string { return source(path, "mode=ro") }

// writerSource syncs at every commit, since clients delete what is acknowledged.
func writerSource(path string) string {
	return source(path, "mode=rw&_txlock=immediate&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_pragma=foreign_keys(1)"+
		"&_pragma=cache_size(-16384)&_pragma=temp_store(MEMORY)&_pragma=journal_size_limit(67108864)&_pragma=secure_delete(1)")
}

// classify makes an error match [ErrUnavailable] if it may pass.
func classify(err error) error {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok && !errors.Is(err, ErrUnavailable) {
		switch failure.Code() & 0xff {
		case codes.SQLITE_FULL, codes.SQLITE_IOERR, codes.SQLITE_READONLY, codes.SQLITE_BUSY, codes.SQLITE_LOCKED,
			codes.SQLITE_CANTOPEN, codes.SQLITE_NOMEM:
			return fmt.Errorf("%w: %w", ErrUnavailable, err)
		}
	}
	return err
}

// checkSchema reports whether every migration has been applied, and refuses a
// database that this release must not write to.
func checkSchema(ctx context.Context, db *sql.DB) (current bool, err error) {
	tables, err := Collect(ctx, db, ScanOne[string], `SELECT name FROM sqlite_schema WHERE type = 'table'`)
	if err != nil || len(tables) == 0 {
		return false, err
	}
	if !slices.Contains(tables, goose.DefaultTablename) {
		return false, errors.New("it is another program's database; name a new file with --db")
	}
	applied, err := Collect(ctx, db, ScanOne[int64], `SELECT version_id FROM `+goose.DefaultTablename+` WHERE version_id > 0`)
	if err != nil {
		return false, err
	}
	files, err := fs.Glob(migrations.Files, "*.sql")
	if err != nil {
		return false, err
	}
	newest, err := goose.NumericComponent(slices.Max(files))
	if len(applied) > 0 && slices.Max(applied) > newest {
		return false, fmt.Errorf("it comes from a newer release (schema %d, and this release knows up to %d) and was left untouched; "+
			"upgrade Tidemark or restore a backup", slices.Max(applied), newest)
	}
	return len(applied) == len(files), err
}

func migrate(ctx context.Context, db *sql.DB) error {
	// The provider is not closed, because that would close db.
	provider, err := goose.NewProvider(goose.DialectSQLite3, db, migrations.Files,
		goose.WithDisableGlobalRegistry(true), goose.WithAllowOutofOrder(true))
	if err == nil {
		_, err = provider.Up(ctx)
	}
	return err
}

// Backup writes a copy of the database, as it is at one moment, to a new file. The
// file appears only when it is whole. Writers are not held up.
func (s *Store) Backup(ctx context.Context, path string) error {
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("%s is there already; a backup never replaces a file, so name a new one", path)
	}
	temp, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".partial-*")
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	defer os.Remove(temp.Name())
	defer temp.Close()
	if _, err := s.reader.ExecContext(ctx, `VACUUM INTO $1`, temp.Name()); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	if err := errors.Join(temp.Sync(), temp.Close()); err != nil {
		return err
	}
	return os.Rename(temp.Name(), path)
}

// Size returns the bytes of the database that are in use.
func (s *Store) Size(ctx context.Context) (bytes int64, err error) {
	err = s.reader.QueryRowContext(ctx,
		`SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size`).Scan(&bytes)
	return bytes, classify(err)
}
