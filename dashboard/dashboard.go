// Package dashboard owns the pages for developers and designers: problems,
// recordings and their viewer, builds and analytics. It knows no game.
//
// Each section is a package in dashboard/internal, with its scripts and styles in
// dashboard/static.
package dashboard

import (
	"embed"
	"sync"

	"github.com/tidemark-replay/tidemark/internal/assets"
)

//go:generate go tool templ generate

//go:embed static
var staticFolder embed.FS

var staticTree = sync.OnceValue(func() *assets.Tree { return assets.NewTree(staticFolder, "static") })
