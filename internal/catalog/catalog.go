// Package catalog owns what each stored build says of its games. That is kept in the
// database, so a page can describe a game without compiling its build.
package catalog

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/internal/page"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/replay"
)

// Game is a game as one build has it.
type Game struct {
	engine.Info
	// TextFacts names the facts whose values are text.
	TextFacts []string
}

func (g *Game) fields(c *field.Codec) {
	g.Fields(c)
	field.List(c, "text_facts", &g.TextFacts, field.String)
}

func gameList(games *[]Game) func(*field.Codec) {
	return func(c *field.Codec) { field.Objects(c, "games", games, (*Game).fields) }
}

// Save stores a build's games, as [Describe] gives them.
func Save(ctx context.Context, db *store.Store, build string, games []Game) error {
	return db.SaveDescription(ctx, build, new(field.Codec).Write(gameList(&games)))
}

// AddBuild stores a module with its games, and reports whether it was new.
func AddBuild(ctx context.Context, db *store.Store, module []byte, games []Game, origin store.Origin) (added bool, _ error) {
	names := make([]string, len(games))
	for i := range games {
		names[i] = games[i].Name
	}
	if err := Save(ctx, db, replay.BuildID(module), games); err != nil {
		return false, err
	}
	return db.AddBuild(ctx, module, names, origin)
}

// AddPageBuild is [AddBuild] for a page build, whose files' contents must be stored.
func AddPageBuild(ctx context.Context, db *store.Store, m *page.Manifest, origin store.Origin) (added bool, _ error) {
	if err := Save(ctx, db, m.ID(), []Game{{Info: page.Info(m.Game)}}); err != nil {
		return false, err
	}
	return db.AddPageBuild(ctx, m.Encode(), m.Game, m.Files, origin)
}

// Catalog reads the stored descriptions. It is safe for concurrent use.
type Catalog struct {
	// Current names the build that players are given.
	Current string
	// Missing, if set, describes a build that has no stored description.
	Missing func(ctx context.Context, build string) ([]Game, error)

	store *store.Store
	// cache holds a []Game for each build that has been read.
	cache sync.Map
}

// New returns the catalog of a database.
func New(db *store.Store, current string) *Catalog { return &Catalog{Current: current, store: db} }

// Games returns a build's games, or none if it has no description. The caller must not
// change them.
func (c *Catalog) Games(ctx context.Context, build string) ([]Game, error) {
	if games, ok := c.cache.Load(build); ok {
		return games.([]Game), nil
	}
	games, err := c.read(ctx, build)
	if games == nil && err == nil && c.Missing != nil {
		games, err = c.Missing(ctx, build)
	}
	if games != nil && err == nil {
		c.cache.Store(build, games)
	}
	return games, err
}

func (c *Catalog) read(ctx context.Context, build string) (games []Game, _ error) {
	encoded, err := c.store.Description(ctx, build)
	if encoded == nil {
		return nil, err
	}
	value, err := field.Decode(encoded)
	if err == nil {
		codec := field.Codec{Lenient: true}
		err = codec.Read(value, gameList(&games))
	}
	if err != nil {
		return nil, fmt.Errorf(`the description of build %.12s is damaged; "tidemark reindex" makes it again: %w`, build, err)
	}
	return games, nil
}

// Game returns a game as the first of some builds to have it describes it, or nil.
func (c *Catalog) Game(ctx context.Context, name string, builds ...string) (*Game, error) {
	for _, build := range builds {
		games, err := c.Games(ctx, build)
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(games, func(g Game) bool { return g.Name == name }); i >= 0 {
			return &games[i], nil
		}
	}
	return nil, nil
}

// Names lists the games of all builds, in order.
func (c *Catalog) Names(ctx context.Context) (names []string, _ error) {
	builds, err := c.store.Builds(ctx)
	for _, b := range builds {
		names = append(names, b.Games...)
	}
	slices.Sort(names)
	return slices.Compact(names), err
}
