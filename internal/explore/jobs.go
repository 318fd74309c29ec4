package explore

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

const (
	maxJobs = 32
	// A job that nobody has looked at for idleLimit is dropped.
	idleLimit = 5 * time.Minute
	// An answer is shown again for keepFactor times as long as it took, unless that was
	// under quickTime. So keeping one current takes at most a twentieth of the time.
	keepFactor = 20
	quickTime  = 250 * time.Millisecond
	// keepStopped is the least time for which a job stays stopped.
	keepStopped = time.Minute
)

// Jobs runs questions in the background, for pages that show answers as they grow. All who ask
// one question share its job. It is safe for concurrent use.
type Jobs struct {
	explorer *Explorer

	mu sync.Mutex
	// jobs are by their questions' queries.
	jobs *simplelru.LRU[string, *job]
}

type job struct {
	run  *Run
	stop context.CancelCauseFunc
	idle *time.Timer
	// previous is the last complete answer to the question, if there was one.
	previous *Answer
	began    time.Time

	// done is closed once took and err are set.
	done chan struct{}
	took time.Duration
	err  error
	// expires is set when someone first sees that it has ended.
	expires time.Time
}

// Status is how a job stands.
type Status struct {
	Answer *Answer
	// Previous is the last complete answer, if the job is working out a newer one.
	Previous *Answer
	Began    time.Time
	Running  bool
	// Err is why it ended with only a part of the answer: [ErrStopped], one that [IsFaulty], or the server's own failure.
	Err error
}

// ErrStopped says that a person stopped a job.
var ErrStopped = errors.New("it was stopped")

var errDropped = errors.New("nobody was waiting for it")

// NewJobs returns the jobs of an explorer.
func NewJobs(e *Explorer) *Jobs {
	jobs, _ := simplelru.NewLRU(maxJobs, func(_ string, j *job) { j.stop(errDropped) }) // fails only for a size under 1
	return &Jobs{explorer: e, jobs: jobs}
}

func keyOf(q *Question) string { return q.Query().Encode() }

// Ask starts a question's job unless it has one, and waits for its end until a deadline. Its errors
// are those of [Explorer.Prepare].
func (js *Jobs) Ask(ctx context.Context, q Question, deadline time.Time) (Status, error) {
	j := js.current(keyOf(&q), nil)
	if j == nil {
		run, err := js.explorer.Prepare(ctx, q)
		if err != nil {
			return Status{}, err
		}
		j = js.current(keyOf(&q), run)
	}
	select {
	case <-j.done:
	case <-time.After(time.Until(deadline)):
	case <-ctx.Done():
	}
	return js.status(j), nil
}

// current returns the job with a key, if it is still of use. Otherwise it starts one for a run, unless that is nil.
func (js *Jobs) current(key string, run *Run) *job {
	js.mu.Lock()
	defer js.mu.Unlock()
	old, found := js.jobs.Get(key)
	if found && (old.expires.IsZero() || time.Now().Before(old.expires)) {
		old.idle.Reset(idleLimit)
		return old
	} else if run == nil {
		return nil
	}
	ctx, stop := context.WithCancelCause(context.Background())
	j := &job{run: run, stop: stop, began: time.Now(), done: make(chan struct{})}
	j.idle = time.AfterFunc(idleLimit, func() { js.drop(key, j) })
	if found && old.err == nil {
		j.previous = old.run.Answer()
	}
	js.jobs.Add(key, j)
	go func() {
		defer close(j.done)
		j.err = run.Do(ctx)
		j.took = time.Since(j.began)
	}()
	return j
}

// drop stops a job and forgets it, unless a newer one has its key.
func (js *Jobs) drop(key string, j *job) {
	js.mu.Lock()
	defer js.mu.Unlock()
	if current, _ := js.jobs.Peek(key); current == j {
		js.jobs.Remove(key)
	}
}

func (j *job) ended() bool {
	select {
	case <-j.done:
		return true
	default:
		return false
	}
}

func (js *Jobs) status(j *job) Status {
	if !j.ended() {
		return Status{Answer: j.run.Answer(), Previous: j.previous, Began: j.began, Running: true}
	}
	var keep time.Duration
	switch {
	case errors.Is(j.err, ErrStopped):
		keep = max(keepFactor*j.took, keepStopped)
	case j.err != nil && !IsFaulty(j.err):
		slog.Error("a question failed", "error", j.err)
	case j.took >= quickTime:
		keep = keepFactor * j.took
	}
	js.mu.Lock()
	j.expires = cmp.Or(j.expires, time.Now().Add(keep))
	js.mu.Unlock()
	return Status{Answer: j.run.Answer(), Began: j.began, Err: j.err}
}

// Stop ends a question's job, if it has one that is running. What it has found is kept.
func (js *Jobs) Stop(q Question) {
	js.mu.Lock()
	defer js.mu.Unlock()
	if j, found := js.jobs.Peek(keyOf(&q)); found {
		j.stop(ErrStopped)
	}
}

// Forget drops a question's job if it has ended, so that it is worked out afresh.
func (js *Jobs) Forget(q Question) {
	js.mu.Lock()
	defer js.mu.Unlock()
	if j, found := js.jobs.Peek(keyOf(&q)); found && j.ended() {
		js.jobs.Remove(keyOf(&q))
	}
}
