// Package verifier owns the reruns that a server makes unasked: it takes recordings
// from the store's queue, gives each its verdict, and lets each [Deriver] keep its
// tables in step.
package verifier

import (
	"context"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/replay"
)

// A Deriver keeps tables that are worked out from reruns, such as problems or
// rollups. A recording is rerun from its start whenever it has grown, so what is
// saved for it replaces what was saved before.
//
// Several processes may derive into one database, and a transaction may be undone,
// so the tables are a Deriver's only memory of what has been saved.
type Deriver interface {
	// Watch is called before a rerun, from any goroutine. It returns the watcher
	// of that rerun.
	Watch(run *Run) Watcher
	// Save stores what some of its own watchers found, in the transaction that
	// stores their verdicts. Each is of a different recording. All other writes
	// wait meanwhile.
	Save(ctx context.Context, tx *store.Tx, watchers []Watcher) error
	// Forget removes what was saved for recordings that are about to be deleted.
	Forget(ctx context.Context, tx *store.Tx, seqs []int64) error
	// Reset removes everything that reruns can give again, in the transaction that
	// queues every recording. What people wrote stays.
	Reset(ctx context.Context, tx *store.Tx) error
}

// Run is one rerun of a stored recording.
type Run struct {
	// Recording has its new judgement and level by the time of [Watcher.Done].
	Recording *store.Stored
	Start     *replay.Start
	// Engine is the recording's own build unless StandIn is set. It is nil if no
	// build can be run.
	Engine  replay.Engine
	StandIn bool
	// Info is nil if the engine has no such game.
	Info *engine.Info
}

// A Watcher follows one rerun, on one goroutine and outside any transaction. What
// Line and Turn are given is valid only during the call.
type Watcher interface {
	// Line is given every line after the start line, even if the rerun stops early.
	Line(line *replay.Line)
	// Turn is given each turn of the rerun, with its marks.
	Turn(turn *replay.Turn)
	// Done is given the result, and may do further reruns within ctx. A recording
	// that could not be run is unchecked, with no turns.
	Done(ctx context.Context, result *replay.Result) error
}
