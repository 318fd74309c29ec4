package params

import (
	"net/url"
	"reflect"
	"strconv"
	"testing"
	"unicode/utf8"

	"github.com/tidemark-replay/tidemark/internal/problem"
)

// The list's links are made from [Recordings.Query], so that must give the same filter.
func FuzzRecordings(f *testing.F) {
	f.Add("game=rail&outcome=won&verdict=failed&seed=Seed+%231,234&player=AB&build=0f&reported=yes&user=+7&environment=Q+A")
	f.Add("reported=0&environment=all&release=%ff&seed=18446744073709551616")
	f.Fuzz(func(t *testing.T, text string) {
		query, _ := url.ParseQuery(text)
		query.Del("level") // it alone needs a database
		r, _ := ReadRecordings(t.Context(), nil, query)
		for _, wrong := range r.Wrong {
			if !query.Has(wrong.Name) || !utf8.ValidString(wrong.Message) {
				t.Errorf("the error is %q", wrong)
			}
		}
		if len(r.Wrong) > 0 {
			return
		}
		if r.Filter.Seed != nil {
			r.Query.Set("seed", strconv.FormatUint(*r.Filter.Seed, 10))
		}
		if again, _ := ReadRecordings(t.Context(), nil, r.Query); len(again.Wrong) > 0 || !reflect.DeepEqual(again.Filter, r.Filter) {
			t.Errorf("%s gives %+v and %v, want %+v", r.Query.Encode(), again.Filter, again.Wrong, r.Filter)
		}
	})
}

// The address of the next page must ask for the same problems.
func FuzzProblems(f *testing.F) {
	f.Add("status=resolved&kind=script&sort=players&q=+a+b&assignee=none&page=3&environment=all&" + string(problem.ByRelease) + "=1.2")
	f.Add("assignee=me&page=0&sort=%ff")
	f.Fuzz(func(t *testing.T, text string) {
		query, _ := url.ParseQuery(text)
		p, wrong := ReadProblems(t.Context(), query)
		if wrong != nil {
			if !query.Has(wrong.Name) || !utf8.ValidString(wrong.Message) {
				t.Errorf("the error is %q", wrong)
			}
			return
		}
		next, _ := url.Parse(*Next(query, "page", "2"))
		p.Page = 2
		if again, wrong := ReadProblems(t.Context(), next.Query()); wrong != nil || !reflect.DeepEqual(again, p) {
			t.Errorf("%s gives %+v and %v, want %+v", next, again, wrong, p)
		}
	})
}
