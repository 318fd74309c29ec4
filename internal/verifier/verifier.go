package verifier

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/replay"
)

// DefaultTimeLimit is how long one rerun may take.
const DefaultTimeLimit = 30 * time.Second

const (
	// A batch shares one claim and one commit. It ends early if its reruns are
	// slow, so that their verdicts are not held back.
	maxBatch     = 128
	maxBatchTime = 500 * time.Millisecond
	// pollInterval finds the reruns that fall due later, or that another process
	// has queued.
	pollInterval = time.Second
)

// Config says what a [Verifier] works on. Only Store and Builds are required.
type Config struct {
	Store    *store.Store
	Builds   *replay.Builds
	Derivers []Deriver
	// TimeLimit replaces [DefaultTimeLimit].
	TimeLimit time.Duration
	// TurnLog is given a line for each turn, once.
	TurnLog io.Writer
	// Judged is told of each verdict once it is stored, from any goroutine.
	Judged func(verdict replay.Verdict, took time.Duration)
}

// Verifier gives recordings their verdicts. It is safe for concurrent use, and
// several may share a database.
type Verifier struct {
	config Config
	// alone is held exclusively while a suspect is rerun; see [Verifier.step].
	alone   sync.RWMutex
	logging sync.Mutex
}

// New returns a verifier, which does nothing until it is run.
func New(config Config) *Verifier {
	if config.TimeLimit == 0 {
		config.TimeLimit = DefaultTimeLimit
	}
	return &Verifier{config: config}
}

// Run reruns recordings on every core as they fall due, until ctx ends. The work
// in hand then goes back to the queue.
func (v *Verifier) Run(ctx context.Context) {
	v.work(ctx, func(err error) {
		// The store logs an outage itself.
		if !errors.Is(err, store.ErrUnavailable) {
			slog.ErrorContext(ctx, "verification failed and will be tried again", "error", err)
		}
	})
}

func (v *Verifier) work(ctx context.Context, failed func(error)) {
	var workers sync.WaitGroup
	// The one more keeps the cores busy while another waits for its commit.
	for range runtime.GOMAXPROCS(0) + 1 {
		workers.Go(func() {
			for ctx.Err() == nil {
				queued := v.config.Store.Queued()
				worked, err := v.step(ctx)
				if err != nil && ctx.Err() == nil {
					failed(err)
					queued = nil
				} else if worked {
					continue
				}
				select {
				case <-queued:
				case <-time.After(pollInterval):
				case <-ctx.Done():
				}
			}
		})
	}
	workers.Wait()
}

// step judges one batch, and reports whether there was one.
//
// A recording whose last lease was never given back is a suspect: its rerun may
// have killed the process, by exhausting the stack or the memory. Suspects are
// rerun with nothing else under way, so that only a guilty one runs out of attempts.
func (v *Verifier) step(ctx context.Context) (worked bool, err error) {
	suspects, worked, err := v.judgeBatch(ctx)
	if suspects == 0 || err != nil {
		return worked, err
	}
	v.alone.Lock()
	defer v.alone.Unlock()
	for range suspects {
		leases, err := v.claim(ctx, 1)
		if err == nil {
			err = v.judge(ctx, leases)
		}
		if err != nil {
			return true, err
		}
	}
	return true, nil
}

// judgeBatch judges what it claims, unless there is a suspect in it. Then it gives all
// of it back and returns how many there were.
func (v *Verifier) judgeBatch(ctx context.Context) (suspects int, worked bool, err error) {
	v.alone.RLock()
	defer v.alone.RUnlock()
	leases, err := v.claim(ctx, maxBatch)
	if len(leases) == 0 {
		return 0, false, err
	}
	if slices.ContainsFunc(leases, func(l store.Lease) bool { return l.Attempts > 1 }) {
		return len(leases), true, v.giveBack(ctx, leases)
	}
	return 0, true, v.judge(ctx, leases)
}

func (v *Verifier) claim(ctx context.Context, most int) ([]store.Lease, error) {
	const slack = 30 * time.Second // for compiling a build, and for the commit
	leases, err := v.config.Store.Claim(ctx, most, v.config.TimeLimit+slack)
	if err != nil {
		return nil, errors.Join(err, v.giveBack(ctx, leases))
	}
	return leases, nil
}

// giveBack waits out a database that is unavailable. A lease that was dropped
// instead would stay held for its term, and count against its recording.
func (v *Verifier) giveBack(ctx context.Context, leases []store.Lease) error {
	for len(leases) > 0 {
		err := v.config.Store.GiveBack(context.WithoutCancel(ctx), leases...)
		if !errors.Is(err, store.ErrUnavailable) || !pause(ctx, pollInterval) {
			return err
		}
	}
	return nil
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

// judge reruns leased recordings and stores the results. It ends every lease.
func (v *Verifier) judge(ctx context.Context, leases []store.Lease) (err error) {
	var done []*finished
	b := batch{Verifier: v, loaded: v.preload(ctx, leases)}
	defer b.runner.close()
	for began := time.Now(); len(leases) > 0 && time.Since(began) < maxBatchTime; leases = leases[1:] {
		var f *finished
		if f, err = b.rerun(ctx, leases[0]); errors.Is(err, store.ErrNotFound) {
			err = nil // deleted meanwhile, and its lease with it
		} else if err != nil {
			break
		} else {
			done = append(done, f)
		}
	}
	unsaved, saveErr := v.save(context.WithoutCancel(ctx), done)
	if saveErr != nil && !errors.Is(saveErr, store.ErrUnavailable) {
		unsaved = nil // keeping them leased lets the rest of the queue go first
	}
	return errors.Join(err, saveErr, v.giveBack(ctx, append(unsaved, leases...)))
}
