// Package publishing owns the pages about published levels: what players get, the trials, and the forms that change them.
package publishing

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/catalog"
	"github.com/tidemark-replay/tidemark/internal/design/levels"
	"github.com/tidemark-replay/tidemark/internal/page"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/turntable"
	"github.com/tidemark-replay/tidemark/replay"
)

// Section serves the pages.
type Section struct {
	store     *store.Store
	games     *catalog.Catalog
	publisher *levels.Publisher
}

// New returns the section.
func New(db *store.Store, builds *replay.Builds, games *catalog.Catalog) *Section {
	return &Section{db, games, &levels.Publisher{Store: db, Builds: builds}}
}

// Routes adds the section's routes.
func (s *Section) Routes(r chi.Router) {
	r.Method(http.MethodGet, "/"+ui.PublishedPath, showing(s.list))
	r.Method(http.MethodGet, "/"+ui.TrialPath, showing(s.trial))
	r.Method(http.MethodPost, "/"+ui.PublishPath, ui.Handler(s.publish))
	r.Method(http.MethodPost, "/"+ui.RollBackPath, ui.Handler(s.rollBack))
}

func showing(load func(context.Context, url.Values) (templ.Component, error)) ui.Handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		return ui.RenderQuery(w, r, func(query url.Values) (templ.Component, error) { return load(r.Context(), query) })
	}
}

// ToneOf returns the colour of a status's badge.
func ToneOf(status levels.Status) ui.Tone {
	return cmp.Or(map[levels.Status]ui.Tone{levels.Live: ui.Good, levels.OnTrial: ui.Info}[status], ui.Neutral)
}

// game is a game on its newest build, with what has been published for it.
type game struct {
	*levels.Published
	info *engine.Info
}

func (s *Section) open(ctx context.Context, name string) (g game, err error) {
	if options := ui.GameOptions(ctx); name == "" && len(options) > 0 {
		name = options[0].Value
	}
	if g.info, err = s.games.Newest(ctx, name); err != nil {
		return g, err
	} else if g.info == nil {
		return g, ui.NotFound("game", "No stored build has a game “%s”.", ui.Clip(name, 40))
	}
	g.Published, err = levels.Read(ctx, s.store.Reader(), name)
	return g, err
}

// labLink returns the lab's address for a level, or a published revision of it. A page game has none.
func (g game) labLink(ctx context.Context, name, revision string) string {
	if page.Describes(g.info) {
		return ""
	}
	return ui.URL(ctx, string(ui.Lab), "game", g.Game, "level", name, "revision", revision)
}

// fallback says what players get where no published revision is live.
func (g game) fallback(name string) string {
	if levels.BuiltInRevision(g.info, name) != "" || page.Describes(g.info) {
		return "the build’s own"
	}
	return "no such level"
}

// A row is a level on the list.
type row struct {
	*levels.Level
	hasDraft bool
	// refused says why the game's newest build cannot load a revision that is being given out.
	refused error
}

// An entry is a line of the log.
type entry struct {
	levels.Change
	level *levels.Level
	// trial is the one that the change began or resized.
	trial *levels.Trial
}

func (s *Section) list(ctx context.Context, query url.Values) (templ.Component, error) {
	g, err := s.open(ctx, query.Get("game"))
	if err != nil {
		return nil, err
	}
	drafts, err := levels.Drafts{Store: s.store, Game: g.Game}.All(ctx)
	if err != nil {
		return nil, err
	}
	var rows []row
	for _, name := range g.Names(g.info) {
		r := row{Level: g.Level(name), hasDraft: g.hasUnpublishedDraft(drafts, name)}
		given := []string{r.Live()}
		if t := r.Trial(); t != nil {
			given = append(given, t.Revision)
		}
		for _, revision := range given {
			if revision != "" && r.refused == nil {
				if r.refused, err = s.publisher.RefusalOf(ctx, g.Game, revision); err != nil {
					return nil, err
				}
			}
		}
		rows = append(rows, r)
	}
	// Those that can be rolled back come first.
	slices.SortStableFunc(rows, func(a, b row) int { return cmp.Compare(rank(a), rank(b)) })
	return listPage(g, rows, g.log()), nil
}

func rank(r row) int {
	if r.IsGiven() {
		return 0
	}
	return 1
}

func (g game) hasUnpublishedDraft(drafts []levels.Version, name string) bool {
	i := slices.IndexFunc(drafts, func(d levels.Version) bool { return d.Draft == levels.Key(name) })
	if i < 0 {
		return false
	}
	level, err := replay.ReadLevel(strings.NewReader(drafts[i].Text))
	status := g.Status(g.info, name, turntable.Revision(nil, level))
	return err != nil || status != levels.Live && status != levels.OnTrial
}

// log returns the latest changes, newest first.
func (g game) log() (entries []entry) {
	const most = 100
	for _, l := range g.Levels {
		for _, c := range l.Changes {
			e := entry{Change: c, level: l}
			if i := slices.IndexFunc(l.Trials, func(t *levels.Trial) bool { return slices.Contains(t.Phases, c) }); i >= 0 {
				e.trial = l.Trials[i]
			}
			entries = append(entries, e)
		}
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(b.ID, a.ID) })
	return entries[:min(len(entries), most)]
}

func (e *entry) what() string {
	switch {
	case e.Share == 0:
		return "Rolled back"
	case e.trial == nil:
		return "Published to everyone"
	case e.trial.ID() == e.ID:
		return "Began a trial for " + strconv.Itoa(e.Share) + "%"
	}
	return "Changed the trial to " + strconv.Itoa(e.Share) + "%"
}

func explain(err error) error {
	if refused, ok := errors.AsType[levels.Refusal](err); ok {
		return ui.Refuse(http.StatusUnprocessableEntity, "Nothing was changed: %s.", ui.Clip(refused.Error(), 400))
	} else if errors.Is(err, levels.ErrChanged) {
		return ui.Refuse(http.StatusConflict, "%s Open its page again to see how it stands.", ui.Sentence(err.Error()))
	}
	return err
}
