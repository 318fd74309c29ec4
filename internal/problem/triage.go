package problem

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"
	"unicode/utf8"

	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/team"
)

// SetStatus gives problems a status. A resolved one is taken to be fixed in the next
// release.
func (in *Inbox) SetStatus(ctx context.Context, status Status, ids ...int64) error {
	why, known := map[Status]string{Open: "", Ignored: "", Resolved: "The next release has the fix."}[status]
	if !known {
		return Refusal(fmt.Sprintf("a status is open, resolved or ignored, not %.40q", status))
	}
	return in.store.Write(ctx, func(tx *store.Tx) error {
		newest, err := store.NewestReleaseSeq(ctx, tx)
		for i := 0; i < len(ids) && err == nil; i++ {
			err = setStatus(ctx, tx, ids[i], status, newest, why)
		}
		return err
	})
}

// setStatus does nothing to a problem that has the status, so a form sent twice is
// harmless.
func setStatus(ctx context.Context, tx *store.Tx, id int64, status Status, fixedAfter int64, why string) error {
	if p, err := getProblem(ctx, tx, id); err != nil || p.Status == status {
		return err
	}
	now := time.Now().UnixMilli()
	if _, err := tx.ExecContext(ctx, `UPDATE problems SET status = $2, changed = $3, reopened = 0, fixed_after = $4, resolved = $5
		WHERE id = $1`, id, string(status), now, fixedAfter, now*store.OneIf(status == Resolved)); err != nil {
		return err
	}
	return insertNote(ctx, tx, id, status, why)
}

// Assigned is the status of a [Note] that tells of a new assignee. No problem has it.
const Assigned Status = "assigned"

// Assign gives a problem to a person, or with 0 to nobody.
func (in *Inbox) Assign(ctx context.Context, id, person int64) error {
	return in.store.Write(ctx, func(tx *store.Tx) error {
		if p, err := getProblem(ctx, tx, id); err != nil || p.Assignee == person {
			return err
		}
		assignee, err := team.Member(ctx, tx, person)
		switch {
		case person == 0:
			assignee.Name = "nobody"
		case errors.Is(err, store.ErrNotFound):
			return Refusal("that person is not in the team, or has been removed")
		case err != nil:
			return err
		}
		if _, err := tx.ExecContext(ctx, `UPDATE problems SET assignee = $2, changed = $3 WHERE id = $1`, id, person, time.Now().UnixMilli()); err != nil {
			return err
		}
		return insertNote(ctx, tx, id, Assigned, assignee.Name)
	})
}

// Note is an item of a problem's history.
type Note struct {
	ID      int64
	Written time.Time
	// Status is the one that the problem took, or [Assigned]. It is empty for a person's note.
	Status Status
	Text   string
	// Author is empty for the server itself and for the full token.
	Author string
}

// Notes returns a problem's history, oldest first.
func (in *Inbox) Notes(ctx context.Context, id int64) ([]Note, error) {
	return store.Collect(ctx, in.store.Reader(), func(rows *sql.Rows, n *Note) error {
		var written int64
		err := rows.Scan(&n.ID, &written, &n.Status, &n.Text, &n.Author)
		n.Written = store.Moment(written)
		return err
	}, `SELECT id, written, status, body, author FROM problem_notes WHERE problem = $1 ORDER BY id`, id)
}

// AddNote adds a person's note to a problem. The same text within a minute is taken for a
// form that was sent twice, and adds nothing.
func (in *Inbox) AddNote(ctx context.Context, id int64, text string) error {
	text, err := written("note", plain(text, len(text)), MaxNoteRunes)
	if err != nil {
		return err
	}
	return in.store.Write(ctx, func(tx *store.Tx) error {
		if err := touch(tx, id); err != nil {
			return err
		}
		same, err := store.Collect(ctx, tx, store.ScanOne[int64], `SELECT id FROM problem_notes
			WHERE problem = $1 AND status = '' AND body = $2 AND written > $3 AND author = $4`,
			id, text, time.Now().Add(-time.Minute).UnixMilli(), team.Author(ctx))
		if err != nil || len(same) > 0 {
			return err
		}
		return insertNote(ctx, tx, id, "", text)
	})
}

// DeleteNote removes a person's note.
func (in *Inbox) DeleteNote(ctx context.Context, id, note int64) error {
	return in.store.Write(ctx, func(tx *store.Tx) error {
		return mustChange(tx, `DELETE FROM problem_notes WHERE problem = $1 AND id = $2 AND status = ''`, id, note)
	})
}

// written checks the length of what a person wrote.
func written(what, text string, most int) (string, error) {
	if runes := utf8.RuneCountInString(text); runes == 0 {
		return "", Refusal("the " + what + " is empty")
	} else if runes > most {
		return "", Refusal(fmt.Sprintf("the %s has %d characters, and may have %d", what, runes, most))
	}
	return text, nil
}

// touch marks a problem as one that a person has acted on, and so is never dropped.
func touch(tx *store.Tx, id int64) error {
	return mustChange(tx, `UPDATE problems SET changed = $2 WHERE id = $1`, id, time.Now().UnixMilli())
}

func insertNote(ctx context.Context, tx *store.Tx, id int64, status Status, text string) error {
	_, err := tx.ExecContext(ctx, `INSERT INTO problem_notes (problem, written, status, body, author) VALUES ($1, $2, $3, $4, $5)`,
		id, time.Now().UnixMilli(), string(status), text, team.Author(ctx))
	return err
}
