package levels

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/team"
)

const (
	// MaxVersions is how many a draft's history keeps.
	MaxVersions = 100
	// editRun is how long one tab's saves replace each other, so that the history has steps of some size.
	editRun = 2 * time.Minute
)

// Version is a draft as it was saved once.
type Version struct {
	// Draft is the [Key] of the level that it began from.
	Draft string `json:"-"`
	// Number counts a draft's saves from 1. It is 0 if there has been none.
	Number int64 `json:"version"`
	// Text is as it was typed, and need not be a sound level. It is empty if the draft was given up.
	Text  string    `json:"text"`
	Saved time.Time `json:"saved"`
	// Author is empty for the full token.
	Author string `json:"author"`

	tab   string
	began int64
}

// ErrDraftChanged says that a draft has been saved from elsewhere since its editor read it.
var ErrDraftChanged = errors.New("somebody else has saved this draft meanwhile")

// Drafts keeps the drafts of one game.
type Drafts struct {
	Store *store.Store
	Game  string
}

func (d Drafts) versions(ctx context.Context, q store.Querier, rest string, args ...any) ([]Version, error) {
	return store.Collect(ctx, q, func(rows *sql.Rows, v *Version) error {
		var saved int64
		err := rows.Scan(&v.Draft, &v.Number, &v.Text, &v.tab, &v.began, &saved, &v.Author)
		v.Saved = time.UnixMilli(saved).UTC()
		return err
	}, `SELECT draft, version, text, tab, began, saved, author FROM level_drafts AS d WHERE game = $1 AND `+rest, append([]any{d.Game}, args...)...)
}

// History returns a draft's versions, newest first.
func (d Drafts) History(ctx context.Context, draft string) ([]Version, error) {
	return d.versions(ctx, d.Store.Reader(), `draft = $2 ORDER BY version DESC`, draft)
}

// Newest returns a draft as it stands, which is the zero version if it has never been saved.
func (d Drafts) Newest(ctx context.Context, draft string) (Version, error) {
	return d.newest(ctx, d.Store.Reader(), draft)
}

func (d Drafts) newest(ctx context.Context, q store.Querier, draft string) (Version, error) {
	found, err := d.versions(ctx, q, `draft = $2 ORDER BY version DESC LIMIT 1`, draft)
	if len(found) == 0 {
		return Version{Draft: draft}, err
	}
	return found[0], nil
}

// All returns the newest version of each draft that has not been given up, by name.
func (d Drafts) All(ctx context.Context) ([]Version, error) {
	return d.versions(ctx, d.Store.Reader(),
		`text <> '' AND version = (SELECT MAX(version) FROM level_drafts WHERE game = $1 AND draft = d.draft) ORDER BY draft`)
}

// Edit is a text to save over a draft.
type Edit struct {
	Draft, Text string
	// Base is the version that it was made from, and Tab names the browser tab that made it.
	Base int64
	Tab  string
	// Step keeps the version before it in the history, however recent that is.
	Step bool
}

// Save stores an edit and returns the draft as it then stands. If its base is not the newest version, nothing
// is stored, and the error is [ErrDraftChanged] unless the draft already has that text.
func (d Drafts) Save(ctx context.Context, e Edit) (newest Version, err error) {
	err = d.Store.Write(ctx, func(tx *store.Tx) error {
		last, err := d.newest(ctx, tx, e.Draft)
		ownSave := e.Tab != "" && last.tab == e.Tab
		if newest = last; err != nil || last.Text == e.Text {
			return err
		} else if last.Number != e.Base && !ownSave { // a tab may have missed the answer to its own save
			return ErrDraftChanged
		}
		now := time.Now().UTC().Truncate(time.Millisecond)
		newest = Version{Draft: e.Draft, Number: last.Number + 1, Text: e.Text, Saved: now, Author: team.Author(ctx), began: now.UnixMilli()}
		replaced := int64(0)
		if ownSave && !e.Step && now.Sub(time.UnixMilli(last.began)) < editRun {
			newest.began, replaced = last.began, last.Number
		}
		if _, err := tx.ExecContext(ctx, `INSERT INTO level_drafts (game, draft, version, text, tab, began, saved, author) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)`,
			d.Game, e.Draft, newest.Number, e.Text, e.Tab, newest.began, now.UnixMilli(), newest.Author); err != nil {
			return err
		}
		_, err = tx.ExecContext(ctx, `DELETE FROM level_drafts WHERE game = $1 AND draft = $2 AND version NOT IN
			(SELECT version FROM level_drafts WHERE game = $1 AND draft = $2 AND version <> $3 ORDER BY version DESC LIMIT $4)`,
			d.Game, e.Draft, replaced, MaxVersions)
		return err
	})
	return newest, err
}
