package explore

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/analytics"
	"github.com/tidemark-replay/tidemark/internal/expression"
	"github.com/tidemark-replay/tidemark/internal/observe"
	"github.com/tidemark-replay/tidemark/internal/page"
	"github.com/tidemark-replay/tidemark/internal/store"
)

// A schema is the fields that a game's questions may read. A game declares few of them, so
// the rest are learnt from its newest recordings.
type schema struct {
	explorer *Explorer
	info     *engine.Info
	root     *expression.Field
	// builds are those whose states have not been looked at, newest first.
	builds        []string
	sampledBuilds int
	// states has what has been seen of the states of the other builds.
	states *survey
}

// The size of the samples.
const (
	schemaGames, stateGames = 20, 3
	maxSampledBuilds        = 8
	maxSampledTurns         = 200
)

// fixedSchema has the fields that Tidemark names, and allows any fact or field of the state.
func fixedSchema() *expression.Field {
	roots := map[string]*expression.Field{factsRoot: {}, stateRoot: {}, beforeRoot: {}}
	for root, fields := range fixedFields {
		roots[root] = &expression.Field{Members: map[string]*expression.Field{}}
		for _, f := range fields {
			roots[root].Members[f.name] = &expression.Field{Type: f.typ, Digits: f.typ == expression.Text}
		}
	}
	return &expression.Field{Members: roots}
}

func (e *Explorer) newSchema(ctx context.Context, selection analytics.Selection) (*schema, error) {
	info, err := e.Catalog.Newest(ctx, selection.Game)
	if err != nil {
		return nil, err
	} else if info == nil {
		names, err := e.Catalog.Names(ctx)
		return nil, cmp.Or[error](err, &analytics.ParamError{Name: "game", Value: selection.Game, Want: "one of " + strings.Join(names, ", ")})
	}
	s := &schema{explorer: e, info: info, root: fixedSchema(), states: newSurvey()}
	// The state has no members until one is asked for, since it takes reruns to learn them.
	unseen := &expression.Field{Members: map[string]*expression.Field{}}
	s.root.Members[stateRoot], s.root.Members[beforeRoot] = unseen, unseen
	builds, err := e.Store.Builds(ctx)
	// The builds that the question is about go first.
	for _, selected := range []bool{true, false} {
		for _, b := range builds {
			if slices.Contains(b.Games, info.Name) && strings.HasPrefix(b.ID, selection.Build) == selected {
				s.builds = append(s.builds, b.ID)
			}
		}
	}
	if err == nil {
		s.root.Members[factsRoot], err = s.facts(ctx, selection)
	}
	return s, err
}

// facts has those that any build describes, and those of the newest games with their types.
func (s *schema) facts(ctx context.Context, selection analytics.Selection) (*expression.Field, error) {
	described, err := s.describedFacts(ctx, selection)
	if err != nil {
		return nil, err
	}
	games, err := s.explorer.sample(ctx, store.Filter{Game: s.info.Name}, schemaGames)
	seen := newSurvey()
	for _, g := range games {
		for i := range min(g.table.Turns, maxSampledTurns/10) {
			seen.add(nil, (&scope{game: g, at: moment{Turns, i}}).members(factsRoot))
		}
	}
	facts := &expression.Field{Members: map[string]*expression.Field{}}
	for _, fact := range described {
		facts.Members[fact.Name] = &expression.Field{}
	}
	for _, g := range games {
		for _, column := range g.table.Facts {
			facts.Members[column.Name] = seen.member(column.Name).field()
		}
	}
	return facts, err
}

func (s *schema) describedFacts(ctx context.Context, selection analytics.Selection) (facts []engine.FactInfo, _ error) {
	if page.Describes(s.info) {
		view, err := analytics.New(s.explorer.Store, s.explorer.Catalog).View(ctx, selection, time.Now())
		if err != nil {
			return nil, err
		}
		return view.Info.Facts, nil
	}
	for _, build := range s.builds {
		game, err := s.explorer.Catalog.Game(ctx, s.info.Name, build)
		if err != nil {
			return nil, err
		} else if game != nil {
			facts = append(facts, game.Facts...)
		}
	}
	return append(facts, s.info.Facts...), nil
}

// sample returns up to so many of the newest games that a question could read.
func (e *Explorer) sample(ctx context.Context, filter store.Filter, most int) (games []*game, _ error) {
	everything, _ := analytics.ParseSelection(nil) // an empty query is valid
	everything.Checked = analytics.AnyChecked
	const maxPages = 10
	var from store.Cursor
	for range maxPages {
		list, err := e.Store.List(ctx, filter, from, most)
		if err != nil {
			return nil, err
		}
		some, _, err := e.load(ctx, &everything, pointersTo(list.Recordings), allColumns)
		if err != nil {
			return nil, err
		}
		games, from = append(games, slices.DeleteFunc(some, func(g *game) bool { return g.table.Turns+len(g.table.Events) == 0 })...), list.Older
		if len(games) >= most || from == "" {
			break
		}
	}
	return games[:min(len(games), most)], nil
}

func pointersTo[T any](items []T) []*T {
	pointers := make([]*T, len(items))
	for i := range items {
		pointers[i] = &items[i]
	}
	return pointers
}

// widen looks for a missing field in the states of one more build. It reports whether the schema has changed.
func (s *schema) widen(ctx context.Context, missing expression.Path) (bool, error) {
	if page.Describes(s.info) || len(missing) > 1 && missing[0] != stateRoot && missing[0] != beforeRoot {
		return false, nil
	}
	// A bare name is looked for in one build, only to suggest it.
	if len(missing) == 1 && s.sampledBuilds > 0 {
		return false, nil
	}
	sampled, err := s.sampleStates(ctx)
	// With no game to learn from, the state is opened to any field.
	opens := s.sampledBuilds == 0 && s.root.Members[stateRoot].Members != nil
	if err != nil || !sampled && !opens {
		return false, err
	}
	state := s.states.field()
	s.root.Members[stateRoot], s.root.Members[beforeRoot] = state, state
	return true, nil
}

// sampleStates reruns a few games of the next build that has any, and reports whether there was one.
func (s *schema) sampleStates(ctx context.Context) (sampled bool, err error) {
	var games []*game
	for ; len(games) == 0 && len(s.builds) > 0 && s.sampledBuilds < maxSampledBuilds; s.builds = s.builds[1:] {
		if games, err = s.explorer.sample(ctx, store.Filter{Game: s.info.Name, Build: s.builds[0]}, stateGames); err != nil {
			return false, err
		}
	}
	for _, g := range games {
		turns := 0
		if err := s.explorer.rerun(ctx, g, func(_ *engine.Turn, before, after observe.State) bool {
			was, _ := before.Lookup(nil)
			is, _ := after.Lookup(nil)
			s.states.add(nil, was)
			s.states.add(was, is)
			turns++
			return turns < maxSampledTurns
		}); err != nil {
			return false, err
		}
	}
	if len(games) > 0 {
		s.sampledBuilds++
	}
	return len(games) > 0, nil
}

// explain adds what only the schema knows to the error of a missing field.
func (s *schema) explain(e *expression.Error) {
	last := len(e.Missing) - 1
	switch root := e.Missing[0]; {
	case page.Describes(s.info) && (root == stateRoot || root == beforeRoot):
		e.Suggestion, e.Message = "", "the state of a page game is only in a browser; have the game give the value as a fact of its turns"
	case e.Suggestion == "" && last > 0 && fixedFields[root] == nil:
		e.Message += "; if only rare games have it, write " + e.Missing[:last].String() + "[" + expression.Literal(e.Missing[last]) + "]"
	}
}
