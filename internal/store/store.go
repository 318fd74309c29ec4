// Package store owns the database: recordings, their verdicts and turn tables, the
// queues of work on them, builds, releases and secrets.
//
// One goroutine does all the writing, and commits what has gathered as a group, so
// a write is durable when its call returns and many share the cost of a sync.
// Packages with tables of their own use [Store.Reader] and [Store.Write].
//
// The database is a SQLite file, or a PostgreSQL database that many processes share.
// Queries are written once for both; a [dialect] has what differs.
package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"strconv"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"
)

var (
	// ErrNotFound says that there is no such recording or build.
	ErrNotFound = errors.New("not found")
	// ErrDamaged is matched by the error of a recording whose stored lines cannot be read.
	ErrDamaged = errors.New("the recording is damaged")
	// ErrUnavailable is matched by a transient failure, such as a full disk.
	// Trying again later is safe.
	ErrUnavailable = errors.New("the database is unavailable")
)

// classify makes an error match [ErrUnavailable] if it is transient. PostgreSQL's do so
// already, as they come from its driver.
func classify(err error) error {
	if err != nil && !errors.Is(err, ErrUnavailable) && (isTransientInSQLite(err) || errors.Is(err, sql.ErrConnDone)) {
		return fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	return err
}

// Store is an open database. It is safe for concurrent use.
type Store struct {
	dialect dialect
	reader  *sql.DB
	// statements holds the reader's prepared statements, by their text.
	statements sync.Map
	// writer and uploader are nil if the store is read-only. They are the same unless
	// the database can take uploads from several processes at one time.
	writer, uploader    *writer
	queued, inboxQueued signal
	roundRobin          roundRobin
	// views counts the memory of the recordings that requests hold.
	views *semaphore.Weighted
	// lastUpload is when this process was last given one, in milliseconds since 1970.
	lastUpload atomic.Int64
	// diskFull says that the disk cannot spare a whole reserve.
	diskFull atomic.Bool
	// scratch is a folder to remove on closing, if the store reads a copy.
	scratch string
}

// Open opens a database and brings its schema up to date. The address is a file's path
// or begins with postgres://. A missing file is made so that only its owner can read it,
// except on Windows, where it has its folder's permissions.
func Open(ctx context.Context, address string) (*Store, error) {
	return openWritable(ctx, address, createIfMissing)
}

// OpenExisting is [Open] for a database that must be there already.
func OpenExisting(ctx context.Context, address string) (*Store, error) {
	return openWritable(ctx, address, readWrite)
}

// An openMode says what a process will do with a database.
type openMode int

const (
	readOnly openMode = iota
	readWrite
	createIfMissing
)

func openWritable(ctx context.Context, address string, mode openMode) (*Store, error) {
	// Even opening a file takes a little room.
	diskFull := !onPostgres(address) && sqliteFile(address).releaseReserve(reserveSlackBytes/4)
	s, found, err := openReader(ctx, address, mode)
	if err != nil {
		return nil, err
	}
	s.diskFull.Store(diskFull)
	switch {
	case found.empty && mode != createIfMissing:
		err = errEmpty
	case !found.current:
		err = s.dialect.migrate(ctx)
	}
	if err == nil {
		s.writer, err = startWriter(s.dialect, false)
	}
	s.uploader = s.writer
	if err == nil && s.dialect.traits().sharesUploads {
		s.uploader, err = startWriter(s.dialect, true)
	}
	if err != nil {
		return nil, s.refuse(err)
	}
	return s, nil
}

var errEmpty = errors.New(`it is empty; check --db, or set it up with "tidemark serve"`)

// OpenReadOnly opens a database without creating or changing it. A server may be
// using it. A file from an older release is read through a temporary copy that is
// brought up to date, so what is written to it later is not seen.
func OpenReadOnly(ctx context.Context, address string) (*Store, error) {
	s, err := openCurrent(ctx, address)
	if errors.Is(err, errOlder) && !onPostgres(address) {
		return openUpgradedCopy(ctx, address)
	}
	return s, err
}

var errOlder = errors.New(`it is from an older release; "tidemark serve" brings it up to date`)

// openCurrent opens a database for reading, if it has this release's schema.
func openCurrent(ctx context.Context, address string) (*Store, error) {
	s, found, err := openReader(ctx, address, readOnly)
	switch {
	case err != nil:
		return nil, err
	case found.empty:
		return nil, s.refuse(errEmpty)
	case !found.current:
		return nil, s.refuse(errOlder)
	}
	return s, nil
}

func openReader(ctx context.Context, address string, mode openMode) (s *Store, found schema, err error) {
	s = &Store{queued: make(signal, 1), inboxQueued: make(signal, 1), views: semaphore.NewWeighted(maxViewBytes)}
	s.roundRobin = roundRobin{claims: map[readiness]int{}, lastClient: map[lane]int64{}}
	if s.dialect, err = dialectOf(address); err == nil {
		s.reader, err = s.dialect.openReader(ctx, mode)
	}
	if err != nil {
		return nil, found, err
	}
	if found, err = readSchema(ctx, s.dialect, s.reader); found.moving {
		err = errors.New(`a move to it has not finished; run "tidemark move" again`)
	}
	if err != nil {
		return nil, found, s.refuse(err)
	}
	return s, found, nil
}

// refuse closes a store that cannot be used, and names it in the error.
func (s *Store) refuse(cause error) error {
	s.Close()
	return fmt.Errorf("database %s: %w", s.dialect, cause)
}

func withConnections(db *sql.DB, most int) *sql.DB {
	db.SetMaxOpenConns(most)
	db.SetMaxIdleConns(most)
	return db
}

// Close waits for the writes under way and closes the database.
func (s *Store) Close() error {
	// The writers go last, since only they can fold SQLite's log into its main file.
	return errors.Join(s.reader.Close(), s.uploader.close(), s.writer.close(), os.RemoveAll(s.scratch))
}

// Scrub wipes deleted rows from the disk, or returns [ErrNoScrub].
func (s *Store) Scrub(ctx context.Context) error { return s.dialect.scrub(ctx) }

// Size returns the bytes of the database that are in use.
func (s *Store) Size(ctx context.Context) (bytes int64, err error) {
	err = s.reader.QueryRowContext(ctx, s.dialect.traits().size).Scan(&bytes)
	return bytes, classify(err)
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

// Snapshot begins a read whose queries all see the database as it was at one moment.
// The caller must roll it back.
func (s *Store) Snapshot(ctx context.Context) (*sql.Tx, error) {
	tx, err := s.reader.BeginTx(ctx, &sql.TxOptions{ReadOnly: true, Isolation: sql.LevelRepeatableRead})
	return tx, classify(err)
}

// Querier is what both [Store.Reader] and a [Tx] can do.
type Querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

// InList writes row numbers as the list of an IN, since they may be too many for
// placeholders. No row has the number -1, which keeps an empty list valid.
func InList(numbers []int64) string {
	list := []byte("(-1")
	for _, n := range numbers {
		list = strconv.AppendInt(append(list, ','), n, 10)
	}
	return string(list) + ")"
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

// Only returns the one row that a query by key gave, or [ErrNotFound].
func Only[T any](rows []T, err error) (row T, _ error) {
	if len(rows) == 0 {
		return row, cmp.Or(err, ErrNotFound)
	}
	return rows[0], err
}

// OneIf returns a truth as both databases store it.
func OneIf(condition bool) int64 {
	if condition {
		return 1
	}
	return 0
}

// ScanOne is the scan function of [Collect] for rows of one column.
func ScanOne[T any](rows *sql.Rows, value *T) error { return rows.Scan(value) }

// NeedsLogging reports whether a background loop should log an error. It should not if it is
// stopping, or if the error is an outage, which the store logs itself.
func NeedsLogging(ctx context.Context, err error) bool {
	return err != nil && ctx.Err() == nil && !errors.Is(err, ErrUnavailable)
}
