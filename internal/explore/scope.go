package explore

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/expression"
	"github.com/tidemark-replay/tidemark/internal/observe"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/turntable"
)

// The first names of fields.
const (
	turnRoot   = "turn"
	factsRoot  = "facts"
	gameRoot   = "game"
	eventRoot  = "event"
	stateRoot  = "state"
	beforeRoot = "before"
)

func isOfEvent(p expression.Path) bool { return p[0] == eventRoot }
func isOfTurn(p expression.Path) bool  { return p[0] != eventRoot && p[0] != gameRoot }

// isOfState reports whether only a rerun can give a field.
func isOfState(p expression.Path) bool {
	return p[0] == stateRoot || p[0] == beforeRoot || p[0] == turnRoot && len(p) > 1 && p[1] == "hash"
}

func readsState(all ...*expression.Expression) bool {
	return slices.ContainsFunc(all, func(e *expression.Expression) bool { return e.Reads(isOfState) })
}

// subjectOf says at what some expressions are worked out: each turn, each event, or once for a game.
func subjectOf(all ...*expression.Expression) Unit {
	for _, e := range all {
		if e.Reads(isOfTurn) {
			return Turns
		} else if e.Reads(isOfEvent) {
			return Events
		}
	}
	return Games
}

// A moment is a turn or an event of a game, by its index, or else the game as a whole.
type moment struct {
	of    Unit
	index int
}

var wholeGame = moment{of: Games}

// A scope is what an expression sees at one moment of a game.
type scope struct {
	*game
	zone *time.Location
	at   moment
	// before and after are nil outside a rerun.
	before, after observe.State
}

// A fixedField is one that Tidemark names.
type fixedField struct {
	name, title string
	typ         expression.Type
	// value returns false if the field is missing.
	value func(*scope) (any, bool)
}

func always[T any](value func(*scope) T) func(*scope) (any, bool) {
	return func(s *scope) (any, bool) { return value(s), true }
}

func (s *scope) measure(name string) int { return int(s.table.Measure(name).NumberOr(s.at.index, 0)) }

// optional is for the measures that a game may lack.
func optional[T any](measure string, value func(*scope) T) func(*scope) (any, bool) {
	return func(s *scope) (any, bool) { return value(s), s.info.Has(measure) }
}

func column(name string) func(*scope) int { return func(s *scope) int { return s.measure(name) } }

func seconds[T int | int64](ticks T) float64 { return float64(ticks) / engine.TicksPerSecond }

// derivedFrom has the column of each field of a turn that is not named as its column is.
var derivedFrom = map[string]string{"points": turntable.Score, "second": turntable.Began}

var fixedFields = map[string][]fixedField{
	turnRoot: {
		{"turn", "Turn number", expression.Number, always(func(s *scope) int { return s.at.index + 1 })},
		{"left", "Turns left in the game", expression.Number, always(func(s *scope) int { return s.table.Turns - s.at.index - 1 })},
		{"points", "Points", expression.Number, always((*scope).points)},
		{"score", "Score so far", expression.Number, always(column(turntable.Score))},
		{"popped", "", expression.Number, optional(engine.MeasurePopped, column(turntable.Popped))},
		{"fallen", "", expression.Number, optional(engine.MeasureFallen, column(turntable.Fallen))},
		{"piece", "", expression.Number, optional(engine.MeasurePiece, column(turntable.Piece))},
		{"landed", "", expression.Any, optional(engine.MeasureLanded, (*scope).landed)},
		{"second", "Second at which it began", expression.Number, always(func(s *scope) float64 { return seconds(s.measure(turntable.Began)) })},
		{"began", "Tick at which it began", expression.Number, always(column(turntable.Began))},
		{"tick", "Tick at which it settled", expression.Number, always(column(turntable.Tick))},
		{"hash", "Hash of the state", expression.Text, (*scope).hash},
	},
	gameRoot: {
		{"outcome", "Outcome", expression.Text, always(func(s *scope) string { return outcomeOf(s.Summary) })},
		{"level", "Level", expression.Text, always(func(s *scope) string { return s.table.Level })},
		{"turns", "Turns in the game", expression.Number, always(func(s *scope) int { return s.table.Turns })},
		{"score", "Final score", expression.Number, always(func(s *scope) int { return int(s.table.Totals[turntable.FinalScore]) })},
		{"seconds", "Length in seconds", expression.Number, always(func(s *scope) float64 { return seconds(s.table.Totals[turntable.FinalTick]) })},
		{"ticks", "Length in ticks", expression.Number, always(func(s *scope) int { return int(s.table.Totals[turntable.FinalTick]) })},
		{"events", "Names of its events", expression.List, always((*scope).eventNames)},
		{"day", "Day", expression.Text, always(func(s *scope) string { return s.Received.In(s.zone).Format(time.DateOnly) })},
		{"device", "Device", expression.Text, always(func(s *scope) string { return s.Device })},
		{"browser", "Browser", expression.Text, always(func(s *scope) string { return s.Browser })},
		{"bot", "Bot", expression.Text, always(func(s *scope) string { return s.Bot })},
		{"release", "Release", expression.Text, always(func(s *scope) string { return s.Release })},
		{"revision", "Revision of the level", expression.Text, always(func(s *scope) string { return s.table.Revision })},
		{"build", "Build", expression.Text, always(func(s *scope) string { return s.Build })},
		{"player", "Player", expression.Text, always(func(s *scope) string { return s.Player })},
		{"user", "User", expression.Text, always(func(s *scope) string { return s.User })},
		{"environment", "Environment", expression.Text, always(func(s *scope) string { return s.Environment })},
		{"seed", "Seed", expression.Text, always(func(s *scope) string { return strconv.FormatUint(s.Seed, 10) })},
		{"id", "Recording", expression.Text, always(func(s *scope) string { return s.ID })},
		{"game", "Name of the game", expression.Text, always(func(s *scope) string { return s.Game })},
	},
	eventRoot: {
		{"name", "Event", expression.Text, always(func(s *scope) string { return s.event().Name })},
		{"second", "Second of the event", expression.Number, always(func(s *scope) float64 { return seconds(s.event().Tick) })},
		{"tick", "Tick of the event", expression.Number, always(func(s *scope) int { return int(s.event().Tick) })},
		{"properties", "Properties", expression.Any, (*scope).properties},
	},
}

// Lookup implements [expression.Scope].
func (s *scope) Lookup(path expression.Path) (value any, found bool) {
	switch {
	case isOfEvent(path) && s.at.of != Events, isOfTurn(path) && s.at.of != Turns:
		return nil, false
	case path[0] == stateRoot:
		return s.after.Lookup(path[1:])
	case path[0] == beforeRoot:
		return s.before.Lookup(path[1:])
	case len(path) == 1:
		return s.members(path[0]), true
	}
	value, found = s.member(path[0], path[1])
	for i := 2; i < len(path) && found; i++ {
		value, found = expression.Member(value, path[i])
	}
	return value, found
}

func (s *scope) member(root, name string) (any, bool) {
	if root == factsRoot {
		fact := s.table.Fact(name)
		if text := fact.Text(s.at.index); text != "" {
			return text, true
		}
		n, found := fact.Number(s.at.index)
		return int(n), found
	}
	fields := fixedFields[root]
	for i := range fields {
		if fields[i].name == name {
			return fields[i].value(s)
		}
	}
	return nil, false
}

// members returns all that a root has at this moment, apart from what only a rerun gives.
func (s *scope) members(root string) map[string]any {
	members := map[string]any{}
	add := func(name string) {
		if value, found := s.member(root, name); found && !isOfState(expression.Path{root, name}) {
			members[name] = value
		}
	}
	for _, f := range fixedFields[root] {
		add(f.name)
	}
	for i := 0; root == factsRoot && i < len(s.table.Facts); i++ {
		add(s.table.Facts[i].Name)
	}
	return members
}

func (s *scope) points() int {
	score, before := s.table.Measure(turntable.Score), s.table.Totals[turntable.SavedScore]
	if s.at.index > 0 {
		before = score.NumberOr(s.at.index-1, 0)
	}
	return int(score.NumberOr(s.at.index, 0) - before)
}

// landed is nil for a turn that has no place, as in its line.
func (s *scope) landed() any {
	var place []any
	for _, n := range s.table.Measure(turntable.Landed).Numbers(s.at.index) {
		place = append(place, int(n))
	}
	if place == nil {
		return nil
	}
	return place
}

func (s *scope) hash() (any, bool) {
	if s.after == nil {
		return nil, false
	}
	return fmt.Sprintf("%016x", engine.Hash(s.after)), true
}

func (s *scope) event() *turntable.Event { return &s.table.Events[s.at.index] }

func (s *scope) eventNames() []any {
	if s.names == nil {
		s.names = make([]any, len(s.table.Events))
		for i, event := range s.table.Events {
			s.names[i] = event.Name
		}
	}
	return s.names
}

func (s *scope) properties() (value any, found bool) {
	err := json.Unmarshal([]byte(s.event().Properties), &value)
	return withWholeNumbers(value), err == nil
}

// withWholeNumbers makes ints of the whole numbers in decoded JSON, which indexes and % need.
func withWholeNumbers(value any) any {
	switch v := value.(type) {
	case []any:
		for i := range v {
			v[i] = withWholeNumbers(v[i])
		}
	case map[string]any:
		for name := range v {
			v[name] = withWholeNumbers(v[name])
		}
	}
	return expression.Whole(value)
}

func outcomeOf(r *store.Summary) string {
	if r.Outcome == "" {
		return string(store.Unfinished)
	}
	return string(r.Outcome)
}
