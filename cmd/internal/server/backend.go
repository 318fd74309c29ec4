package server

import (
	"context"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/verifier"
	"github.com/tidemark-replay/tidemark/replay"
)

// Backend is the part of a server that needs no HTTP. Commands that change a
// database use it too, so that they derive the same tables.
type Backend struct {
	Store *store.Store
	// Builds has every stored build at hand.
	Builds   *replay.Builds
	Verifier *verifier.Verifier
	// Games are those of the current build.
	Games []engine.Info

	config  Config
	metrics *metrics
}

// OpenBackend opens the database and stores the current build in it.
func OpenBackend(ctx context.Context, config Config) (*Backend, error) {
	if err := config.settle(); err != nil {
		return nil, err
	}
	open := store.Open
	if config.Existing {
		open = store.OpenExisting
	}
	db, err := open(ctx, config.DB)
	if err != nil {
		return nil, err
	}
	b := &Backend{Store: db, config: config, metrics: newMetrics(db)}
	b.Builds = &replay.Builds{Module: config.Builds.Module, Native: config.Builds.Native, Load: db.Module}
	if err := b.storeBuild(ctx); err != nil {
		db.Close()
		return nil, err
	}
	b.Verifier = verifier.New(verifier.Config{
		Store: db, Builds: b.Builds, Derivers: b.derivers(), TurnLog: config.TurnLog, Judged: b.metrics.judged,
	})
	return b, nil
}

// Close closes the database.
func (b *Backend) Close() error { return b.Store.Close() }

func (b *Backend) storeBuild(ctx context.Context) error {
	current, err := b.Builds.Current(ctx)
	if err != nil {
		return err
	}
	b.Games = current.Games()
	names := make([]string, len(b.Games))
	for i := range b.Games {
		names[i] = b.Games[i].Name
	}
	if _, err := b.Store.AddBuild(ctx, b.Builds.Module, names, ownOrigin()); err != nil {
		return fmt.Errorf("cannot store the engine build: %w", err)
	}
	return nil
}

// ownOrigin returns the commit that this program was built from, if Go noted it.
func ownOrigin() (origin store.Origin) {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return origin
	}
	for _, setting := range info.Settings {
		switch setting.Key {
		case "vcs.revision":
			origin.Revision = setting.Value
		case "vcs.time":
			origin.Committed, _ = time.Parse(time.RFC3339, setting.Value) // zero says that it is not known
		}
	}
	return origin
}
