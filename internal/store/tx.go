package store

import (
	"context"
	"database/sql"
	"errors"
)

// Tx is the writer's transaction, valid only during the function that is given it.
// It is shared with other writes, so no caller's context can interrupt it.
type Tx struct {
	conn   *sql.Conn
	traits *traits
	// ctx ends a wait for a database that does not answer.
	ctx context.Context
	// statements are kept because SQLite's driver has no cache of its own.
	statements map[string]*sql.Stmt
	committed  []func()
	changed    bool
}

// ExecContext runs a statement, which is prepared only the first time.
func (tx *Tx) ExecContext(_ context.Context, query string, args ...any) (sql.Result, error) {
	tx.changed = true
	return tx.run(query, args...)
}

// QueryRowContext runs a query for one row, which is prepared only the first time.
func (tx *Tx) QueryRowContext(_ context.Context, query string, args ...any) *sql.Row {
	if stmt := tx.prepared(query); stmt != nil {
		return stmt.QueryRowContext(tx.ctx, args...)
	}
	return tx.conn.QueryRowContext(tx.ctx, query, args...)
}

// QueryContext runs a query. The caller must close the rows.
func (tx *Tx) QueryContext(_ context.Context, query string, args ...any) (*sql.Rows, error) {
	return tx.conn.QueryContext(tx.ctx, query, args...)
}

// AfterCommit has f called once the transaction is durable, and never if it is
// undone. The writer waits for f, so f must not block.
func (tx *Tx) AfterCommit(f func()) { tx.committed = append(tx.committed, f) }

// Try runs a part of a transaction that may fail alone. If do fails or panics, its changes
// are undone and failure says why. After an err, the whole transaction must end.
func (tx *Tx) Try(do func(*Tx) error) (failure, err error) {
	if err := tx.exec("SAVEPOINT try"); err != nil {
		return nil, err
	}
	hooks := len(tx.committed)
	failure = classify(guarded(do, tx))
	if errors.Is(failure, ErrUnavailable) {
		return nil, failure
	} else if failure != nil {
		tx.committed = tx.committed[:hooks]
		if err := tx.exec("ROLLBACK TO try"); err != nil {
			return nil, err
		}
	}
	return failure, tx.exec("RELEASE try")
}

func (tx *Tx) exec(query string, args ...any) error {
	_, err := tx.run(query, args...)
	return err
}

// Changes runs a statement and reports whether it changed a row.
func (tx *Tx) Changes(query string, args ...any) (bool, error) {
	tx.changed = true
	result, err := tx.run(query, args...)
	if err != nil {
		return false, err
	}
	rows, err := result.RowsAffected()
	return rows > 0, err
}

func (tx *Tx) run(query string, args ...any) (sql.Result, error) {
	if stmt := tx.prepared(query); stmt != nil {
		return stmt.ExecContext(tx.ctx, args...)
	}
	return tx.conn.ExecContext(tx.ctx, query, args...)
}

// prepared returns nil if the cache is full or the query is wrong, which running
// it unprepared then reports.
func (tx *Tx) prepared(query string) *sql.Stmt {
	const most = 512
	stmt := tx.statements[query]
	if stmt == nil && len(tx.statements) < most {
		if stmt, _ = tx.conn.PrepareContext(tx.ctx, query); stmt != nil {
			tx.statements[query] = stmt
		}
	}
	return stmt
}
