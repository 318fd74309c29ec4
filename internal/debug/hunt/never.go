package hunt

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidemark-replay/tidemark/engine"
)

// sightings is what has come up, of all that a report may say never did.
type sightings map[sighting]bool

type sighting struct {
	of          subject
	name, value string
}

type subject int

const (
	ofFact subject = iota
	ofFactValue
	ofOutcome
	ofKnownCondition
	ofUnknownCondition
)

func (s sightings) addTurn(t *engine.Turn) {
	// A game gives names only to small numbers.
	const mostNamed = 64
	for _, fact := range t.Facts {
		s[sighting{of: ofFact, name: fact.Name}] = true
		if fact.Text != "" {
			s[sighting{ofFactValue, fact.Name, fact.Text}] = true
		} else if fact.Value >= -mostNamed && fact.Value <= mostNamed {
			s[sighting{ofFactValue, fact.Name, strconv.FormatInt(fact.Value, 10)}] = true
		}
	}
}

func (s sightings) addEnd(level string, outcome engine.Outcome) {
	s[sighting{ofOutcome, level, string(outcome)}] = true
}

func (s sightings) addCondition(c *Condition, w *tester) {
	if unknown, tested := w.unknown[c]; tested && unknown == nil {
		s[sighting{of: ofKnownCondition, name: c.source}] = true
	} else if tested {
		s[sighting{ofUnknownCondition, c.source, unknown.Cause}] = true
	}
}

// never lists what the hunt was asked for or the game describes, and what did not come up.
func (r *hunter) never() []string {
	never := []string{}
	for _, c := range r.Reach {
		if !r.confirmed[faultKey{Reached, c.source}] {
			never = append(never, c.source+r.whyUnknown(c))
		}
	}
	for _, c := range r.Avoid {
		if why := r.whyUnknown(c); why != "" {
			never = append(never, c.source+why)
		}
	}
	for _, end := range []struct {
		outcome engine.Outcome
		noun    string
	}{{engine.Won, "a win"}, {engine.Lost, "a loss"}} {
		var levels []string
		for _, level := range r.Levels {
			if end.outcome == engine.Won && r.info.EndlessOn(level) {
				continue
			}
			if name := r.info.LevelName(level); !r.seen[sighting{ofOutcome, name, string(end.outcome)}] {
				levels = append(levels, name)
			}
		}
		switch {
		case levels == nil:
		case len(levels) == len(r.Levels):
			never = append(never, end.noun)
		default:
			never = append(never, end.noun+" on "+strings.Join(levels, ", "))
		}
	}
	for _, fact := range r.info.Facts {
		if !r.seen[sighting{of: ofFact, name: fact.Name}] {
			never = append(never, "the fact "+fact.Name)
		}
	}
	for _, value := range describedValues(r.info) {
		if text := fmt.Sprintf("the value %q of the fact %s", value.value, value.name); !r.seen[value] && !slices.Contains(never, text) {
			never = append(never, text)
		}
	}
	return never
}

// whyUnknown is empty unless a condition was unknown at every turn, as a misspelt one is.
func (r *hunter) whyUnknown(c *Condition) string {
	var causes []string
	for s := range r.seen {
		if s.of == ofUnknownCondition && s.name == c.source {
			causes = append(causes, s.value)
		}
	}
	if causes == nil || r.seen[sighting{of: ofKnownCondition, name: c.source}] {
		return ""
	}
	return ", which was never known, since " + slices.Min(causes)
}

// describedValues lists the values of facts that a game has words for.
func describedValues(info *engine.Info) (values []sighting) {
	for _, label := range info.FactLabels {
		values = append(values, sighting{ofFactValue, label.Fact, label.Value})
	}
	for _, invitation := range info.Invitations {
		values = append(values, sighting{ofFactValue, invitation.Fact, invitation.Text})
		for _, text := range invitation.MoveTexts {
			values = append(values, sighting{ofFactValue, invitation.MoveFact, text})
		}
	}
	return values
}
