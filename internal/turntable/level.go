package turntable

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
)

// Level is what all the games of one level on one build have in common.
type Level struct {
	Name, Revision string
	// Custom says that it is not one of the build's own.
	Custom bool
	// Layout is nil unless it has been found with [LayoutOf].
	Layout *Layout
}

// NameLevel describes the level of a start line, apart from its layout.
func NameLevel(info *engine.Info, ref field.Value) *Level {
	l := &Level{Name: info.LevelName(ref), Revision: Revision(info, ref)}
	if ref.Kind() == field.KindString || ref.IsZero() {
		_, err := info.Level(ref)
		l.Custom = err != nil
	} else {
		l.Custom = !slices.ContainsFunc(info.Levels, func(own field.Value) bool {
			return info.LevelName(own) == l.Name && Revision(info, own) == l.Revision
		})
	}
	return l
}

// Revision names the content of a recording's level with 8 hexadecimal digits. A
// built-in level has the same revision by name as written out, and the order of an
// object's fields does not matter. The info may be nil.
func Revision(info *engine.Info, ref field.Value) string {
	if info != nil {
		if whole, err := info.Level(ref); err == nil {
			ref = whole
		}
	}
	sum := sha256.Sum256([]byte(inOrder(ref).String()))
	return hex.EncodeToString(sum[:4])
}

// SameLevel reports whether two whole levels have the same content, which equal revisions only suggest.
func SameLevel(a, b field.Value) bool { return inOrder(a).String() == inOrder(b).String() }

func inOrder(v field.Value) field.Value {
	switch v.Kind() {
	case field.KindObject:
		fields := slices.Clone(v.Fields())
		for i := range fields {
			fields[i].Value = inOrder(fields[i].Value)
		}
		slices.SortFunc(fields, func(a, b field.Field) int { return cmp.Compare(a.Name, b.Name) })
		return field.ObjectValue(fields...)
	case field.KindList:
		items := slices.Clone(v.Items())
		for i := range items {
			items[i] = inOrder(items[i])
		}
		return field.ListValue(items...)
	default:
		return v
	}
}
