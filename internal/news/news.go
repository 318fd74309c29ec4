// Package news owns the log of what alerts may tell of. Whatever makes the news adds to it, in
// the same transaction, whether or not there is an alert. It holds no text of a client's.
package news

import (
	"context"
	"database/sql"
	"time"

	"github.com/tidemark-replay/tidemark/internal/store"
)

// Event is a kind of news. The names are stored, and are sent to webhooks.
type Event string

// The events. The subject of the first three is a problem's id.
const (
	NewProblem Event = "problem.new"
	Reopened   Event = "problem.reopened"
	Spike      Event = "problem.spike"
	// Report has a report's id as its subject.
	Report Event = "report.new"
	// WorseRelease has a hash of a game and a release as its subject.
	WorseRelease Event = "release.worse"
)

// Events lists them.
var Events = []Event{NewProblem, Reopened, Report, Spike, WorseRelease}

const (
	// maxItems bounds the log. The oldest go first.
	maxItems = 10_000
	// releaseMemory keeps news of a release for longer, so that a flood does not have it told again.
	releaseMemory = 90 * 24 * time.Hour
)

// Item is one piece of news.
type Item struct {
	// ID grows in the order of commits, since writes take turns.
	ID          int64
	Created     time.Time
	Event       Event
	Environment string
	Subject     int64
}

// Add logs an item, and chooses its ID and time.
func Add(ctx context.Context, tx *store.Tx, item Item) error {
	if err := tx.QueryRowContext(ctx, `INSERT INTO news (created, event, environment, subject) VALUES ($1, $2, $3, $4) RETURNING id`,
		time.Now().UnixMilli(), string(item.Event), item.Environment, item.Subject).Scan(&item.ID); err != nil {
		return err
	}
	_, err := tx.ExecContext(ctx, `DELETE FROM news WHERE id <= $1 AND (event <> $2 OR created < $3)`,
		item.ID-maxItems, string(WorseRelease), time.Now().Add(-releaseMemory).UnixMilli())
	return err
}

// AddOnce is [Add], unless the log has the same news from after a time.
func AddOnce(ctx context.Context, s *store.Store, item Item, after time.Time) error {
	isLogged := func(q store.Querier) (logged bool, err error) {
		err = q.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM news WHERE event = $1 AND environment = $2 AND subject = $3 AND created > $4)`,
			string(item.Event), item.Environment, item.Subject, after.UnixMilli()).Scan(&logged)
		return logged, err
	}
	if logged, err := isLogged(s.Reader()); logged || err != nil {
		return err
	}
	return s.Write(ctx, func(tx *store.Tx) error {
		if logged, err := isLogged(tx); logged || err != nil {
			return err
		}
		return Add(ctx, tx, item)
	})
}

// After returns the items that follow an id, oldest first.
func After(ctx context.Context, q store.Querier, id int64) ([]Item, error) {
	return store.Collect(ctx, q, func(rows *sql.Rows, item *Item) error {
		var created int64
		err := rows.Scan(&item.ID, &created, &item.Event, &item.Environment, &item.Subject)
		item.Created = time.UnixMilli(created)
		return err
	}, `SELECT id, created, event, environment, subject FROM news WHERE id > $1 ORDER BY id`, id)
}

// Last returns the id of the newest item, or 0.
func Last(ctx context.Context, q store.Querier) (id int64, err error) {
	err = q.QueryRowContext(ctx, `SELECT COALESCE(MAX(id), 0) FROM news`).Scan(&id)
	return id, err
}
