// Package settings owns the pages that run a team: people, named tokens, alerts and the audit log.
package settings

import (
	"errors"
	"net/http"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/internal/alert"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/team"
)

const (
	peoplePath = "dashboard/people"
	tokensPath = "dashboard/tokens"
	alertsPath = "dashboard/alerts"
	auditPath  = "dashboard/audit"
)

// Section serves the pages.
type Section struct {
	store        *store.Store
	team         team.Team
	alerts       alert.Alerts
	singleSignOn bool
}

// New returns the section.
func New(s *store.Store, singleSignOn bool) *Section {
	return &Section{s, team.Team{Store: s}, alert.Alerts{Store: s}, singleSignOn}
}

// Routes adds the section's routes.
func (s *Section) Routes(r chi.Router) {
	for _, p := range []page{
		{peoplePath, s.people, map[string]change{"": s.invite, "/role": s.setRole, "/remove": s.remove}},
		{tokensPath, s.tokens, map[string]change{"": s.createToken, "/revoke": s.revokeToken}},
		{alertsPath, s.listAlerts, map[string]change{
			"": s.createAlert, "/{id}": s.setRule, "/{id}/address": s.setTarget, "/{id}/test": s.testAlert, "/{id}/delete": s.deleteAlert,
		}},
		{auditPath, s.audit, nil},
	} {
		r.Method(http.MethodGet, "/"+p.path, ui.Handler(func(w http.ResponseWriter, r *http.Request) error { return p.render(w, r, nil) }))
		for path, c := range p.changes {
			r.Method(http.MethodPost, "/"+p.path+path, p.handler(c))
		}
	}
}

// A page lists things, and has forms that change them. changes is keyed by the suffix of each form's path.
type page struct {
	path    string
	load    func(*http.Request, *secret) (templ.Component, error)
	changes map[string]change
}

// A change acts on a form. It returns a secret if it has made one.
type change func(*http.Request) (*secret, error)

// A secret is shown once, in the answer to the form that made it.
type secret struct{ title, value, advice string }

func (p page) render(w http.ResponseWriter, r *http.Request, made *secret, wrong ...*ui.FieldError) error {
	content, err := p.load(r, made)
	if err != nil {
		return err
	}
	return ui.RenderInvalid(w, r, content, wrong...)
}

func (p page) handler(c change) ui.Handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		if err := ui.ReadForm(w, r); err != nil {
			return err
		}
		made, err := c(r)
		if refused, ok := errors.AsType[*team.Refusal](err); ok {
			wrong := ui.Invalid(refused.Field, "%s", ui.Sentence(refused.Reason))
			if r.URL.Path != "/"+p.path {
				// The error is from a row's form. The page would mark and refill the same-named field of the form that adds a row.
				wrong.Field, r.PostForm = "", nil
			}
			return p.render(w, r, nil, wrong)
		}
		switch {
		case made != nil && err == nil:
			return p.render(w, r, made)
		case err == nil || errors.Is(err, store.ErrNotFound): // the list will show that it has been deleted
			return ui.Redirect(w, r, ui.URL(r.Context(), p.path))
		}
		return err
	}
}
