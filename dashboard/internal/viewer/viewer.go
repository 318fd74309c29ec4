// Package viewer owns the page that shows one recording, and what can be done from
// it: comparing builds, downloading, sharing and opening a file.
//
// The server reruns the recording, puts it into words and draws one frame, which is
// all that a browser without scripts needs. The scripts in dashboard/static/viewer
// then run the same build in a worker and draw any frame. A page game is run only by the
// browser; see pagegame.go.
package viewer

import (
	"maps"
	"net/http"
	"net/url"
	"time"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"

	"github.com/tidemark-replay/tidemark/dashboard/internal/frames"
	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/internal/page/instrument"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/replay"
)

// requestTimeout limits shrinking and searching. It is below the 60 s after which proxies usually give up.
const requestTimeout = 50 * time.Second

// Section serves the viewer.
type Section struct {
	store    *store.Store
	builds   *replay.Builds
	frames   *frames.Frames
	modules  moduleFiles
	releases instrument.Releases
	// timeout is how long a build gets for one pass over a recording.
	timeout time.Duration
}

// New returns the section.
func New(s *store.Store, builds *replay.Builds) *Section {
	return &Section{store: s, builds: builds, frames: frames.New(s), timeout: 15 * time.Second}
}

// Routes adds the routes that need a token.
func (s *Section) Routes(r chi.Router) {
	const recording = "/dashboard/recordings/{id}"
	r.Method(http.MethodGet, recording, on(s.stored, s.page))
	r.Method(http.MethodGet, recording+"/recording.jsonl", ui.Handler(s.download))
	r.Method(http.MethodGet, recording+"/test.go", on(s.stored, s.goTest))
	r.Method(http.MethodGet, recording+"/test.mjs", on(s.stored, s.goTest))
	r.Method(http.MethodGet, recording+"/until", on(s.stored, s.runUntil))
	r.Method(http.MethodPost, recording+"/notes", ui.Handler(s.changeNotes))
	r.Method(http.MethodPost, recording+"/share", ui.Handler(s.share))
	r.Method(http.MethodGet, "/dashboard/builds/{build}.wasm", ui.Handler(s.module))
	r.Method(http.MethodGet, openRoute, ui.Handler(askForFile))
	r.Method(http.MethodPost, openRoute, on(fromFile, s.page))
	r.Method(http.MethodPost, openUntilRoute, on(fromFile, s.runUntil))
	r.Method(http.MethodPost, openTestRoute, on(fromFile, s.goTest))
	r.Method(http.MethodPost, openPageTestRoute, on(fromFile, s.goTest))
}

// PublicRoutes adds the routes of share links and of fenced frames.
func (s *Section) PublicRoutes(r chi.Router) {
	s.frames.Routes(r)
	// Each view is a rerun, so a link that is passed round must not take every core.
	r = r.With(middleware.ThrottleBacklog(2, 100, time.Minute))
	r.Method(http.MethodGet, "/share/{token}", on(s.shared, s.page))
	r.Method(http.MethodGet, "/share/{token}/recording.jsonl", on(s.shared, downloadWhole))
	r.Method(http.MethodGet, "/share/{token}/{build}.wasm", on(s.shared, s.sharedModule))
}

// on makes a handler that loads a recording with find, and passes it to do.
func on(find func(http.ResponseWriter, *http.Request) (*subject, error), do func(http.ResponseWriter, *http.Request, *subject) error) ui.Handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		found, err := find(w, r)
		if err != nil {
			return err
		}
		return do(w, r, found)
	}
}

func (s *Section) page(w http.ResponseWriter, r *http.Request, found *subject) error {
	frames.Allow(r.Context(), w.Header())
	return ui.RenderQuery(w, r, func(query url.Values) (templ.Component, error) {
		form := maps.Clone(query)
		maps.Copy(form, r.PostForm)
		asked, err := s.readRequest(r.Context(), form, found.public)
		if err != nil {
			return nil, err
		}
		v, err := s.newView(r.Context(), found, asked)
		return page(v), err
	})
}
