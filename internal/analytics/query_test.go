package analytics

import (
	"net/url"
	"reflect"
	"slices"
	"testing"
)

// Links and saved questions carry a selection as its query.
func FuzzSelection(f *testing.F) {
	f.Add("game=Rail&level=+Spiral&build=AB&from=2026-03-01&to=2026-03-29&tz=Etc/GMT+3&players=people&checked=all&environment=Q+A")
	f.Add("level=a+%ff&environment=prod")
	f.Fuzz(func(t *testing.T, text string) {
		query, _ := url.ParseQuery(text)
		s, err := ParseSelection(query)
		// A value that has been cut to its limit may be cut again.
		if err != nil || slices.ContainsFunc(s.fields(), func(value *string) bool { return len(*value) > 100 }) {
			return
		}
		again, err := ParseSelection(s.Query())
		if err != nil || !reflect.DeepEqual(again.Query(), s.Query()) || again.first != s.first || again.end != s.end {
			t.Errorf("%s reads back as %s, %v", s.Query().Encode(), again.Query().Encode(), err)
		}
	})
}

// A mark's list and download get its filter as a query.
func FuzzFilter(f *testing.F) {
	f.Add("outcome=left&turn=10..19&aim=..-3&spot=7&length=5..&where=danger:80..89&where=template:arch&only=popped&sort=points")
	f.Add("new=2026-03-29&except=a:&has=b&second=..&bounces=1+..+2")
	f.Fuzz(func(t *testing.T, text string) {
		query, _ := url.ParseQuery(text)
		filter, err := ParseFilter(query)
		if err != nil {
			return
		}
		if again, err := ParseFilter(filter.Query()); err != nil || !reflect.DeepEqual(again, filter) {
			t.Errorf("%s reads back as %s, %v", filter.Query().Encode(), again.Query().Encode(), err)
		}
	})
}
