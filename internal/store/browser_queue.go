package store

import (
	"context"
	"math"
	"time"
)

// A page game's rerun takes a browser, and a thousand times as long as a module's. So whoever
// claims one hands it over to the workers that have a browser, and it holds up no other rerun.

// A readiness is a value of the queue's column "ready" that says who may claim the row. It is
// written into statements, since a partial index serves only a query that has its constant.
type readiness string

const (
	forEngine  readiness = "1"
	forBrowser readiness = "2"
)

// maxHandedOver is how many reruns of one priority may wait for a browser.
const maxHandedOver = 500

// HandOver ends a lease, and puts its recording among those that wait for a browser, with at
// least a priority. It does nothing and returns false if too many are waiting.
func (s *Store) HandOver(ctx context.Context, l Lease, priority Priority) (handed bool, err error) {
	priority = min(priority, l.Priority)
	waiting, err := s.countUpTo(ctx, maxHandedOver, `queue WHERE ready = 2 AND priority = $2`, int(priority))
	if err != nil || waiting == maxHandedOver {
		return false, err
	}
	return true, s.submit(ctx, func(tx *Tx) error {
		return tx.exec(`UPDATE queue SET ready = 2, build = 0, priority = $3, lease = 0, held_until = 0, attempts = attempts - 1
			WHERE recording = $1 AND lease = $2`, l.Seq, l.token, int(priority))
	})
}

// LeaveForBrowser follows [Store.Finish] where a page game has a verdict that no browser gave. It is
// then rerun when a browser has nothing else to do, which no command waits for.
func (s *Store) LeaveForBrowser(tx *Tx, l Lease) error {
	return tx.exec(`INSERT INTO queue (recording, priority, due, ready, client) VALUES ($1, $2, $3, 2, $4) ON CONFLICT (recording) DO NOTHING`,
		l.Seq, int(PriorityBackfill), int64(math.MaxInt64), l.client)
}

// ClaimForBrowser is [Store.Claim] for one rerun that waits for a browser, down to a priority.
func (s *Store) ClaimForBrowser(ctx context.Context, lowest Priority, term time.Duration) (leases []Lease, err error) {
	now := toMillis(time.Now())
	var found bool
	if err := s.reader.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM queue WHERE `+s.claimable(forBrowser)+` AND priority <= $2)`,
		now, int(lowest)).Scan(&found); !found {
		return nil, classify(err)
	}
	err = s.submit(ctx, func(tx *Tx) (err error) {
		leases, err = s.claimNext(ctx, tx, claimRequest{forBrowser, lowest, 1, now, term})
		return err
	})
	return leases, err
}
