package dashboard

import (
	"net/http"
	"slices"
	"sync"

	"github.com/go-chi/chi/v5"

	"github.com/tidemark-replay/tidemark/dashboard/internal/lab"
	"github.com/tidemark-replay/tidemark/dashboard/internal/questions"
	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/dashboard/internal/viewer"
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
		site.AddedGames = sync.OnceValue(func() []ui.Option { return d.addedGames(r.Context()) })
		site.SignedIn, site.CanChange = d.config.Visitor(r)
		next.ServeHTTP(w, r.WithContext(ui.WithSite(r.Context(), site)))
	})
}

// asStranger shows a page as someone with no token sees it, so that whoever shares
// a link can check what it gives away.
func asStranger(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		site := ui.SiteOf(r.Context())
		site.SignedIn, site.CanChange = false, false
		next.ServeHTTP(w, r.WithContext(ui.WithSite(r.Context(), site)))
	})
}

// requireToken lets a visitor with any token read, and one with the full token
// change things from the dashboard's own pages.
func requireToken(next http.Handler) http.Handler {
	origins := http.NewCrossOriginProtection()
	return ui.Handler(func(w http.ResponseWriter, r *http.Request) error {
		site := ui.SiteOf(r.Context())
		switch {
		case !site.SignedIn:
			return askForToken(w, r)
		case !onlyReads(r) && !site.CanChange:
			return ui.Refuse(http.StatusForbidden, "Your token is read-only. Sign in with the full token to change things.")
		case origins.Check(r) != nil:
			return ui.Refuse(http.StatusForbidden, "That request came from another site, so nothing was changed.")
		}
		next.ServeHTTP(w, r)
		return nil
	})
}

// harmlessPosts are the routes that are posted to and store nothing.
var harmlessPosts = []string{lab.CheckRoute, lab.PlaytestRoute, lab.TuneRoute, questions.JobRoute, viewer.OpenRoute, viewer.OpenUntilRoute, viewer.OpenTestRoute, viewer.OpenPageTestRoute}

func onlyReads(r *http.Request) bool {
	if r.Method == http.MethodPost {
		matched := chi.RouteContext(r.Context()).RoutePatterns
		return len(matched) > 0 && slices.Contains(harmlessPosts, matched[len(matched)-1])
	}
	return r.Method == http.MethodGet || r.Method == http.MethodHead
}

func noSuchPage(http.ResponseWriter, *http.Request) error {
	return ui.Refuse(http.StatusNotFound, "The dashboard has no page at this address.")
}
