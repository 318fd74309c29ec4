package cli

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/tidemark-replay/tidemark/cmd/internal/builtin"
	"github.com/tidemark-replay/tidemark/cmd/internal/servertest"
	"github.com/tidemark-replay/tidemark/internal/design/bot"
	"github.com/tidemark-replay/tidemark/internal/design/playtest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
	"github.com/tidemark-replay/tidemark/replay"
)

func TestPublishingFromTheCommandLine(t *testing.T) {
	s := servertest.Start(t)
	file := filepath.Join(t.TempDir(), "level.json")
	level := func(status int, pattern string, args ...string) {
		t.Helper()
		expectCommand(t, status, pattern, append(append([]string{"level"}, args...), "--db", s.Config.DB)...)
	}
	level(0, "no level is published", "list")
	level(2, "level.json", "publish", file, "--game", "marshfall")
	if err := os.WriteFile(file, []byte("\ufeff{\"name\": \"Endless\", // easier\r\n\"kinds\": 4,}"), 0o600); err != nil {
		t.Fatal(err)
	}
	level(2, "--game NAME", "publish", file)
	level(2, `no stored build has a game "chess"`, "publish", file, "--game", "chess")
	level(2, "was not published: the game's newest build.*track", "publish", file, "--game", "rail")
	level(2, "from 1 to 100", "publish", file, "--game", "marshfall", "--share", "0")
	level(0, `Endless +as in the build +\w{8} for 10%`, "publish", file, "--game", "Marshfall", "--share", "10")
	level(0, `"live":"","trial":"\w{8}","share":30`, "publish", file, "--game", "marshfall", "--share", "30", "--json")
	level(0, `Endless +\w{8} +none`, "publish", file, "--game", "marshfall")
	level(0, `^\{"game":"marshfall","name":"Endless","live":"\w{8}"[^\n]*\n$`, "list", "--json")
	level(0, "no level is published", "list", "--game", "rail")
	expectCommand(t, 1, `\(it was 4\)`, "tune", "--db", s.Config.DB, "--game", "marshfall", "--field", "kinds", "--length", "1s", "--bot", "random", "--games", "200")
	level(0, "as in the build +none", "rollback", "--game", "marshfall")
	level(2, "no published level", "rollback", "endless", "--game", "marshfall")
}

func TestTuneSaysWhatIsWrongAndWhatIsOutOfReach(t *testing.T) {
	out := filepath.Join(t.TempDir(), "tuned.json")
	tune := func(status int, pattern string, args ...string) {
		t.Helper()
		expectCommand(t, status, pattern, append([]string{"tune", "--out", out, "--games", "200"}, args...)...)
	}
	tune(2, "give one goal", "--game", "rail", "--field", "speed")
	tune(2, "from 0 to 1", "--game", "rail", "--field", "speed", "--win-rate", "60")
	tune(2, "from 0 to 1", "--game", "rail", "--field", "speed", "--win-rate", "NaN")
	tune(2, `"sped" is not a number.*speed, balls`, "--game", "rail", "--field", "sped", "--win-rate", "0.5")
	tune(2, "no track.spiral.turns to start from", "--game", "rail", "--level", "serpent", "--field", "track.spiral.turns", "--win-rate", "0.5")
	tune(2, "cannot be won", "--game", "marshfall", "--field", "kinds", "--win-rate", "0.5")
	tune(1, "out of reach: no value from", "--game", "chimpchain", "--level", "temple", "--field", "shot_speed", "--win-rate", "0.9", "--bot", "random")
	if _, err := os.Stat(out); err == nil {
		t.Error("a level was written")
	}
	tune(0, `"reached":true,"field":"tide.first","from":8,.*"median_seconds":(19|2[01])`,
		"--game", "marshfall", "--field", "Tide.First", "--length", "20s", "--bot", "random", "--games", "2000", "--json")
}

// The slow tests tune three levels, and the long ones all.
func TestATunedLevelHasItsWinRateOnOtherSeeds(t *testing.T) {
	testenv.Slow(t)
	info := replay.Describe(builtin.Native(), "chimpchain")
	for i, own := range info.Levels {
		if i%5 != 0 && !testenv.Long() {
			continue
		}
		name, goal, out := info.LevelName(own), []float64{0.5, 0.8, 0.3, 0.65}[i%4], filepath.Join(t.TempDir(), "tuned.json")
		expectCommand(t, 0, "Wrote", "tune", "--game", info.Name, "--level", name, "--field", "speed", "--win-rate", fmt.Sprint(goal), "--out", out)
		level, err := readLevelFile(out)
		if err != nil {
			t.Fatal(err)
		}
		got, err := playtest.Run(t.Context(), builtin.Native(), playtest.Plan{Start: replay.Start{Game: info.Name, Level: level}, Bot: bot.Casual, Games: 1500})
		rate := float64(got.Wins) / float64(got.Games)
		if t.Logf("%s: asked for %v, and got %.3f", name, goal, rate); err != nil || math.Abs(rate-goal) > 0.05 {
			t.Error(name, "is too far off", err)
		}
	}
}
