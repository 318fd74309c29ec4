// Package saved owns the questions that people keep: their names, which of them the overview
// shows, and the watches, whose conditions must never hold.
package saved

import (
	"context"
	"database/sql"
	"fmt"
	"net/url"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tidemark-replay/tidemark/internal/explore"
	"github.com/tidemark-replay/tidemark/internal/problem"
	"github.com/tidemark-replay/tidemark/internal/store"
)

// The limits on saved questions.
const (
	MaxNameRunes = 120
	maxPinned    = 12
	maxWatched   = 50
)

// Question is a saved question.
type Question struct {
	ID   int64
	Name string
	explore.Question
	Pinned, Watched bool
	// Checking says that it is a watch that has yet to see all past games, and Failure why it last could not check one.
	Checking bool
	Failure  string

	query     string
	unchecked store.Cursor
}

// Watch returns the question as the inbox knows it.
func (q *Question) Watch() *problem.Watch {
	return &problem.Watch{ID: q.ID, Game: q.Selection.Game, Name: q.Name, Condition: q.Where, Environment: q.Selection.Environment}
}

// CanBeWatched reports whether a question has a condition that could be a rule. Its problem must have one environment.
func CanBeWatched(q *explore.Question) bool {
	return q.Kind == explore.ChartKind && q.Where != "" && q.Selection.Environment != store.AllEnvironments
}

// Refusal is a change that cannot be made, in words fit for whoever asked.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// Questions reads and changes the saved questions. Its methods return [store.ErrNotFound] for an id that names nothing.
type Questions struct{ Store *store.Store }

func selectQuestions(ctx context.Context, db store.Querier, where string, args ...any) ([]Question, error) {
	return store.Collect(ctx, db, func(rows *sql.Rows, q *Question) error {
		var unchecked sql.NullString
		if err := rows.Scan(&q.ID, &q.Name, &q.query, &q.Pinned, &q.Watched, &unchecked, &q.Failure); err != nil {
			return err
		}
		q.unchecked, q.Checking = store.Cursor(unchecked.String), unchecked.Valid
		query, err := url.ParseQuery(q.query)
		if err == nil {
			q.Question, err = explore.ParseQuestion(query)
		}
		return err
	}, `SELECT id, name, query, pinned, watched, unchecked, failure FROM questions WHERE `+where+` ORDER BY game, name`, args...)
}

func get(ctx context.Context, db store.Querier, id int64) (Question, error) {
	return store.Only(selectQuestions(ctx, db, `id = $1`, id))
}

// Get returns one question.
func (qs Questions) Get(ctx context.Context, id int64) (Question, error) {
	return get(ctx, qs.Store.Reader(), id)
}

// All returns every question, by game and name.
func (qs Questions) All(ctx context.Context) ([]Question, error) {
	return selectQuestions(ctx, qs.Store.Reader(), `TRUE`)
}

// Pinned returns those that a game's overview shows, or for "" those of all games.
func (qs Questions) Pinned(ctx context.Context, game string) ([]Question, error) {
	return selectQuestions(ctx, qs.Store.Reader(), `pinned = 1 AND (game = $1 OR $1 = '')`, game)
}

// Save stores a question that has passed [explore.Explorer.Prepare], and returns its id. If its ID is not 0,
// it replaces that one. Saving the same again gives the same id, so a form sent twice makes one.
func (qs Questions) Save(ctx context.Context, q Question) (id int64, err error) {
	q.query = q.Query().Encode()
	if q.Name, err = checkName(q.Name); err != nil {
		return 0, err
	}
	err = qs.Store.Write(ctx, func(tx *store.Tx) error {
		sameName, err := selectQuestions(ctx, tx, `game = $1 AND name = $2 AND id <> $3`, q.Selection.Game, q.Name, q.ID)
		switch {
		case err != nil:
			return err
		case sameName != nil && (q.ID != 0 || sameName[0].query != q.query):
			return Refusal(fmt.Sprintf("another question of this game is called “%s”; choose another name", q.Name))
		case sameName != nil:
			q.ID = sameName[0].ID
		case q.ID == 0:
			if err := tx.QueryRowContext(ctx, `INSERT INTO questions (game, name, query) VALUES ($1, $2, $3) RETURNING id`,
				q.Selection.Game, q.Name, q.query).Scan(&q.ID); err != nil {
				return err
			}
		}
		return update(ctx, tx, &q)
	})
	return q.ID, err
}

func checkName(typed string) (string, error) {
	name := strings.Join(strings.FieldsFunc(strings.ToValidUTF8(typed, "\ufffd"), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
	if runes := utf8.RuneCountInString(name); runes == 0 {
		return "", Refusal("the name is empty")
	} else if runes > MaxNameRunes {
		return "", Refusal(fmt.Sprintf("the name has %d characters, and may have %d", runes, MaxNameRunes))
	}
	return name, nil
}

// update has a watch that is new, or has changed, go through the past games.
func update(ctx context.Context, tx *store.Tx, q *Question) error {
	old, err := get(ctx, tx, q.ID)
	switch {
	case err != nil:
		return err
	case old.Selection.Game != q.Selection.Game:
		return Refusal("a saved question keeps its game; save this as a new one")
	case q.Watched && !CanBeWatched(&q.Question):
		return Refusal("only a chart with a condition, in one environment, can be watched")
	}
	unchecked := sql.NullString{String: string(old.unchecked), Valid: old.Checking}
	if q.Watched != old.Watched || q.query != old.query {
		unchecked, old.Failure = sql.NullString{Valid: q.Watched}, ""
	}
	if _, err := tx.ExecContext(ctx, `UPDATE questions SET name = $2, query = $3, pinned = $4, watched = $5, unchecked = $6, failure = $7 WHERE id = $1`,
		q.ID, q.Name, q.query, store.OneIf(q.Pinned), store.OneIf(q.Watched), unchecked, old.Failure); err != nil {
		return err
	}
	if err := q.Watch().Rename(ctx, tx); err != nil {
		return err
	}
	var pinned, watched int
	err = tx.QueryRowContext(ctx, `SELECT COUNT(*) FILTER (WHERE pinned = 1), COUNT(*) FILTER (WHERE watched = 1) FROM questions`).Scan(&pinned, &watched)
	if pinned > maxPinned {
		return Refusal(fmt.Sprintf("%d questions are pinned, which is the most; unpin one first", maxPinned))
	} else if watched > maxWatched {
		return Refusal(fmt.Sprintf("there are %d watches, which is the most; end one first", maxWatched))
	}
	return err
}

// Delete removes a question, if it is there. A watch's problem stays in the inbox.
func (qs Questions) Delete(ctx context.Context, id int64) error {
	return qs.Store.Write(ctx, func(tx *store.Tx) error {
		_, err := tx.ExecContext(ctx, `DELETE FROM questions WHERE id = $1`, id)
		return err
	})
}
