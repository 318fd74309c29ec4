package expression

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Type is the type of a field's values.
type Type string

// The types. A field that may be nil, or whose type varies, is of type Any.
const (
	Any     Type = ""
	Number  Type = "number"
	Text    Type = "text"
	Boolean Type = "boolean"
	List    Type = "list"
)

// Field describes something that an expression may read.
type Field struct {
	Type Type
	// Digits says that it is a text which a whole number may be compared with, as a seed is.
	Digits bool
	// Members has all its members. If it is nil, a field of type [Any] may have any.
	Members map[string]*Field
}

var identifier = regexp.MustCompile(`^[\pL_][\pL\d_]*$`)

// String writes the path as an expression would.
func (p Path) String() string {
	var text strings.Builder
	for i, name := range p {
		switch {
		case i == 0:
			text.WriteString(name)
		case identifier.MatchString(name):
			text.WriteString("." + name)
		default:
			text.WriteString("[" + Literal(name) + "]")
		}
	}
	return text.String()
}

// Literal writes a value as an expression would.
func Literal(value any) string {
	if value == nil {
		return "nil"
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // it gives no text for a number that is not finite
	return strings.TrimSpace(text.String())
}

// resolve returns the field that an access names. A name in brackets is not checked, since nobody
// may have seen a rare field yet.
func (f *Field) resolve(a *access) (*Field, *Error) {
	at := f
	for i, name := range a.path {
		switch {
		case at.Type != Any:
			return nil, errorAt(a.names[i].From, a.names[i].To, "%s is a %s, so it has no field %q", a.path[:i], at.Type, name)
		case at.Members == nil || a.names[i].inBrackets:
			return &Field{}, nil
		case at.Members[name] == nil:
			return nil, f.noSuchField(a, i, at)
		}
		at = at.Members[name]
	}
	return at, nil
}

// noSuchField is the error for the name with an index, which its parent lacks.
func (f *Field) noSuchField(a *access, i int, parent *Field) *Error {
	wrong, known := a.path[:i+1], slices.Sorted(maps.Keys(parent.Members))
	e := errorAt(a.names[0].From, a.names[i].To, "there is no field %s", wrong)
	e.Missing = wrong
	const mostListed = 30
	moved := f.find(nil, wrong[i])
	if root := f.Members[wrong[0]]; root != nil && root.find(wrong[:1], wrong[i]) != nil {
		moved = root.find(wrong[:1], wrong[i])
	}
	if moved != nil {
		e.Suggestion = moved.String()
	} else if near := nearest(wrong[i], known); near != "" {
		e.Suggestion = append(slices.Clone(wrong[:i]), near).String()
	} else if len(a.path) == 1 {
		e.Message += "; a text needs quotes, and a field begins with " + strings.Join(known, ", ")
	} else if len(known) > 0 && len(known) <= mostListed {
		e.Message += "; there are " + strings.Join(known, ", ")
	}
	return e
}

// find returns the shortest path to a field of that name, or nil. Of equals it takes the last in
// the alphabet.
func (f *Field) find(at Path, name string) (found Path) {
	for _, member := range slices.Sorted(maps.Keys(f.Members)) {
		path := append(slices.Clone(at), member)
		if member != name {
			path = f.Members[member].find(path, name)
		}
		if path != nil && (found == nil || len(path) <= len(found)) {
			found = path
		}
	}
	return found
}

// nearest returns the name that was most likely meant, or "".
func nearest(typed string, names []string) (found string) {
	typed = strings.ToLower(typed)
	least := max(len(typed)/3, min(len(typed)/2, 2)) + 1
	for _, name := range names {
		distance := levenshtein.ComputeDistance(typed, strings.ToLower(name))
		if len(typed) >= 3 && strings.HasPrefix(name, typed) {
			distance = min(distance, 1)
		}
		if distance < least {
			found, least = name, distance
		}
	}
	return found
}
