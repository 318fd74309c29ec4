package bubbletrouble

import (
	"slices"
	"testing"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/design/bot"
	"github.com/tidemark-replay/tidemark/internal/testkit/hextest"
	"github.com/tidemark-replay/tidemark/replay"
	"github.com/tidemark-replay/tidemark/replay/replaytest"
)

func TestConforms(t *testing.T) {
	replaytest.Conform(t, Definition(), `{"columns":6,"kinds":2,"shots_per_row":2}`, `{"goal":"clear","columns":6,"kinds":2,"opening_rows":2}`)
}

func TestOpensWithFiveOfThirteenRowsInSixColours(t *testing.T) {
	scene := hextest.Start(t, Definition(), `"endless"`, 1).Scene(engine.View{Stage: true})
	var symbols []string
	for _, piece := range scene.Pieces {
		symbols = append(symbols, Definition().Kinds[piece.Kind].Name)
	}
	slices.Sort(symbols)
	if got := slices.Compact(symbols); !slices.Equal(got, []string{"cross", "dot", "ring", "square", "star", "triangle"}) {
		t.Errorf("the symbols are %v", got)
	}
	if len(scene.Pieces) != 3*10+2*9 || len(scene.Stage.Cells) != 7*10+6*9 {
		t.Errorf("%d pieces in %d cells", len(scene.Pieces), len(scene.Stage.Cells))
	}
}

func TestRowsComeByShotsAndNeverByTime(t *testing.T) {
	for level, every := range map[string]int{`{"opening_rows":2}`: 6, `{"opening_rows":2,"shots_per_row":4}`: 4} {
		g := hextest.Start(t, Definition(), level, 1)
		var want []int64
		for shot := 1; shot <= 12; shot++ {
			g.Advance(g.Tick + 3600*engine.TicksPerSecond)
			if gauge := g.Scene(engine.View{}).Gauges[0]; gauge != (engine.Gauge{Name: "shots", Value: int64(every - (shot-1)%every), Max: int64(every)}) {
				t.Errorf("%s: before shot %d the gauge is %+v", level, shot, gauge)
			}
			g.Input("swap")
			g.Input("fire", int64(shot)*1000-6000)
			g.Input("fire", 0) // ignored, so not counted
			if turn := g.Settle(); shot%every == 0 {
				want = append(want, turn.Tick)
				g.WantRows(g.Rows()[1:], turn.Board...)
			}
		}
		if got := g.Ticks(engine.EventTide); !slices.Equal(got, want) {
			t.Errorf("%s: rows came at %v, want %v", level, got, want)
		}
	}
}

func TestNewRowCanLoseTheGame(t *testing.T) {
	g := hextest.Start(t, Definition(), `{"opening_rows":11,"shots_per_row":1,"kinds":8}`, 1)
	if turn := g.Shoot(0); len(turn.Board) != 12 || g.Outcome != engine.Lost || len(g.Rows()) != 13 {
		t.Errorf("%d rows after the shot and %d after the new row: %+v", len(turn.Board), len(g.Rows()), g.Status)
	}
}

func TestScoresAndRefillsAClearedBoard(t *testing.T) {
	g := hextest.Start(t, Definition(), `{"queue":[1,0],"rows":[
		"0 0 - 1 1 - - - - -",
		" - - - 2 - - - - -"]}`, 1)
	turn := g.ShootInto(0, 5)
	if g.WantRows(turn.Board, "0 0 - - - - - - - -"); turn.Score != 3*50+120 {
		t.Errorf("three popped and one fallen scored %d", turn.Score)
	}
	turn = g.ShootInto(0, 2)
	if g.WantRows(turn.Board); turn.Score != 6*50+120+2000 || g.Outcome != "" {
		t.Errorf("after clearing the board the score is %d and the outcome %q", turn.Score, g.Outcome)
	}
	if scene := g.Scene(engine.View{}); len(scene.Pieces) != 48 || scene.Gauges[0].Value != 4 {
		t.Errorf("it refilled as %q, with %+v", g.Rows(), scene.Gauges)
	}
}

func TestRowThatIsDueFollowsARefill(t *testing.T) {
	g := hextest.Start(t, Definition(), `{"kinds":1,"opening_rows":3,"shots_per_row":1}`, 1)
	if g.Shoot(0); len(g.Rows()) != 4 {
		t.Errorf("the board is %q", g.Rows())
	}
}

func TestRandomAimLosesWithinAFewDozenShots(t *testing.T) {
	var most int64
	median := hextest.Median(t, Definition(), bot.Random, 101, func(r replay.Result) int64 {
		most = max(most, int64(r.Turns))
		return int64(r.Turns)
	})
	if median < 12 || median > 30 || most > 48 {
		t.Errorf("the median game took %d shots and the longest %d", median, most)
	}
}
