// Package leaderboards owns the page on which entries and names are looked over and hidden.
package leaderboards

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
	"github.com/tidemark-replay/tidemark/internal/catalog"
	"github.com/tidemark-replay/tidemark/internal/design/levels"
	"github.com/tidemark-replay/tidemark/internal/leaderboard"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/replay"
)

const (
	path         = string(ui.Leaderboards)
	entriesShown = 100

	// The lists that are not a board.
	newest = "newest"
	hidden = "hidden"
)

var listOptions = []ui.Option{{Label: "A level’s best"}, {Value: newest, Label: "Newest entries"}, {Value: hidden, Label: "Hidden entries"}}

// Section serves the page.
type Section struct {
	store  *store.Store
	games  *catalog.Catalog
	boards *leaderboard.Boards
}

// New returns the section.
func New(s *store.Store, builds *replay.Builds, games *catalog.Catalog) *Section {
	return &Section{s, games, leaderboard.New(s, builds, games)}
}

// Routes adds the section's routes.
func (s *Section) Routes(r chi.Router) {
	r.Method(http.MethodGet, "/"+path, ui.Handler(func(w http.ResponseWriter, r *http.Request) error {
		return ui.RenderQuery(w, r, func(query url.Values) (templ.Component, error) { return s.page(r.Context(), query) })
	}))
	r.Method(http.MethodPost, "/"+path, ui.Handler(s.change))
}

type view struct {
	query url.Values
	board leaderboard.Board
	// standings has only entries unless the list is a board.
	leaderboard.Standings
	// recordings has each entry's, by its Seq.
	recordings                        map[int64]*store.Summary
	levels, environments, hiddenNames []string
}

func (s *Section) page(ctx context.Context, query url.Values) (_ templ.Component, err error) {
	v := &view{query: query}
	if err := ui.OneOf(query, "list", listOptions); err != nil {
		return nil, err
	} else if err := s.findBoard(ctx, v); err != nil {
		return nil, err
	}
	if list := query.Get("list"); list != "" {
		v.Entries, err = s.boards.Newest(ctx, v.board.Game, list == hidden, entriesShown)
	} else {
		v.Standings, err = s.boards.Read(ctx, v.board, "", entriesShown)
	}
	if err != nil {
		return nil, err
	} else if v.hiddenNames, err = s.boards.HiddenNames(ctx); err != nil {
		return nil, err
	} else if v.environments, err = s.store.Environments(ctx); err != nil {
		return nil, err
	}
	seqs := []int64{}
	for _, e := range v.Entries {
		seqs = append(seqs, e.Recording)
	}
	summaries, err := store.Select(ctx, s.store.Reader(), store.Filter{Seqs: seqs})
	v.recordings = map[int64]*store.Summary{}
	for i := range summaries {
		v.recordings[summaries[i].Seq] = &summaries[i]
	}
	v.Entries = slices.DeleteFunc(v.Entries, func(e leaderboard.Entry) bool { return v.recordings[e.Recording] == nil })
	return page(v), err
}

// findBoard takes a game's first level in place of one that it lacks, as after a change of game.
func (s *Section) findBoard(ctx context.Context, v *view) error {
	v.board = leaderboard.Board{Environment: store.EnvironmentName(v.query.Get("environment")), Game: ui.Clean(v.query.Get("game"))}
	if games := ui.GameOptions(ctx); len(games) > 0 {
		v.board.Game = cmp.Or(v.board.Game, games[0].Value)
	}
	if text := strings.TrimSpace(v.query.Get("seed")); text != "" {
		seed, err := strconv.ParseUint(strings.ReplaceAll(text, "-", ""), 10, 64)
		if v.board.Seed = &seed; err != nil {
			return ui.Invalid("seed", "Give a seed, or a day such as 2030-01-31.")
		}
	}
	info, err := s.games.Newest(ctx, v.board.Game)
	if err != nil {
		return err
	} else if info == nil {
		return ui.NotFound("game", "No stored build has a game “%s”.", ui.Clip(v.board.Game, 40))
	}
	published, err := levels.Read(ctx, s.store.Reader(), v.board.Game)
	if err != nil {
		return err
	}
	if v.levels = published.Names(info); slices.Contains(v.levels, v.query.Get("level")) {
		v.board.Level = v.query.Get("level")
	}
	v.board, err = s.boards.Find(ctx, v.board, "")
	if refused, ok := errors.AsType[leaderboard.Refusal](err); ok {
		return ui.NotFound("game", "%s", ui.Sentence(refused.Error()))
	}
	return err
}

// change hides or shows the entry or the name that the form's button names.
func (s *Section) change(w http.ResponseWriter, r *http.Request) error {
	ctx := r.Context()
	err := ui.ReadForm(w, r)
	for verb, hide := range map[string]bool{"hide": true, "show": false} {
		if id, wrong := strconv.ParseInt(r.PostForm.Get(verb), 10, 64); wrong == nil {
			err = s.boards.Hide(ctx, id, hide)
		} else if r.PostForm.Has(verb + "_name") {
			err = s.boards.HideName(ctx, r.PostForm.Get(verb+"_name"), hide)
		}
	}
	if refused, ok := errors.AsType[leaderboard.Refusal](err); ok {
		return ui.Refuse(http.StatusBadRequest, "%s", ui.Sentence(refused.Error()))
	} else if err != nil && !errors.Is(err, store.ErrNotFound) { // what has gone meanwhile is missing from the list
		return err
	}
	return ui.Redirect(w, r, ui.Amend(ctx, path, r.URL.Query()))
}
