// Package recordingapi owns the JSON routes that list, give and delete recordings. Package ingest
// has the one that takes them.
package recordingapi

import (
	"cmp"
	"errors"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/httpapi/params"
	"github.com/tidemark-replay/tidemark/internal/httpapi/reply"
	"github.com/tidemark-replay/tidemark/internal/maintenance"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/replay"
)

// Routes adds the API to a router that has checked the role.
func Routes(r chi.Router, db *store.Store, m *maintenance.Maintenance) {
	a := &api{db, m}
	r.Get("/api/v1/recordings", a.list)
	r.Get("/api/v1/recordings/{id}", a.get)
	r.Delete("/api/v1/recordings/{id}", a.delete)
}

type api struct {
	db          *store.Store
	maintenance *maintenance.Maintenance
}

type recording struct {
	ID          string         `json:"id"`
	Game        string         `json:"game"`
	Level       string         `json:"level"`
	Seed        uint64         `json:"seed,string"`
	Build       string         `json:"build"`
	Release     string         `json:"release"`
	Environment string         `json:"environment"`
	Player      string         `json:"player"`
	User        string         `json:"user"`
	Bot         string         `json:"bot"`
	Sandbox     string         `json:"sandbox"`
	Device      string         `json:"device"`
	Browser     string         `json:"browser"`
	Received    time.Time      `json:"received"`
	Updated     time.Time      `json:"updated"`
	Reports     int            `json:"reports"`
	Verdict     replay.Verdict `json:"verdict"`
	Cause       string         `json:"cause"`
	Outcome     engine.Outcome `json:"outcome"`
	Turns       int            `json:"turns"`
	Score       int64          `json:"score"`
	Ticks       int64          `json:"ticks"`
}

func recordingOf(s *store.Summary) recording {
	return recording{s.ID, s.Game, s.Level, s.Seed, s.Build, s.Release, s.Environment, s.Player, s.User, s.Bot, s.Sandbox, s.Device, s.Browser,
		s.Received, s.Updated, s.Reports, s.Verdict, s.Sentence, cmp.Or(s.Outcome, store.Unfinished), s.Turns, s.Score, s.Ticks}
}

func (a *api) list(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	asked, err := params.ReadRecordings(r.Context(), a.db, query)
	limit, wrong := params.Limit(query)
	if wrong = cmp.Or(append(asked.Wrong, wrong)...); wrong != nil {
		reply.Refuse(w, http.StatusBadRequest, wrong.Error())
		return
	}
	var page store.Page
	if err == nil {
		page, err = a.db.List(r.Context(), asked.Filter, store.Cursor(query.Get("from")), limit)
	}
	if err != nil {
		fail(w, r, err)
		return
	}
	recordings := make([]recording, len(page.Recordings))
	for i := range recordings {
		recordings[i] = recordingOf(&page.Recordings[i])
	}
	reply.JSON(w, http.StatusOK, map[string]any{"recordings": recordings, "next": params.Next(query, "from", string(page.Older))})
}

func idOf(r *http.Request) string { return strings.TrimSpace(chi.URLParam(r, "id")) }

func fail(w http.ResponseWriter, r *http.Request, err error) {
	switch {
	case errors.Is(err, store.ErrNotFound):
		reply.Refuse(w, http.StatusNotFound, "there is no recording with that id, which is 32 hexadecimal digits")
	case errors.Is(err, store.ErrBadCursor):
		reply.Refuse(w, http.StatusBadRequest, "from: "+err.Error())
	default:
		reply.Fail(w, r, err)
	}
}

func (a *api) get(w http.ResponseWriter, r *http.Request) {
	stored, err := a.db.View(r.Context(), idOf(r))
	if err != nil {
		fail(w, r, err)
		return
	}
	w.Header().Set("Content-Type", "application/jsonl")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Recording-Verdict", string(stored.Verdict))
	if _, err := io.Copy(w, stored.Text()); err != nil {
		// Breaking the connection keeps a part from passing for the whole.
		panic(http.ErrAbortHandler)
	}
}

func (a *api) delete(w http.ResponseWriter, r *http.Request) {
	found, err := a.db.Summary(r.Context(), idOf(r))
	if err == nil {
		var deleted int
		deleted, err = a.maintenance.Delete(r.Context(), store.Filter{Seqs: []int64{found.Seq}}, nil)
		err = errors.Join(err, a.maintenance.Audit(r.Context(), deleted, "with the reference "+found.ID[:8]))
	}
	if err != nil {
		fail(w, r, err)
		return
	}
	w.WriteHeader(http.StatusNoContent)
}
