// Package buildapi owns the adding of modules, of page builds and of their pages' files, and the
// API under /api/v1/builds and /api/v1/files.
package buildapi

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tidemark-replay/tidemark/internal/catalog"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/replay"
)

// MaxModuleBytes is the largest module that can be added.
const MaxModuleBytes = 32 << 20

// ErrTooLarge refuses a module over [MaxModuleBytes].
var ErrTooLarge = fmt.Errorf("the module is larger than %d MB", MaxModuleBytes>>20)

// Build is a stored build as the API and the command line show it.
type Build struct {
	ID        string    `json:"build"`
	Games     []string  `json:"games"`
	Bytes     int64     `json:"bytes"`
	Added     time.Time `json:"added"`
	Revision  string    `json:"revision,omitempty"`
	Committed time.Time `json:"committed,omitzero"`
	Page      bool      `json:"page,omitempty"`
}

// Addition is the answer to adding a build.
type Addition struct {
	Build
	// New is false if the build was there already.
	New bool `json:"new"`
	// Missing lists the contents to send before a page build can be added.
	Missing []string `json:"missing,omitempty"`
}

// List returns the stored builds, newest first.
func List(ctx context.Context, db *store.Store) ([]Build, error) {
	stored, err := db.Builds(ctx)
	builds := make([]Build, len(stored))
	for i, b := range stored {
		builds[i] = Build{b.ID, b.Games, b.Bytes, b.Added.UTC(), b.Revision, b.Committed.UTC(), b.Page}
	}
	return builds, err
}

// Module is a module that loads and describes its games. It need not conform: a
// faulty build is kept too, since games were played on it.
type Module struct {
	wasm  []byte
	games []catalog.Game
}

// Load compiles a module to see that it is one.
func Load(ctx context.Context, wasm []byte) (*Module, error) {
	e, err := replay.Compile(ctx, wasm)
	if err != nil {
		return nil, err
	}
	games, err := catalog.Describe(ctx, e)
	return &Module{wasm, games}, err
}

// Add stores the module, which queues the recordings that were waiting for it.
func (m *Module) Add(ctx context.Context, db *store.Store, origin store.Origin) (Addition, error) {
	added, err := catalog.AddBuild(ctx, db, m.wasm, m.games, origin)
	if err != nil {
		return Addition{}, err
	}
	return additionOf(ctx, db, replay.BuildID(m.wasm), added)
}

func additionOf(ctx context.Context, db *store.Store, id string, added bool) (Addition, error) {
	builds, err := List(ctx, db)
	if err != nil {
		return Addition{}, err
	}
	i := slices.IndexFunc(builds, func(b Build) bool { return b.ID == id })
	if i < 0 {
		return Addition{}, errors.New("the build is gone from the database")
	}
	return Addition{Build: builds[i], New: added}, nil
}

// ParseOrigin reads a commit's name and its time in RFC 3339. Either may be empty.
func ParseOrigin(revision, committed string) (origin store.Origin, err error) {
	origin.Revision = strings.TrimSpace(revision)
	// An offset's plus sign arrives as a space if a query was not escaped.
	if committed = strings.ReplaceAll(strings.TrimSpace(committed), " ", "+"); committed != "" {
		if origin.Committed, err = time.Parse(time.RFC3339, committed); err != nil {
			return origin, fmt.Errorf(`committed must be a time such as 2026-03-14T09:30:00Z, as "git log -1 --format=%%cI" prints, but is %.50q`, committed)
		}
	}
	return origin, nil
}
