package publishing

import (
	"strings"
	"testing"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
)

func TestDifferencesGiveBothValuesAndSummariseLongLists(t *testing.T) {
	info := &engine.Info{LevelFields: []engine.LevelField{
		{Path: "speed", Unit: "px/s"}, {Path: "kinds", Default: field.IntValue(4)}, {Path: "points", Type: engine.TypePoints},
	}}
	points := func(first, rest string, n int) string {
		return `{"points":[` + first + strings.Repeat(","+rest, n-1) + `]}`
	}
	for _, c := range []struct{ before, after, want string }{
		{`{"speed":28,"kinds":4}`, `{" Kinds":4.0,"speed":28,"gone":null}`, ""},
		{`{"speed":28}`, `{"speed":21.5}`, "speed: 28 px/s → 21.5 px/s;"},
		{`{"a":{"b":1,"c":"x"}}`, `{"a":{"b":2},"kinds":5}`, `a.b: 1 → 2;a.c: "x" → not set;kinds: 4 (the default) → 5;`},
		{`{"at":[1,2]}`, `{"at":[1,3]}`, "at: [1,2] → [1,3];"},
		{points("[1,1]", "[5,5]", 20), points("[1,2]", "[5,5]", 20), "points[0]: [1,1] → [1,2];"},
		{points("[1,1]", "[5,5]", 20), points("[1,1]", "[6,6]", 20), "points: 20 points → 20 points, 19 changed;"},
		{points("[1,1]", "[5,5]", 20), points("[1,1]", "[5,5]", 21), "points: 20 points → 21 points;"},
	} {
		parse := func(text string) field.Value {
			level, err := field.ParseJSON(text)
			if err != nil {
				t.Fatal(err)
			}
			return level
		}
		got := ""
		for _, d := range Differences(parse(c.before), parse(c.after)) {
			before, after := d.texts(d.describedIn(info))
			got += d.Path + ": " + before + " → " + after + ";"
		}
		if got != c.want {
			t.Errorf("%s to %s: got %q, want %q", c.before, c.after, got, c.want)
		}
	}
}
