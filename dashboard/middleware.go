package dashboard

import (
	"cmp"
	"net/http"
	"sync"

	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/internal/httpapi/access"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/team"
)

// contentSecurityPolicy also goes with the scripts, since a worker obeys the
// policy of its own script and not its page's.
const contentSecurityPolicy = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src 'self' data:; " +
	"object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"

func protect(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", contentSecurityPolicy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "same-origin")
		next.ServeHTTP(w, r)
	})
}

func (d *Dashboard) withSite(next http.Handler) http.Handler {
	base := d.config.BasePath
	asset := func(name string) string { return base + "dashboard/static/" + staticTree().Path(name) }
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		site := ui.Site{Base: base, Asset: asset, WebAsset: d.config.WebAsset, Games: d.config.Games}
		site.AddedGames = sync.OnceValue(func() []ui.AddedGame { return d.addedGames(r.Context()) })
		site.IsEmpty = sync.OnceValue(func() bool {
			newest, err := d.config.Store.List(r.Context(), store.Filter{}, "", 1)
			return err == nil && len(newest.Recordings) == 0
		})
		if d.config.RefusedOrigin != nil {
			site.RefusedOrigin = d.config.RefusedOrigin()
		}
		query := r.URL.Query()
		site.Game, site.Environment = query.Get("game"), query.Get("environment")
		site.Address, site.Visitor = cmp.Or(d.config.PublicURL, access.SiteOf(r, base)), d.visitor(r)
		next.ServeHTTP(w, r.WithContext(ui.WithSite(team.WithVisitor(r.Context(), site.Visitor), site)))
	})
}

func (d *Dashboard) visitor(r *http.Request) team.Visitor {
	if d.config.Visitor == nil {
		return team.VisitorOf(r.Context())
	}
	switch signedIn, canChange := d.config.Visitor(r); {
	case signedIn && canChange:
		return team.Visitor{Role: team.Admin}
	case signedIn:
		return team.Visitor{Role: team.Viewer}
	}
	return team.Visitor{}
}

// asStranger shows a page as someone with no token sees it, so that whoever shares
// a link can check what it gives away.
func asStranger(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		site := ui.SiteOf(r.Context())
		site.Visitor = team.Visitor{}
		next.ServeHTTP(w, r.WithContext(ui.WithSite(r.Context(), site)))
	})
}

func noSuchPage(http.ResponseWriter, *http.Request) error {
	return ui.Refuse(http.StatusNotFound, "The dashboard has no page at this address.")
}
