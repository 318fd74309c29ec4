package rail_test

import (
	"fmt"
	"log"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/rail"
)

func Example() {
	game, err := rail.New(`{
		"track": {"points": [[0, 100], [800, 100]]}, "shooter": [100, 400],
		"kinds": 3, "speed": 0, "chain": [2, 1, 1, 0, 0, 1], "queue": [2, 0]
	}`, 42)
	if err != nil {
		log.Fatal(err)
	}

	game.Swap() // the next ball matches the pair in the middle
	game.AimAt(game.View().Balls[3].At)
	game.Shoot()
	game.Step(engine.TicksPerSecond / 10)

	// A snapshot is plain JSON, and holds the shot in flight too.
	game, err = rail.Restore(game.Snapshot())
	if err != nil {
		log.Fatal(err)
	}

	for _, event := range game.Step(engine.TicksPerSecond) {
		fmt.Println(event.Tick, event.Type, event.Points)
	}
	view := game.View()
	for _, ball := range view.Balls {
		fmt.Println("colour", ball.Kind, "at x =", ball.At.X/engine.Pixel)
	}
	fmt.Printf("score %d, %d%% of the way to the hole\n", view.Score, view.Progress)
	// Output:
	// 73 insert 0
	// 73 pop 30
	// 73 rollback 0
	// 131 join 0
	// 131 pop 60
	// colour 2 at x = 96
	// score 90, 12% of the way to the hole
}

func ExampleGame_Autopilot() {
	game, err := rail.New("spiral", 1)
	if err != nil {
		log.Fatal(err)
	}
	for game.View().Outcome == "" {
		game.Step(engine.TicksPerSecond)
		game.Autopilot()
	}
	fmt.Println(game.View().Outcome)
	// Output: won
}
