// Package frames owns the addresses from which a viewer's fenced frame loads a build's files.
package frames

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"
	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/tidemark-replay/tidemark/dashboard/internal/share"
	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/internal/page"
	"github.com/tidemark-replay/tidemark/internal/page/fence"
	"github.com/tidemark-replay/tidemark/internal/store"
)

const root = "frames/"

// Frames serves builds' files to those who have a pass.
type Frames struct {
	store *store.Store
	// manifests saves reading a whole list of files for each one.
	manifests *lru.Cache[store.FileSet, store.Manifest]
}

// New returns the frames of a database.
func New(s *store.Store) *Frames {
	manifests, _ := lru.New[store.FileSet, store.Manifest](8) // it fails only for a size below 1
	return &Frames{s, manifests}
}

// Routes adds the route, which takes no token, since a frame has none to send.
func (f *Frames) Routes(r chi.Router) { r.Get("/"+root+"{pass}/*", f.serve) }

// Folder returns the address of the folder that a pass opens, which ends in a slash.
func (f *Frames) Folder(ctx context.Context, pass fence.Pass) (string, error) {
	signed, err := pass.Sign(ctx, f.store, time.Now())
	return ui.URL(ctx, root+signed+"/"), err
}

// Allow sets the headers of a page that has such frames.
func Allow(ctx context.Context, header http.Header) {
	header.Add("Content-Security-Policy", fence.ParentPolicy(ui.URL(ctx, root)))
}

func (f *Frames) serve(w http.ResponseWriter, r *http.Request) {
	ctx, signed := r.Context(), chi.URLParam(r, "pass")
	// The router's own copy of the name may still be escaped.
	_, name, _ := strings.Cut(r.URL.Path, "/"+root+signed+"/")
	pass, err := fence.ReadPass(ctx, f.store, signed, time.Now())
	var files page.Files
	if err == nil {
		files, err = f.files(ctx, pass)
	}
	switch {
	case errors.Is(err, fence.ErrBadPass) || errors.Is(err, store.ErrNotFound) || pass.Share != "" && page.IsSourceMap(name):
		http.Error(w, "This address has expired or is mistyped. Reload the viewer.", http.StatusNotFound)
	case err != nil:
		http.Error(w, "The database is unavailable.", http.StatusServiceUnavailable)
	case name == DrawingPage:
		serveDrawingPage(w, r, ui.URL(ctx, root+signed+"/"))
	case pass.Share != "":
		fence.Serve(w, r, withoutSourceMaps(files), ui.URL(ctx, root+signed+"/"), name)
	default:
		fence.Serve(w, r, files, ui.URL(ctx, root+signed+"/"), name)
	}
}

func (f *Frames) files(ctx context.Context, pass fence.Pass) (page.Files, error) {
	if pass.Share != "" {
		release, err := share.Release(ctx, f.store, pass.Share)
		if err != nil {
			return page.Files{}, err
		} else if pass.SharedRelease {
			pass.Release = release
		}
	}
	set, err := store.FileSetOf(ctx, f.store.Reader(), &store.Summary{Build: pass.Build, Release: pass.Release})
	manifest, known := f.manifests.Get(set)
	if !known && err == nil {
		if manifest, err = f.store.Manifest(ctx, set); err == nil {
			f.manifests.Add(set, manifest)
		}
	}
	return page.Files{Digests: manifest, Content: f.store.FileContent}, err
}
