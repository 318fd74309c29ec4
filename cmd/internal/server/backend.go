package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/analytics"
	"github.com/tidemark-replay/tidemark/internal/catalog"
	"github.com/tidemark-replay/tidemark/internal/design/levels"
	"github.com/tidemark-replay/tidemark/internal/explore"
	"github.com/tidemark-replay/tidemark/internal/explore/saved"
	"github.com/tidemark-replay/tidemark/internal/leaderboard"
	"github.com/tidemark-replay/tidemark/internal/maintenance"
	"github.com/tidemark-replay/tidemark/internal/page/chromium"
	"github.com/tidemark-replay/tidemark/internal/problem"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/verifier"
	"github.com/tidemark-replay/tidemark/replay"
)

// Backend is the part of a server that needs no HTTP. Commands that change a
// database use it too, so that they derive the same tables.
type Backend struct {
	Store *store.Store
	// Builds can run every stored build.
	Builds      *replay.Builds
	Catalog     *catalog.Catalog
	Maintenance *maintenance.Maintenance
	Explorer    *explore.Explorer
	Publisher   *levels.Publisher
	Boards      *leaderboard.Boards
	// Games are those of the current build.
	Games []engine.Info
	// NoBrowser says why page games are not rerun, and is nil if they are.
	NoBrowser error

	config   Config
	browser  *chromium.Browser
	verifier *verifier.Verifier
	filer    *problem.Filer
	watcher  saved.Watcher
	metrics  *metrics
}

// OpenBackend opens the database and stores the current build in it.
func OpenBackend(ctx context.Context, config Config) (*Backend, error) {
	if err := config.normalize(); err != nil {
		return nil, err
	}
	browser, noBrowser := chromium.Find(*cmp.Or(config.Chromium, &chromium.Config{Path: "off"}))
	if noBrowser != nil && !errors.Is(noBrowser, chromium.ErrNone) {
		return nil, noBrowser
	}
	open := store.Open
	if config.Existing {
		open = store.OpenExisting
	}
	db, err := open(ctx, config.DB)
	if err != nil {
		return nil, err
	}
	b := &Backend{Store: db, NoBrowser: noBrowser, browser: browser, config: config, metrics: newMetrics(db)}
	b.Builds = &replay.Builds{Module: config.Builds.Module, Native: config.Builds.Native, Load: db.Module,
		CacheDir: config.Builds.CacheDir, MemoryBytes: config.Builds.MemoryBytes}
	b.Catalog = catalog.New(db, b.Builds.CurrentID())
	b.Builds.Newest = b.Catalog.Newest
	if err := b.storeBuild(ctx); err != nil {
		db.Close()
		return nil, err
	}
	b.Explorer = &explore.Explorer{Store: db, Catalog: b.Catalog, Builds: b.Builds}
	b.Publisher = &levels.Publisher{Store: db, Builds: b.Builds}
	b.Boards = leaderboard.New(db, b.Builds, b.Catalog)
	b.watcher = saved.Watcher{Explorer: b.Explorer}
	// Serving, import, reindex and deletion all use this one list.
	derivers := []verifier.Deriver{problem.Deriver{}, analytics.New(db, b.Catalog), b.watcher, leaderboard.Deriver{}}
	failed := b.metrics.countFailures(derivers)
	reruns := verifier.Config{
		Store: db, Builds: b.Builds, Derivers: derivers, NoBrowser: noBrowser, TurnLog: config.TurnLog, Judged: b.metrics.judged, Failed: failed,
	}
	if browser != nil {
		reruns.Browser = browser
	}
	b.verifier = verifier.New(reruns)
	b.Maintenance = maintenance.New(db, b.verifier, derivers...)
	b.filer = &problem.Filer{Store: db, Failed: failed}
	return b, nil
}

// Drain does all the work that is queued, as a server would: the reruns, the inbox and the watches.
// If progress is not nil, it is told now and then how many reruns are left.
func (b *Backend) Drain(ctx context.Context, progress func(left int64)) error {
	if err := b.verifier.Drain(ctx, progress); err != nil {
		return err
	}
	if err := b.filer.Drain(ctx); err != nil {
		return err
	}
	return b.watcher.Drain(ctx)
}

// Close closes the database and the browser.
func (b *Backend) Close() error {
	if b.browser != nil {
		b.browser.Close()
	}
	return b.Store.Close()
}

func (b *Backend) storeBuild(ctx context.Context) error {
	current, err := b.Builds.Current(ctx)
	if err != nil {
		return err
	}
	b.Games = current.Games()
	games, err := catalog.Describe(ctx, current)
	if err != nil {
		return err
	}
	if _, err := catalog.AddBuild(ctx, b.Store, b.Builds.Module, games, ownOrigin()); err != nil {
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
