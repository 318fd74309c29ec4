package explore

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/replay"
)

// This file reads recordings in the slowest way: it takes each turn from its line, and each state
// from a rerun of all the lines before it.

type object = map[string]any

// A directGame has a scope for each turn, with numbers as float64.
type directGame struct {
	*replay.Recording
	fields object
	turns  []object
}

func decoded(text []byte) (value object) {
	must(0, json.Unmarshal(text, &value))
	return value
}

func (s *site) readDirectly(r *replay.Recording) directGame {
	rules := must(s.Builds.Engine(s.t.Context(), r.Start.Build))
	info := replay.Describe(rules, r.Start.Game)
	stateAt := func(lines int, tick int64) object {
		frame := must(replay.Seek(s.t.Context(), rules, &replay.Recording{Start: r.Start, Lines: r.Lines[:lines]}, tick))
		return decoded([]byte(frame.State.String()))
	}
	g, score := directGame{Recording: r}, 0.0
	result := must(replay.Rerun(s.t.Context(), rules, r, replay.Options{OnTurn: func(t *replay.Turn) {
		own := slices.IndexFunc(r.Lines, func(l replay.Line) bool { return l.Type == replay.TurnLine && l.Claim.Turn == t.Number })
		began := own
		for r.Lines[began].Tick != t.Began || !slices.Contains([]string{"fire", "dig"}, r.Lines[began].Input.Action) {
			began--
		}
		turn, facts := decoded(r.Lines[own].AppendJSON(nil)), object{}
		turn["points"], score = turn["score"].(float64)-score, turn["score"].(float64)
		for _, measure := range []string{engine.MeasurePiece, engine.MeasureLanded, engine.MeasurePopped, engine.MeasureFallen} {
			if !info.Has(measure) {
				delete(turn, measure)
			}
		}
		for _, fact := range t.Facts {
			if facts[fact.Name] = float64(fact.Value); fact.Text != "" {
				facts[fact.Name] = fact.Text
			}
		}
		g.turns = append(g.turns, object{"turn": turn, "facts": facts, "before": stateAt(began, t.Began), "state": stateAt(own, t.Tick)})
	}}))
	g.fields = object{"outcome": string(result.Outcome), "turns": float64(result.Turns), "score": float64(result.Score),
		"device": r.Start.Client.Device, "build": r.Start.Build}
	if result.Outcome == "" {
		g.fields["outcome"] = "unfinished"
	}
	for _, scope := range g.turns {
		scope["game"] = g.fields
	}
	return g
}

// lookUp returns nil for a field that is missing.
func lookUp(scope object, path string) (value any) {
	value = scope
	for name := range strings.SplitSeq(path, ".") {
		members, _ := value.(object)
		value = members[name]
	}
	return value
}

// pathsOf lists the numbers, texts and truth values of a scope, and its lists as their lengths.
func pathsOf(prefix string, scope object, into map[string][]any) {
	for name, value := range scope {
		switch v := value.(type) {
		case object:
			pathsOf(prefix+name+".", v, into)
		case []any:
			if prefix != "turn." {
				into["len("+prefix+name+")"] = append(into["len("+prefix+name+")"], float64(len(v)))
			}
		case float64:
			// Larger numbers, such as the dice's, lose digits as float64.
			if v < 1e12 && v > -1e12 && prefix+name != "turn.n" && !strings.Contains(prefix, "dice") {
				into[prefix+name] = append(into[prefix+name], v)
			}
		case string, bool:
			if prefix+name != "turn.type" {
				into[prefix+name] = append(into[prefix+name], v)
			}
		}
	}
}

// valueOf is lookUp for a path from pathsOf.
func valueOf(scope object, path string) any {
	inner, isLength := strings.CutPrefix(strings.TrimSuffix(path, ")"), "len(")
	if list, ok := lookUp(scope, inner).([]any); ok && isLength {
		return float64(len(list))
	}
	return lookUp(scope, inner)
}
