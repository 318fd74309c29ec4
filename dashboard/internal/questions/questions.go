// Package questions owns the Explore pages, on which people ask their own questions, and
// the answers that are pinned to the overview.
package questions

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/tidemark-replay/tidemark/dashboard/internal/filters"
	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/internal/analytics"
	"github.com/tidemark-replay/tidemark/internal/explore"
	"github.com/tidemark-replay/tidemark/internal/explore/saved"
	"github.com/tidemark-replay/tidemark/internal/store"
)

// The paths of the section.
const (
	askPath     = string(ui.Explore)
	answerPath  = askPath + "/answer"
	savedPath   = askPath + "/saved"
	pinPath     = askPath + "/pins"
	rowsPath    = askPath + "/rows.csv"
	figuresPath = askPath + "/figures.csv"
	jobPath     = askPath + "/job"
)

// The parameters of a page, beside those of its question.
const (
	// savedParam is the id of the saved question that it began from.
	savedParam = "saved"
	// askedParam tells a question about all turns from an empty form.
	askedParam = "asked"
	markParam  = "mark"
	pageParam  = "page"
)

// firstWait is how long a page waits for its answer before it shows what there is.
const firstWait = 400 * time.Millisecond

// Section serves the pages.
type Section struct {
	explorer  *explore.Explorer
	jobs      *explore.Jobs
	saved     saved.Questions
	analytics *analytics.Analytics
}

// New returns the section.
func New(e *explore.Explorer) *Section {
	return &Section{e, explore.NewJobs(e), saved.Questions{Store: e.Store}, analytics.New(e.Store, e.Catalog)}
}

// Routes adds the section's routes.
func (s *Section) Routes(r chi.Router) {
	get := func(path string, h ui.Handler) { r.Method(http.MethodGet, "/"+path, h) }
	post := func(path string, h ui.Handler) { r.Method(http.MethodPost, "/"+path, h) }
	get(askPath, func(w http.ResponseWriter, r *http.Request) error { return s.show(w, r, r.URL.Query()) })
	get(answerPath, s.showAnswer)
	get(rowsPath, s.downloadRows)
	get(figuresPath, s.downloadFigures)
	post(jobPath, s.changeJob)
	get(savedPath, s.listSaved)
	post(savedPath, s.save)
	get(savedPath+"/{id}", s.showSaved)
	post(savedPath+"/{id}/delete", s.deleteSaved)
	get(pinPath+"/{id}", s.showPin)
}

// page is one request for a question's page, or for a part of it.
type page struct {
	*Section
	site  context.Context
	query url.Values
	// question has the selection of the view.
	question explore.Question
	view     *analytics.View
	// origin is the saved question that it began from, or nil.
	origin *saved.Question

	// wrong has the errors of its fields. If one is in an expression, fault is that.
	wrong []*ui.FieldError
	fault *explore.ExpressionError
	// status has no answer unless a sound question has been asked.
	status explore.Status
}

// open reads a query. It notes a wrong value, and goes on without it.
func (s *Section) open(ctx context.Context, query url.Values) (*page, error) {
	p := &page{Section: s, site: ctx, query: query}
	for {
		err := p.read(ctx)
		wrong, ok := errors.AsType[*ui.FieldError](filters.AtField(err))
		if !ok || !query.Has(wrong.Field) {
			return p, err
		}
		query.Del(wrong.Field)
		p.wrong = append(p.wrong, wrong)
	}
}

func (p *page) read(ctx context.Context) (err error) {
	if p.question, err = explore.ParseQuestion(p.query); err != nil {
		return err
	}
	selection := &p.question.Selection
	if selection.Game == "" {
		if selection.Game, err = p.defaultGame(ctx); err != nil {
			return err
		}
	}
	if err := ui.OneOf(url.Values{"game": {selection.Game}}, "game", ui.GameOptions(ctx)); err != nil {
		return err
	}
	if p.view, err = p.analytics.View(ctx, *selection, time.Now()); err != nil {
		return err
	}
	*selection = p.view.Selection
	// A question that has been deleted is no origin any more.
	origin, err := p.saved.Get(ctx, number(p.query.Get(savedParam)))
	if errors.Is(err, store.ErrNotFound) || origin.Selection.Game != selection.Game {
		return nil
	}
	p.origin = &origin
	return err
}

func (p *page) defaultGame(ctx context.Context) (string, error) {
	played, err := p.analytics.Played(ctx)
	if len(played) > 0 {
		return played[0], nil
	} else if games := ui.GameOptions(ctx); len(games) > 0 {
		return games[0].Value, err
	}
	return "", ui.Refuse(http.StatusNotFound, "No stored build has a game to ask about.")
}

// number parses an id, and returns 0 if the text is not a number.
func number(text string) int64 {
	n, _ := strconv.ParseInt(text, 10, 64)
	return n
}

// isAsked reports whether the query holds a question. A form that was submitted empty counts as one.
func (p *page) isAsked() bool {
	return p.question.Kind == explore.CohortsKind ||
		slices.ContainsFunc([]string{explore.WhereParam, explore.GroupByParam, explore.MeasureParam, explore.CountParam, explore.StepParam, savedParam, askedParam}, p.query.Has)
}

// ask gets as much of the answer as there is by a deadline, or notes what is wrong with the question.
func (p *page) ask(ctx context.Context, deadline time.Time) (err error) {
	if len(p.wrong) > 0 {
		return nil
	}
	p.status, err = p.jobs.Ask(ctx, p.question, deadline)
	if errors.As(err, &p.fault) {
		err = ui.Invalid(p.fault.Param, "%s", ui.Sentence(p.fault.Cause.Message))
	}
	if wrong, ok := errors.AsType[*ui.FieldError](filters.AtField(err)); ok {
		p.wrong = append(p.wrong, wrong)
		return nil
	}
	return err
}

// openAsked is open and ask for a request that has no form to show errors in.
func (s *Section) openAsked(r *http.Request, wait time.Duration) (*page, error) {
	p, err := s.open(r.Context(), r.URL.Query())
	if err == nil {
		err = p.ask(r.Context(), time.Now().Add(wait))
	}
	if err == nil && len(p.wrong) > 0 {
		return nil, p.wrong[0]
	}
	return p, err
}

func (s *Section) show(w http.ResponseWriter, r *http.Request, query url.Values) error {
	p, err := s.open(r.Context(), query)
	if err != nil {
		return err
	}
	return p.render(w, r, nil)
}

// render answers with the whole page. If a save was refused, the form for saving keeps what was typed.
func (p *page) render(w http.ResponseWriter, r *http.Request, refused *draft) error {
	ctx := r.Context()
	if p.isAsked() || refused != nil {
		if err := p.ask(ctx, time.Now().Add(firstWait)); err != nil {
			return err
		}
	}
	fields, err := p.explorer.Fields(ctx, p.question.Selection)
	if err != nil {
		return err
	}
	d := refused
	if d == nil {
		d = p.draft()
	} else {
		p.wrong = append(p.wrong, d.wrong)
	}
	if p.origin != nil {
		if d.watch, err = p.watchStatus(ctx, p.origin); err != nil {
			return err
		}
	}
	return ui.RenderInvalid(w, r, p.whole(fields, d), p.wrong...)
}

func (s *Section) showAnswer(w http.ResponseWriter, r *http.Request) error {
	p, err := s.openAsked(r, firstWait)
	if err != nil {
		return err
	}
	return ui.Render(w, r, p.answer())
}

func (s *Section) changeJob(w http.ResponseWriter, r *http.Request) error {
	p, err := s.open(r.Context(), r.URL.Query())
	if err != nil {
		return err
	}
	if r.URL.Query().Has("stop") {
		s.jobs.Stop(p.question)
	} else {
		s.jobs.Forget(p.question)
	}
	return ui.Redirect(w, r, p.here()+"#answer")
}
