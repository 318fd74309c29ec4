package explore

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/expression"
)

// Example is a question to start from. It has no selection.
type Example struct {
	Title    string
	Question Question
}

// Examples makes questions of one kind from a game's fields.
func Examples(kind Kind, info *engine.Info, fields []Field) (examples []Example) {
	add := func(title string, q Question) {
		q.Kind = kind
		examples = append(examples, Example{title, q})
	}
	named := func(name string) *Field { return first(fields, func(f Field) bool { return f.Name == name }) }
	turn, events := info.Nouns().Turn, named("event.name")
	switch kind {
	case FunnelKind:
		add("How far into a game do players get?", Question{Count: Games, Steps: []string{"turn.turn >= 1", "turn.turn >= 10", "turn.turn >= 30", "turn.turn >= 100"}})
		add("Who plays a second and a third game?", Question{Steps: []string{"game.turns > 0", "game.turns > 0", "game.turns > 0"}})
		if events != nil && len(events.Values) > 0 {
			event := events.Values[0]
			add("Who goes on to the event "+event.Label+"?", Question{Steps: []string{"game.turns > 0", "event.name == " + event.Literal}})
		}
	case CohortsKind:
		add("Do those who lose their first game come back?", Question{Where: `game.outcome == "lost"`})
		add("Do those who leave within a minute come back?", Question{Where: "game.seconds < 60"})
	default:
		add("How often does a "+turn.Singular+" score nothing, as a game goes on?", Question{Where: "turn.points == 0", GroupBy: "turn.turn", Measure: "share"})
		if levels := named("game.level"); levels != nil && len(levels.Values) > 1 {
			add("What is the median score on each level?", Question{Count: Games, GroupBy: levels.Name, Measure: "median(game.score)"})
		} else {
			add("How are final scores spread?", Question{Count: Games, GroupBy: "game.score"})
		}
		if fact := first(fields, isGoodGrouping); fact != nil {
			add("How many points does a "+turn.Singular+" bring, by “"+fact.Title+"”?", Question{GroupBy: fact.Name, Measure: "mean(turn.points)"})
			add("How often is a "+turn.Singular+" among the last three of a loss, by “"+fact.Title+"”?", Question{Where: `game.outcome == "lost" && turn.left < 3`, GroupBy: fact.Name, Measure: "share"})
		}
		if f := rarestChange(fields); f != nil {
			add("How do games end in which "+f.Title+" changes during a "+turn.Singular+"?",
				Question{Count: Games, Where: f.Name + " != " + beforeRoot + strings.TrimPrefix(f.Name, stateRoot), GroupBy: "game.outcome"})
		}
		if events != nil {
			add("How many players send each event?", Question{GroupBy: events.Name, Measure: "players"})
		}
	}
	return examples
}

func first(fields []Field, test func(Field) bool) *Field {
	if i := slices.IndexFunc(fields, test); i >= 0 {
		return &fields[i]
	}
	return nil
}

func isGoodGrouping(f Field) bool {
	return strings.HasPrefix(f.Name, factsRoot) && len(f.Values) >= 2 && len(f.Values) <= 12
}

// rarestChange returns the number in the state that changes in the fewest turns, but in several,
// and is more than a flag.
func rarestChange(fields []Field) *Field {
	const several = 8
	changing := slices.DeleteFunc(slices.Clone(fields), func(f Field) bool { return f.changes < several || f.Type != expression.Number || len(f.Values) <= 2 })
	if len(changing) == 0 {
		return nil
	}
	return new(slices.MinFunc(changing, func(a, b Field) int { return cmp.Compare(a.changes, b.changes) }))
}
