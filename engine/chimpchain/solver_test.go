package chimpchain

import (
	"testing"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/testkit/tracktest"
)

func TestTheSolversChoice(t *testing.T) {
	for _, c := range []struct{ name, fields, after string }{
		{"extends the run nearest the pit", `"chain":[0,1,0,0,2,0,0,1],"queue":[0,0]`, "0 1 2 0 0 1, from 160 to 0"},
		{"swaps to do so", `"chain":[0,1,2,2,3],"queue":[0,2]`, "0 1 3, from 64 to 0"},
		{"else makes a pair", `"chain":[1,1,0,2,0],"queue":[0,0]`, "1 1 0 0 2 0, from 160 to 0"},
		{"else parks without parting a pair", `"chain":[1,1,2,2],"queue":[0,3]`, "1 1 2 2 0, from 128 to 0"},
	} {
		t.Run(c.name, func(t *testing.T) {
			g := straight(t, 100, c.fields)
			g.Take(*engine.BestMove(g.Moves()))
			want(t, "moves during a flight", len(g.Moves()), "0")
			g.Settle()
			g.WantChain(c.after)
		})
	}
}

func TestMovesAimAtTheMiddleOfTheirSlot(t *testing.T) {
	g := straight(t, 48, `"chain":[0,1,2,3],"queue":[0,0]`)
	want(t, "inputs", g.Moves()[2].Inputs, "[{fire [0]}]")
}

func TestTheSolverWinsEveryLevelAndTheyRise(t *testing.T) {
	definition := Definition()
	want(t, "levels and kinds", []int{len(definition.Levels), len(definition.Kinds)}, "[12 12]")
	want(t, "kinds in the last level", definition.Levels[11].Get("kinds"), "12")
	tracktest.CheckDifficulty(t, definition)
}

func TestTheFirstLevelStartsLively(t *testing.T) { tracktest.CheckLivelyStart(t, Definition()) }
