package games_test

import (
	"fmt"
	"testing"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/engine/games"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// look writes what a player sees, less the ids and what concerns the score.
func look(m engine.Machine) (text string) {
	scene := must(m.Scene(engine.View{}))
	for _, p := range scene.Pieces {
		text += fmt.Sprint(p.Kind, p.At)
	}
	for _, gauge := range scene.Gauges {
		if gauge.Name != "combo" && gauge.Name != "streak" {
			text += fmt.Sprint(gauge.Name, gauge.Value)
		}
	}
	return text + fmt.Sprint(scene.Shooter.Loaded, scene.Shooter.Next)
}

func TestAPositionStartsWhereTheGameStands(t *testing.T) {
	for _, game := range games.All() {
		t.Run(game.Name, func(t *testing.T) {
			played, fresh, log := engine.NewMachine(game), engine.NewMachine(game), new(engine.Log)
			status, compared := must(played.Start(game.Name, 7, field.Value{})), 0
			for turn := 0; status.Outcome == "" && turn < 150; turn++ {
				if !status.Busy {
					compared++
					level := must(played.Position())
					if _, err := fresh.Start(game.Name, 8, level); err != nil {
						t.Fatalf("%v\n%s", err, level)
					}
					if got, want := look(fresh), look(played); got != want || len(must(fresh.Check())) > 0 {
						t.Fatalf("at tick %d the position\n%s\nshows\n%s\nnot\n%s", status.Tick, level, got, want)
					}
				}
				if moves := must(played.Moves()); len(moves) > 0 {
					for _, in := range engine.BestMove(moves).Inputs {
						must(played.Input(in, log))
					}
				}
				for to := status.Tick + 307; status.Tick < to && status.Outcome == ""; {
					status = must(played.Advance(to, log))
				}
			}
			if compared < 20 {
				t.Errorf("only %d positions were compared", compared)
			}
		})
	}
}
