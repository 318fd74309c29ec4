package server

import (
	"net/http"

	"github.com/go-chi/chi/v5"

	"github.com/tidemark-replay/tidemark/dashboard"
	"github.com/tidemark-replay/tidemark/ingest"
	"github.com/tidemark-replay/tidemark/internal/httpapi/access"
	"github.com/tidemark-replay/tidemark/internal/httpapi/analyticsapi"
	"github.com/tidemark-replay/tidemark/internal/httpapi/assets"
	"github.com/tidemark-replay/tidemark/internal/httpapi/buildapi"
	"github.com/tidemark-replay/tidemark/internal/httpapi/leaderboardapi"
	"github.com/tidemark-replay/tidemark/internal/httpapi/levelapi"
	"github.com/tidemark-replay/tidemark/internal/httpapi/problemapi"
	"github.com/tidemark-replay/tidemark/internal/httpapi/queryapi"
	"github.com/tidemark-replay/tidemark/internal/httpapi/recordingapi"
	"github.com/tidemark-replay/tidemark/internal/httpapi/reply"
	"github.com/tidemark-replay/tidemark/internal/team"
	"github.com/tidemark-replay/tidemark/web"
)

// routes returns every route. Its root is the base path.
func (s *Server) routes(site *web.Site, archive *assets.Archive) chi.Router {
	c := &s.config
	guard := access.NewGuard(access.Config{Tokens: s.Tokens, BasePath: c.BasePath, Site: c.site(), OIDC: c.OIDC})
	var refused refusedOrigin
	pages := dashboard.New(dashboard.Config{
		BasePath:      c.BasePath,
		Store:         s.Store,
		Builds:        s.Builds,
		Games:         s.Games,
		WebAsset:      site.AssetURL,
		PublicURL:     c.site(),
		SingleSignOn:  c.OIDC.Issuer != "",
		Archive:       archive,
		RefusedOrigin: refused.recent,
	})

	r := chi.NewRouter()
	r.Use(findClient(c.TrustedProxies), s.observe, secureHeaders)
	r.NotFound(func(w http.ResponseWriter, _ *http.Request) {
		reply.Refuse(w, http.StatusNotFound, "there is nothing at this address")
	})

	site.Routes(r)
	ingest.Routes(r.With(refused.watch), ingest.Config{Store: s.Store, AllowOrigins: c.AllowOrigins, Prompt: c.TurnLog != nil,
		RateLimit: c.RateLimit, Quota: int64(c.QuotaMB) << 20, RefusalCounter: s.metrics.refusalCounter})
	levelapi.Routes(r, s.Publisher)
	leaderboardapi.Routes(r, s.Boards, c.RateLimit > 0)
	r.Get("/healthz", s.health)
	r.Head("/healthz", s.health)
	guard.Routes(r, pages.SignInForm)

	// The dashboard refuses visitors itself, with a page.
	pages.Routes(r.With(guard.Identify))

	recordingapi.Routes(r.With(guard.Identify, guard.Require(team.Admin)), s.Store, s.Maintenance)
	r.Group(func(r chi.Router) {
		r.Use(guard.Identify, guard.Require(team.Developer))
		problemapi.Routes(r, s.Store)
		buildapi.Routes(r, s.Store)
		analyticsapi.Routes(r, s.Store, s.Catalog)
		queryapi.Routes(r, s.Explorer)
		r.Method(http.MethodGet, "/metrics", s.metrics.handler())
	})
	return r
}

func (s *Server) health(w http.ResponseWriter, r *http.Request) {
	if err := s.Store.Health(r.Context()); err != nil {
		reply.Fail(w, r, err)
		return
	}
	reply.JSON(w, http.StatusOK, map[string]string{"status": "ok"})
}
