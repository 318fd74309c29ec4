package explore

import (
	"context"
	"iter"
	"slices"
	"sync"
	"time"

	"github.com/tidemark-replay/tidemark/internal/parallel"
	"github.com/tidemark-replay/tidemark/internal/store"
)

// Run is one asking of a question. Its answer may be read while it grows.
type Run struct {
	explorer *Explorer
	plan     *plan
	analysis analysis

	// mu guards the rest, and all that the analysis has gathered.
	mu       sync.Mutex
	progress Progress
	coverage Coverage
	gaps     gaps
	// heldAt is when it last had to wait for the verifier.
	heldAt time.Time
}

// An analysis gathers the answer to one kind of question.
type analysis interface {
	gather(ctx context.Context, r *Run) error
	report(*Answer)
}

// Prepare checks a question. Its error is an [*ExpressionError] or an [*analytics.ParamError] if
// the question is at fault.
func (e *Explorer) Prepare(ctx context.Context, q Question) (*Run, error) {
	p, err := e.plan(ctx, q)
	if err != nil {
		return nil, err
	}
	r := &Run{explorer: e, plan: p}
	switch q.Kind {
	case FunnelKind:
		r.analysis = newFunnel(p)
	case CohortsKind:
		r.analysis = newCohorts(p, time.Now())
	default:
		r.analysis = newChart(p)
	}
	return r, nil
}

// IsAboutGames reports whether the question reads only fields of whole games, whatever it counts.
func (r *Run) IsAboutGames() bool { return r.plan.readsOnlyGames() }

// OnRow has a chart's run give every row that meets its condition to a function, newest game first.
// An error from that ends the run.
func (r *Run) OnRow(f func(Row) error) {
	if c, ok := r.analysis.(*chart); ok {
		c.onRow = f
	}
}

// Do works out the answer, once. After an error the answer is of the games that were read. The error
// is [expression.ErrTooMuchWork] if an expression is at fault.
func (r *Run) Do(ctx context.Context) error {
	err := r.analysis.gather(ctx, r)
	if ctx.Err() != nil && err != nil {
		return context.Cause(ctx)
	}
	r.locked(func() { r.progress.Complete = err == nil })
	return err
}

func (r *Run) locked(f func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	f()
}

// Progress returns how far the run has come.
func (r *Run) Progress() (p Progress) {
	r.locked(func() {
		p = r.progress
		p.Total, p.Held = max(p.Total, p.Read), !p.Complete && time.Since(r.heldAt) < 200*time.Millisecond
	})
	return p
}

// Answer returns the answer so far.
func (r *Run) Answer() *Answer {
	a := &Answer{Question: r.plan.Question, Progress: r.Progress(), ReadsState: r.plan.readsState(),
		ReadsEvents: r.plan.readsEvents(), lists: map[string]List{}}
	r.locked(func() {
		a.Coverage, a.Gaps = r.coverage, r.gaps.list()
		r.analysis.report(a)
	})
	return a
}

// work does a piece of the run in a slot. A run that makes reruns first lets the verifier catch up.
func (r *Run) work(ctx context.Context, do func() error) error {
	if r.plan.readsState() {
		if err := r.explorer.yield(ctx, func() { r.locked(func() { r.heldAt = time.Now() }) }); err != nil {
			return err
		}
	}
	return r.explorer.inSlot(ctx, do)
}

// countTotal finds how many recordings there are to read.
func (r *Run) countTotal(ctx context.Context, filter store.Filter) error {
	total, err := r.explorer.Store.Count(ctx, filter)
	r.locked(func() { r.progress.Total = total })
	return err
}

// A readFunc reads a reader's game, on any goroutine. The function that it returns adds what
// it found to the analysis, and is called under the lock, in the order of the games.
type readFunc func(*reader) (add func() error, err error)

// A batch is some recordings that have been read.
type batch struct {
	recordings int
	coverage   Coverage
	adds       []func() error
	err        error
}

type summariesFunc func(context.Context, store.Filter) iter.Seq2[*store.Summary, error]

// scan reads every game of the selection, on every core.
func (r *Run) scan(ctx context.Context, inOrder summariesFunc, read readFunc) error {
	filter := r.plan.Selection.Filter()
	if err := r.countTotal(ctx, filter); err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var listErr error
	batches := inBatches(inOrder(ctx, filter), r.plan.readsState(), &listErr)
	for b := range parallel.Map(batches, func(summaries []*store.Summary) batch { return r.readBatch(ctx, summaries, read) }) {
		if b.err == nil {
			r.locked(func() { b.err = r.add(&b) })
		}
		if b.err != nil {
			stop()
			return b.err
		}
	}
	return listErr
}

// inBatches keeps a batch to some milliseconds of work. If the summaries fail, it sets failure.
func inBatches(summaries iter.Seq2[*store.Summary, error], reruns bool, failure *error) iter.Seq[[]*store.Summary] {
	maxGames, maxTurns := 64, 4096
	if reruns {
		maxGames, maxTurns = 8, 512
	}
	return func(yield func([]*store.Summary) bool) {
		var some []*store.Summary
		turns := 0
		for summary, err := range summaries {
			if err != nil {
				*failure = err
				return
			}
			some, turns = append(some, summary), turns+summary.Turns
			if len(some) < maxGames && turns < maxTurns {
				continue
			} else if !yield(some) {
				return
			}
			some, turns = nil, 0
		}
		yield(some)
	}
}

func (r *Run) readBatch(ctx context.Context, summaries []*store.Summary, read readFunc) batch {
	b := batch{recordings: len(summaries)}
	s := &r.plan.Selection
	summaries = slices.DeleteFunc(summaries, func(summary *store.Summary) bool { return !s.Has(summary, s.Revision) })
	b.err = r.work(ctx, func() (err error) {
		var games []*game
		games, b.coverage, err = r.explorer.load(ctx, s, summaries, columnsFor(r.plan.expressions()...))
		reader := r.explorer.newReader(ctx, s.Location())
		for i := 0; i < len(games) && err == nil; i++ {
			var add func() error
			reader.begin(games[i])
			add, err = read(reader)
			b.adds = append(b.adds, add)
			if reader.reran {
				b.coverage.Rerun++
			}
		}
		return err
	})
	return b
}

func (r *Run) add(b *batch) error {
	for _, add := range b.adds {
		if err := add(); err != nil {
			return err
		}
	}
	r.progress.Read += int64(b.recordings)
	r.coverage.add(b.coverage)
	return nil
}
