package playtest

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidemark-replay/tidemark/engine/field"
)

// Variation is a level field and the values to try in it.
type Variation struct {
	// Path leads to the field through names and list indexes, with dots between.
	Path   string
	Values []field.Value
}

// ParseVariation reads "tide.first=6,8,10". The values are JSON, or plain words.
func ParseVariation(text string) (Variation, error) {
	path, list, _ := strings.Cut(text, "=")
	path = strings.NewReplacer("[", ".", "]", "", " ", "").Replace(strings.ToLower(path))
	if slices.Contains(strings.Split(path, "."), "") || strings.TrimSpace(list) == "" {
		return Variation{}, fmt.Errorf("%q is not a field and its values, such as tide.first=6,8,10", text)
	}
	if values, err := field.ParseJSON("[" + list + "]"); err == nil {
		return Variation{path, values.Items()}, nil
	}
	v := Variation{Path: path}
	for word := range strings.SplitSeq(list, ",") {
		value, err := field.ParseJSON(word)
		if err != nil {
			value = field.StringValue(strings.TrimSpace(word))
		}
		v.Values = append(v.Values, value)
	}
	return v, nil
}

// Variant is a level with some fields set.
type Variant struct {
	Level field.Value
	// Settings has a field for each variation, named by its path.
	Settings field.Value
}

// Variants returns a level with every combination of the variations' values.
func Variants(level field.Value, variations []Variation) ([]Variant, error) {
	variants := []Variant{{Level: level}}
	for _, variation := range variations {
		var next []Variant
		for _, variant := range variants {
			for _, value := range variation.Values {
				level, err := set(variant.Level, strings.Split(variation.Path, "."), value)
				if err != nil {
					return nil, fmt.Errorf("cannot vary %s: %w", variation.Path, err)
				}
				next = append(next, Variant{level, variant.Settings.With(variation.Path, value)})
			}
		}
		variants = next
	}
	return variants, nil
}

func set(in field.Value, path []string, value field.Value) (_ field.Value, err error) {
	if len(path) == 0 {
		return value, nil
	}
	switch name := path[0]; in.Kind() {
	case field.KindList:
		items := slices.Clone(in.Items())
		i, notNumber := strconv.Atoi(name)
		if notNumber != nil || i < 0 || i >= len(items) {
			return in, fmt.Errorf("%q is not an index of a list of %d", name, len(items))
		}
		items[i], err = set(items[i], path[1:], value)
		return field.ListValue(items...), err
	case field.KindObject, field.KindNull:
		// The level may spell the name in its own way.
		for _, f := range in.Fields() {
			if strings.EqualFold(strings.TrimSpace(f.Name), name) {
				name = f.Name
			}
		}
		value, err = set(in.Get(name), path[1:], value)
		return in.With(name, value), err
	default:
		return in, fmt.Errorf("%s has no field %q", in, name)
	}
}

// ValueAt returns the field at a path of names, or null, however the level spells its names.
func ValueAt(value field.Value, path string) field.Value {
	for name := range strings.SplitSeq(path, ".") {
		fields := value.Fields()
		i := slices.IndexFunc(fields, func(f field.Field) bool { return strings.EqualFold(strings.TrimSpace(f.Name), name) })
		if i < 0 {
			return field.Value{}
		}
		value = fields[i].Value
	}
	return value
}
