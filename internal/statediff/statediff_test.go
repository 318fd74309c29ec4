package statediff

import (
	"fmt"
	"testing"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/internal/testkit/toygame"
	"github.com/tidemark-replay/tidemark/replay"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func toy(fault toygame.Fault) replay.Engine { return replay.Native(toygame.Definition(fault)) }

// A timed game is the toy with a timer that runs out at some tick, after which a weight of 7 counts as 8.
type timed struct {
	engine.Game
	due int64
}

type timedLevel struct {
	engine.Level
	due int64
}

func (l timedLevel) Start(seed uint64) engine.Game { return &timed{l.Level.Start(seed), l.due} }

func (g *timed) Input(in engine.Input, log *engine.Log) {
	if in.Args[0] == 7 && g.Status().Tick >= g.due {
		in.Args = []int64{8}
	}
	g.Game.Input(in, log)
}

func (g *timed) Fields(c *field.Codec) {
	g.Game.Fields(c)
	field.Object(c, "timer", func(c *field.Codec) { field.Bool(c, "out", new(g.Status().Tick >= g.due)) })
}

func timedToy(due int64) replay.Engine {
	definition := toygame.Definition(toygame.Sound)
	load := definition.Load
	definition.Load = func(value field.Value) (engine.Level, error) {
		level, err := load(value)
		return timedLevel{level, due}, err
	}
	return replay.Native(definition)
}

// play drops a weight every 1,000 ticks.
func play(t *testing.T, e replay.Engine, weights ...int64) *replay.Recording {
	game := must(replay.NewRecorder(t.Context(), e, replay.Start{Game: "toy", Build: "own"}, replay.Options{}))
	for i, weight := range weights {
		must(0, game.Input(engine.Input{Action: "drop", Args: []int64{weight}}))
		must(0, game.Advance(int64(1000*(i+1))))
	}
	recording, _, err := game.Finish()
	return must(recording, err)
}

func explained(t *testing.T, own, other replay.Engine, recording *replay.Recording) string {
	result := must(replay.Rerun(t.Context(), other, recording, replay.Options{}))
	Explain(t.Context(), own, other, recording, &result)
	return result.Divergence.String()
}

func TestTwoBuildsAreToldApartByFieldAndTick(t *testing.T) {
	const timer = "turn 2: from tick 777, timer.out is true on the player's build and false in the rerun; "
	for _, c := range []struct {
		own, other replay.Engine
		weights    []int64
		want       string
	}{
		{timedToy(777), timedToy(9000), []int64{1, 2, 3}, timer + "a player would see no difference in this game"},
		{timedToy(777), timedToy(9000), []int64{1, 2, 7}, timer + "a player would first see it at turn 3: the player played piece 8; the rerun plays piece 7"},
		{toy(toygame.Sound), toy(toygame.ExtraField), []int64{1},
			"turn 1: the state has leaked only in the rerun; its other fields are the same; a player would see no difference in this game"},
	} {
		if got := explained(t, c.own, c.other, play(t, c.own, c.weights...)); got != c.want {
			t.Errorf("got  %s\nwant %s", got, c.want)
		}
	}
}

func TestAReportsStateNamesTheFieldOfADeviceThatDivergedAlone(t *testing.T) {
	device, server := timedToy(777), timedToy(9000)
	recording := play(t, device, 1, 2, 3)
	state := must(replay.Seek(t.Context(), device, recording, 3000)).State
	recording.Lines = append(recording.Lines, replay.Line{N: len(recording.Lines) + 1, Type: replay.ReportLine, Tick: 3000,
		Raw: fmt.Sprintf(`{"type":"report","n":%d,"tick":3000,"state":%s}`, len(recording.Lines)+1, state)})
	const want = "turn 2: at the report of tick 3000, timer.out is true on the player's device and false in the rerun; a player would see no difference in this game"
	if got := explained(t, server, server, recording); got != want {
		t.Errorf("got %s", got)
	}
}
