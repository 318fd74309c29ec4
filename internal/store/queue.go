package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"math"
	"math/rand/v2"
	"time"

	"github.com/tidemark-replay/tidemark/engine"
)

// The queue is taken in order of due time. dueBulk, for old recordings that are
// queued together, comes before any real time.
const dueBulk = 1

// duePrompt is for a verdict that someone may be waiting for. It comes before
// dueBulk, and grows with time so that no recording can keep the first place.
func duePrompt() int64 { return toMillis(time.Now()) - 1<<52 }

// unhurried is how long a game in progress waits for its rerun. It grows with the
// game, so all the reruns of one game cost only a few times the last.
func unhurried(ticksPlayed int64) time.Duration {
	return min(max(time.Duration(ticksPlayed)*time.Second/engine.TicksPerSecond/2, 10*time.Second), 10*time.Minute)
}

// enqueue queues the rows (recording, due) of a query, in which $1 is due.
func (s *Store) enqueue(ctx context.Context, tx *Tx, due int64, rows string, args ...any) error {
	_, err := tx.ExecContext(ctx, `INSERT INTO queue (recording, due) `+rows+` ON CONFLICT (recording) DO UPDATE
		SET version = queue.version + 1, due = CASE WHEN excluded.due < queue.due THEN excluded.due ELSE queue.due END`,
		append([]any{due}, args...)...)
	if due <= dueBulk {
		tx.AfterCommit(s.signal)
	}
	return err
}

func (s *Store) signal() {
	select {
	case s.queued <- struct{}{}:
	default:
	}
}

// Queued receives when this process has queued a rerun that is due. Those that
// fall due later, or that another process queues, must be polled for.
func (s *Store) Queued() <-chan struct{} { return s.queued }

// RequeueAll queues every recording, behind those that have just been played.
func (s *Store) RequeueAll(ctx context.Context, tx *Tx) error {
	return s.enqueue(ctx, tx, dueBulk, `SELECT seq, $1 FROM recordings WHERE seq > 0`)
}

// HurryAll makes the reruns of all games in progress due now.
func (s *Store) HurryAll(ctx context.Context) error {
	return s.submit(ctx, func(tx *Tx) error {
		tx.AfterCommit(s.signal)
		return tx.exec(`UPDATE queue SET due = $1 WHERE due > $1`, dueBulk)
	})
}

// Backlog counts the recordings that await a rerun.
type Backlog struct {
	// Due leaves out the games in progress, which All includes.
	Due, All int64
	// Last is the highest Seq among them.
	Last int64
}

// Backlog counts the queue, up to a recording if upToSeq is not 0.
func (s *Store) Backlog(ctx context.Context, upToSeq int64) (b Backlog, err error) {
	err = s.reader.QueryRowContext(ctx, `SELECT COUNT(*) FILTER (WHERE due <= $1), COUNT(*), COALESCE(MAX(recording), 0)
		FROM queue WHERE recording <= $2`, dueBulk, cmp.Or(upToSeq, math.MaxInt64)).Scan(&b.Due, &b.All, &b.Last)
	return b, classify(err)
}

// Lease is the right, for a while, to give one recording its verdict. If its holder
// dies, the recording can be claimed again when the time is up, or at once if the
// database can tell.
type Lease struct {
	Seq int64
	// Attempts counts the leases in a row that were not given back, this one
	// included.
	Attempts       int
	token, version int64
}

// Claim leases some of the recordings that are due. Leases that come with an error must
// be given back, since a commit whose answer was lost may still have taken them.
func (s *Store) Claim(ctx context.Context, most int, term time.Duration) (leases []Lease, err error) {
	claimable := `SELECT recording FROM queue WHERE due <= $1 AND (held_until <= $1 OR ` +
		cmp.Or(s.dialect.traits().orphaned, "FALSE") + `) ORDER BY due LIMIT $2`
	now, token := time.Now(), int64(s.holder)<<32|int64(rand.Uint32())
	if due, err := Collect(ctx, s.reader, ScanOne[int64], claimable, toMillis(now), 1); len(due) == 0 {
		return nil, err
	}
	err = s.submit(ctx, func(tx *Tx) (err error) {
		leases, err = Collect(ctx, tx, func(rows *sql.Rows, l *Lease) error {
			return rows.Scan(&l.Seq, &l.Attempts, &l.token, &l.version)
		}, `UPDATE queue SET lease = $3, held_until = $4, attempts = attempts + 1 WHERE recording IN (`+claimable+`)
			RETURNING recording, attempts, lease, version`, toMillis(now), most, token, toMillis(now.Add(term)))
		return err
	})
	if err == nil && len(leases) == most {
		s.signal() // there may be more, for another worker
	}
	return leases, err
}

// GiveBack returns leases with no verdict. Their recordings can be claimed again.
func (s *Store) GiveBack(ctx context.Context, leases ...Lease) error {
	return s.submit(ctx, func(tx *Tx) (err error) {
		for i := 0; i < len(leases) && err == nil; i++ {
			err = tx.exec(`UPDATE queue SET lease = 0, held_until = 0, attempts = attempts - 1 WHERE recording = $1 AND lease = $2`,
				leases[i].Seq, leases[i].token)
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

// Judge ends a lease by storing the judgement and level of the recording's summary. It
// does nothing, and returns false, if the lease was lost or the recording deleted. A
// recording that was queued again meanwhile stays queued.
func (s *Store) Judge(ctx context.Context, tx *Tx, l Lease, r *Summary) (bool, error) {
	held, err := tx.changes(`DELETE FROM queue WHERE recording = $1 AND lease = $2 AND version = $3`, l.Seq, l.token, l.version)
	if !held && err == nil {
		tx.AfterCommit(s.signal)
		held, err = tx.changes(`UPDATE queue SET lease = 0, held_until = 0, attempts = 0, due = CASE WHEN due < 0 THEN $3 ELSE due END
			WHERE recording = $1 AND lease = $2`, l.Seq, l.token, duePrompt())
	}
	if !held {
		return false, err
	}
	const maxSentenceBytes = 1024
	level, outcome := label(r.Level, maxLabelBytes), label(string(r.Outcome), maxLabelBytes)
	shelf, _ := shelfOf(r.Game, level, cmp.Or(engine.Outcome(outcome), Unfinished), r.Build)
	if r.Game == "" {
		shelf = unshelved // the recording could not even be loaded
	}
	_, err = tx.ExecContext(ctx, `UPDATE recordings SET verdict = $1, judged = $2, outcome = $3, turns = $4, score = $5, ticks = $6,
		bad_turn = $7, bad_tick = $8, sentence = $9, level = $10, shelf = $11 WHERE seq = $12`,
		string(r.Verdict), r.Judged, outcome, r.Turns, r.Score, r.Ticks,
		r.BadTurn, r.BadTick, label(r.Sentence, maxSentenceBytes), level, shelf, l.Seq)
	return err == nil, err
}

// Delete removes a recording, its lines and its place in the queue. Whatever was
// derived from it must be removed first.
func (s *Store) Delete(ctx context.Context, tx *Tx, seq int64) error {
	if _, err := tx.ExecContext(ctx, `DELETE FROM chunks WHERE place >= $1 AND place < $2`, place(seq, 0), place(seq+1, 0)); err != nil {
		return err
	}
	return errors.Join(tx.exec(`DELETE FROM queue WHERE recording = $1`, seq), tx.exec(`DELETE FROM recordings WHERE seq = $1`, seq))
}
