package problem

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/tidemark-replay/tidemark/internal/problem/sourcemaps"
	"github.com/tidemark-replay/tidemark/internal/store"
)

// FilerStep stands for the [Filer] in metrics.
const FilerStep = "inbox"

// Filer puts reports and errors in the inbox as they arrive. It only reads lines, so it
// waits for no rerun. Several may share a database.
type Filer struct {
	Store *store.Store
	// Failed, if set, is told of each recording that could not be filed.
	Failed func(step string)

	maps sourcemaps.Cache
}

// Run files recordings as they are queued, until ctx ends.
func (f *Filer) Run(ctx context.Context) {
	// Polling finds the jobs that fall due later, or that another process has queued.
	const pollInterval = 500 * time.Millisecond
	for ctx.Err() == nil {
		queued := f.Store.InboxQueued()
		worked, err := f.step(ctx, time.Now())
		if store.NeedsLogging(ctx, err) {
			slog.ErrorContext(ctx, "the inbox's queue failed and will be tried again", "error", err)
		} else if worked && err == nil {
			continue
		}
		select {
		case <-queued:
		case <-time.After(pollInterval):
		case <-ctx.Done():
		}
	}
}

// Drain files the recordings that are due now.
func (f *Filer) Drain(ctx context.Context) error {
	for now := time.Now(); ; {
		if worked, err := f.step(ctx, now); err != nil || !worked {
			return err
		}
	}
}

// step files one batch of the jobs that were due at a time, and reports whether there was one.
func (f *Filer) step(ctx context.Context, dueBy time.Time) (worked bool, _ error) {
	// A new report waits for the batch in hand, so one ends at either of these.
	const maxJobs, maxReadTime = 32, 100 * time.Millisecond
	jobs, err := f.Store.InboxJobs(ctx, dueBy, maxJobs)
	if len(jobs) == 0 {
		return false, err
	}
	if err := regroupInSteps(ctx, f.Store); err != nil {
		return false, err
	}
	var batch []filing
	for began := time.Now(); len(batch) < len(jobs) && (batch == nil || time.Since(began) < maxReadTime); {
		next := f.read(ctx, jobs[len(batch)])
		if ctx.Err() != nil || errors.Is(next.err, store.ErrUnavailable) {
			return true, errors.Join(next.err, context.Cause(ctx))
		}
		batch = append(batch, next)
	}
	return true, f.Store.Write(ctx, func(tx *store.Tx) (err error) {
		for i := 0; i < len(batch) && err == nil; i++ {
			err = f.save(ctx, tx, batch[i])
		}
		return err
	})
}

// A filing is a job with what could be read for it, and why the rest could not.
type filing struct {
	job      store.InboxJob
	messages *messages
	err      error
}

func (f *Filer) read(ctx context.Context, job store.InboxJob) filing {
	stored, err := f.Store.LoadSeq(ctx, job.Seq)
	if err != nil {
		return filing{job: job, err: err}
	}
	maps, err := f.maps.For(ctx, f.Store, &stored.Summary)
	if err != nil {
		return filing{job: job, err: err}
	}
	m, err := readMessages(ctx, stored, maps)
	return filing{job, m, err}
}

// save ends a job, or postpones it. Its reports and its errors each fail alone.
func (f *Filer) save(ctx context.Context, tx *store.Tx, one filing) error {
	if m := one.messages; m != nil {
		// If files were added since it was read, the job stays and is read again with them.
		if set, err := store.FileSetOf(ctx, tx, &m.recording); err != nil || set != m.faults.maps.Set {
			return err
		}
		one.job.Lines = m.recording.Lines
	}
	if found, err := f.Store.FinishInboxJob(tx, one.job); !found || errors.Is(one.err, store.ErrNotFound) {
		return err
	}
	failure := one.err
	if one.messages != nil {
		for _, save := range []func(context.Context, *store.Tx) error{one.messages.saveReports, one.messages.saveErrors} {
			failed, err := tx.Try(func(tx *store.Tx) error { return save(ctx, tx) })
			if err != nil {
				return err
			}
			failure = errors.Join(failure, failed)
		}
	}
	if failure == nil {
		return nil
	}
	slog.ErrorContext(ctx, "a recording is left out of the inbox, and will be tried again", "seq", one.job.Seq, "error", failure)
	if f.Failed != nil {
		f.Failed(FilerStep)
	}
	return f.Store.PostponeInboxJob(tx, one.job, min(time.Second<<min(one.job.Failures, 12), time.Hour))
}
