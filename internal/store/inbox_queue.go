package store

import (
	"context"
	"database/sql"
	"math"
	"time"
)

// The inbox queue has a row for each recording whose reports and errors have yet to be
// filed. Filing a recording twice does no harm, so it needs no leases.

// InboxJob is a row of the inbox queue.
type InboxJob struct {
	Seq int64
	// Lines is how many of the recording's lines must be read.
	Lines int
	// Failures counts the tries in a row that have failed.
	Failures int
}

// inboxDebounce is how long new errors wait. Filing reads the whole recording, so a long
// one that keeps failing is read less often.
func inboxDebounce(recordingBytes int) time.Duration {
	return time.Duration(recordingBytes>>20) * time.Second
}

// EnqueueInbox queues a recording for filing, behind the reports and errors that have just come.
func (s *Store) EnqueueInbox(ctx context.Context, tx *Tx, r *Summary) error {
	return s.enqueueInbox(ctx, tx, r.Seq, r.Lines, PriorityBulk, 0)
}

func (s *Store) enqueueInbox(ctx context.Context, tx *Tx, seq int64, lines int, priority Priority, delay time.Duration) error {
	tx.AfterCommit(s.inboxQueued.raise)
	_, err := tx.ExecContext(ctx, `INSERT INTO inbox_queue (recording, lines, priority, due) VALUES ($1, $2, $3, $4)
		ON CONFLICT (recording) DO UPDATE SET
			lines = CASE WHEN excluded.lines > inbox_queue.lines THEN excluded.lines ELSE inbox_queue.lines END,
			due = CASE WHEN excluded.due < inbox_queue.due THEN excluded.due ELSE inbox_queue.due END,
			priority = CASE WHEN excluded.priority < inbox_queue.priority THEN excluded.priority ELSE inbox_queue.priority END`,
		seq, lines, int(priority), toMillis(time.Now().Add(delay)))
	return err
}

// InboxQueued is [Store.Queued] for the inbox queue.
func (s *Store) InboxQueued() <-chan struct{} { return s.inboxQueued }

// InboxJobs returns up to most of the jobs that were due at a time, reports first.
func (s *Store) InboxJobs(ctx context.Context, dueBy time.Time, most int) ([]InboxJob, error) {
	return Collect(ctx, s.reader, func(rows *sql.Rows, j *InboxJob) error { return rows.Scan(&j.Seq, &j.Lines, &j.Failures) },
		`SELECT recording, lines, failures FROM inbox_queue WHERE due <= $1 ORDER BY priority, due, recording LIMIT $2`, toMillis(dueBy), most)
}

// CountInboxJobs counts the inbox queue.
func (s *Store) CountInboxJobs(ctx context.Context) (int64, error) {
	return s.countUpTo(ctx, math.MaxInt64, `inbox_queue`)
}

// FinishInboxJob takes a job off the queue, once its Lines have been read. If more reports
// or errors have come since, it goes to the back instead. It returns false if the job is
// gone: another process has done it, or the recording was deleted.
func (s *Store) FinishInboxJob(tx *Tx, job InboxJob) (found bool, err error) {
	found, err = tx.Changes(`DELETE FROM inbox_queue WHERE recording = $1 AND lines <= $2`, job.Seq, job.Lines)
	if found || err != nil {
		return found, err
	}
	return tx.Changes(`UPDATE inbox_queue SET due = $2 WHERE recording = $1`, job.Seq, toMillis(time.Now()))
}

// PostponeInboxJob follows [Store.FinishInboxJob] where the job has failed, and must be
// done again after a delay.
func (s *Store) PostponeInboxJob(tx *Tx, job InboxJob, delay time.Duration) error {
	return tx.exec(`INSERT INTO inbox_queue (recording, lines, priority, due, failures) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT (recording) DO UPDATE SET failures = excluded.failures`,
		job.Seq, job.Lines, int(PriorityBulk), toMillis(time.Now().Add(delay)), job.Failures+1)
}
