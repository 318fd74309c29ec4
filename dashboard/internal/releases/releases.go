// Package releases owns the page of release health.
package releases

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/internal/health"
	"github.com/tidemark-replay/tidemark/internal/problem"
	"github.com/tidemark-replay/tidemark/internal/store"
)

const (
	// releasesShown counts those with enough players to be compared.
	releasesShown = 8
	problemsShown = 3
)

// Section serves the page.
type Section struct{ store *store.Store }

// New returns the section.
func New(s *store.Store) *Section { return &Section{s} }

// Routes adds the section's routes.
func (s *Section) Routes(r chi.Router) {
	r.Method(http.MethodGet, "/"+string(ui.Releases), ui.Handler(func(w http.ResponseWriter, r *http.Request) error {
		return ui.RenderQuery(w, r, func(query url.Values) (templ.Component, error) { return s.page(r.Context(), query) })
	}))
}

type view struct {
	game, environment string
	// games has those with a release, and environments those other than production.
	games, environments []string
	releases            []*health.Release
	adoption            health.Adoption
	newProblems         map[string][]problem.Problem
	// isDemo says that the releases are the demo's, since people have played none.
	isDemo bool
}

func (s *Section) page(ctx context.Context, query url.Values) (_ templ.Component, err error) {
	v := &view{game: ui.Clean(query.Get("game")), environment: store.EnvironmentName(query.Get("environment"))}
	if v.environment == store.AllEnvironments {
		return nil, ui.Invalid("environment", "Releases are compared within one environment.")
	}
	reader := health.Reader{Store: s.store, Environment: v.environment}
	if v.games, err = reader.Games(ctx); err != nil {
		return nil, err
	} else if v.environments, err = s.store.Environments(ctx); err != nil {
		return nil, err
	}
	if v.game == "" {
		if v.game, err = s.lastPlayed(ctx, v); err != nil {
			return nil, err
		}
	} else if !slices.Contains(v.games, v.game) {
		return nil, ui.NotFound("game", "No release is of a game “%s”.", ui.Clip(v.game, 40))
	}
	if v.releases, err = reader.Releases(ctx, v.game, releasesShown+1); err == nil && len(v.releases) == 0 {
		reader.Demo, v.isDemo = true, true
		v.releases, err = reader.Releases(ctx, v.game, releasesShown+1)
	}
	if err != nil {
		return nil, err
	} else if v.adoption, err = reader.Adoption(ctx, v.game); err != nil {
		return nil, err
	}
	v.newProblems, err = reader.NewProblems(ctx, v.game)
	return page(v), err
}

// lastPlayed returns the game that people have played last, or else the first.
func (s *Section) lastPlayed(ctx context.Context, v *view) (string, error) {
	const lookedAt = 100
	newest, err := s.store.List(ctx, store.Filter{Environment: v.environment}, "", lookedAt)
	for _, r := range newest.Recordings {
		if r.Bot == "" && r.Release != "" && slices.Contains(v.games, r.Game) {
			return r.Game, err
		}
	}
	if games := ui.GameOptions(ctx); len(games) > 0 {
		return games[0].Value, err
	}
	return cmp.Or(v.games...), err
}

// shownEnvironment is empty for production.
func (v *view) shownEnvironment() string {
	if v.environment == store.Production {
		return ""
	}
	return v.environment
}

func (v *view) recordingsURL(ctx context.Context, r *health.Release, query ...string) string {
	return ui.URL(ctx, string(ui.Recordings), append(query, "game", v.game, "release", r.Name, "environment", v.environment)...)
}

func (v *view) problemsURL(ctx context.Context, r *health.Release) string {
	return ui.URL(ctx, string(ui.Problems), "game", v.game, "release", r.Name, "environment", v.shownEnvironment())
}
