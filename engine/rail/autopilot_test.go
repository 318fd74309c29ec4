package rail

import (
	"testing"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
	"github.com/tidemark-replay/tidemark/internal/testkit/tracktest"
)

func TestTheAutopilotsChoice(t *testing.T) {
	for _, c := range []struct{ name, fields, after string }{
		{"the longest run", `"chain":[0,0,1,0,0,0,2],"queue":[0,0]`, "chain: 0 0 1 (128 px) 2"},
		{"of equals, the nearest the hole", `"chain":[0,0,1,0,0,2],"queue":[0,0]`, "chain: 1 0 0 2"},
		{"with the next ball if need be", `"chain":[1,1,2,0],"queue":[0,1]`, "chain: 2 0"},
		{"ahead of a fast chain", `"chain":[1,1,2,0],"queue":[2,2],"speed":200`, "chain: 1 1 2 2 0"},
	} {
		t.Run(c.name, func(t *testing.T) {
			g := straight(t, 100, c.fields)
			g.Take(*engine.BestMove(g.Moves()))
			want(t, "moves during a flight", len(g.Moves()), "0")
			g.Settle()
			want(t, "chain", g.Scene().Stage.Text[0], c.after)
		})
	}
}

func TestTheFirstLevelStartsLively(t *testing.T) { tracktest.CheckLivelyStart(t, Definition()) }

func TestTheAutopilotWinsEveryLevelAndTheyRise(t *testing.T) {
	testenv.Slow(t)
	definition := Definition()
	tracktest.CheckDifficulty(t, definition)
	want(t, "the first level", definition.Levels[0].Get("name").Text(), "spiral")
	for _, name := range []string{"serpent", "long-spiral"} {
		if _, err := New(name, 1); err != nil {
			t.Error(err)
		}
	}
	want(t, "the spiral's balls", definition.Levels[0].Get("balls"), "60")
	want(t, "the spiral's colours", definition.Levels[0].Get("kinds"), "4")
}
