package verifier

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"time"

	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/replay"
)

// maxAttempts is how often in a row a process may die with a recording in hand.
const maxAttempts = 4

// finished is a rerun that has not been stored yet.
type finished struct {
	lease   store.Lease
	summary *store.Summary
	// watchers has one for each deriver, or nil where that deriver failed.
	watchers []Watcher
	turnLog  []byte
	took     time.Duration
}

// A batch is reruns that are made one after another.
type batch struct {
	*Verifier
	loaded map[int64]*store.Stored
	runner runner
}

// preload loads what it can. The rest are loaded one by one, which also says why
// they failed.
func (v *Verifier) preload(ctx context.Context, leases []store.Lease) map[int64]*store.Stored {
	if len(leases) < 2 {
		return nil
	}
	seqs := make([]int64, len(leases))
	for i := range leases {
		seqs[i] = leases[i].Seq
	}
	loaded, _ := v.config.Store.LoadShort(ctx, seqs)
	return loaded
}

func (b *batch) load(ctx context.Context, seq int64) (*store.Stored, error) {
	if stored := b.loaded[seq]; stored != nil && ctx.Err() == nil {
		return stored, nil
	}
	return b.config.Store.LoadSeq(ctx, seq)
}

// rerun judges one recording. Whatever is wrong with the recording itself makes it
// unchecked, so an error says only that this is not the time.
func (b *batch) rerun(ctx context.Context, lease store.Lease) (*finished, error) {
	began := time.Now()
	stored, err := b.load(ctx, lease.Seq)
	if passing(ctx, err) || errors.Is(err, store.ErrNotFound) {
		return nil, err
	} else if err != nil {
		return b.abandon(lease, &store.Summary{Seq: lease.Seq}, err), nil
	}
	if lease.Attempts > maxAttempts {
		return b.abandon(lease, &stored.Summary, fmt.Errorf("the server stopped %d times while rerunning it", maxAttempts)), nil
	}
	f, err := b.contained(ctx, stored, nil)
	if err != nil && !passing(ctx, err) {
		// The derivers still get its lines, among which may be a player's report.
		f, err = b.contained(ctx, stored, err)
	}
	if passing(ctx, err) {
		return nil, err
	} else if err != nil {
		return b.abandon(lease, &stored.Summary, err), nil
	}
	f.lease, f.took = lease, time.Since(began)
	return f, nil
}

func passing(ctx context.Context, err error) bool {
	return err != nil && (ctx.Err() != nil || errors.Is(err, store.ErrUnavailable))
}

// abandon makes a recording unchecked without so much as reading its lines.
func (v *Verifier) abandon(lease store.Lease, summary *store.Summary, cause error) *finished {
	slog.Error("a recording cannot be rerun", "recording", summary.ID, "error", cause)
	summary.Judgement = store.Judgement{Verdict: replay.Unchecked, Judged: summary.Lines, Sentence: notRun(cause)}
	return &finished{lease: lease, summary: summary, watchers: make([]Watcher, len(v.config.Derivers))}
}

func notRun(cause error) string { return "it could not be rerun: " + cause.Error() }

// contained is [Verifier.follow] within the time limit, and safe from panics.
func (b *batch) contained(ctx context.Context, stored *store.Stored, refusal error) (*finished, error) {
	start, lines, err := stored.Open()
	if err != nil {
		return nil, err
	}
	own := *stored // an abandoned rerun may yet write to it
	run := &Run{Recording: &own, Start: &start}
	// Compiling a build is not charged to the recording that first needs it.
	if e, standIn, err := b.config.Builds.For(ctx, &start); err == nil {
		run.Engine, run.StandIn, run.Info = e, standIn, replay.Describe(e, start.Game)
	} else if refusal == nil {
		return nil, err
	}

	limited, cancel := context.WithTimeoutCause(ctx, b.config.TimeLimit, overTime(b.config.TimeLimit))
	defer cancel()
	var f *finished
	ended := make(chan error, 1)
	b.runner.do(func() {
		var err error
		defer func() {
			if cause := recover(); cause != nil {
				slog.Error("a rerun panicked", "recording", stored.ID, "panic", cause, "stack", string(debug.Stack()))
				err = errors.New("the rerun panicked; the server's log has the cause")
			}
			ended <- err
		}()
		f, err = b.follow(limited, run, lines, refusal)
	})
	select {
	case err := <-ended:
		return f, err
	case <-limited.Done():
		// Native rules that loop for ever cannot be stopped, only left behind.
		b.runner.close()
		return nil, context.Cause(limited)
	}
}

// runner is a goroutine that makes a batch's reruns. A new one for each would spend
// a tenth of its time on growing its stack.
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

type overTime time.Duration

func (limit overTime) Error() string {
	return fmt.Sprintf("it is over the time limit of %v for a rerun", time.Duration(limit))
}
