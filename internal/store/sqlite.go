package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"time"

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

// migrate tries several times, because goose has no lock for SQLite. Each migration
// is a transaction, so a process that loses a race only has to look again.
func migrate(ctx context.Context, db *sql.DB) (err error) {
	for try := range 8 {
		time.Sleep(time.Duration(try) * 20 * time.Millisecond)
		// The provider is not closed, because that would close db.
		var provider *goose.Provider
		if provider, err = goose.NewProvider(goose.DialectSQLite3, db, migrations.Files,
			goose.WithDisableGlobalRegistry(true), goose.WithAllowOutofOrder(true)); err != nil {
			return err
		}
		if _, err = provider.Up(ctx); err == nil || ctx.Err() != nil {
			break
		}
	}
	return err
}

// Backup copies a database, as it is at one moment, to a new file, and returns the
// file's size. The file appears only when it is whole. Writers are not held up, and
// a database from an older release is copied as it is.
func Backup(ctx context.Context, database, path string) (bytes int64, err error) {
	s, _, err := openReader(ctx, database)
	if err != nil {
		return 0, err
	}
	defer s.Close()
	if _, err := os.Lstat(path); err == nil {
		return 0, fmt.Errorf("%s is there already; a backup never replaces a file, so name a new one", path)
	}
	temp, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".partial-*")
	if err != nil {
		return 0, fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	defer os.Remove(temp.Name())
	defer temp.Close()
	if _, err := s.reader.ExecContext(ctx, `VACUUM INTO $1`, temp.Name()); err != nil {
		return 0, fmt.Errorf("cannot write %s: %w", path, err)
	}
	info, err := temp.Stat()
	if err := errors.Join(err, temp.Sync(), temp.Close()); err != nil {
		return 0, err
	}
	return info.Size(), os.Rename(temp.Name(), path)
}

// Scrub wipes deleted rows from the disk. SQLite overwrites them with zeros, but
// only in its log, so this folds the log into the main file and empties it.
func (s *Store) Scrub(ctx context.Context) error {
	db, err := sql.Open(driverName, writerSource(s.path))
	if err != nil {
		return err
	}
	defer db.Close()
	db.SetMaxOpenConns(1)
	// Writers wait while this waits for readers, so each try gives up soon.
	_, err = db.ExecContext(ctx, `PRAGMA busy_timeout = 500`)
	for try := 0; try < 20 && err == nil; try++ {
		var busy, pages, moved int
		if err = db.QueryRowContext(ctx, `PRAGMA wal_checkpoint(TRUNCATE)`).Scan(&busy, &pages, &moved); err == nil && busy == 0 {
			return nil
		}
		time.Sleep(100 * time.Millisecond)
	}
	return cmp.Or(err, errors.New("the database is busy"))
}

// Size returns the bytes of the database that are in use.
func (s *Store) Size(ctx context.Context) (bytes int64, err error) {
	err = s.reader.QueryRowContext(ctx,
		`SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size`).Scan(&bytes)
	return bytes, classify(err)
}
