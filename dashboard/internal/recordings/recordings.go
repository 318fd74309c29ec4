// Package recordings owns the pages that find a recording: the list, the search and a player's page.
package recordings

import (
	"errors"
	"net/http"
	"net/url"

	"github.com/go-chi/chi/v5"

	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/internal/httpapi/params"
	"github.com/tidemark-replay/tidemark/internal/store"
)

const pageSize = 50

// Section serves the pages.
type Section struct{ store *store.Store }

// New returns the section.
func New(s *store.Store) *Section { return &Section{s} }

// Routes adds the section's routes.
func (s *Section) Routes(r chi.Router) {
	r.Method(http.MethodGet, "/dashboard/recordings", ui.Handler(s.list))
	r.Method(http.MethodGet, "/dashboard/search", ui.Handler(s.search))
	r.Method(http.MethodGet, "/"+ui.PlayerPath, ui.Handler(s.player))
}

// listView is a page of the list.
type listView struct {
	store.Page
	// query has the filters that are in force, and nothing else.
	query url.Values
	// paged says that it is not the first page.
	paged bool
	// games and environments name those that have recordings.
	games, environments []string
}

func (s *Section) list(w http.ResponseWriter, r *http.Request) (err error) {
	ctx, from := r.Context(), store.Cursor(r.URL.Query().Get("from"))
	v := &listView{paged: from != ""}
	if v.games, err = s.store.Games(ctx); err != nil {
		return err
	} else if v.environments, err = s.store.Environments(ctx); err != nil {
		return err
	}
	asked, err := params.ReadRecordings(ctx, s.store, r.URL.Query())
	if v.query = asked.Query; err != nil {
		return err
	} else if len(asked.Wrong) > 0 {
		var wrong []*ui.FieldError
		for _, e := range asked.Wrong {
			wrong = append(wrong, ui.Invalid(e.Name, "%s", e.Message))
		}
		return ui.RenderInvalid(w, r, listPage(v), wrong...)
	}
	v.Page, err = s.store.List(ctx, asked.Filter, from, pageSize)
	if errors.Is(err, store.ErrBadCursor) {
		return ui.RenderInvalid(w, r, listPage(v), ui.Invalid("from", "The address names a page that the list does not have."))
	} else if err != nil {
		return err
	}
	return ui.Render(w, r, listPage(v))
}
