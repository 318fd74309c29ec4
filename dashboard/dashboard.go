// Package dashboard owns the pages for developers and designers: problems,
// recordings and their viewer, builds and analytics. It knows no game.
//
// Each section is a package in dashboard/internal, with its scripts and styles in
// dashboard/static.
package dashboard

import (
	"embed"
	"net/http"
	"strings"
	"sync"

	"github.com/go-chi/chi/v5"

	"github.com/tidemark-replay/tidemark/dashboard/internal/builds"
	"github.com/tidemark-replay/tidemark/dashboard/internal/downloads"
	"github.com/tidemark-replay/tidemark/dashboard/internal/inbox"
	"github.com/tidemark-replay/tidemark/dashboard/internal/insights"
	"github.com/tidemark-replay/tidemark/dashboard/internal/lab"
	"github.com/tidemark-replay/tidemark/dashboard/internal/leaderboards"
	"github.com/tidemark-replay/tidemark/dashboard/internal/publishing"
	"github.com/tidemark-replay/tidemark/dashboard/internal/questions"
	"github.com/tidemark-replay/tidemark/dashboard/internal/recordings"
	"github.com/tidemark-replay/tidemark/dashboard/internal/releases"
	"github.com/tidemark-replay/tidemark/dashboard/internal/settings"
	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/dashboard/internal/viewer"
	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/catalog"
	"github.com/tidemark-replay/tidemark/internal/explore"
	"github.com/tidemark-replay/tidemark/internal/httpapi/assets"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/replay"
)

//go:generate go tool templ generate -log-level warn

//go:embed static
var staticFolder embed.FS

var staticTree = sync.OnceValue(func() *assets.Tree { return assets.NewTree(assets.ReadFolder(staticFolder, "static")) })

// Config says what a [Dashboard] shows, where and to whom.
type Config struct {
	// BasePath is the path under which browsers see the site. Empty means "/".
	BasePath string
	Store    *store.Store
	Builds   *replay.Builds
	// Games are those of the current build.
	Games []engine.Info
	// WebAsset returns the address of one of the players' files, such as
	// "draw/renderer.js". The dashboard draws games with the players' own code.
	WebAsset func(name string) string
	// Visitor says whether a request has a token, and whether that token may
	// change things. If it is nil, the server's guard has identified the visitor.
	Visitor func(*http.Request) (signedIn, canChange bool)
	// PublicURL is the site's whole address, with no final slash. If it is empty, each request's own is used.
	PublicURL string
	// SingleSignOn offers the sign-in through an OpenID Connect provider.
	SingleSignOn bool
	// RefusedOrigin returns a site whose page has lately not been allowed to upload, or "". It may be nil.
	RefusedOrigin func() string
	// Archive has the static files of other releases. It may be nil.
	Archive *assets.Archive
}

// Dashboard serves the pages.
type Dashboard struct {
	config Config
	viewer *viewer.Section
	games  *catalog.Catalog
}

// New returns a dashboard.
func New(config Config) *Dashboard {
	config.BasePath = strings.TrimSuffix("/"+strings.Trim(config.BasePath, "/"), "/") + "/"
	return &Dashboard{config, viewer.New(config.Store, config.Builds), catalog.New(config.Store, config.Builds.CurrentID())}
}

// Routes adds /dashboard and /share to a router whose root is the base path.
func (d *Dashboard) Routes(r chi.Router) {
	r.Group(func(r chi.Router) {
		r.Use(protect)
		r.Handle("/dashboard/static/*", d.config.Archive.Add("dashboard", staticTree()))
		d.viewer.PublicRoutes(r.With(d.withSite, asStranger))
		r.Group(func(r chi.Router) {
			r.Use(d.withSite, d.requireRole)
			d.sections(r)
			r.Handle("/dashboard/*", ui.Handler(noSuchPage))
		})
	})
}

// sections mounts the pages that need a role. Each adds whole paths, such as
// "/dashboard/builds".
func (d *Dashboard) sections(r chi.Router) {
	inbox.New(d.config.Store, d.config.Builds).Routes(r)
	builds.New(d.config.Store, d.config.Builds).Routes(r)
	recordings.New(d.config.Store).Routes(r)
	d.viewer.Routes(r)
	asking := questions.New(&explore.Explorer{Store: d.config.Store, Catalog: d.games, Builds: d.config.Builds})
	asking.Routes(r)
	insights.New(d.config.Store, d.games, asking.Pins).Routes(r)
	downloads.New(d.config.Store, d.games).Routes(r)
	lab.New(d.config.Store, d.config.Builds, d.games).Routes(r)
	publishing.New(d.config.Store, d.config.Builds, d.games).Routes(r)
	leaderboards.New(d.config.Store, d.config.Builds, d.games).Routes(r)
	releases.New(d.config.Store).Routes(r)
	settings.New(d.config.Store, d.config.SingleSignOn).Routes(r)
}
