// Package lab owns the level lab, where a designer draws a level, keeps drafts of it, and has the bots
// play it and tune it.
package lab

import (
	"net/http"
	"net/url"
	"time"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"github.com/tidemark-replay/tidemark/dashboard/internal/frames"
	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/internal/catalog"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/replay"
)

// These routes change nothing. They are POSTs only because a level is too long for
// an address.
const (
	checkRoute    = "/dashboard/lab/check"
	playtestRoute = "/dashboard/lab/playtest"
	tuneRoute     = "/dashboard/lab/tune"
)

const (
	draftRoute   = "/dashboard/lab/draft"
	historyRoute = "/dashboard/lab/history"
	playRoute    = "/dashboard/lab/play"
)

// Lab serves the lab's page and what its script asks for.
type Lab struct {
	store  *store.Store
	builds *replay.Builds
	games  *catalog.Catalog
	frames *frames.Frames
	// playing holds a token while bots play. One playtest takes every core, so
	// others wait their turn.
	playing chan struct{}
	// budget is how long the bots play at most.
	budget time.Duration
}

// New returns the lab.
func New(db *store.Store, builds *replay.Builds, games *catalog.Catalog) *Lab {
	return &Lab{store: db, builds: builds, games: games, frames: frames.New(db), playing: make(chan struct{}, 1), budget: 10 * time.Second}
}

// Routes adds the lab's routes.
func (l *Lab) Routes(r chi.Router) {
	r.Method(http.MethodGet, "/"+string(ui.Lab), ui.Handler(l.page))
	r.Method(http.MethodPost, checkRoute, ui.Handler(l.check))
	r.Method(http.MethodPost, playtestRoute, ui.Handler(l.playtest))
	r.Method(http.MethodPost, tuneRoute, ui.Handler(l.tune))
	r.Method(http.MethodPost, draftRoute, ui.Handler(l.saveDraft))
	r.Method(http.MethodGet, historyRoute, ui.Handler(l.history))
	r.Method(http.MethodGet, playRoute, ui.Handler(l.play))
}

func (l *Lab) page(w http.ResponseWriter, r *http.Request) error {
	frames.Allow(r.Context(), w.Header())
	return ui.RenderQuery(w, r, func(query url.Values) (templ.Component, error) {
		s, err := l.subject(r.Context(), query)
		if err != nil {
			return nil, err
		}
		data, err := l.editorData(r.Context(), s, s.isPinned(query))
		return page(s, data), err
	})
}
