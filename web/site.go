// Package web owns what a player's browser loads: the pages, their scripts and
// the engine module, all embedded.
package web

import (
	"embed"
	"net/http"
	"strings"
	"sync"

	"github.com/go-chi/chi/v5"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/assets"
)

//go:embed static
var staticFolder embed.FS

var staticTree = sync.OnceValue(func() *assets.Tree { return assets.NewTree(staticFolder, "static") })

// Config says what a [Site] serves and where.
type Config struct {
	// BasePath is the path under which browsers see the site: "/games/". Empty
	// means "/".
	BasePath string
	// Games are those that Module holds, in the order of the home page.
	Games []engine.Info
	// Module is the engine module.
	Module []byte
}

// Site serves the games.
type Site struct {
	base    string
	games   []engine.Info
	module  *assets.File
	release string
}

// New returns a site.
func New(config Config) *Site {
	s := &Site{
		base:   strings.TrimSuffix("/"+strings.Trim(config.BasePath, "/"), "/") + "/",
		games:  config.Games,
		module: assets.NewFile("engine.wasm", config.Module),
	}
	s.release = strings.TrimSuffix(staticTree().Path(""), "/")
	return s
}

// Routes adds the site's routes, all public, to a router whose root is the base
// path.
func (s *Site) Routes(r chi.Router) {
	r.Get("/static/*", staticTree().ServeHTTP)
	r.Get("/engine/"+s.module.Digest()+".wasm", func(w http.ResponseWriter, r *http.Request) {
		s.module.Serve(w, r, assets.Immutable)
	})
}

// AssetURL returns the address of a file in web/static, such as
// "draw/renderer.js".
func (s *Site) AssetURL(name string) string { return s.base + "static/" + staticTree().Path(name) }

// ModuleURL returns the address of the engine module. It names the build alone,
// so it outlasts a release that changes only the pages.
func (s *Site) ModuleURL() string { return s.base + "engine/" + s.module.Digest() + ".wasm" }

// Release names this version of the pages and the module together.
func (s *Site) Release() string { return s.release }
