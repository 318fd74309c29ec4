// Package verifier owns the reruns that a server makes unasked. It takes recordings from
// the store's queue, gives each its verdict and its turn table, and lets each [Deriver]
// keep its own tables in step. docs/architecture.md describes the whole round.
package verifier

import (
	"context"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/turntable"
	"github.com/tidemark-replay/tidemark/replay"
)

// A Deriver keeps tables that are worked out from reruns, such as problems or rollups. A
// recording is rerun from its start whenever it has grown, so what is saved for it
// replaces what was saved before.
//
// Its methods start no engine, since those that run in a write hold up all other writes.
// Several processes may derive into one database, and a transaction may be undone, so
// the tables are a Deriver's only memory of what has been saved.
type Deriver interface {
	// Name stands for it in logs and metrics.
	Name() string
	// Counted names the turn tables that it must read to replace or forget some recordings.
	Counted(ctx context.Context, q store.Querier, seqs []int64) ([]store.TurnTableKey, error)
	// Save takes in reruns of different recordings, in the transaction that stores their
	// verdicts. The turn tables that it was given before are still stored. If it fails,
	// only its own changes are undone, and the recordings are rerun later.
	Save(ctx context.Context, tx *store.Tx, reruns []*Rerun) error
	// Forget removes what was saved for recordings that are about to be deleted.
	Forget(ctx context.Context, tx *store.Tx, seqs []int64) error
	// Reset removes everything that reruns can give again, in the transaction that
	// queues every recording. What people wrote stays.
	Reset(ctx context.Context, tx *store.Tx) error
}

// Rerun is what one rerun of a stored recording found.
type Rerun struct {
	// Recording has its new judgement and level.
	Recording store.Summary
	// Finding is what made it fail, or nil.
	Finding *replay.Finding
	// Info and Level are nil if no engine has the game. StandIn says that the engine was
	// not the recording's own build.
	Info    *engine.Info
	Level   *turntable.Level
	StandIn bool
	// Table is nil unless the recording was played outside a sandbox, and is verified or is
	// an unchecked page game. The Level then has its layout.
	Table *turntable.Table

	// forInbox says that the recording has, or may have, a report or an error.
	forInbox bool
	isPage   bool
	turnLog  []byte
}
