package store

import (
	"cmp"
	"context"
	"math"
	"time"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/replay"
)

// The queue has a row for each recording that awaits a rerun. A row is scheduled until
// its due time, and then ready to be claimed. docs/architecture.md has its states.

// Priority orders queued work. The lowest number goes first.
type Priority int

// The priorities.
const (
	// PriorityReport is for a game that its player has reported.
	PriorityReport Priority = iota
	// PriorityLive is for any other game that has just been played.
	PriorityLive
	// PriorityBulk is for old recordings that someone has queued together, and for retries.
	PriorityBulk
	// PriorityBackfill is for outdated recordings, which no command waits for.
	PriorityBackfill
	priorities
)

// debounce is how long new lines wait for their rerun. It grows with the game, so all
// the reruns of one game cost only a few times the last.
func debounce(ticksPlayed int64) time.Duration {
	return min(max(time.Duration(ticksPlayed)*time.Second/engine.TicksPerSecond/2, 10*time.Second), 10*time.Minute)
}

// enqueueUpload queues the work that follows from an upload's new lines. Only a report
// or the end line is rerun at once: errors reach the inbox without a rerun.
func (s *Store) enqueueUpload(ctx context.Context, tx *Tx, upload *Upload, h *head, added []replay.Line) error {
	var reported, failed, ended bool
	for i := range added {
		reported = reported || added[i].Type == replay.ReportLine
		failed = failed || added[i].Type == replay.ErrorLine
		ended = ended || added[i].Type == replay.EndLine
	}
	priority, delay, inboxDelay := PriorityLive, debounce(h.order.Tick), inboxDebounce(h.bytes)
	if reported {
		priority, inboxDelay = PriorityReport, 0
	}
	if reported || ended || upload.Prompt || upload.Key == "" {
		delay = 0
	}
	if reported || failed {
		if err := s.enqueueInbox(ctx, tx, h.seq, h.lines, priority, inboxDelay); err != nil {
			return err
		}
	}
	// Builds that are not stored share one turn, or a client could invent any number.
	return s.enqueue(ctx, tx, priority, delay, `VALUES ($1, $2, $3, $4, COALESCE((SELECT added FROM builds WHERE id = $5), 0), $6)`,
		h.seq, upload.Start.Build, int64(clientAt(upload.Client)))
}

// enqueue queues the rows ($1, $2, $3, recording, build, client) of a query. A recording
// that is queued already keeps the earlier due time and the higher priority. One that was left
// for a browser, with [PriorityBackfill], starts afresh.
func (s *Store) enqueue(ctx context.Context, tx *Tx, priority Priority, delay time.Duration, rows string, args ...any) error {
	ready := 0
	if delay == 0 {
		ready = 1
		tx.AfterCommit(s.queued.raise)
	}
	_, err := tx.ExecContext(ctx, `INSERT INTO queue (priority, due, ready, recording, build, client) `+rows+`
		ON CONFLICT (recording) DO UPDATE SET version = queue.version + 1,
			ready = CASE WHEN excluded.ready = 1 OR queue.ready = 2 AND queue.priority = 3 THEN excluded.ready ELSE queue.ready END,
			due = CASE WHEN excluded.due < queue.due THEN excluded.due ELSE queue.due END,
			priority = CASE WHEN excluded.priority < queue.priority THEN excluded.priority ELSE queue.priority END`,
		append([]any{int(priority), toMillis(time.Now().Add(delay)), ready}, args...)...)
	return err
}

// enqueueWhere queues the recordings that the rest of a query chooses, whose arguments
// begin at $4.
func (s *Store) enqueueWhere(ctx context.Context, tx *Tx, priority Priority, rest string, args ...any) error {
	return s.enqueue(ctx, tx, priority, 0, `SELECT $1, $2, $3, seq, 0, 0 FROM recordings WHERE `+rest, args...)
}

// A signal wakes one goroutine that waits for work.
type signal chan struct{}

func (s signal) raise() {
	select {
	case s <- struct{}{}:
	default:
	}
}

// Queued receives when this process has queued a rerun that is due. Those that
// fall due later, or that another process queues, must be polled for.
func (s *Store) Queued() <-chan struct{} { return s.queued }

// EnqueueAll queues every recording, behind those that have just been played.
func (s *Store) EnqueueAll(ctx context.Context, tx *Tx) error {
	return s.enqueueWhere(ctx, tx, PriorityBulk, `seq > 0`)
}

// MakeAllDue makes all queued work due now: games in progress, and retries.
func (s *Store) MakeAllDue(ctx context.Context) error {
	return s.submit(ctx, func(tx *Tx) error {
		tx.AfterCommit(s.queued.raise)
		tx.AfterCommit(s.inboxQueued.raise)
		now := toMillis(time.Now())
		if err := tx.exec(`UPDATE inbox_queue SET due = $1 WHERE due > $1`, now); err != nil {
			return err
		}
		return tx.exec(`UPDATE queue SET due = $1 WHERE due > $1 AND ready < 2`, now)
	})
}

// Backlog counts the queue of reruns, apart from the backfill.
type Backlog struct {
	// Due leaves out the reruns whose time has not come, which All includes.
	Due, All int64
	// Retrying counts those that have failed, in the rerun or in what is derived from it.
	Retrying int64
	// Last is the highest Seq among them all.
	Last int64
}

// Backlog counts the queue, up to a recording if upToSeq is not 0.
func (s *Store) Backlog(ctx context.Context, upToSeq int64) (b Backlog, err error) {
	err = s.reader.QueryRowContext(ctx, `SELECT COUNT(*) FILTER (WHERE ready > 0 OR due <= $1), COUNT(*),
			COUNT(*) FILTER (WHERE failures + postponed > 0), COALESCE(MAX(recording), 0)
		FROM queue WHERE recording <= $2 AND priority < $3`,
		toMillis(time.Now()), cmp.Or(upToSeq, math.MaxInt64), int(PriorityBackfill)).Scan(&b.Due, &b.All, &b.Retrying, &b.Last)
	return b, classify(err)
}

// CountReady counts the reruns that are ready, apart from the backfill. It stops at a
// limit, so a page can afford it however long the queue is.
func (s *Store) CountReady(ctx context.Context, limit int64) (int64, error) {
	return s.countUpTo(ctx, limit, `queue WHERE ready = 1 AND priority < $2`, int(PriorityBackfill))
}

// HasUnclaimed reports whether at least so many reruns are waiting for a worker, apart from the backfill.
func (s *Store) HasUnclaimed(ctx context.Context, least int64) (bool, error) {
	n, err := s.countUpTo(ctx, least, `queue WHERE ready = 1 AND priority < $2 AND held_until <= $3`, int(PriorityBackfill), toMillis(time.Now()))
	return n == least, err
}

// countUpTo counts the rows of a FROM clause, whose arguments begin at $2.
func (s *Store) countUpTo(ctx context.Context, limit int64, from string, args ...any) (n int64, err error) {
	err = s.reader.QueryRowContext(ctx, `SELECT COUNT(*) FROM (SELECT 1 FROM `+from+` LIMIT $1) AS counted`, append([]any{limit}, args...)...).Scan(&n)
	return n, classify(err)
}

// Unprocessed returns those of some recordings that await a rerun or the inbox. One that was left
// for a browser is not among them, since there may never be one.
func Unprocessed(ctx context.Context, q Querier, seqs []int64) ([]int64, error) {
	list := InList(seqs)
	return Collect(ctx, q, ScanOne[int64],
		`SELECT recording FROM queue WHERE recording IN `+list+` AND (ready < 2 OR priority < $1)
		UNION SELECT recording FROM inbox_queue WHERE recording IN `+list, int(PriorityBackfill))
}
