package store

import (
	"context"
	"database/sql"
	"time"
)

// Lease is the right, for a while, to give one recording its verdict. If its holder
// dies, the recording can be claimed again when the time is up, or at once if the
// database can tell.
type Lease struct {
	Seq      int64
	Priority Priority
	// Attempts counts the leases in a row that were never ended, this one included.
	Attempts int
	// Failures counts the reruns in a row that could not be made. The holder adds to it,
	// and [Store.Release] and [Store.Postpone] store it.
	Failures int
	// Postponed counts the calls of [Store.Postpone] in a row.
	Postponed int

	token, version, client int64
}

const leaseColumns = `recording, priority, attempts, failures, postponed, lease, version, client`

func scanLease(rows *sql.Rows, l *Lease) error {
	return rows.Scan(&l.Seq, &l.Priority, &l.Attempts, &l.Failures, &l.Postponed, &l.token, &l.version, &l.client)
}

// Renew gives a lease a new term from now, unless it has been lost.
func (s *Store) Renew(ctx context.Context, l Lease, term time.Duration) error {
	return s.submit(ctx, func(tx *Tx) error {
		return tx.exec(`UPDATE queue SET held_until = $3 WHERE recording = $1 AND lease = $2`, l.Seq, l.token, toMillis(time.Now().Add(term)))
	})
}

// Release ends leases with no verdict. Their recordings stay due, and can be claimed
// again after a delay.
func (s *Store) Release(ctx context.Context, delay time.Duration, leases ...Lease) error {
	return s.submit(ctx, func(tx *Tx) (err error) {
		for i := 0; i < len(leases) && err == nil; i++ {
			err = tx.exec(`UPDATE queue SET lease = 0, held_until = $3, attempts = attempts - 1, failures = $4 WHERE recording = $1 AND lease = $2`,
				leases[i].Seq, leases[i].token, toMillis(time.Now().Add(delay)), leases[i].Failures)
		}
		return err
	})
}

// BreakLeases ends every lease, so that a restarted server need not wait for those
// it held before. A holder that is still alive loses only its work in hand. It does
// nothing where the database can tell which holders are gone.
func (s *Store) BreakLeases(ctx context.Context) error {
	if s.dialect.traits().orphaned != "" {
		return nil
	}
	return s.submit(ctx, func(tx *Tx) error { return tx.exec(`UPDATE queue SET lease = 0, held_until = 0 WHERE held_until > 0`) })
}

// Finish ends a lease and takes its recording off the queue, unless that has been queued
// again meanwhile. It returns false if the lease was lost or the recording deleted.
func (s *Store) Finish(tx *Tx, l Lease) (held bool, err error) {
	held, err = tx.Changes(`DELETE FROM queue WHERE recording = $1 AND lease = $2 AND version = $3`, l.Seq, l.token, l.version)
	if held || err != nil {
		return held, err
	}
	tx.AfterCommit(s.queued.raise)
	return tx.Changes(`UPDATE queue SET lease = 0, held_until = 0, ready = 0, attempts = 0, failures = 0, postponed = 0
		WHERE recording = $1 AND lease = $2`, l.Seq, l.token)
}

// Postpone follows [Store.Finish] where the work must be done again after a delay. If
// new lines have queued the recording already, that rerun serves.
func (s *Store) Postpone(tx *Tx, l Lease, delay time.Duration) error {
	return tx.exec(`INSERT INTO queue (recording, priority, due, failures, postponed) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT (recording) DO UPDATE SET failures = excluded.failures, postponed = excluded.postponed`,
		l.Seq, int(PriorityBulk), toMillis(time.Now().Add(delay)), l.Failures, l.Postponed+1)
}
