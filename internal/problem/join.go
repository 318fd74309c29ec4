package problem

import (
	"context"
	"crypto/rand"
	"database/sql"
	"slices"

	"github.com/tidemark-replay/tidemark/internal/store"
)

// Join makes a report, and so its recording, one of a problem's, and marks it as
// handled. With the problem 0 it takes the report from its problem and marks it as read.
func (in *Inbox) Join(ctx context.Context, report, problem int64) error {
	return in.store.Write(ctx, func(tx *store.Tx) error { return join(ctx, tx, report, problem) })
}

// Start makes a problem of a report, and returns its id. A report that has a problem
// keeps it, so a form sent twice makes one.
func (in *Inbox) Start(ctx context.Context, report int64, title string) (id int64, err error) {
	if title, err = written("title", oneLine(title, len(title)), MaxTitleRunes); err != nil {
		return 0, err
	}
	err = in.store.Write(ctx, func(tx *store.Tx) error {
		r, err := store.Only(selectReports(ctx, tx, `id = $1`, report))
		if id = r.Problem; err != nil || id != 0 {
			return err
		}
		// No rerun must find its fingerprint.
		if id, err = insertProblem(ctx, tx, rand.Text(), Cause{Kind: Reported, Title: title}.in(r.Recording.Environment), FromReport, store.Unlimited); err != nil {
			return err
		}
		return join(ctx, tx, report, id)
	})
	return id, err
}

func join(ctx context.Context, tx *store.Tx, report, problem int64) error {
	r, err := store.Only(selectReports(ctx, tx, `id = $1`, report))
	state := Read
	if err == nil && problem != 0 {
		state, err = Handled, touch(tx, problem)
	}
	if err != nil {
		return err
	}
	if _, err := tx.ExecContext(ctx, `UPDATE reports SET problem = $2, state = $3 WHERE id = $1`, report, problem, string(state)); err != nil {
		return err
	}
	stored, err := occurrencesOf(ctx, tx, r.Recording.Seq)
	if err != nil {
		return err
	}
	return reconcile(ctx, tx, &r.Recording, slices.DeleteFunc(stored, func(o occurrence) bool { return o.source == FromReport }))
}

// joinedReports returns the occurrences that a recording's reports stand for.
func joinedReports(ctx context.Context, tx *store.Tx, seq int64) ([]occurrence, error) {
	return store.Collect(ctx, tx, func(rows *sql.Rows, o *occurrence) error {
		var e Evidence
		err := rows.Scan(&o.problem, &e.Line, &e.Turn, &e.Tick, &e.Sentence)
		o.source, o.evidence = FromReport, encode(e)
		return err
	}, `SELECT problem, line, turn, tick, body FROM reports WHERE recording = $1 AND problem <> 0 ORDER BY ordinal`, seq)
}
