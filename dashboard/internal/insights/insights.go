// Package insights owns the analytics pages. They draw what package analytics
// works out, and lead from each mark to its games or turns.
package insights

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"github.com/tidemark-replay/tidemark/dashboard/internal/filters"
	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/internal/analytics"
	"github.com/tidemark-replay/tidemark/internal/catalog"
	"github.com/tidemark-replay/tidemark/internal/design/levels"
	pagegame "github.com/tidemark-replay/tidemark/internal/page"
	"github.com/tidemark-replay/tidemark/internal/store"
)

// Section serves the pages.
type Section struct {
	analytics *analytics.Analytics
	pins      Pins
}

// Pins gives the answers that are pinned to a game's overview, or for "" to that of all games.
type Pins func(ctx context.Context, game string) (templ.Component, error)

// New returns the section.
func New(db *store.Store, games *catalog.Catalog, pins Pins) *Section {
	return &Section{analytics.New(db, games), pins}
}

// A tab is one of the pages.
type tab struct {
	// title and lead go through [page.worded].
	path, title, lead string
	// anyGame says that it can show all games at once, and allLevels that it shows
	// every level, whichever was chosen.
	anyGame, allLevels bool
	// body reads what the page needs, which must include its view.
	body func(*page, context.Context) (templ.Component, error)
}

// The paths of the tabs, under the section's.
const (
	overviewPath = ""
	levelsPath   = "/levels"
	survivalPath = "/survival"
	heatmapsPath = "/heatmaps"
	factsPath    = "/facts"
	comparePath  = "/compare"
	gamesPath    = "/games"
	turnsPath    = "/turns"
	labPath      = "/lab"
)

func tabs() []tab {
	return []tab{
		{overviewPath, "Overview", "Who played, when, and how it went.", true, false, (*page).overview},
		{levelsPath, "Levels", "How people and bots fare on each level.", false, true, (*page).levels},
		{survivalPath, "Survival", "How long games last, and why they are lost.", false, false, (*page).survival},
		{heatmapsPath, "Heatmaps", "Where the turns go. Choose a spot to see its turns.", false, false, (*page).heatmaps},
		{factsPath, "By fact", "One measure, grouped by everything that the game says about a turn.", false, false, (*page).facts},
		{"/quality", "{move} quality", "{moves} against the best that the engine finds from the same position.", false, false, (*page).quality},
		{"/frames", "Frame times", "How smoothly the game runs, as players' browsers report it.", false, false, (*page).frames},
		{comparePath, "Compare", "Two selections side by side. Did the change help?", false, false, (*page).compare},
		{gamesPath, "Games", "Single games. Choose one to see it in the viewer.", true, false, (*page).gameList},
		{turnsPath, "Turns", "Single turns. Choose one to see it in the viewer.", true, false, (*page).turnList},
	}
}

// Routes adds the section's routes.
func (s *Section) Routes(r chi.Router) {
	for _, t := range tabs() {
		r.Method(http.MethodGet, "/"+string(ui.Analytics)+t.path, ui.Handler(func(w http.ResponseWriter, r *http.Request) error {
			return ui.RenderQuery(w, r, func(query url.Values) (templ.Component, error) {
				p, err := s.open(r.Context(), query, t)
				if err != nil {
					return nil, filters.AtField(err)
				}
				body, err := t.body(p, r.Context())
				return p.frame(body), filters.AtField(err)
			})
		}))
	}
	r.Method(http.MethodGet, "/"+string(ui.Analytics)+labPath, ui.Handler(s.toLab))
}

// page is one request for a tab.
type page struct {
	*analytics.Analytics
	pins Pins
	tab  tab
	site context.Context
	now  time.Time
	// query is the request's own less any wrong value, kept the filters in it, and asked the selection.
	query, kept url.Values
	asked       analytics.Selection
	// played lists the games that have recordings.
	played  []string
	backlog analytics.Backlog

	// The body sets the view, and may set the rest. versus is the second view of a comparison.
	view, versus *analytics.View
	// shown, if the page is not of the view's games, has a view for each group that it is of.
	shown []*analytics.View
	// subset is what a list holds, and summary goes above it.
	subset  *analytics.Subset
	summary templ.Component
	// fields are added to the filters. They have fieldNames, and narrowing says in words what they are set to.
	fields                templ.Component
	fieldNames, narrowing []string
	// demo is set where a view of all games cannot tell that it holds the demo's.
	demo bool
}

func (s *Section) open(ctx context.Context, query url.Values, t tab) (p *page, err error) {
	p = &page{Analytics: s.analytics, pins: s.pins, tab: t, site: ctx, now: time.Now(), query: query, kept: keep(query)}
	if p.asked, err = analytics.ParseSelection(query); err != nil {
		return nil, err
	}
	if p.played, err = p.Played(ctx); err != nil {
		return nil, err
	}
	if games := slices.Concat(p.played, p.games()); p.asked.Game == "" && len(games) > 0 && (!t.anyGame || len(p.played) == 1) {
		p.asked.Game = games[0]
	}
	if p.asked.Game != "" {
		p.kept.Set("game", p.asked.Game)
	}
	if t.allLevels {
		p.asked.Level, p.asked.Revision = "", ""
	}
	p.backlog, err = p.Backlog(ctx)
	return p, err
}

// games lists the games that builds have, and then any others that have been played.
func (p *page) games() (names []string) {
	for _, option := range ui.GameOptions(p.site) {
		names = append(names, option.Value)
	}
	for _, name := range slices.Sorted(slices.Values(p.played)) {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// look reads the view. It reports whether that has any game.
func (p *page) look(ctx context.Context) (found bool, err error) {
	p.view, err = p.View(ctx, p.asked, p.now)
	return err == nil && p.view.Totals().Games > 0, err
}

// views returns those whose games the page shows.
func (p *page) views() []*analytics.View {
	if p.shown == nil {
		return []*analytics.View{p.view}
	}
	return p.shown
}

// daysAgo returns a date in the selection's zone.
func (p *page) daysAgo(days int) string {
	return p.now.In(p.asked.Location()).AddDate(0, 0, -days).Format(time.DateOnly)
}

// hasLab reports whether the lab can open the game's levels.
func (p *page) hasLab() bool { return !pagegame.Describes(p.view.Info) }

// toLab opens a revision of a level in the lab, which takes it from a recording unless it is live.
func (s *Section) toLab(w http.ResponseWriter, r *http.Request) error {
	p, err := s.open(r.Context(), r.URL.Query(), tab{})
	if err != nil {
		return filters.AtField(err)
	}
	p.asked.Players = analytics.Everyone
	if _, err := p.look(r.Context()); err != nil {
		return err
	}
	for _, name := range p.view.LevelNames() {
		// The lab opens the live revision by name, on the newest build.
		if name.Status == levels.Live && name.Revision == p.asked.Revision {
			return ui.Redirect(w, r, ui.URL(r.Context(), string(ui.Lab), "game", p.asked.Game, "level", name.Level))
		}
	}
	heatmap, err := p.view.Heatmap(r.Context())
	if err != nil {
		return err
	} else if heatmap == nil {
		return ui.Refuse(http.StatusNotFound, "No verified game of that level is stored, so the lab has nothing to open.")
	}
	return ui.Redirect(w, r, ui.URL(r.Context(), string(ui.Lab), "recording", heatmap.Recording))
}
