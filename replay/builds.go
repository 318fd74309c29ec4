package replay

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"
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

	once    sync.Once
	current string

	mu sync.Mutex
	// recent holds compiled builds, the last used last.
	recent []*compiled
}

type compiled struct {
	build  string
	engine func() (Engine, error)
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

// Engine returns a build's engine, or [ErrNoBuild].
func (b *Builds) Engine(ctx context.Context, build string) (Engine, error) {
	if build == b.CurrentID() && b.Native != nil {
		return b.Native, nil
	}
	if c := b.use(build, nil); c != nil {
		return c.engine()
	}
	module := b.Module
	if build != b.CurrentID() {
		if b.Load == nil || build == "" {
			return nil, ErrNoBuild
		}
		var err error
		if module, err = b.Load(ctx, build); err != nil {
			return nil, fmt.Errorf("load build %.12s: %w", build, err)
		} else if module == nil {
			return nil, ErrNoBuild
		}
	}
	return b.use(build, module).engine()
}

// use returns a build from the recent ones, adding it if its module is given.
func (b *Builds) use(build string, module []byte) *compiled {
	const kept = 6 // a compiled Go module takes about 20 MB
	b.mu.Lock()
	defer b.mu.Unlock()
	var c *compiled
	if i := slices.IndexFunc(b.recent, func(c *compiled) bool { return c.build == build }); i >= 0 {
		c = b.recent[i]
		b.recent = slices.Delete(b.recent, i, i+1)
	} else if module != nil {
		c = &compiled{build, sync.OnceValues(func() (Engine, error) {
			// The result is shared, so no one caller's context may end it.
			ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
			defer cancel()
			return Compile(ctx, module)
		})}
	} else {
		return nil
	}
	b.recent = append(slices.Delete(b.recent, 0, max(0, len(b.recent)+1-kept)), c)
	return c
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
