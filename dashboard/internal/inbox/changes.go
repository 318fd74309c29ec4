package inbox

import (
	"net/http"
	"net/url"

	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/internal/problem"
)

const maxFormBytes = 256 << 10

// A change acts on a form, and returns the address of the page to show next.
type change func(r *http.Request) (next string, err error)

func (c change) serve(w http.ResponseWriter, r *http.Request) error {
	r.Body = http.MaxBytesReader(w, r.Body, maxFormBytes)
	if err := r.ParseForm(); err != nil {
		return ui.Refuse(http.StatusBadRequest, "The form is malformed or over %d KB, so nothing was changed.", maxFormBytes>>10)
	}
	next, err := c(r)
	if err != nil {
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
		return nil, problem.Refusal("nothing was chosen; go back and tick at least one")
	}
	return ids, nil
}

// setStatuses goes back to the list that the request's query describes.
func (p *Pages) setStatuses(r *http.Request) (string, error) {
	ids, err := chosen(r.PostForm)
	if err == nil {
		err = p.inbox.SetStatus(r.Context(), problem.Status(r.PostForm.Get("status")), ids...)
	}
	return ui.Amend(r.Context(), string(ui.Problems), r.URL.Query(), "page", ""), err
}

func (p *Pages) setStatus(r *http.Request) (string, error) {
	ctx, id := r.Context(), pathID(r)
	if release := r.PostForm.Get("release"); release != "" {
		return ui.URL(ctx, problemPath(id)), p.inbox.ResolveIn(ctx, id, release)
	}
	return ui.URL(ctx, problemPath(id)), p.inbox.SetStatus(ctx, problem.Status(r.PostForm.Get("status")), id)
}

func notesURL(r *http.Request) string { return ui.URL(r.Context(), problemPath(pathID(r))) + "#notes" }

func (p *Pages) addNote(r *http.Request) (string, error) {
	return notesURL(r), p.inbox.AddNote(r.Context(), pathID(r), r.PostForm.Get("text"))
}

func (p *Pages) deleteNote(r *http.Request) (string, error) {
	return notesURL(r), p.inbox.DeleteNote(r.Context(), pathID(r), idOf(r.PostForm.Get("note")))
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
		next = ui.URL(ctx, string(ui.Problems)) + "#reports"
	case "report":
		next = ui.URL(ctx, reportPath(ids[0]))
	}
	return next, p.inbox.SetState(ctx, problem.State(r.PostForm.Get("state")), ids...)
}

func (p *Pages) join(r *http.Request) (string, error) {
	ctx, report, id := r.Context(), pathID(r), idOf(r.PostForm.Get("problem"))
	if id == 0 {
		return ui.URL(ctx, reportPath(report)), p.inbox.Join(ctx, report, 0)
	}
	return ui.URL(ctx, problemPath(id)), p.inbox.Join(ctx, report, id)
}

func (p *Pages) start(r *http.Request) (string, error) {
	id, err := p.inbox.Start(r.Context(), pathID(r), r.PostForm.Get("title"))
	return ui.URL(r.Context(), problemPath(id)), err
}
