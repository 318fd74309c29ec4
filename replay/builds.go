package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"golang.org/x/sync/singleflight"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/replay/internal/sandbox"
)

const (
	defaultBuildsMemoryBytes = 512 << 20
	diskCacheBytes           = 1 << 30
)

// Builds finds the engine on which a recording was played. It is safe for
// concurrent use. Set its fields before the first call.
type Builds struct {
	// Module is the current build, which browsers are given.
	Module []byte
	// Native, if set, stands in for the current build. It must come from the
	// same sources, or good recordings will seem to diverge.
	Native Engine
	// Load, if set, returns a stored build's module, or nil if there is none.
	Load func(ctx context.Context, build string) ([]byte, error)
	// Newest, if set, returns a game that Native lacks as its newest build describes it,
	// or nil. A build's game that is not [engine.Info.Described] inherits from that, or
	// from Native.
	Newest func(ctx context.Context, game string) (*engine.Info, error)
	// MemoryBytes is about how much memory compiled builds may hold, if not 512 MB.
	// A build from Go takes about 25 MB. The one last used is always kept.
	MemoryBytes int64
	// CacheDir is the folder that keeps up to 1 GB of machine code between runs, or
	// "off". By default it is tidemark/builds in [os.UserCacheDir]. A folder that is
	// not usable, or that other users can write to, is not used.
	CacheDir string

	once    sync.Once
	current string

	compiling singleflight.Group
	cache     buildCache
}

// ErrNoBuild says that a build is not at hand.
var ErrNoBuild = errors.New("the build is not at hand")

// CurrentID returns the current build's name.
func (b *Builds) CurrentID() string {
	b.once.Do(func() { b.current = BuildID(b.Module) })
	return b.current
}

// Current returns the current build's engine.
func (b *Builds) Current(ctx context.Context) (Engine, error) { return b.Engine(ctx, b.CurrentID()) }

// Engine returns a build's engine, or [ErrNoBuild]. An error that is the module's
// own fault matches [ErrBadModule]; after any other, a later call may succeed.
func (b *Builds) Engine(ctx context.Context, build string) (Engine, error) {
	if build == b.CurrentID() && b.Native != nil {
		return b.Native, nil
	}
	e, err := b.compiled(ctx, build)
	if err != nil {
		return nil, err
	}
	return b.inherit(ctx, e)
}

func (b *Builds) compiled(ctx context.Context, build string) (Engine, error) {
	if cached := b.cache.get(build); cached != nil {
		return cached.engine, cached.err
	}
	wasm, err := b.load(ctx, build)
	if err != nil {
		return nil, err
	}
	select {
	// The result is shared, so no one caller's context may end the work.
	case result := <-b.compiling.DoChan(build, func() (any, error) { return b.compile(context.WithoutCancel(ctx), build, wasm) }):
		e, _ := result.Val.(Engine)
		return e, result.Err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// For returns the engine for a recording: its own build if that is at hand,
// and otherwise the current one, as a stand-in.
func (b *Builds) For(ctx context.Context, start *Start) (e Engine, standIn bool, err error) {
	if e, err = b.Engine(ctx, start.Build); !errors.Is(err, ErrNoBuild) {
		return e, false, err
	}
	e, err = b.Current(ctx)
	return e, true, err
}

func (b *Builds) load(ctx context.Context, build string) ([]byte, error) {
	if build == b.CurrentID() {
		return b.Module, nil
	} else if b.Load == nil || build == "" {
		return nil, ErrNoBuild
	}
	wasm, err := b.Load(ctx, build)
	if err != nil {
		return nil, fmt.Errorf("load build %.12s: %w", build, err)
	} else if wasm == nil {
		return nil, ErrNoBuild
	}
	return wasm, nil
}

func (b *Builds) compile(ctx context.Context, build string, wasm []byte) (Engine, error) {
	// Another caller may have compiled it while this one loaded it.
	if cached := b.cache.get(build); cached != nil {
		return cached.engine, cached.err
	}
	limit := cmp.Or(b.MemoryBytes, defaultBuildsMemoryBytes)
	m, err := compile(ctx, wasm, b.diskCache())
	if errors.Is(err, ErrBadModule) {
		b.cache.add(failedBuild(build, err), limit)
	}
	if err != nil {
		return nil, err
	}
	b.cache.add(&cachedBuild{build: build, engine: m, bytes: m.program.Bytes()}, limit)
	return m, nil
}

func (b *Builds) diskCache() sandbox.DiskCache {
	cache := sandbox.DiskCache{Dir: b.CacheDir, MaxBytes: diskCacheBytes}
	switch b.CacheDir {
	case "off":
		cache.Dir = ""
	case "":
		if dir, err := os.UserCacheDir(); err == nil {
			cache.Dir = filepath.Join(dir, "tidemark", "builds")
		}
	}
	return cache
}
