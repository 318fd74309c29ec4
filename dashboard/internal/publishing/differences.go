package publishing

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/internal/design/levels"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/turntable"
)

const (
	// maxItemDifferences is how many items of a long list are shown one by one before the list is summarised.
	maxItemDifferences = 3
	maxDifferenceRows  = 20
	// maxValueRunes is the longest value that is shown whole.
	maxValueRunes = 48
)

// A Difference is a field that two levels do not share. A value is null in a level that lacks the field.
type Difference struct {
	Path     string
	Old, New field.Value
}

// Differences compares two levels. As games do, it ignores the order of fields and the letter case of their names.
func Differences(before, after field.Value) []Difference { return differencesAt("", before, after) }

func differencesAt(path string, before, after field.Value) (found []Difference) {
	switch {
	case turntable.SameLevel(before, after):
		return nil
	case before.Kind() == field.KindObject && after.Kind() == field.KindObject:
		olds, news := byKey(before), byKey(after)
		for _, f := range slices.Concat(after.Fields(), before.Fields()) {
			key := levels.Key(f.Name)
			found = append(found, differencesAt(strings.TrimPrefix(path+"."+key, "."), olds[key], news[key])...)
			delete(olds, key)
			delete(news, key)
		}
		return found
	case isLongList(after) && len(before.Items()) == len(after.Items()):
		for i, item := range after.Items() {
			found = append(found, differencesAt(path+"["+strconv.Itoa(i)+"]", before.Items()[i], item)...)
		}
		if len(found) <= maxItemDifferences {
			return found
		}
	}
	return []Difference{{path, before, after}}
}

func byKey(object field.Value) map[string]field.Value {
	values := map[string]field.Value{}
	for _, f := range object.Fields() {
		values[levels.Key(f.Name)] = f.Value
	}
	return values
}

func isLongList(v field.Value) bool {
	return v.Kind() == field.KindList && len(v.String()) > maxValueRunes
}

// describedIn returns the game's description of the field, which is zero if it has none.
func (d Difference) describedIn(info *engine.Info) engine.LevelField {
	if i := slices.IndexFunc(info.LevelFields, func(f engine.LevelField) bool { return strings.EqualFold(f.Path, d.Path) }); i >= 0 {
		return info.LevelFields[i]
	}
	return engine.LevelField{}
}

// title names the field as the lab does, where a list's items count from 1.
func (d Difference) title(info *engine.Info) string {
	list, item, _ := strings.Cut(d.Path, "[")
	title := Difference{Path: list}.describedIn(info).Title
	if i, err := strconv.Atoi(strings.TrimSuffix(item, "]")); err == nil && title != "" {
		return title + ", no. " + ui.Count(i+1)
	}
	return cmp.Or(d.describedIn(info).Title, d.Path)
}

// texts writes the old value and the new. A long list is counted.
func (d Difference) texts(f engine.LevelField) (before, after string) {
	before, after = valueText(f, d.Old), valueText(f, d.New)
	if !isLongList(d.New) || d.Old.Kind() != field.KindList {
		return before, after
	}
	olds, news := d.Old.Items(), d.New.Items()
	if len(olds) != len(news) {
		return before, after
	}
	changed := 0
	for i := range news {
		if !turntable.SameLevel(olds[i], news[i]) {
			changed++
		}
	}
	return before, after + ", " + ui.Count(changed) + " changed"
}

func valueText(f engine.LevelField, v field.Value) string {
	switch {
	case v.IsZero() && f.Default.IsZero():
		return "not set"
	case v.IsZero():
		return valueText(f, f.Default) + " (the default)"
	case isLongList(v) && f.Type == engine.TypePoints:
		return ui.Plural(len(v.Items()), "point")
	case isLongList(v) && f.Type == engine.TypeRows:
		return ui.Plural(len(v.Items()), "row")
	case isLongList(v):
		return ui.Plural(len(v.Items()), "item")
	case v.Kind() == field.KindNumber:
		return strings.TrimSpace(v.String() + " " + f.Unit)
	}
	return ui.Clip(v.String(), 2*maxValueRunes)
}

// ContentOf returns a revision of a level that is the build's own or has been published, or else [store.ErrNotFound].
func ContentOf(ctx context.Context, q store.Querier, info *engine.Info, name, revision string) (field.Value, error) {
	if revision != "" && revision == levels.BuiltInRevision(info, name) {
		return info.Level(field.StringValue(name))
	}
	return levels.Content(ctx, q, info.Name, revision)
}
