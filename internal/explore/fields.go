package explore

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/analytics"
	"github.com/tidemark-replay/tidemark/internal/expression"
	"github.com/tidemark-replay/tidemark/internal/page"
	"github.com/tidemark-replay/tidemark/internal/store"
)

// Field is something that a person can choose to ask about.
type Field struct {
	// Name is as an expression writes it, and Title is for people.
	Name  string          `json:"name"`
	Title string          `json:"title"`
	Type  expression.Type `json:"type"`
	// Values are some of those in the newest games. For a list they are its items.
	Values []Value `json:"values"`

	// changes counts the sampled turns in which a field of the state changed.
	changes int
}

// Value is one value of a field.
type Value struct {
	Literal string `json:"literal"`
	Label   string `json:"label"`
}

// Fields lists those that a game's newest recordings have. It reruns a few of them. Its error is
// an [*analytics.ParamError] if there is no such game.
func (e *Explorer) Fields(ctx context.Context, selection analytics.Selection) ([]Field, error) {
	s, err := e.newSchema(ctx, selection)
	if err != nil {
		return nil, err
	}
	const surveyedGames = 100
	games, err := e.sample(ctx, store.Filter{Game: selection.Game}, surveyedGames)
	if err != nil {
		return nil, err
	}
	if !page.Describes(s.info) {
		if _, err := s.sampleStates(ctx); err != nil {
			return nil, err
		}
	}
	seen, l := surveyGames(games, &selection), fieldList{info: s.info}
	l.addFixed(turnRoot, seen)
	l.addFacts(seen.member(factsRoot))
	l.addFixed(gameRoot, seen)
	l.addFixed(eventRoot, seen)
	l.add(expression.Path{stateRoot}, "", s.states)
	return l.fields, nil
}

func surveyGames(games []*game, selection *analytics.Selection) *survey {
	seen := newSurvey()
	for _, g := range games {
		s := scope{game: g, zone: selection.Location()}
		look := func(at moment, root string) {
			s.at = at
			seen.add(nil, map[string]any{root: s.members(root)})
		}
		look(wholeGame, gameRoot)
		// A long game's turns are sampled from its whole length.
		for i := 0; i < g.table.Turns; i += 1 + g.table.Turns/maxSampledTurns {
			look(moment{Turns, i}, turnRoot)
			look(moment{Turns, i}, factsRoot)
		}
		for i := range min(len(g.table.Events), maxSampledTurns) {
			look(moment{Events, i}, eventRoot)
		}
	}
	return seen
}

type fieldList struct {
	info   *engine.Info
	fields []Field
}

// add lists a field that has been seen, or else its members. Without a title, it goes by its path.
func (l *fieldList) add(path expression.Path, title string, seen *survey) {
	const maxFields = 400
	for _, name := range slices.Sorted(maps.Keys(seen.members)) {
		l.add(append(slices.Clone(path), name), "", seen.members[name])
	}
	if seen.typ() == expression.Any || len(l.fields) == maxFields {
		return
	}
	f := Field{Name: path.String(), Title: cmp.Or(title, strings.Join(path[1:], ".")), Type: seen.typ(), Values: []Value{}, changes: seen.changes}
	for _, value := range seen.choices() {
		f.Values = append(f.Values, Value{expression.Literal(value), Label(l.info, f.Name, labelOf(value))})
	}
	l.fields = append(l.fields, f)
}

func (l *fieldList) addFixed(root string, seen *survey) {
	for _, f := range fixedFields[root] {
		l.add(expression.Path{root, f.name}, titleOf(l.info, root, &f), seen.member(root).member(f.name))
	}
}

// addFacts lists those that the game describes first.
func (l *fieldList) addFacts(seen *survey) {
	var names []string
	for _, fact := range l.info.Facts {
		names = append(names, fact.Name)
	}
	names = append(names, slices.Sorted(maps.Keys(seen.members))...)
	for i, name := range names {
		if path := (expression.Path{factsRoot, name}); slices.Index(names, name) == i {
			l.add(path, Title(l.info, path.String()), seen.member(name))
		}
	}
}

func titleOf(info *engine.Info, root string, f *fixedField) string {
	if root != turnRoot || f.title != "" {
		return f.title
	}
	piece := info.Nouns().Piece
	return cmp.Or(info.MeasureTitle(f.name), map[string]string{
		engine.MeasurePiece:  "Kind of " + piece.Singular,
		engine.MeasureLanded: "Where it landed",
		engine.MeasurePopped: "Popped " + piece.Plural,
		engine.MeasureFallen: "Dropped " + piece.Plural,
	}[f.name])
}

// Title returns a game's words for an expression that is one field, or else the expression.
func Title(info *engine.Info, source string) string {
	root, name, _ := strings.Cut(source, ".")
	if i := slices.IndexFunc(fixedFields[root], func(f fixedField) bool { return f.name == name }); i >= 0 {
		return titleOf(info, root, &fixedFields[root][i])
	}
	if i := slices.IndexFunc(info.Facts, func(f engine.FactInfo) bool { return f.Name == name }); i >= 0 && root == factsRoot {
		return cmp.Or(info.Facts[i].Title, name)
	}
	return strings.TrimPrefix(source, factsRoot+".")
}

// Label returns a game's words for a value of an expression that is one field, or else the value.
func Label(info *engine.Info, source, value string) string {
	for _, label := range info.FactLabels {
		if source == factsRoot+"."+label.Fact && label.Value == value {
			return label.Text
		}
	}
	for i, kind := range info.Kinds {
		if source == "turn.piece" && value == expression.Literal(i) && kind.Name != "" {
			return kind.Name
		}
	}
	return value
}
