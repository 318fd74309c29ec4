package expression

import "testing"

func TestCutEqualityKeepsTheRestOfACondition(t *testing.T) {
	for source, want := range map[string][2]string{
		`game.level == "a" && turn.points == 0`:          {"a", `turn.points == 0`},
		`(x || y) and 'a && b' == game.level and !z`:     {"a && b", `(x || y) && !z`},
		`game.level == "a" && (x ?? 1) > 2 * (3 + y)`:    {"a", `(x ?? 1) > 2 * (3 + y)`},
		`game.level == "a" && any(rows, # contains "R")`: {"a", `any(rows, # contains "R")`},
		`game.level == "a"`:                              {"a", ""},
		`game.level == "a" || x`:                         {"", `game.level == "a" || x`},
		`game.level != "a" && x`:                         {"", `game.level != "a" && x`},
		`game.level ==`:                                  {"", `game.level ==`},
	} {
		if text, rest, found := CutEquality(source, "game.level"); [2]string{text, rest} != want || found != (want[0] != "") {
			t.Errorf("%s: got %q, %q, %v", source, text, rest, found)
		}
	}
}
