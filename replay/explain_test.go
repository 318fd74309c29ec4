package replay

import (
	"testing"

	"github.com/tidemark-replay/tidemark/engine"
)

func TestAFindingIsInItsGamesWords(t *testing.T) {
	aims := []engine.Action{{Args: []engine.Arg{{Angle: true}}}}
	tiles := &engine.Info{
		Kinds: []engine.Kind{{Name: "2"}, {Name: "4"}}, Words: engine.Words{Turn: engine.Noun{Singular: "slide"}},
		Measures: []engine.Measure{
			{Name: "piece", Title: "Tile made"}, {Name: "landed", Title: "Largest join", Empty: "no join"}, {Name: "popped", Title: "Tiles joined"},
		},
	}
	given := &Line{Tick: 9, Claim: Claim{Piece: 2}}
	for _, c := range []struct {
		info  *engine.Info
		line  LineType
		field ClaimFields
		want  string
	}{
		{&engine.Info{Actions: aims}, TurnLine, FieldPiece, "the player fired piece 1; the rerun fires piece 2"},
		{&engine.Info{Actions: aims}, TurnLine, FieldLanded, "the player's shot landed at row 1, column 2; the rerun misses"},
		{&engine.Info{Actions: aims, Words: engine.Words{Piece: engine.Noun{Singular: "gem"}}}, TurnLine, FieldPiece, "the player fired gem 1; the rerun fires gem 2"},
		{&engine.Info{}, TurnLine, FieldPiece, "the player played piece 1; the rerun plays piece 2"},
		{nil, TurnLine, FieldPopped, "the player's move popped 3; the rerun pops 0"},
		{nil, ExpectLine, FieldPopped, "the script expects popped to be 3; the rerun gives 0"},
		{tiles, TurnLine, FieldPiece, `for “Tile made” the player's slide gave “4”; the rerun gives kind 2`},
		{tiles, TurnLine, FieldLanded, "for “Largest join” the player's slide gave row 1, column 2; the rerun gives no join"},
		{tiles, ExpectLine, FieldPopped, "the script expects “Tiles joined” to be 3; the rerun gives 0"},
		{tiles, TurnLine, FieldFallen, "the player's slide has 5 for a measure that this game lacks; the rerun has 0"},
		{tiles, TurnLine, FieldTick, "the player's slide settled at tick 8; the rerun settles at tick 9"},
	} {
		claim := &Line{Type: c.line, Tick: 8, Claim: Claim{Piece: 1, Landed: []int{1, 2}, Popped: 3, Fallen: 5}}
		if got := (wording{c.info}).explain(claim, given, c.field).What; got != c.want {
			t.Errorf("got  %s\nwant %s", got, c.want)
		}
	}
}
