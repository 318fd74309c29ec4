package impact_test

import (
	"strings"
	"testing"

	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/internal/debug/impact"
	"github.com/tidemark-replay/tidemark/internal/design/bot"
	"github.com/tidemark-replay/tidemark/internal/testkit/toygame"
	"github.com/tidemark-replay/tidemark/replay"
)

func TestEffects(t *testing.T) {
	toy := func(fault toygame.Fault) replay.Engine { return replay.Native(toygame.Definition(fault)) }
	start := replay.Start{Game: "toy", Seed: 2, Level: field.StringValue("bucket"), Build: strings.Repeat("b", 64)}
	firstSeven := 0
	recording, _, err := bot.Random.Play(t.Context(), toy(toygame.Sound), start, bot.Options{Options: replay.Options{OnTurn: func(turn *replay.Turn) {
		if turn.Piece == 7 && firstSeven == 0 {
			firstSeven = turn.Number
		}
	}}})
	if err != nil || firstSeven == 0 {
		t.Fatal(firstSeven, err)
	}
	withoutLevel := toygame.Definition(toygame.Sound)
	withoutLevel.Levels = nil

	var tally impact.Tally
	for _, c := range []struct {
		engine replay.Engine
		effect impact.Effect
		turn   int
	}{
		{toy(toygame.Sound), impact.Same, 0},
		{toy(toygame.ExtraField), impact.HashOnly, 1},
		{toy(toygame.Overscores), impact.Visible, firstSeven},
		{toy(toygame.Panics), impact.Visible, firstSeven},
		{replay.Native(withoutLevel), impact.Visible, 1},
		{replay.Native(), impact.Skipped, 0},
	} {
		change, err := impact.Of(t.Context(), c.engine, recording, func() replay.Engine { return toy(toygame.Sound) })
		if tally.Add(change); err != nil || change.Effect != c.effect || change.Turn != c.turn {
			t.Errorf("got %+v, %v; want %s at turn %d", change, err, c.effect, c.turn)
		}
	}
	want := impact.Row{Game: "toy", Level: "bucket", Games: 6, Same: 1, HashOnly: 1, Visible: 3, Skipped: 1}
	if rows := tally.Rows(); len(rows) != 1 || *rows[0] != want {
		t.Errorf("the first of %d rows is %+v", len(rows), rows[0])
	}
}
