// Package inbox owns the dashboard's first page, the page of each problem, and the
// pages of players' reports.
package inbox

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/internal/problem"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/team"
	"github.com/tidemark-replay/tidemark/replay"
)

const reportsPath = "dashboard/reports"

// Pages serves the inbox.
type Pages struct {
	store  *store.Store
	builds *replay.Builds
	inbox  *problem.Inbox
}

// New returns the pages of a database's inbox.
func New(s *store.Store, builds *replay.Builds) *Pages { return &Pages{s, builds, problem.NewInbox(s)} }

// Routes adds the pages to a router.
func (p *Pages) Routes(r chi.Router) {
	get := func(path string, h ui.Handler) { r.Method(http.MethodGet, path, explainNotFound(h)) }
	get("/dashboard", page(p.list).serve)
	get("/dashboard/", toInbox)
	get("/dashboard/problems", toInbox)
	get("/dashboard/problems/{id}", page(p.problem).serve)
	get("/dashboard/problems/{id}/ticket.md", p.ticket)
	get("/dashboard/reports", page(p.reports).serve)
	get("/dashboard/reports/{id}", page(p.report).serve)
	get("/dashboard/reports/{id}/picture", p.picture)

	post := func(path string, c change, from page) {
		r.Method(http.MethodPost, path, explainNotFound(form{c, from}.serve))
	}
	post("/dashboard/problems", p.setStatuses, p.list)
	post("/dashboard/problems/{id}/status", p.setStatus, p.problem)
	post("/dashboard/problems/{id}/assignee", p.assign, p.problem)
	post("/dashboard/problems/{id}/notes", p.addNote, p.problem)
	post("/dashboard/problems/{id}/notes/delete", p.deleteNote, p.problem)
	post("/dashboard/reports", p.setStates, p.reports)
	post("/dashboard/reports/{id}/join", p.join, p.report)
	post("/dashboard/reports/{id}/start", p.start, p.report)
}

// A page reads what an address asks for. A wrong value in its query is a [ui.FieldError].
type page func(r *http.Request, query url.Values) (templ.Component, error)

func (load page) serve(w http.ResponseWriter, r *http.Request) error {
	return ui.RenderQuery(w, r, func(query url.Values) (templ.Component, error) { return load(r, query) })
}

func toInbox(w http.ResponseWriter, r *http.Request) error {
	return ui.Redirect(w, r, ui.Amend(r.Context(), string(ui.Problems), r.URL.Query()))
}

// at makes the inbox's refusal the error of a field. It returns any other error as it is.
func at(field string, err error) error {
	if refusal, ok := errors.AsType[problem.Refusal](err); ok {
		return ui.Invalid(field, "%s", ui.Sentence(refusal.Error()))
	}
	return err
}

func explainNotFound(h ui.Handler) ui.Handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		err := h(w, r)
		if errors.Is(err, store.ErrNotFound) {
			return ui.Refuse(http.StatusNotFound, "There is no such problem, report or note. It may have gone when its recordings were deleted.")
		}
		return err
	}
}

// idOf reads an id. For invalid text it returns an id that no row has.
func idOf(text string) int64 {
	if id, err := strconv.ParseInt(text, 10, 64); err == nil {
		return id
	}
	return -1
}

func pathID(r *http.Request) int64 { return idOf(chi.URLParam(r, "id")) }

func digits[T ~int | ~int64](n T) string { return strconv.FormatInt(int64(n), 10) }

func problemPath(id int64) string { return "dashboard/problems/" + digits(id) }
func reportPath(id int64) string  { return reportsPath + "/" + digits(id) }

// people lists those whom a problem can be assigned to.
type people []team.Person

func (p *Pages) people(ctx context.Context) (people, error) {
	return team.Team{Store: p.store}.People(ctx)
}

// nameOf returns "" for nobody, and for someone who has been removed.
func (all people) nameOf(id int64) string {
	if i := slices.IndexFunc(all, func(p team.Person) bool { return p.ID == id }); i >= 0 {
		return all[i].Name
	}
	return ""
}

func (all people) options(first ...ui.Option) []ui.Option {
	for _, p := range all {
		first = append(first, ui.Option{Value: digits(p.ID), Label: ui.Clip(p.Name, 32)})
	}
	return first
}

func canChange(ctx context.Context) bool { return ui.SiteOf(ctx).May(team.Developer) }

func frame(title string) ui.Page {
	return ui.Page{Title: title, Section: ui.Problems, Styles: []string{"inbox/inbox.css", "inbox/detail.css"}, Scripts: []string{"inbox/inbox.js"}}
}
