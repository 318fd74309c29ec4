package settings

import (
	"net/http"
	"strconv"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/internal/alert"
	"github.com/tidemark-replay/tidemark/internal/news"
	"github.com/tidemark-replay/tidemark/internal/webhook"
)

func (s *Section) listAlerts(r *http.Request, _ *secret) (templ.Component, error) {
	alerts, err := s.alerts.List(r.Context())
	if err != nil {
		return nil, err
	}
	environments, err := s.store.Environments(r.Context())
	draft := alert.Rule{Events: news.Events}
	if r.PostForm.Has("name") {
		draft = ruleIn(r)
	}
	return alertsPage(alerts, draft, environments), err
}

func ruleIn(r *http.Request) alert.Rule {
	rule := alert.Rule{Environment: r.PostForm.Get("environment")}
	for _, event := range r.PostForm["events"] {
		rule.Events = append(rule.Events, news.Event(event))
	}
	return rule
}

func targetIn(r *http.Request) alert.Target {
	return alert.Target{Address: r.PostForm.Get("address"), Format: webhook.Format(r.PostForm.Get("format")), Site: ui.SiteOf(r.Context()).Address}
}

// alertID returns 0, which no alert has, for a path with no number.
func alertID(r *http.Request) int64 {
	id, _ := strconv.ParseInt(chi.URLParam(r, "id"), 10, 64)
	return id
}

func (s *Section) createAlert(r *http.Request) (*secret, error) {
	return nil, s.alerts.Create(r.Context(), r.PostForm.Get("name"), ruleIn(r), targetIn(r))
}

func (s *Section) setRule(r *http.Request) (*secret, error) {
	return nil, s.alerts.SetRule(r.Context(), alertID(r), ruleIn(r))
}

func (s *Section) setTarget(r *http.Request) (*secret, error) {
	return nil, s.alerts.SetTarget(r.Context(), alertID(r), targetIn(r))
}

func (s *Section) testAlert(r *http.Request) (*secret, error) {
	return nil, s.alerts.Test(r.Context(), alertID(r))
}

func (s *Section) deleteAlert(r *http.Request) (*secret, error) {
	return nil, s.alerts.Delete(r.Context(), alertID(r))
}
