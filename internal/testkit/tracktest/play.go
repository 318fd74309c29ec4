package tracktest

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/internal/design/bot"
	"github.com/tidemark-replay/tidemark/replay"
)

// RandomLevel returns a small level that may have any feature, crossing tracks
// included.
func RandomLevel(r *rand.Rand) string {
	kinds := 1 + r.IntN(4)
	list := func(n int, item func() any) string {
		items := make([]string, n)
		for i := range items {
			items[i] = fmt.Sprint(item())
		}
		return "[" + strings.Join(items, ",") + "]"
	}
	point := func() any { return fmt.Sprintf("[%d,%d]", r.IntN(600), r.IntN(600)) }
	kind := func() any { return r.IntN(kinds) }
	pick := func(values ...float64) float64 { return values[r.IntN(len(values))] }
	track := fmt.Sprintf(`{"points":[[-500,0],[0,0],%s,"round":%g}`, list(1+r.IntN(5), point)[1:], pick(0, 40, 300))
	if r.IntN(3) == 0 {
		track = fmt.Sprintf(`{"spiral":{"center":[300,300],"outer":300,"inner":60,"turns":%g}}`, pick(0.6, 1.5, 3))
	}
	return fmt.Sprintf(`{"track":%s,"shooter":%s,"kinds":%d,"chain":%s,"queue":%s,"balls":%g,"speed":%g,`+
		`"rush":{"speed":%g,"distance":%g},"diameter":%g,"shot_speed":%g,"rollback_speed":%g,"shot_range":%g,"clumping":%g}`,
		track, point(), kinds, list(1+r.IntN(12), kind), list(r.IntN(4), kind), pick(0, 5, 40), pick(0, 0.3, 25, 61.7, 200),
		pick(10, 400, 9000), pick(0, 0, 333), pick(9, 32, 40.5), pick(200, 900, 30_000), pick(30, 400, 5000), pick(350, 1500), pick(0, 0.5))
}

// Timed is an input at a tick.
type Timed struct {
	Tick int64
	engine.Input
}

// Script plays the game with its best move at each of some intervals, or a wild
// shot one time in wildEvery, and returns the inputs.
func (g *Table) Script(r *rand.Rand, moves, wildEvery int, intervals ...int64) (script []Timed) {
	g.t.Helper()
	for range moves {
		g.RunTo(g.Status().Tick + intervals[r.IntN(len(intervals))])
		if g.Status().Outcome != "" {
			break
		}
		move := engine.Move{Inputs: []engine.Input{{Action: "fire", Args: []int64{r.Int64N(62_832)}}}}
		if advice := g.Moves(); len(advice) > 0 && r.IntN(wildEvery) > 0 {
			move = *engine.BestMove(advice)
		}
		for _, in := range move.Inputs {
			script = append(script, Timed{g.Status().Tick, in})
		}
		g.Take(move)
	}
	return script
}

// Rerun plays a script up to a tick as the server does: it hashes the state at
// each turn, and checks the invariants then and after each input.
func Rerun(t testing.TB, game engine.Game, script []Timed, end int64, log *engine.Log) (hash uint64) {
	var c field.Codec
	fields := game.Fields
	check := func() {
		if violations := game.(engine.Checker).Check(); len(violations) > 0 {
			t.Fatalf("%+v", violations)
		}
	}
	advance := func(to int64) {
		for game.Status().Tick < to && game.Status().Outcome == "" {
			turns := len(log.Turns)
			game.Advance(to, log)
			if len(log.Turns) > turns {
				hash = hash*31 + engine.Hash(c.Write(fields))
				check()
			}
		}
	}
	for _, in := range script {
		advance(in.Tick)
		game.Input(in.Input, log)
		check()
	}
	advance(end)
	return hash*31 + engine.Hash(c.Write(fields))
}

// BenchmarkRerun times a whole game of a built-in level, as the game plays it
// and as its plain version does.
func BenchmarkRerun(b *testing.B, game *engine.Definition, name string, plain func(engine.Game) engine.Game) {
	level, err := game.Level(field.StringValue(name))
	if err != nil {
		b.Fatal(err)
	}
	g := Start(b, game, level.String(), 1)
	script := g.Script(rand.New(rand.NewPCG(1, 1)), 1000, 20, engine.TicksPerSecond)
	run := func(wrap func(engine.Game) engine.Game) func(*testing.B) {
		return func(b *testing.B) {
			b.ReportAllocs()
			var log engine.Log
			for b.Loop() {
				log.Reset()
				Rerun(b, wrap(g.level.Start(1)), script, g.Status().Tick, &log)
			}
			b.ReportMetric(float64(len(log.Turns)), "turns")
		}
	}
	b.Run("plain", run(plain))
	b.Run("tuned", run(func(g engine.Game) engine.Game { return g }))
}

// BenchmarkIdleTick times one tick of a creeping line, at two lengths.
func BenchmarkIdleTick(b *testing.B, game *engine.Definition) {
	for _, pieces := range []int{50, 500} {
		b.Run(fmt.Sprint(pieces), func(b *testing.B) {
			chain := strings.Repeat(",0,1", pieces/2)[1:]
			g := Start(b, game, Straight(0, `"track":{"points":[[-20000,0],[20000,0]]},"speed":0.05,"chain":[`+chain+`]`), 1)
			for tick := int64(1); b.Loop(); tick++ {
				if tick > 1<<24 {
					tick, g.Game = 1, g.level.Start(1)
				}
				g.Game.Advance(tick, &g.Log)
			}
			Want(b, "outcome", g.Status().Outcome, "")
		})
	}
}

// playLevel has a bot play a level on the seeds from 1 up.
func playLevel(t *testing.T, game *engine.Definition, level field.Value, b bot.Bot, seeds int) (wins, threeStars int, meanPeakDanger float64) {
	t.Helper()
	e := replay.Native(game)
	starAt, _ := level.Get("star_at").Int()
	for seed := range uint64(seeds) {
		_, result, err := b.Play(t.Context(), e, replay.Start{Game: game.Name, Seed: seed + 1, Level: level}, bot.Options{})
		if err != nil || result.Broken != nil {
			t.Fatalf("seed %d: %v %+v", seed+1, err, result.Broken)
		}
		if result.Outcome == engine.Won {
			wins++
			if int64(result.PeakDanger) < starAt {
				threeStars++
			}
		}
		meanPeakDanger += float64(result.PeakDanger) / float64(seeds)
	}
	return wins, threeStars, meanPeakDanger
}

// CheckDifficulty checks that the greedy bot wins each of twelve levels, at times with three stars, and that its peak
// danger rises with each from about 30 to about 60. The casual bot must win fewer games in each third of them.
func CheckDifficulty(t *testing.T, game *engine.Definition) {
	const seeds, casualSeeds = 50, 15
	if len(game.Levels) != 12 {
		t.Fatalf("there are %d levels, want 12", len(game.Levels))
	}
	before, casualWins := 0.0, [3]int{}
	for i, level := range game.Levels {
		wins, threeStars, peak := playLevel(t, game, level, bot.Greedy, seeds)
		casual, _, _ := playLevel(t, game, level, bot.Casual, casualSeeds)
		t.Logf("%-13v wins %d, %d with three stars, mean peak danger %.1f; casual wins %d", level.Get("name"), wins, threeStars, peak, casual)
		if aim := 30 + 31*float64(i)/11; wins != seeds || threeStars == 0 || casual == 0 || peak <= before || math.Abs(peak-aim) > 4 {
			t.Errorf("want %d wins, some with three stars, a casual win, and a mean peak danger near %.0f, above the level before", seeds, aim)
		}
		before = peak
		casualWins[i/4] += casual
	}
	if casualWins[0] <= casualWins[1] || casualWins[1] <= casualWins[2] {
		t.Errorf("the casual bot wins %v games in the thirds of the levels", casualWins)
	}
}

// CheckLivelyStart checks that the first level has a dozen pieces in view after a second.
func CheckLivelyStart(t *testing.T, game *engine.Definition) {
	g := Start(t, game, game.Levels[0].String(), 1)
	g.RunTo(engine.TicksPerSecond)
	if n := len(g.Scene().Pieces); n < 12 {
		t.Errorf("%d pieces are on the track", n)
	}
}

// CheckBuiltInLevels checks that the levels are those of the files in the folder
// "levels", and that each suits a phone and keeps clear of itself and the shooter.
func CheckBuiltInLevels(t *testing.T, game *engine.Definition) {
	for i, level := range game.Levels {
		file := fmt.Sprintf("levels/%02d-%s.json", i+1, level.Get("name").Text())
		if text, err := os.ReadFile(file); err != nil || !parse(string(text)).Equal(level) {
			t.Errorf("%s is not what is compiled in (%v); run go generate ./...", file, err)
		}
		scene := Start(t, game, level.String(), 1).Scene()
		stage, line := scene.Stage, scene.Stage.Lines[0]
		// The stage has a margin that a phone need not show.
		if width, height := (stage.Max.X-stage.Min.X)/engine.Pixel, (stage.Max.Y-stage.Min.Y)/engine.Pixel; width < 460 || width > 500 || height < 700 || height > 740 {
			t.Errorf("%s is %d x %d, which does not fill an upright phone", file, width, height)
		}
		points := evenly(line.Path, line.Width/4)
		for i, p := range points {
			if apart(p, scene.Shooter.At) < 5*line.Width/2 {
				t.Fatalf("%s passes the shooter at %v", file, p)
			}
			for _, q := range points[:max(i-16, 0)] {
				if apart(p, q) < 2*line.Width {
					t.Fatalf("%s comes close to itself at %v", file, p)
				}
			}
		}
	}
	if files, _ := os.ReadDir("levels"); len(files) != len(game.Levels) {
		t.Errorf("%d files make %d levels; run go generate ./...", len(files), len(game.Levels))
	}
}

func apart(p, q engine.Point) engine.Length {
	return engine.Length(math.Hypot(float64(p.X-q.X), float64(p.Y-q.Y)))
}

// evenly returns points a step apart along a path.
func evenly(path []engine.Point, step engine.Length) (points []engine.Point) {
	var at engine.Length
	for i, b := range path[1:] {
		a := path[i]
		length := apart(a, b)
		for ; at < length; at += step {
			points = append(points, engine.Point{X: a.X + (b.X-a.X)*at/length, Y: a.Y + (b.Y-a.Y)*at/length})
		}
		at -= length
	}
	return points
}

// CheckMoves checks on the built-in levels that each move offered goes into the chain,
// where the guide says, and scores what it promises.
func CheckMoves(t *testing.T, game *engine.Definition) {
	r := rand.New(rand.NewPCG(5, 6))
	tried := 0
	for _, level := range game.Levels {
		g := Start(t, game, level.String(), r.Uint64())
		g.Script(r, 12, 4, engine.TicksPerSecond)
		for g.Status().Busy {
			g.Settle()
		}
		state := g.State()
		for _, move := range g.Moves() {
			aim := move.Inputs[len(move.Inputs)-1].Args[0]
			guide := g.Game.(engine.Drawer).Scene(engine.View{Aiming: true, Aim: aim}).Guide
			before := g.Status().Score
			g.Take(move)
			turn := g.Settle()
			if len(turn.Landed) == 0 || fmt.Sprint(turn.Landed) != fmt.Sprint(guide.Place) || turn.Score-before < move.Points {
				t.Errorf("%s: %+v landed at %v for %d; the guide said %v", level.Get("name"), move, turn.Landed, turn.Score-before, guide.Place)
			}
			if err := g.Restore(state); err != nil {
				t.Fatal(err)
			}
			tried++
		}
	}
	if tried < 15*len(game.Levels) {
		t.Errorf("only %d moves were offered", tried)
	}
}
