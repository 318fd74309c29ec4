package bubbletrouble

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/internal/design/bot"
	"github.com/tidemark-replay/tidemark/internal/design/playtest"
	"github.com/tidemark-replay/tidemark/internal/testkit/hextest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
	"github.com/tidemark-replay/tidemark/replay"
)

func TestClearingAPuzzleWinsItOnce(t *testing.T) {
	// The second shot also brings a row due, which must not come.
	g := hextest.Start(t, Definition(), `{"goal":"clear","shots_per_row":2,"queue":[1,0],"rows":[
		"0 0 - 1 1 - - - - -",
		" - - - 2 - - - - -"]}`, 1)
	if g.ShootInto(0, 5); g.Outcome != "" {
		t.Fatalf("the game is %s with %q left", g.Outcome, g.Rows())
	}
	turn := g.ShootInto(0, 2)
	if g.WantRows(g.Rows()); g.Outcome != engine.Won || turn.Score != 6*50+120+2000 {
		t.Errorf("after clearing the board the score is %d and the outcome %q", turn.Score, g.Outcome)
	}
	if wins, rows := g.Ticks(engine.EventWin), g.Ticks(engine.EventTide); len(wins) != 1 || wins[0] != turn.Tick || len(rows) > 0 {
		t.Errorf("wins came at %v and rows at %v, for a last turn at %d", wins, rows, turn.Tick)
	}
}

func TestAPuzzlesNewRowHasOnlyTheKindsLeft(t *testing.T) {
	for seed := range uint64(10) {
		g := hextest.Start(t, Definition(), `{"goal":"clear","shots_per_row":1,"queue":[1],"rows":["0 4 - 1 1 - - - - -"]}`, seed)
		g.ShootInto(0, 5)
		if rows := g.Rows(); len(rows) != 2 || strings.Trim(rows[0], "04 ") != "" {
			t.Errorf("seed %d: the board is %q", seed, rows)
		}
	}
}

func TestAPuzzleCanBeLost(t *testing.T) {
	g := hextest.Start(t, Definition(), `{"goal":"clear","opening_rows":11,"shots_per_row":1,"kinds":8}`, 1)
	if g.Shoot(0); g.Outcome != engine.Lost {
		t.Errorf("the outcome is %q with the board %q", g.Outcome, g.Rows())
	}
}

func TestOnlyAGoalMakesALevelWinnable(t *testing.T) {
	game := Definition()
	for text, endless := range map[string]bool{
		`null`: true, `"endless"`: true, `{}`: true, `{"goal":null}`: true, `"Kite"`: false, `{" Goal":"Clear"}`: false,
	} {
		if level, _ := field.ParseJSON(text); game.EndlessOn(level) != endless {
			t.Errorf("%s: endless is %t", text, !endless)
		}
	}
	_, err := game.Load(field.Value{}.With("goal", field.StringValue("score")))
	if err == nil || !strings.Contains(err.Error(), `the only goal is "clear"`) {
		t.Errorf("an unknown goal gives %v", err)
	}
}

func TestThePuzzlesAreThoseOfTheFiles(t *testing.T) {
	puzzles := Definition().Levels[1:]
	if files, _ := os.ReadDir("levels"); len(files) != 20 || len(puzzles) != 20 {
		t.Errorf("%d files make %d puzzles, want 20", len(files), len(puzzles))
	}
	for i, puzzle := range puzzles {
		file := fmt.Sprintf("levels/%02d-%s.json", i+1, puzzle.Get("name").Text())
		text, _ := os.ReadFile(file)
		if level, err := field.ParseJSON(string(text)); err != nil || !level.Equal(puzzle) {
			t.Errorf("%s is not what is compiled in (%v); run go generate ./...", file, err)
		}
	}
}

// shotsToClear has the casual bot play each puzzle, and returns the shots that it fires for each win, lost games
// included. The bot must win most games, and some of them within the puzzle's par.
func shotsToClear(t *testing.T, games int) (shots []float64) {
	game := Definition()
	for _, puzzle := range game.Levels[1:] {
		par, _ := puzzle.Get("par").Int()
		withinPar := 0
		s, err := playtest.Run(t.Context(), replay.Native(game), playtest.Plan{
			Start: replay.Start{Game: game.Name, Level: puzzle, Seed: 1}, Bot: bot.Casual, Games: games,
			OnGame: func(_ *replay.Recording, r replay.Result) error {
				if r.Outcome == engine.Won && int64(r.Turns) <= par {
					withinPar++
				}
				return nil
			},
		})
		if err != nil || s.Broken > 0 || s.Wins*4 < games*3 || withinPar == 0 || s.Reading == "too hard" {
			t.Errorf("%s: %+v, %d within par, %v", puzzle.Get("name"), s, withinPar, err)
		}
		shots = append(shots, s.Turns*float64(games)/float64(s.Wins))
		t.Logf("%-16v %d wins in %d, %d within par, %.1f shots a win", puzzle.Get("name"), s.Wins, games, withinPar, shots[len(shots)-1])
	}
	return shots
}

func TestABotWinsEveryPuzzleAndTheyRise(t *testing.T) {
	// So few games cannot tell neighbours apart.
	const apart = 3
	shots := shotsToClear(t, 30)
	for i := apart; i < len(shots); i++ {
		if shots[i] <= shots[i-apart] {
			t.Errorf("puzzle %d takes %.1f shots, and puzzle %d %.1f", i+1, shots[i], i+1-apart, shots[i-apart])
		}
	}
}

func TestEachPuzzleTakesMoreShotsThanTheLast(t *testing.T) {
	testenv.Slow(t)
	shots := shotsToClear(t, 500)
	for i := 1; i < len(shots); i++ {
		if shots[i] <= shots[i-1] {
			t.Errorf("puzzle %d takes %.1f shots, and the one before %.1f", i+1, shots[i], shots[i-1])
		}
	}
}
