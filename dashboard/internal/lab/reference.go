package lab

import (
	"slices"
	"strings"

	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
)

// reference returns the level's fields as the game describes them. For a game that
// describes none, it lists those that its built-in levels use, with an example of each.
func (s *subject) reference() (fields []engine.LevelField) {
	if len(s.info.LevelFields) > 0 {
		return s.info.LevelFields
	}
	for _, level := range slices.Concat(s.info.Levels, []field.Value{s.original}) {
		for _, f := range level.Fields() {
			if !slices.ContainsFunc(fields, func(known engine.LevelField) bool { return known.Path == f.Name }) {
				help := ui.Sentence(f.Value.Kind().String() + ", such as " + ui.Clip(f.Value.String(), 80))
				fields = append(fields, engine.LevelField{Path: f.Name, Help: help, Type: typeOf(f.Value)})
			}
		}
	}
	return fields
}

func typeOf(value field.Value) engine.FieldType {
	types := map[field.Kind]engine.FieldType{field.KindNumber: engine.TypeNumber, field.KindString: engine.TypeText, field.KindBool: engine.TypeBoolean}
	return types[value.Kind()]
}

func defaultOf(f *engine.LevelField) string {
	switch {
	case f.Required:
		return "required"
	case f.Default.IsZero():
		return ""
	}
	return ui.Clip(f.Default.String(), 40)
}

// typeWords has, for each type, what a value is called, the word that leads to its
// range, and what that range counts if it is not the field's unit.
var typeWords = map[engine.FieldType]struct{ noun, joint, counted string }{
	engine.TypeInteger: {"A whole number", "", ""},
	engine.TypeNumber:  {"A number", "", ""},
	engine.TypeBoolean: {"True or false", "", ""},
	engine.TypeText:    {"Text", "of", "characters"},
	engine.TypePoint:   {"A point", "with coordinates", ""},
	engine.TypePoints:  {"A list", "of", "points"},
	engine.TypeKinds:   {"A list", "of", "kinds"},
	engine.TypeRows:    {"A list", "of", "rows"},
	engine.TypeList:    {"A list", "of", "items"},
}

// helpOf gives a field's help, and then the values that it takes.
func helpOf(f *engine.LevelField) string {
	help := f.Help
	if help == "" {
		help = ui.Sentence(f.Title)
	}
	return strings.TrimSpace(help + " " + ui.Sentence(valuesOf(f)))
}

func valuesOf(f *engine.LevelField) string {
	if len(f.Choices) > 0 {
		choices := make([]string, len(f.Choices))
		for i, choice := range f.Choices {
			choices[i] = choice.String()
		}
		return "one of " + ui.Clip(strings.Join(choices, ", "), 400)
	}
	words, known := typeWords[f.Type]
	if !known {
		return ""
	}
	parts := []string{words.noun, words.joint, rangeOf(f.Min, f.Max, words.counted != ""), words.counted, f.Unit}
	if f.Min.IsZero() && f.Max.IsZero() {
		parts = []string{words.noun}
		if words.counted == "" && f.Unit != "" {
			parts = append(parts, "of", f.Unit)
		}
	}
	text := strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
	if f.AtMost != "" {
		text += ", and at most " + f.AtMost
	}
	return text
}

// rangeOf writes bounds as "from 1 to 8", or as "1 to 8" if they are a count's.
func rangeOf(low, high field.Value, count bool) string {
	switch {
	case low.IsZero():
		return "up to " + number(high)
	case high.IsZero() && count:
		return "at least " + number(low)
	case high.IsZero():
		return "from " + number(low)
	case count:
		return number(low) + " to " + number(high)
	}
	return "from " + number(low) + " to " + number(high)
}

func number(v field.Value) string {
	if n, whole := v.Int(); whole {
		return ui.Count(n)
	}
	return v.String()
}
