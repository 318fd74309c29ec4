// Package notes owns the notes that people pin to a recording's frames. They go with the recording.
package notes

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"time"

	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/team"
)

// The limits of a note, and of one recording's notes.
const (
	MaxRunes = 1000
	MaxNotes = 100
)

// Note is some words at a frame. Its Turn is 0 unless the frame was chosen by its turn.
type Note struct {
	ID, Tick, Turn int64
	Text           string
	Created        time.Time
	// Author is empty for the full token.
	Author string
}

// ErrFull says that a recording has [MaxNotes] already.
var ErrFull = errors.New("the recording has no room for another note")

// Add pins a note to the recording with that [store.Summary.Seq], unless that frame has the same
// words. So a form that is sent twice makes one.
func Add(ctx context.Context, s *store.Store, seq int64, n Note) error {
	return s.Write(ctx, func(tx *store.Tx) error {
		others, err := List(ctx, tx, seq)
		if err != nil || slices.ContainsFunc(others, func(o Note) bool { return o.Tick == n.Tick && o.Turn == n.Turn && o.Text == n.Text }) {
			return err
		} else if len(others) >= MaxNotes {
			return ErrFull
		}
		_, err = tx.ExecContext(ctx, `INSERT INTO frame_notes (recording, tick, turn, text, created, author) VALUES ($1, $2, $3, $4, $5, $6)`,
			seq, n.Tick, n.Turn, n.Text, time.Now().UnixMilli(), team.Author(ctx))
		return err
	})
}

// Remove deletes one of a recording's notes, if it has that one.
func Remove(ctx context.Context, s *store.Store, seq, id int64) error {
	return s.Write(ctx, func(tx *store.Tx) error {
		_, err := tx.ExecContext(ctx, `DELETE FROM frame_notes WHERE id = $1 AND recording = $2`, id, seq)
		return err
	})
}

// List returns a recording's notes in order of play.
func List(ctx context.Context, q store.Querier, seq int64) ([]Note, error) {
	return store.Collect(ctx, q, func(rows *sql.Rows, n *Note) error {
		var created int64
		err := rows.Scan(&n.ID, &n.Tick, &n.Turn, &n.Text, &created, &n.Author)
		n.Created = time.UnixMilli(created)
		return err
	}, `SELECT id, tick, turn, text, created, author FROM frame_notes WHERE recording = $1 ORDER BY tick, turn, id`, seq)
}
