// Package builds owns the page of stored engine builds and of releases, and the one that says
// with which build a game began to go differently.
package builds

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/internal/page/instrument"
	"github.com/tidemark-replay/tidemark/internal/problem"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/replay"
)

// Page serves the page.
type Page struct {
	store    *store.Store
	builds   *replay.Builds
	releases instrument.Releases
}

// New returns the page of a database's builds.
func New(s *store.Store, builds *replay.Builds) *Page { return &Page{store: s, builds: builds} }

// Routes adds the page to a router.
func (p *Page) Routes(r chi.Router) {
	r.Method(http.MethodGet, "/dashboard/builds", ui.Handler(p.show))
	r.Method(http.MethodGet, "/dashboard/recordings/{id}/bisect", ui.Handler(p.bisect))
}

type view struct {
	current  string
	builds   []store.Build
	releases []store.Release
	hosted   []store.HostedRelease
	// releaseOf gives the release that a page build names.
	releaseOf map[string]string
	// These count open problems: those seen on each build and each release, and
	// those that no earlier release has had.
	onBuild, onRelease, newIn map[string]int
}

func (p *Page) show(w http.ResponseWriter, r *http.Request) (err error) {
	ctx, inbox, v := r.Context(), problem.NewInbox(p.store), &view{current: p.builds.CurrentID()}
	if v.builds, err = p.store.Builds(ctx); err != nil {
		return err
	}
	v.releaseOf = p.releases.Of(ctx, p.store, v.builds)
	if v.releases, err = p.store.Releases(ctx); err != nil {
		return err
	}
	if v.hosted, err = store.HostedReleases(ctx, p.store.Reader(), store.Production, ""); err != nil {
		return err
	}
	byBuild, err := inbox.OpenTallies(ctx, problem.ByBuild)
	if err != nil {
		return err
	}
	byRelease, err := inbox.OpenTallies(ctx, problem.ByRelease)
	if err != nil {
		return err
	}
	v.onBuild, v.onRelease, v.newIn = perLabel(byBuild), perLabel(byRelease), firstSeenIn(v.releaseOrder(), byRelease)
	return ui.Render(w, r, page(v))
}

func perLabel(tallies []problem.Tally) map[string]int {
	problems := map[string]int{}
	for _, t := range tallies {
		problems[t.Label]++
	}
	return problems
}

// releaseOrder ranks the releases by when each was first served or seen, from 1.
func (v *view) releaseOrder() map[string]int {
	type dated struct {
		name  string
		first time.Time
	}
	var all []dated
	for _, release := range slices.Backward(v.releases) {
		all = append(all, dated{release.Name, release.Served})
	}
	for _, release := range slices.Backward(v.hosted) {
		all = append(all, dated{release.Name, release.FirstSeen})
	}
	slices.SortStableFunc(all, func(a, b dated) int { return a.first.Compare(b.first) })
	ranks := map[string]int{}
	for i, release := range slices.Backward(all) {
		ranks[release.name] = i + 1
	}
	return ranks
}

// firstSeenIn counts, for each release, the problems that no earlier one has had.
func firstSeenIn(ranks map[string]int, tallies []problem.Tally) map[string]int {
	first := map[int64]string{}
	for _, t := range tallies {
		if rank := ranks[t.Label]; rank > 0 && rank <= cmp.Or(ranks[first[t.Problem]], rank) {
			first[t.Problem] = t.Label
		}
	}
	problems := map[string]int{}
	for _, release := range first {
		problems[release]++
	}
	return problems
}

func (v *view) hasBuild(id string) bool {
	return slices.ContainsFunc(v.builds, func(b store.Build) bool { return b.ID == id })
}
