package verifier

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"time"

	"github.com/tidemark-replay/tidemark/internal/store"
)

const (
	// maxAttempts is how often in a row a process may die with a recording in hand.
	maxAttempts = 4
	// A recording whose rerun keeps failing stays due for quickRetries. It is then
	// tried again at growing intervals, until it has failed maxFailures times.
	quickRetries = 2
	maxFailures  = 10
)

// A batch is leased recordings that one worker reruns in turn.
type batch struct {
	*Verifier
	waiting []store.Lease
	// done holds the reruns that have yet to be stored.
	done   []*finished
	loaded map[int64]*store.Stored
	runner runner
	// hasBrowser says that it is the batch of the worker that reruns page games.
	hasBrowser bool
}

// finished is a rerun that is ready to be stored.
type finished struct {
	Rerun
	lease store.Lease
	// tables holds encoded turn tables.
	tables map[store.TurnTableKey][]byte
	// retry says that the verdict stands only until another try.
	retry bool
	// keepsVerdict says that only the retry is stored: a failure that may be transient must
	// not take away what an earlier rerun found.
	keepsVerdict bool
	// leftForBrowser says that it is a page game that a browser should rerun when one can.
	leftForBrowser bool
	// first says that the recording had no verdict before.
	first bool
	took  time.Duration
}

// verify reruns the waiting recordings and stores the results. It ends every lease.
func (b *batch) verify(ctx context.Context) (err error) {
	defer b.runner.close()
	if leases := b.waiting; len(leases) > 1 {
		seqs := make([]int64, len(leases))
		for i := range leases {
			seqs[i] = leases[i].Seq
		}
		// Those that this leaves out are loaded one by one, which also says why they failed.
		b.loaded, _ = b.config.Store.LoadShort(ctx, seqs)
	}
	for began := time.Now(); err == nil && len(b.waiting) > 0 && time.Since(began) < maxBatchTime; {
		lease := b.waiting[0]
		b.waiting = b.waiting[1:]
		err = b.take(ctx, lease)
	}
	return errors.Join(err, b.flush(ctx))
}

// flush stores the reruns that are done, and releases the recordings that are still waiting.
func (b *batch) flush(ctx context.Context) error {
	done, unused := b.done, b.waiting
	b.done, b.waiting = nil, nil
	err := b.save(context.WithoutCancel(ctx), done)
	// After any other failure they stay leased, which lets the rest of the queue go first.
	if errors.Is(err, store.ErrUnavailable) {
		for _, f := range done {
			unused = append(unused, f.lease)
		}
	}
	return errors.Join(err, b.release(ctx, 0, unused...))
}

// take reruns one recording, and either adds it to those done or releases it. An error
// says that no rerun can be made just now.
func (b *batch) take(ctx context.Context, lease store.Lease) error {
	began := time.Now()
	f, err := b.attempt(ctx, lease)
	switch {
	case err == nil:
	case errors.Is(err, errForBrowser):
		return nil
	case errors.Is(err, store.ErrNotFound):
		return nil // deleted meanwhile, and its lease with it
	case ctx.Err() != nil || errors.Is(err, store.ErrUnavailable):
		b.waiting = append(b.waiting, lease)
		return err
	case errors.Is(err, errNoSlowSlot):
		return b.release(ctx, 2*slowAfter, lease)
	case isPermanent(err) || lease.Attempts > maxAttempts:
		f.giveUp(err)
	default:
		slog.ErrorContext(ctx, "a rerun failed", "recording", f.Recording.ID, "earlier_failures", lease.Failures, "error", err)
		b.config.Failed(RerunStep)
		delay := b.backoff(lease.Failures)
		lease.Failures++
		if lease.Failures <= quickRetries {
			return b.release(ctx, delay, lease)
		}
		f.retry = lease.Failures < maxFailures
		f.keepsVerdict = f.retry && !f.first
		f.giveUp(err)
	}
	f.lease, f.took = lease, time.Since(began)
	b.done = append(b.done, f)
	return nil
}

// backoff is the delay before a retry. Each is four times the last, up to an hour.
func (v *Verifier) backoff(earlier int) time.Duration {
	return min(v.config.RetryDelay<<(2*min(earlier, 12)), time.Hour)
}

// attempt loads and reruns a recording. Its result has the recording's summary even after
// an error, unless that is [store.ErrNotFound] or [store.ErrUnavailable], or ctx has ended.
func (b *batch) attempt(ctx context.Context, lease store.Lease) (*finished, error) {
	stored := b.loaded[lease.Seq]
	if stored == nil {
		var err error
		if stored, err = b.config.Store.LoadSeq(ctx, lease.Seq); err != nil {
			// A recording whose lines are damaged still has a summary to take the verdict.
			summary, _, summaryErr := b.config.Store.LatestTurnTable(ctx, lease.Seq)
			summary.Seq = lease.Seq
			return newFinished(&summary), errors.Join(err, summaryErr)
		}
	}
	if lease.Attempts > maxAttempts {
		return newFinished(&stored.Summary), fmt.Errorf("the server stopped %d times while rerunning it", maxAttempts)
	}
	return b.supervise(ctx, lease, &stored.Summary, func(ctx context.Context, f *finished) error {
		// Compiled-in rules that hang or kill the process cannot be stopped. Their module can.
		return b.tabulate(ctx, f, stored, rerunOptions{sandboxed: lease.Failures > 0 || lease.Attempts > 2, page: b.pageRerun(ctx, f, lease)})
	})
}

func newFinished(summary *store.Summary) *finished {
	return &finished{Rerun: Rerun{Recording: *summary}, first: summary.Verdict == store.Pending, tables: map[store.TurnTableKey][]byte{}}
}

// tabulate reruns a recording, and makes all that is stored with its verdict.
func (v *Verifier) tabulate(ctx context.Context, f *finished, stored *store.Stored, by rerunOptions) error {
	if err := v.rerun(ctx, &f.Rerun, stored, stored.Lines, by); err != nil {
		return err
	}
	// The current build and page builds were described when they were stored.
	if !f.StandIn && !f.isPage && stored.Build != v.config.Builds.CurrentID() {
		if err := v.describe(ctx, stored.Build); err != nil {
			return err
		}
	}
	if f.Table != nil {
		f.tables[store.TurnTableKey{Seq: stored.Seq, Lines: stored.Lines}] = f.Table.Encode()
	}
	if f.first {
		return nil
	}
	missing, err := v.MissingTables(ctx, []int64{stored.Seq}, slices.Collect(maps.Keys(f.tables))...)
	maps.Copy(f.tables, missing)
	return err
}
