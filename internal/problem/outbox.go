package problem

import (
	"context"
	"database/sql"
	"time"

	"github.com/tidemark-replay/tidemark/internal/news"
	"github.com/tidemark-replay/tidemark/internal/store"
)

// A notice is an event in the outbox. It is written with the change that it tells of,
// by any process, whether or not that has a webhook. A problem has at most one of each
// event, which bounds the outbox where nothing empties it.
type notice struct {
	problem, created int64
	event            news.Event
	attempts         int
}

// announce tells alerts of an event, and the webhook too if the problem is in production.
func announce(ctx context.Context, tx *store.Tx, problem int64, event news.Event) error {
	p, err := getProblem(ctx, tx, problem)
	if err == nil {
		err = news.Add(ctx, tx, news.Item{Event: event, Environment: p.EnvironmentName(), Subject: problem})
	}
	if err != nil || p.Environment != "" {
		return err
	}
	_, err = tx.ExecContext(ctx, `INSERT INTO webhook_outbox (problem, event, created, due, attempts) VALUES ($1, $2, $3, $3, 0)
		ON CONFLICT (problem, event) DO UPDATE SET created = excluded.created, due = excluded.due, attempts = 0`,
		problem, string(event), time.Now().UnixMilli())
	return err
}

// claimNotice returns the oldest notice that is due, or nil, and keeps it from other
// servers for a term. None is due while the webhook is paused.
func claimNotice(ctx context.Context, s *store.Store, webhook string, now time.Time, term time.Duration) (claimed *notice, _ error) {
	for claimed == nil {
		due, err := store.Collect(ctx, s.Reader(), func(rows *sql.Rows, n *notice) error {
			return rows.Scan(&n.problem, &n.event, &n.created, &n.attempts)
		}, `SELECT problem, event, created, attempts FROM webhook_outbox
			WHERE due <= $1 AND NOT EXISTS (SELECT 1 FROM webhook_pauses WHERE webhook = $2 AND ends > $1)
			ORDER BY created, problem, event LIMIT 1`, now.UnixMilli(), webhook)
		if len(due) == 0 {
			return nil, err
		}
		n := &due[0]
		if err := s.Write(ctx, func(tx *store.Tx) error {
			won, err := tx.Changes(`UPDATE webhook_outbox SET due = $5, attempts = attempts + 1 WHERE `+thisNotice,
				n.problem, string(n.event), n.created, n.attempts, now.Add(term).UnixMilli())
			if won {
				n.attempts, claimed = n.attempts+1, n
			}
			return err
		}); err != nil {
			return nil, err
		}
	}
	return claimed, nil
}

// pauseWebhook keeps every server from posting to a webhook until a time. It never
// shortens a pause.
func pauseWebhook(ctx context.Context, s *store.Store, webhook string, ends time.Time) error {
	return s.Write(ctx, func(tx *store.Tx) error {
		_, err := tx.ExecContext(ctx, `INSERT INTO webhook_pauses (webhook, ends) VALUES ($1, $2)
			ON CONFLICT (webhook) DO UPDATE SET ends = excluded.ends WHERE webhook_pauses.ends < excluded.ends`, webhook, ends.UnixMilli())
		return err
	})
}

// thisNotice finds a notice unless it has been claimed or written again.
const thisNotice = `problem = $1 AND event = $2 AND created = $3 AND attempts = $4`

func (n *notice) remove(ctx context.Context, s *store.Store) error {
	return n.update(ctx, s, `DELETE FROM webhook_outbox WHERE `+thisNotice)
}

func (n *notice) retryAt(ctx context.Context, s *store.Store, due time.Time) error {
	return n.update(ctx, s, `UPDATE webhook_outbox SET due = $5 WHERE `+thisNotice, due.UnixMilli())
}

func (n *notice) update(ctx context.Context, s *store.Store, statement string, more ...any) error {
	return s.Write(ctx, func(tx *store.Tx) error {
		_, err := tx.ExecContext(ctx, statement, append([]any{n.problem, string(n.event), n.created, n.attempts}, more...)...)
		return err
	})
}
