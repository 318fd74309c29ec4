package inbox

import (
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/internal/problem"
	"github.com/tidemark-replay/tidemark/internal/store"
)

// A change acts on a form, and returns the address of the page to show next.
type change func(r *http.Request) (next string, err error)

// A form is a change and the page that asks for it, which is shown again if a value is wrong.
type form struct {
	change change
	page   page
}

func (f form) serve(w http.ResponseWriter, r *http.Request) error {
	if err := ui.ReadForm(w, r); err != nil {
		return err
	}
	next, err := f.change(r)
	if invalid, ok := errors.AsType[*ui.FieldError](err); ok {
		again, err := f.page(r, r.URL.Query())
		if err != nil {
			return err
		}
		return ui.RenderInvalid(w, r, again, invalid)
	} else if err != nil {
		return err
	}
	return ui.Redirect(w, r, next)
}

// chosen returns the ids of a form's ticked rows.
func chosen(form url.Values) (ids []int64, err error) {
	for _, text := range form["id"] {
		ids = append(ids, idOf(text))
	}
	if len(ids) == 0 {
		return nil, ui.Invalid("id", "Nothing was chosen. Tick at least one.")
	}
	return ids, nil
}

// setStatuses goes back to the list that the request's query describes.
func (p *Pages) setStatuses(r *http.Request) (string, error) {
	ids, err := chosen(r.PostForm)
	if err == nil {
		err = p.inbox.SetStatus(r.Context(), problem.Status(r.PostForm.Get("status")), ids...)
	}
	return ui.Amend(r.Context(), string(ui.Problems), r.URL.Query(), "page", ""), at("status", err)
}

// setStatus also adds the note that was being typed, if there is one.
func (p *Pages) setStatus(r *http.Request) (next string, err error) {
	ctx, id := r.Context(), pathID(r)
	if release := r.PostForm.Get("release"); release != "" {
		err = at("release", p.inbox.ResolveIn(ctx, id, release))
	} else {
		err = at("status", p.inbox.SetStatus(ctx, problem.Status(r.PostForm.Get("status")), id))
	}
	if err == nil && strings.TrimSpace(r.PostForm.Get("text")) != "" {
		_, err = p.addNote(r)
	}
	return ui.URL(ctx, problemPath(id)), err
}

func (p *Pages) assign(r *http.Request) (string, error) {
	ctx, id := r.Context(), pathID(r)
	return ui.URL(ctx, problemPath(id)), at("assignee", p.inbox.Assign(ctx, id, idOf(r.PostForm.Get("assignee"))))
}

func notesURL(r *http.Request) string { return ui.URL(r.Context(), problemPath(pathID(r))) + "#notes" }

func (p *Pages) addNote(r *http.Request) (string, error) {
	return notesURL(r), at("text", p.inbox.AddNote(r.Context(), pathID(r), r.PostForm.Get("text")))
}

func (p *Pages) deleteNote(r *http.Request) (string, error) {
	err := p.inbox.DeleteNote(r.Context(), pathID(r), idOf(r.PostForm.Get("note")))
	if errors.Is(err, store.ErrNotFound) {
		err = nil // the form was sent twice, or from two tabs
	}
	return notesURL(r), err
}

// setStates goes back to the page that the query's "back" names, or else to the list
// of reports that the query describes.
func (p *Pages) setStates(r *http.Request) (string, error) {
	ctx, query := r.Context(), r.URL.Query()
	ids, err := chosen(r.PostForm)
	if err != nil {
		return "", err
	}
	next := ui.Amend(ctx, reportsPath, query)
	switch query.Get("back") {
	case "inbox":
		next = ui.URL(ctx, string(ui.Problems), "environment", query.Get("environment")) + "#reports"
	case "report":
		next = ui.URL(ctx, reportPath(ids[0]))
	}
	return next, at("state", p.inbox.SetState(ctx, problem.State(r.PostForm.Get("state")), ids...))
}

func (p *Pages) join(r *http.Request) (string, error) {
	ctx, report, id := r.Context(), pathID(r), idOf(r.PostForm.Get("problem"))
	if id == 0 {
		return ui.URL(ctx, reportPath(report)), p.inbox.Join(ctx, report, 0)
	}
	err := p.inbox.Join(ctx, report, id)
	if errors.Is(err, store.ErrNotFound) {
		err = ui.NotFound("problem", "There is no such problem. Choose one from the list.")
	}
	return ui.URL(ctx, problemPath(id)), err
}

func (p *Pages) start(r *http.Request) (string, error) {
	id, err := p.inbox.Start(r.Context(), pathID(r), r.PostForm.Get("title"))
	return ui.URL(r.Context(), problemPath(id)), at("title", err)
}
