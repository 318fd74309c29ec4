package store

import (
	"cmp"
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

// A commit writes a page of every index that it touches, however few its rows. So on a busy
// server each group stays open for commitDelay. It counts as busy for crowdedFor after a
// group of crowdWrites, which a lone client cannot make.
const (
	commitDelay = 2 * time.Millisecond
	crowdWrites = 16
	crowdedFor  = time.Second
)

// uploadTimeout is how long uploads wait for a database that does not answer.
const uploadTimeout = 20 * time.Second

type writer struct {
	dialect dialect
	// shared says that it takes only uploads, and locks only their recordings.
	shared  bool
	db      *sql.DB
	writes  chan *write
	stop    func()
	stopped chan struct{}
	// failure is why the database last refused a write, until one succeeds.
	failure atomic.Pointer[error]
	// tx holds the connection from one group to the next, or is nil.
	tx *Tx
	// crowded is when a group last had crowdWrites.
	crowded time.Time
}

type write struct {
	// do returns an error only if the whole group must be undone.
	do   func(*Tx) error
	done chan error
	// ids names the recordings of an upload, which touches no rows but theirs.
	ids []string
}

func startWriter(d dialect, shared bool) (*writer, error) {
	db, err := d.openWriter()
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	// A connection that has failed is closed, since it may have come up read-only.
	db.SetMaxIdleConns(0)
	stopping := make(chan struct{})
	w := &writer{dialect: d, shared: shared, db: db, writes: make(chan *write),
		stop: sync.OnceFunc(func() { close(stopping) }), stopped: make(chan struct{})}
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
	return w, nil
}

func (w *writer) close() error {
	if w == nil {
		return nil
	}
	w.stop()
	<-w.stopped
	return w.db.Close()
}

// Write runs do in a transaction, once, and returns when that is durable. If do
// fails or panics, its changes are undone. All other writes wait meanwhile, in
// every process and on either database, so do may read a row, change it and write it
// back. It must be quick and must not call the store's methods that write.
func (s *Store) Write(ctx context.Context, do func(*Tx) error) error {
	var own error
	err := s.submit(ctx, func(tx *Tx) (err error) {
		own, err = tx.Try(do)
		return err
	})
	if err != nil {
		return err
	}
	return own
}

// WriteBulk is [Store.Write] for a change to whole tables. It does without a savepoint,
// for which SQLite would hold each old page in memory. So if do fails, so do the
// writes that share its commit.
func (s *Store) WriteBulk(ctx context.Context, do func(*Tx) error) error { return s.submit(ctx, do) }

// submit is Write without the cost of a savepoint: if do fails, so does its group.
func (s *Store) submit(ctx context.Context, do func(*Tx) error) error {
	return s.writer.submit(ctx, nil, do)
}

func (w *writer) submit(ctx context.Context, ids []string, do func(*Tx) error) error {
	if w == nil {
		return errors.New("the database was opened read-only")
	}
	job := &write{do, make(chan error, 1), ids}
	select {
	case w.writes <- job:
		return <-job.done
	case <-w.stopped:
		return fmt.Errorf("%w: it is closed", ErrUnavailable)
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// join adds a write to a group, if one is waiting and there is room.
func (w *writer) join(group []*write) []*write {
	if len(group) < maxGroupWrites {
		select {
		case next := <-w.writes:
			return append(group, next)
		default:
		}
	}
	return group
}

// await adds a write to a group that began at some time, if one comes within its commit delay.
func (w *writer) await(group []*write, began time.Time) []*write {
	if len(group) >= crowdWrites {
		w.crowded = began
	}
	if left := time.Until(began.Add(commitDelay)); left > 0 && len(group) < maxGroupWrites && began.Sub(w.crowded) < crowdedFor {
		select {
		case next := <-w.writes:
			return append(group, next)
		case <-time.After(left):
		}
	}
	return group
}

func (w *writer) commitGroup(first *write) {
	ctx, group := context.Background(), []*write{first}
	var ids []string
	if w.shared {
		// The locks are taken at the start, so the group must be whole by then.
		for i := 0; i < len(group); i++ {
			ids, group = append(ids, group[i].ids...), w.join(group)
		}
		var cancel func()
		ctx, cancel = context.WithTimeout(ctx, uploadTimeout)
		defer cancel()
	}
	err := w.begin(ctx, ids)
	for i, began := 0, time.Now(); err == nil && i < len(group); i++ {
		err = guarded(group[i].do, w.tx)
		if !w.shared && time.Since(began) < maxGroupTime {
			if group = w.join(group); i == len(group)-1 {
				group = w.await(group, began)
			}
		}
	}
	if err == nil {
		err = w.tx.exec(w.tx.traits.commit)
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

func (w *writer) begin(ctx context.Context, ids []string) error {
	kept := w.tx != nil
	if !kept {
		conn, err := w.db.Conn(ctx)
		if err != nil {
			return err
		}
		w.tx = &Tx{conn: conn, traits: w.dialect.traits(), statements: map[string]*sql.Stmt{}}
	}
	w.tx.ctx, w.tx.committed, w.tx.changed = ctx, nil, false
	var err error
	began := time.Now()
	if statements := w.dialect.begin(ids); w.shared {
		_, err = w.tx.conn.ExecContext(ctx, statements) // they are never the same, so not worth keeping
	} else {
		err = w.tx.exec(statements)
	}
	if err != nil && kept && time.Since(began) < time.Second {
		// The database may have been restarted since the last write.
		w.disconnect()
		return w.begin(ctx, ids)
	}
	return err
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
	for _, w := range []*writer{s.uploader, s.writer} {
		if w != nil && w.failure.Load() != nil {
			if err := w.submit(ctx, []string{"probe"}, probe); err != nil {
				return err
			}
		}
	}
	_, err := Collect(ctx, s.reader, ScanOne[int64], `SELECT seq FROM recordings LIMIT 1`)
	return cmp.Or(err, s.checkRoom(ctx, probeBytes))
}

// probeBytes is more than a page, so that a probe needs room as an upload would.
const probeBytes = 64 << 10

func probe(tx *Tx) error {
	if _, err := tx.ExecContext(tx.ctx, `INSERT INTO chunks (place, packed) VALUES (0, $1)`, make([]byte, probeBytes)); err != nil {
		return err
	}
	return tx.exec(`DELETE FROM chunks WHERE place = 0`)
}
