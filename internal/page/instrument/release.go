package instrument

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/tidemark-replay/tidemark/internal/page"
	"github.com/tidemark-replay/tidemark/internal/store"
)

// Releases finds the release that each stored page build names in its pages. The zero value is ready.
type Releases struct {
	// byBuild needs no expiry, since a build never changes.
	byBuild sync.Map
}

// Of returns the releases of some builds, by id. That of a module, or of a build that names none or
// cannot be read, is "".
func (r *Releases) Of(ctx context.Context, db *store.Store, builds []store.Build) map[string]string {
	releases := map[string]string{}
	for _, b := range builds {
		if known, found := r.byBuild.Load(b.ID); found {
			releases[b.ID] = known.(string)
		} else if b.Page {
			if release, err := storedRelease(ctx, db, b.ID); err == nil {
				releases[b.ID] = release
				r.byBuild.Store(b.ID, release)
			}
		}
	}
	return releases
}

func storedRelease(ctx context.Context, db *store.Store, id string) (string, error) {
	build, err := page.Stored(ctx, db, id)
	if err != nil {
		return "", err
	}
	for _, name := range slices.Sorted(maps.Keys(build.Digests)) {
		if !page.IsHTML(name) {
			continue
		}
		content, err := build.Read(ctx, name)
		if err != nil {
			return "", err
		}
		for t := range page.Tokens(content) {
			if isOurs(t) {
				release, _ := t.Get("data-release")
				return release, nil
			}
		}
	}
	return "", nil
}
