package observe

import (
	"strconv"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/expression"
	"github.com/tidemark-replay/tidemark/replay"
)

// Moment is what a condition sees of a game in progress: those fields of a question that need no finished game.
type Moment struct {
	Info  *engine.Info
	Start *replay.Start
	// Turn is the one that has just settled, or nil between turns. Turns counts those up to it.
	Turn          *engine.Turn
	Turns         int
	Before, After State
}

var turnFields = map[string]func(*Moment) any{
	"turn":   func(m *Moment) any { return m.Turns },
	"tick":   func(m *Moment) any { return int(m.Turn.Tick) },
	"began":  func(m *Moment) any { return int(m.Turn.Began) },
	"score":  func(m *Moment) any { return int(m.Turn.Score) },
	"piece":  func(m *Moment) any { return m.Turn.Piece },
	"popped": func(m *Moment) any { return m.Turn.Popped },
	"fallen": func(m *Moment) any { return m.Turn.Fallen },
	"landed": func(m *Moment) any {
		var place []any
		for _, n := range m.Turn.Landed {
			place = append(place, n)
		}
		if place == nil {
			return nil
		}
		return place
	},
}

// CompileCondition compiles a condition on a [Moment]. Its error is an [*expression.Error].
func CompileCondition(source string) (*expression.Expression, error) {
	type members = map[string]*expression.Field
	turn, text := members{}, &expression.Field{Type: expression.Text, Digits: true}
	for name := range turnFields {
		turn[name] = &expression.Field{Type: expression.Number}
	}
	turn["landed"].Type = expression.Any
	return expression.CompileCondition(source, &expression.Field{Members: members{
		"turn": {Members: turn}, "game": {Members: members{"level": text, "seed": text}}, "facts": {}, "state": {}, "before": {}}})
}

// NeedsTurn reports whether a field is known only as a turn settles.
func NeedsTurn(path expression.Path) bool { return path[0] != "state" && path[0] != "game" }

// Lookup implements [expression.Scope].
func (m *Moment) Lookup(path expression.Path) (any, bool) {
	switch {
	case path[0] == "state":
		return m.After.Lookup(path[1:])
	case path[0] == "before":
		return m.Before.Lookup(path[1:])
	case len(path) != 2, m.Turn == nil && NeedsTurn(path):
		return nil, false
	case path[0] == "facts":
		fact, found := m.Turn.Fact(path[1])
		if fact.Text != "" {
			return fact.Text, true
		}
		return int(fact.Value), found
	case path[0] == "turn" && turnFields[path[1]] != nil:
		return turnFields[path[1]](m), true
	}
	value, found := map[string]string{"level": m.Info.LevelName(m.Start.Level), "seed": strconv.FormatUint(m.Start.Seed, 10)}[path[1]]
	return value, found && path[0] == "game"
}
