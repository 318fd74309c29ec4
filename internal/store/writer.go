package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"
)

// A group takes in further writes until one of these is reached.
const (
	maxGroupWrites = 256
	maxGroupTime   = 50 * time.Millisecond
)

type writer struct {
	db      *sql.DB
	writes  chan *write
	stop    func()
	stopped chan struct{}
	// failure is why the database last refused a write, until one succeeds.
	failure atomic.Pointer[error]
	// tx holds the connection from one group to the next, or is nil.
	tx *Tx
}

type write struct {
	// do returns an error only if the whole group must be undone.
	do   func(*Tx) error
	done chan error
}

func startWriter(db *sql.DB) *writer {
	db.SetMaxOpenConns(1)
	// A connection that has failed is closed, since it may have come up read-only.
	db.SetMaxIdleConns(0)
	stopping := make(chan struct{})
	w := &writer{db: db, writes: make(chan *write), stop: sync.OnceFunc(func() { close(stopping) }), stopped: make(chan struct{})}
	go func() {
		defer close(w.stopped)
		defer w.disconnect()
		for {
			select {
			case first := <-w.writes:
				w.commitGroup(first)
			case <-stopping:
				return
			}
		}
	}()
	return w
}

func (w *writer) close() error {
	w.stop()
	<-w.stopped
	return w.db.Close()
}

// Write runs do in a transaction, once, and returns when that is durable. If do
// fails or panics, its changes are undone. All other writes wait meanwhile, so do
// must be quick and must not call the store's methods that write.
func (s *Store) Write(ctx context.Context, do func(*Tx) error) error {
	var own error
	err := s.submit(ctx, func(tx *Tx) error {
		if err := tx.exec("SAVEPOINT write"); err != nil {
			return err
		}
		hooks := len(tx.committed)
		if own = classify(guarded(do, tx)); errors.Is(own, ErrUnavailable) {
			return own
		} else if own != nil {
			tx.committed = tx.committed[:hooks]
			if err := tx.exec("ROLLBACK TO write"); err != nil {
				return err
			}
		}
		return tx.exec("RELEASE write")
	})
	if err != nil {
		return err
	}
	return own
}

// submit is Write without the cost of a savepoint: if do fails, so does its group.
func (s *Store) submit(ctx context.Context, do func(*Tx) error) error {
	if s.writer == nil {
		return errors.New("the database was opened read-only")
	}
	job := &write{do, make(chan error, 1)}
	select {
	case s.writer.writes <- job:
		return <-job.done
	case <-s.writer.stopped:
		return fmt.Errorf("%w: it is closed", ErrUnavailable)
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (w *writer) commitGroup(first *write) {
	group := []*write{first}
	err := w.begin()
	for i, began := 0, time.Now(); err == nil && i < len(group); i++ {
		err = guarded(group[i].do, w.tx)
		if len(group) < maxGroupWrites && time.Since(began) < maxGroupTime {
			select {
			case next := <-w.writes:
				group = append(group, next)
			default:
			}
		}
	}
	if err == nil {
		err = w.tx.exec("COMMIT")
	}
	if err = classify(err); err != nil {
		if w.failure.Swap(&err) == nil {
			slog.Error("the database refuses writes", "error", err)
		}
		w.disconnect()
	} else {
		if w.tx.changed && w.failure.Swap(nil) != nil {
			slog.Info("the database takes writes again")
		}
		for _, hook := range w.tx.committed {
			hook()
		}
	}
	for _, job := range group {
		job.done <- err
	}
}

func (w *writer) begin() error {
	if w.tx == nil {
		conn, err := w.db.Conn(context.Background())
		if err != nil {
			return err
		}
		w.tx = &Tx{conn: conn, statements: map[string]*sql.Stmt{}}
	}
	w.tx.committed, w.tx.changed = nil, false
	return w.tx.exec(beginWrite)
}

func (w *writer) disconnect() {
	if w.tx == nil {
		return
	}
	_ = w.tx.exec("ROLLBACK") // fails if there is nothing to undo
	for _, stmt := range w.tx.statements {
		stmt.Close()
	}
	w.tx.conn.Close()
	w.tx = nil
}

func guarded(do func(*Tx) error, tx *Tx) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic in a write: %v\n%s", cause, debug.Stack())
		}
	}()
	return do(tx)
}

// Health returns nil if the database can be read and took its last write. After a
// failed write it tries another, so that it notices a recovery by itself.
func (s *Store) Health(ctx context.Context) error {
	if s.writer != nil && s.writer.failure.Load() != nil {
		return s.submit(ctx, func(tx *Tx) error {
			// More than a page, so that it needs room as an upload would.
			if _, err := tx.ExecContext(ctx, `INSERT INTO chunks (place, packed) VALUES (0, $1)`, make([]byte, 64<<10)); err != nil {
				return err
			}
			return tx.exec(`DELETE FROM chunks WHERE place = 0`)
		})
	}
	_, err := Collect(ctx, s.reader, ScanOne[int64], `SELECT seq FROM recordings LIMIT 1`)
	return err
}
