// Package store owns the database: recordings, their verdicts, the queue of reruns,
// builds, releases and secrets.
//
// One goroutine does all the writing, and commits what has gathered as a group, so
// a write is durable when its call returns and many share the cost of a sync.
// Packages with tables of their own use [Store.Reader] and [Store.Write].
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"
)

var (
	// ErrNotFound says that there is no such recording or build.
	ErrNotFound = errors.New("not found")
	// ErrUnavailable is matched by a failure that may pass, such as a full disk.
	// Trying again later is safe.
	ErrUnavailable = errors.New("the database is unavailable")
)

// Store is an open database. It is safe for concurrent use.
type Store struct {
	path   string
	reader *sql.DB
	// statements holds the reader's prepared statements, by their text.
	statements sync.Map
	// writer is nil if the store is read-only.
	writer *writer
	queued chan struct{}
}

// Open opens a database and brings its schema up to date. If there is none it
// makes one that only its owner can read.
func Open(ctx context.Context, path string) (*Store, error) {
	// Only a new file is opened here: closing a live one would drop SQLite's locks.
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err == nil {
		err = file.Close()
	}
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, fmt.Errorf("cannot create the database: %w", err)
	}
	return OpenExisting(ctx, path)
}

// OpenExisting is [Open] for a database that must be there already.
func OpenExisting(ctx context.Context, path string) (*Store, error) {
	s, current, err := openReader(ctx, path)
	if err != nil {
		return nil, err
	}
	db, err := sql.Open(driverName, writerSource(path))
	if err == nil && !current {
		if err = migrate(ctx, db); err != nil {
			db.Close()
		}
	}
	if err != nil {
		s.Close()
		return nil, fmt.Errorf("database %s: %w", path, err)
	}
	s.writer = startWriter(db)
	return s, nil
}

// OpenReadOnly opens a database without creating or changing it. A server may be
// using it.
func OpenReadOnly(ctx context.Context, path string) (*Store, error) {
	s, current, err := openReader(ctx, path)
	if err == nil && !current {
		s.Close()
		return nil, fmt.Errorf(`database %s is empty or from an older release; "tidemark serve" brings it up to date`, path)
	}
	return s, err
}

// openReader also reports whether the schema is up to date.
func openReader(ctx context.Context, path string) (s *Store, current bool, err error) {
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, false, fmt.Errorf("there is no database at %s; name one with --db", path)
	} else if err == nil && info.IsDir() {
		return nil, false, fmt.Errorf("%s is a folder; --db names the database's file", path)
	}
	s = &Store{path: path, queued: make(chan struct{}, 1)}
	if s.reader, err = sql.Open(driverName, readerSource(path)); err != nil {
		return nil, false, err
	}
	const connections = 16
	s.reader.SetMaxOpenConns(connections)
	s.reader.SetMaxIdleConns(connections)
	if current, err = checkSchema(ctx, s.reader); err != nil {
		s.Close()
		return nil, false, fmt.Errorf("database %s: %w", path, err)
	}
	return s, current, nil
}

// Close waits for the writes under way and closes the database.
func (s *Store) Close() error {
	// The writer goes last, since only it can fold the log into the main file.
	err := s.reader.Close()
	if s.writer != nil {
		err = errors.Join(err, s.writer.close())
	}
	return err
}

// Reader returns the pool of read-only connections.
func (s *Store) Reader() *sql.DB { return s.reader }

// prepared returns a reader's statement for a query that is run often.
func (s *Store) prepared(ctx context.Context, query string) (*sql.Stmt, error) {
	if stmt, ok := s.statements.Load(query); ok {
		return stmt.(*sql.Stmt), nil
	}
	stmt, err := s.reader.PrepareContext(ctx, query)
	if err != nil {
		return nil, err
	}
	first, raced := s.statements.LoadOrStore(query, stmt)
	if raced {
		stmt.Close()
	}
	return first.(*sql.Stmt), nil
}

// Querier is what both [Store.Reader] and a [Tx] can do.
type Querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

// Collect runs a query and returns what scan makes of each row.
func Collect[T any](ctx context.Context, q Querier, scan func(*sql.Rows, *T) error, query string, args ...any) ([]T, error) {
	rows, err := q.QueryContext(ctx, query, args...)
	return collect(rows, err, scan)
}

func collect[T any](rows *sql.Rows, err error, scan func(*sql.Rows, *T) error) (list []T, _ error) {
	if err != nil {
		return nil, classify(err)
	}
	defer rows.Close()
	for rows.Next() {
		var item T
		if err := scan(rows, &item); err != nil {
			return nil, err
		}
		list = append(list, item)
	}
	return list, classify(rows.Err())
}

// ScanOne is the scan function of [Collect] for rows of one column.
func ScanOne[T any](rows *sql.Rows, value *T) error { return rows.Scan(value) }
