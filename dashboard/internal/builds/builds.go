// Package builds owns the page of stored engine builds and of releases.
package builds

import (
	"cmp"
	"net/http"

	"github.com/go-chi/chi/v5"

	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/internal/problem"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/replay"
)

// Page serves the page.
type Page struct {
	store  *store.Store
	builds *replay.Builds
}

// New returns the page of a database's builds.
func New(s *store.Store, builds *replay.Builds) *Page { return &Page{s, builds} }

// Routes adds the page to a router.
func (p *Page) Routes(r chi.Router) {
	r.Method(http.MethodGet, "/dashboard/builds", ui.Handler(p.show))
}

type view struct {
	current  string
	builds   []store.Build
	releases []store.Release
	// These count open problems: those seen on each build and each release, and
	// those that no earlier release has had.
	onBuild, onRelease, newIn map[string]int
}

func (p *Page) show(w http.ResponseWriter, r *http.Request) (err error) {
	ctx, inbox, v := r.Context(), problem.NewInbox(p.store), &view{current: p.builds.CurrentID()}
	if v.builds, err = p.store.Builds(ctx); err != nil {
		return err
	}
	if v.releases, err = p.store.Releases(ctx); err != nil {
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
	v.onBuild, v.onRelease, v.newIn = perLabel(byBuild), perLabel(byRelease), firstSeenIn(v.releases, byRelease)
	return ui.Render(w, r, page(v))
}

func perLabel(tallies []problem.Tally) map[string]int {
	problems := map[string]int{}
	for _, t := range tallies {
		problems[t.Label]++
	}
	return problems
}

func firstSeenIn(releases []store.Release, tallies []problem.Tally) map[string]int {
	seqs := map[string]int64{}
	for _, release := range releases {
		seqs[release.Name] = release.Seq
	}
	first := map[int64]string{}
	for _, t := range tallies {
		if seq := seqs[t.Label]; seq > 0 && seq <= cmp.Or(seqs[first[t.Problem]], seq) {
			first[t.Problem] = t.Label
		}
	}
	problems := map[string]int{}
	for _, release := range first {
		problems[release]++
	}
	return problems
}
