package verifier

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/tidemark-replay/tidemark/internal/page"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/replay"
)

const (
	// A batch shares one claim and one commit. It ends early if its reruns are
	// slow, so that their verdicts are not held back.
	maxBatch     = 128
	maxBatchTime = 500 * time.Millisecond
	// pollInterval finds the reruns that fall due later, or that another process
	// has queued.
	pollInterval = time.Second
	// leaseTerm is how long the recordings of a process that has frozen stay held.
	leaseTerm = time.Minute
)

// RerunStep is the step that [Config.Failed] is given for a rerun that could not be made.
const RerunStep = "rerun"

// Config says what a [Verifier] works on. Only Store and Builds are required.
type Config struct {
	Store    *store.Store
	Builds   *replay.Builds
	Derivers []Deriver
	// Browser reruns page games. If it is nil they are unchecked, and NoBrowser says why.
	Browser   page.Rerunner
	NoBrowser error
	// TimeLimit replaces the 30 s after which the first try at a short game is stopped.
	TimeLimit time.Duration
	// RetryDelay replaces the quarter of a second before the first retry.
	RetryDelay time.Duration
	// TurnLog is given a line for each turn, once.
	TurnLog io.Writer
	// Judged is told of each verdict once it is stored, from any goroutine.
	Judged func(verdict replay.Verdict, took time.Duration)
	// Failed is told each time that a step fails for a recording: [RerunStep], or a deriver's name.
	Failed func(step string)
}

// Verifier gives recordings their verdicts. It is safe for concurrent use, and
// several may share a database.
type Verifier struct {
	config Config
	// currentModule runs the current build in the sandbox, even if its rules are compiled in.
	currentModule *replay.Builds
	levels        levelCache
	// described holds the builds that this process has put in the catalog.
	described sync.Map

	// There is one more worker than there are cores. It keeps them busy while another waits
	// for its commit, and since it has no slow slot, long reruns cannot hold up short ones.
	workers   int
	slowSlots *semaphore.Weighted
	// suspects is held while a suspect is claimed and rerun; see [Verifier.step].
	suspects sync.Mutex
	logging  sync.Mutex
	// claiming guards lingerUntil; see [Verifier.claimBatch].
	claiming    sync.Mutex
	lingerUntil time.Time
	// handedOver wakes the one further worker, which has the browser.
	handedOver chan struct{}
}

// New returns a verifier, which does nothing until it is run.
func New(config Config) *Verifier {
	config.TimeLimit = cmp.Or(config.TimeLimit, 30*time.Second)
	config.RetryDelay = cmp.Or(config.RetryDelay, time.Second/4)
	if config.Judged == nil {
		config.Judged = func(replay.Verdict, time.Duration) {}
	}
	if config.Failed == nil {
		config.Failed = func(string) {}
	}
	config.NoBrowser = cmp.Or(config.NoBrowser, errors.New("there is no browser"))
	// A server has a spare thread, which is no core.
	cores := min(runtime.GOMAXPROCS(0), runtime.NumCPU())
	return &Verifier{config: config, currentModule: &replay.Builds{Module: config.Builds.Module, CacheDir: config.Builds.CacheDir},
		workers: cores + 1, slowSlots: semaphore.NewWeighted(int64(cores)), handedOver: make(chan struct{}, 1)}
}

// Run reruns recordings on every core as they fall due, and outdated ones in the time that
// is left, until ctx ends. The work in hand then goes back to the queue.
func (v *Verifier) Run(ctx context.Context) {
	failed := func(err error) {
		// The store logs an outage itself.
		if !errors.Is(err, store.ErrUnavailable) {
			slog.ErrorContext(ctx, "verification failed and will be tried again", "error", err)
		}
	}
	var backfill sync.WaitGroup
	defer backfill.Wait()
	backfill.Go(func() {
		for more := true; more; more = pause(ctx, pollInterval) {
			if err := v.config.Store.Backfill(ctx); err != nil && ctx.Err() == nil {
				failed(err)
			}
		}
	})
	v.work(ctx, failed)
}

// Drain reruns every recording that is queued, games in progress included, and returns
// when all have their verdicts. Other verifiers may share the work. If progress is not
// nil, it is told now and then how many are left.
func (v *Verifier) Drain(ctx context.Context, progress func(left int64)) error {
	db := v.config.Store
	if err := db.MakeAllDue(ctx); err != nil {
		return err
	}
	first, err := db.Backlog(ctx, 0)
	if err != nil || first.Due == 0 {
		return err
	}
	ctx, stop := context.WithCancelCause(ctx)
	var working sync.WaitGroup
	defer working.Wait()
	defer stop(nil)
	working.Go(func() { v.work(ctx, stop) })

	for left := first.Due; left > 0; {
		if progress != nil {
			progress(left)
		}
		// Counting visits each row, so a long queue is counted less often.
		if !pause(ctx, 5*time.Millisecond+min(time.Duration(left)*50*time.Microsecond, 2*time.Second)) {
			return context.Cause(ctx)
		}
		// Recordings that come meanwhile are not waited for, as they may never stop.
		backlog, err := db.Backlog(ctx, first.Last)
		if err != nil {
			return err
		}
		left = backlog.Due
	}
	return nil
}

func (v *Verifier) work(ctx context.Context, failed func(error)) {
	repeat := func(step func(context.Context) (bool, error), queued <-chan struct{}) {
		for ctx.Err() == nil {
			wake := queued
			worked, err := step(ctx)
			if err != nil && ctx.Err() == nil {
				failed(err)
				wake = nil
			} else if worked {
				continue
			}
			select {
			case <-wake:
			case <-time.After(pollInterval):
			case <-ctx.Done():
			}
		}
	}
	var workers sync.WaitGroup
	for range v.workers {
		workers.Go(func() { repeat(v.step, v.config.Store.Queued()) })
	}
	workers.Go(func() { repeat(v.stepInBrowser, v.handedOver) })
	workers.Wait()
}

// step claims and verifies one batch, and reports whether there was one.
//
// A recording whose last lease was never ended is a suspect: its rerun may have killed the
// process, by exhausting the stack or the memory. Suspects are rerun one at a time, so
// that only a guilty one runs out of attempts.
func (v *Verifier) step(ctx context.Context) (worked bool, err error) {
	leases, err := v.claimBatch(ctx)
	if !slices.ContainsFunc(leases, func(l store.Lease) bool { return l.Attempts > 1 }) {
		return len(leases) > 0, errors.Join(err, (&batch{Verifier: v, waiting: leases}).verify(ctx))
	}
	if err := v.release(ctx, 0, leases...); err != nil {
		return true, err
	}
	v.suspects.Lock()
	defer v.suspects.Unlock()
	for range leases {
		one, err := v.claim(ctx, 1)
		if err = errors.Join(err, (&batch{Verifier: v, waiting: one}).verify(ctx)); err != nil {
			return true, err
		}
	}
	return true, nil
}

// pause reports whether the time passed before ctx ended.
func pause(ctx context.Context, length time.Duration) bool {
	select {
	case <-time.After(length):
		return true
	case <-ctx.Done():
		return false
	}
}
