// Package explore owns the questions that people put to every game ever played: charts of the
// turns or games that meet a condition, funnels and cohorts. It knows no game.
//
// A question reads turn tables. If it is about state, it also reruns those games whose turn
// tables do not already answer it, each on its own build. Memory does not grow with the games.
package explore

import (
	"context"
	"runtime"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/tidemark-replay/tidemark/internal/catalog"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/turntable"
	"github.com/tidemark-replay/tidemark/replay"
)

// Explorer answers questions. It only reads, and is safe for concurrent use.
type Explorer struct {
	Store   *store.Store
	Catalog *catalog.Catalog
	Builds  *replay.Builds
	// Unverified, if set, gives the summary and the turn table of a recording whose stored ones are
	// not up to date. A command sets it, since no server may be running. Without it, a question
	// sees a recording as its last rerun left it, and waits while the verifier has work.
	Unverified func(ctx context.Context, seq int64) (*store.Summary, *turntable.Table, error)
}

// slots has one for each core. It bounds the goroutines that work on questions in a process, however
// many are asked, and serves them in turn, so a long question does not hold up a short one.
var (
	cores = int64(runtime.GOMAXPROCS(0))
	slots = semaphore.NewWeighted(cores)
)

// inSlot does some work once a slot is free. While uploads are coming it takes two, which leaves them half the cores.
func (e *Explorer) inSlot(ctx context.Context, work func() error) error {
	taken := int64(1)
	if time.Since(e.Store.LastUpload()) < time.Second {
		taken = min(2, cores)
	}
	if err := slots.Acquire(ctx, taken); err != nil {
		return context.Cause(ctx)
	}
	defer slots.Release(taken)
	return work()
}

// yield waits until no recording is waiting for its verdict. It calls held each time that one is.
func (e *Explorer) yield(ctx context.Context, held func()) error {
	const pollInterval = 50 * time.Millisecond
	for e.Unverified == nil {
		if busy, err := e.Store.HasUnclaimed(ctx, 1); !busy {
			return err
		}
		held()
		select {
		case <-time.After(pollInterval):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return nil
}
