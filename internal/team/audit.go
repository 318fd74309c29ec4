package team

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"math"
	"time"

	"github.com/tidemark-replay/tidemark/internal/store"
)

// Topic is a kind of change in the audit log.
type Topic string

// The topics.
const (
	Access     Topic = "access"
	Deletion   Topic = "deletion"
	Publishing Topic = "publishing"
	Alerting   Topic = "alerts"
)

// Topics lists them.
var Topics = []Topic{Access, Deletion, Publishing, Alerting}

// Audit notes, in the transaction that makes a change, that the context's visitor made it. The log is
// never pruned, so the action must hold no secret and nothing of a player's.
func Audit(ctx context.Context, tx *store.Tx, topic Topic, format string, args ...any) error {
	_, err := tx.ExecContext(ctx, `INSERT INTO audit_log (made, actor, topic, action) VALUES ($1, $2, $3, $4)`,
		time.Now().UnixMilli(), actor(ctx), string(topic), fmt.Sprintf(format, args...))
	return err
}

// Audit is the function of that name for a change that had transactions of its own.
func (t Team) Audit(ctx context.Context, topic Topic, format string, args ...any) error {
	return t.Store.Write(ctx, func(tx *store.Tx) error { return Audit(ctx, tx, topic, format, args...) })
}

// Entry is a line of the audit log.
type Entry struct {
	ID    int64
	Made  time.Time
	Actor string
	Topic Topic
	// Action is a clause whose subject is the actor.
	Action string
}

// AuditLog returns up to most entries from before an id, newest first. The topic and the id may be zero.
func (t Team) AuditLog(ctx context.Context, topic Topic, before int64, most int) ([]Entry, error) {
	return store.Collect(ctx, t.Store.Reader(), func(rows *sql.Rows, e *Entry) error {
		var made int64
		err := rows.Scan(&e.ID, &made, &e.Actor, &e.Topic, &e.Action)
		e.Made = store.Moment(made)
		return err
	}, `SELECT id, made, actor, topic, action FROM audit_log WHERE $1 IN ('', topic) AND id < $2 ORDER BY id DESC LIMIT $3`,
		string(topic), cmp.Or(before, math.MaxInt64), most)
}
