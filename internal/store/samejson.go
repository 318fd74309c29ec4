package store

import (
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strings"
)

// sameJSON reports whether two lines are one JSON value, whatever their spacing,
// escapes and order of fields.
func sameJSON(a, b string) bool { return a == b || sameValue(decodeJSON(a), decodeJSON(b)) }

func decodeJSON(text string) (value any) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if decoder.Decode(&value) != nil {
		return text
	}
	return value
}

func sameValue(a, b any) bool {
	switch a := a.(type) {
	case map[string]any:
		b, ok := b.(map[string]any)
		return ok && maps.EqualFunc(a, b, sameValue)
	case []any:
		b, ok := b.([]any)
		return ok && slices.EqualFunc(a, b, sameValue)
	case json.Number:
		b, ok := b.(json.Number)
		x, _ := a.Float64()
		y, _ := b.Float64()
		// Past 2^53 one float stands for many whole numbers, such as seeds.
		return ok && (a == b || x == y && math.Abs(x) < 1<<53)
	}
	return a == b
}
