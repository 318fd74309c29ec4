package hex_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/internal/testkit/hextest"
)

func TestLevelsAreReadAsPeopleWriteThem(t *testing.T) {
	for _, c := range []struct {
		level, parity string
		rows          []string
	}{
		{`{"rows":[]}`, "0", nil},
		{`{"rows":["- - - - - - - - -"]}`, "1", nil},
		{`{"rows":["0 1 2 3 4 5 0 1 2","- - - - - - - - - 3"]}`, "1", []string{"0 1 2 3 4 5 0 1 2", "- - - - - - - - - 3"}},
		{
			`{"columns":8,"kinds":8,"rows":["7   6\t5 - - - - 0\r","  1\u00a0- - - - - -  ","- - - - - - - -","- - - - - - -"]}`,
			"0", []string{"7 6 5 - - - - 0", "1 - - - - - -"},
		},
		{`{"columns":16,"kinds":1,"opening_rows":2}`, "0", []string{strings.Repeat(" 0", 16), strings.Repeat(" 0", 15)}},
	} {
		inBoth(t, c.level, func(t *testing.T, g *hextest.Game) {
			g.Advance(1)
			if g.WantRows(g.Rows(), c.rows...); g.State(false).Get("parity").String() != c.parity {
				t.Errorf("%s: want parity %s in %s", c.level, c.parity, g.State(false))
			}
		})
	}
}

func TestEndlessIsTheDefaults(t *testing.T) {
	for _, definition := range games {
		var states [2]field.Value
		for i, level := range []string{`"endless"`, `{}`} {
			g := hextest.Start(t, definition, level, 1)
			for shot := range int64(8) {
				g.Shoot(shot * 700)
			}
			g.Advance(600 * engine.TicksPerSecond)
			states[i] = g.State(true)
		}
		if definition.Levels[0].Get("name").Text() != "endless" || !states[0].Equal(states[1]) {
			t.Errorf("%s: endless gives\n%s\nand the defaults\n%s", definition.Name, states[0], states[1])
		}
	}
}

func TestBadLevelsNameTheFieldAndTheCause(t *testing.T) {
	const marsh, bubbles = 0, 1
	for _, c := range []struct {
		game        int
		level, want string
	}{
		{marsh, `{"colums":8}`, `colums: unknown field; did you mean "columns"?`},
		{marsh, `{"columns":5}`, `columns: 5 is out of range; it must be from 6 to 16`},
		{marsh, `{"columns":17}`, `columns: 17 is out of range`},
		{marsh, `{"kinds":0}`, `kinds: 0 is out of range; it must be from 1 to 8`},
		{marsh, `{"kinds":9}`, `kinds: 9 is out of range`},
		{marsh, `{"opening_rows":22}`, `opening_rows: 22 is out of range; it must be from 1 to 21`},
		{marsh, `{"rows":"0 0"}`, `rows: expected a list, found text`},
		{marsh, `{"rows":[[0]]}`, `rows[0]: expected text, found a list`},
		{marsh, `{"rows":[""]}`, `rows[0]: has 0 cells, but this row holds 10`},
		{marsh, `{"rows":["0 0 0 0 0 0 0 0 0 0 0"]}`, `rows[0]: has 11 cells, but this row holds 10, or 9 if short; to change that, set "columns"`},
		{marsh, `{"columns":6,"rows":["0 0 0 0 0 0","0 0 0 0 0 0"]}`, `rows[1]: has 6 cells, but this row holds 5; long and short rows take turns`},
		{marsh, `{"columns":6,"rows":["0 0 x 0 0 0"]}`, `rows[0]: column 2 is "x"; write each cell as`},
		{marsh, `{"columns":6,"rows":["012345"]}`, `rows[0]: column 0 is "012345"`},
		{marsh, `{"columns":6,"rows":["0 6 - - - -"]}`, `rows[0]: column 1 is kind 6, but the level's kinds are 0 to 5`},
		{marsh, `{"columns":6,"rows":["0 - - - - -","- 1 - - -"]}`, `rows[1]: column 1 has a loose piece`},
		{marsh, tower(22), `rows[21]: column 4 has a piece in the last row`},
		{marsh, `{"queue":[0,6]}`, `queue[1]: 6 is out of range; it must be from 0 to 5`},
		{marsh, `{"kinds":8,"queue":[8]}`, `queue[0]: 8 is out of range`},
		{marsh, `{"queue":["R"]}`, `queue[0]: expected a number, found text`},
		{marsh, `{"queue":[0` + strings.Repeat(",0", 1000) + `]}`, `queue: has 1001 items; the limit is 1000`},
		{marsh, `{"tide":{"first":0}}`, `tide.first: 0 is out of range; it must be from 0.1 to 1000000`},
		{marsh, `{"tide":{"step":-1}}`, `tide.step: -1 is out of range; it must be from 0 to 1000`},
		{marsh, `{"tide":{"flor":2}}`, `tide.flor: unknown field; did you mean "floor"?`},
		{marsh, `{"ram_share":6}`, `ram_share: 6 is out of range; it must be from 0 to 1`},
		{marsh, `{"templates":{"pinch lane":1}}`, `templates.pinch lane: unknown field; did you mean "pinch_lane"?`},
		{marsh, `{"templates":{"pinch_lane":0,"wall_bank":0,"scatter":0}}`, `templates: give at least two templates a weight above 0`},
		{marsh, `{"shots_per_row":3}`, `shots_per_row: unknown field`},
		{bubbles, `{"tide":{}}`, `tide: unknown field`},
		{bubbles, `{"shots_per_row":0}`, `shots_per_row: 0 is out of range; it must be from 1 to 1000`},
		{bubbles, `{"columns":6,"rows":["0 R - - - -"]}`, `rows[0]: column 1 is a Ram, which this game does not have`},
		{bubbles, tower(13), `rows[12]: column 4 has a piece in the last row`},
		{bubbles, tower(14), `rows: has 14 items; the limit is 13`},
	} {
		var fault *field.Error
		if _, err := games[c.game].Load(hextest.Parse(t, c.level)); !errors.As(err, &fault) || !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("%.80s:\n got %v\nwant %s", c.level, err, c.want)
		}
	}
}
