package questions

import (
	"context"
	"errors"
	"net/http"
	"strconv"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/internal/explore/saved"
	"github.com/tidemark-replay/tidemark/internal/store"
)

// A draft is what the form for saving holds.
type draft struct {
	name            string
	pinned, watched bool
	// wrong is why it was refused, if it was.
	wrong *ui.FieldError
	watch watchStatus
}

func (p *page) draft() *draft {
	if p.origin != nil {
		return &draft{name: p.origin.Name, pinned: p.origin.Pinned, watched: p.origin.Watched}
	}
	return &draft{name: ui.Clip(p.describe(), saved.MaxNameRunes)}
}

// watchStatus is what a question has found as a watch. problem is 0 if it has found nothing.
type watchStatus struct{ problem, recordings int64 }

func (s *Section) watchStatus(ctx context.Context, q *saved.Question) (w watchStatus, err error) {
	w.problem, w.recordings, err = q.Watch().Problem(ctx, s.explorer.Store.Reader())
	return w, err
}

var errNoQuestion = ui.Refuse(http.StatusNotFound, "There is no such saved question. It may have been deleted.")

// named returns the saved question in a request's path.
func (s *Section) named(r *http.Request) (saved.Question, error) {
	q, err := s.saved.Get(r.Context(), number(chi.URLParam(r, "id")))
	if errors.Is(err, store.ErrNotFound) {
		return q, errNoQuestion
	}
	return q, err
}

// openSaved opens a saved question as if its parameters had been in the address.
func (s *Section) openSaved(ctx context.Context, q *saved.Question) (*page, error) {
	query := q.Query()
	query.Set(savedParam, strconv.FormatInt(q.ID, 10))
	p, err := s.open(ctx, query)
	if err == nil && p.origin != nil {
		p.origin.Question = p.question // the view may have filled in a default
	}
	return p, err
}

func (s *Section) showSaved(w http.ResponseWriter, r *http.Request) error {
	q, err := s.named(r)
	if err != nil {
		return err
	}
	p, err := s.openSaved(r.Context(), &q)
	if err != nil {
		return err
	}
	for _, name := range []string{markParam, pageParam} {
		p.query.Set(name, r.URL.Query().Get(name))
	}
	return p.render(w, r, nil)
}

// save takes the question from the address, and the rest from the form.
func (s *Section) save(w http.ResponseWriter, r *http.Request) error {
	const maxFormBytes = 16 << 10
	r.Body = http.MaxBytesReader(w, r.Body, maxFormBytes)
	if err := r.ParseForm(); err != nil {
		return ui.Refuse(http.StatusBadRequest, "The form is malformed or over %d KB, so nothing was saved.", maxFormBytes>>10)
	}
	p, err := s.openAsked(r, time.Millisecond)
	if err != nil {
		return err
	}
	d := &draft{name: r.PostForm.Get("name"), pinned: r.PostForm.Has("pinned"), watched: r.PostForm.Has("watched")}
	q := saved.Question{Name: d.name, Question: p.question, Pinned: d.pinned, Watched: d.watched}
	if p.origin != nil && !r.PostForm.Has("copy") {
		q.ID = p.origin.ID
	}
	id, err := s.saved.Save(r.Context(), q)
	if refusal, ok := errors.AsType[saved.Refusal](err); ok {
		d.wrong = ui.Invalid("name", "%s", ui.Sentence(string(refusal)))
		return p.render(w, r, d)
	} else if errors.Is(err, store.ErrNotFound) {
		return errNoQuestion
	} else if err != nil {
		return err
	}
	return ui.Redirect(w, r, ui.QuestionURL(r.Context(), id))
}

func (s *Section) deleteSaved(w http.ResponseWriter, r *http.Request) error {
	if err := s.saved.Delete(r.Context(), number(chi.URLParam(r, "id"))); err != nil {
		return err
	}
	return ui.Redirect(w, r, ui.URL(r.Context(), savedPath))
}

// listed is a row of the list of saved questions.
type listed struct {
	saved.Question
	watch watchStatus
}

func (s *Section) listSaved(w http.ResponseWriter, r *http.Request) error {
	all, err := s.saved.All(r.Context())
	rows := make([]listed, len(all))
	for i := 0; i < len(all) && err == nil; i++ {
		rows[i].Question = all[i]
		rows[i].watch, err = s.watchStatus(r.Context(), &all[i])
	}
	if err != nil {
		return err
	}
	return ui.Render(w, r, savedPage(rows, r.URL.Query().Get("game")))
}
