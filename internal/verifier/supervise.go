package verifier

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"time"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/store"
)

// slowAfter is how long a rerun may take before it needs a slow slot to go on.
const slowAfter = time.Second

// browserBackstop is longer than any time limit that the browser sets itself.
const browserBackstop = 3 * time.Hour

var errNoSlowSlot = errors.New("too many slow reruns are under way")

// supervise runs a rerun on a goroutine of its own, safe from panics and within the time
// limit. If it turns out to be slow, the rest of the batch goes back to the queue.
func (b *batch) supervise(ctx context.Context, lease store.Lease, summary *store.Summary, rerun func(context.Context, *finished) error) (*finished, error) {
	limit := b.timeLimit(summary, lease.Failures)
	if b.hasBrowser {
		limit = browserBackstop
	}
	limited, cancel := context.WithTimeoutCause(ctx, limit, overTime(limit))
	defer cancel()
	f, ended := newFinished(summary), make(chan error, 1)
	b.runner.do(func() {
		defer func() {
			if cause := recover(); cause != nil {
				slog.Error("a rerun panicked", "recording", summary.ID, "panic", cause, "stack", string(debug.Stack()))
				ended <- errors.New("the rerun panicked; the server's log has the cause")
			}
		}()
		ended <- rerun(limited, f)
	})

	// A rerun that is left behind may yet write to f, so only one that has ended returns it.
	timer := time.NewTimer(slowAfter)
	defer timer.Stop()
	for slow := false; ; slow = true {
		select {
		case err := <-ended:
			return f, err
		case <-limited.Done():
			b.runner.close()
			return newFinished(summary), context.Cause(limited)
		case <-timer.C:
		}
		if !slow && !b.hasBrowser {
			if !b.slowSlots.TryAcquire(1) {
				cancel()
				return newFinished(summary), b.awaitStop(ended)
			}
			defer b.slowSlots.Release(1)
		}
		// If either fails, the leases run out and their recordings are claimed again.
		if err := errors.Join(b.flush(ctx), b.config.Store.Renew(ctx, lease, leaseTerm)); err != nil && ctx.Err() == nil {
			slog.WarnContext(ctx, "the queue could not be updated during a slow rerun", "error", err)
		}
		timer.Reset(leaseTerm / 3)
	}
}

// awaitStop waits for a rerun that has been cancelled for want of a slow slot. One that does
// not stop has failed, so that its next try is in the sandbox and leaves no goroutine behind.
func (b *batch) awaitStop(ended <-chan error) error {
	select {
	case <-ended: //nolint:errcheck // its error is the cancellation
		return errNoSlowSlot
	case <-time.After(slowAfter):
		b.runner.close()
		return errors.New("it did not stop when it was cancelled")
	}
}

// runner is the goroutine of a batch's reruns. A new one for each would have to grow its
// stack again, which shows in the cost of ingest.
type runner struct{ work chan func() }

func (r *runner) do(f func()) {
	if r.work == nil {
		r.work = make(chan func())
		go func(work <-chan func()) {
			for f := range work {
				f()
			}
		}(r.work)
	}
	r.work <- f
}

// close lets the goroutine end when it can. Any more work gets a new one.
func (r *runner) close() {
	if r.work != nil {
		close(r.work)
		r.work = nil
	}
}

// timeLimit is a backstop for what the sandbox's limit on work does not cover, such as the
// compiled-in rules. It grows with the game, and doubles with each failure, to 16 times as long.
func (v *Verifier) timeLimit(summary *store.Summary, failures int) time.Duration {
	played := time.Duration(summary.LastTick) * time.Second / engine.TicksPerSecond
	return (v.config.TimeLimit + played/20) << min(failures, 4)
}

type overTime time.Duration

func (limit overTime) Error() string {
	return fmt.Sprintf("it is over the time limit of %v for this rerun", time.Duration(limit).Round(time.Millisecond))
}
