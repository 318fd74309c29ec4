package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidemark-replay/tidemark/internal/testkit/exampletest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
	"github.com/tidemark-replay/tidemark/replay"
)

// editedMerge builds the example game with pairs of old and new text, and returns the module's file and name.
func editedMerge(t *testing.T, edits ...string) (path, build string) {
	t.Helper()
	module := exampletest.EditedC(t, edits...)
	return moduleFile(t, module), replay.BuildID(module)
}

// The edits of Merge: more new tiles are a 4, the state gains a field, and a tile of 32 traps.
var (
	moreFours = []string{"roll(10)", "roll(5)"}
	newField  = []string{"  if (!pose) return;", `  tm_field(from, "goal", &goal_power, 0, most);` + "\n  if (!pose) return;"}
	trapsAt32 = []string{"  game.score += s.points;", "  game.score += s.points;\n  if (largest_power() == 5) __builtin_trap();"}
)

func firstGame(t *testing.T, dir string) string {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(dir, "*.jsonl"))
	if len(paths) == 0 {
		t.Fatal("there is no game in", dir)
	}
	return paths[0]
}

func TestBisectNamesTheOneOfEightBuildsThatHasTheChange(t *testing.T) {
	testenv.Slow(t)
	db := "--db=" + filepath.Join(t.TempDir(), "tidemark.db")
	// Each build keeps the edits of those before it. They are stored out of order.
	var edits []string
	var builds, files [8]string
	for i := range builds {
		edits = append(edits, map[int][]string{2: newField, 4: moreFours, 6: trapsAt32}[i]...)
		files[i], builds[i] = editedMerge(t, append([]string{`"Merge"`, fmt.Sprintf(`"Merge %d"`, i)}, edits...)...)
	}
	for _, i := range []int{7, 0, 1, 2, 3, 5, 4, 6} {
		expectCommand(t, 0, "now has build", "engine", "add", files[i], db, fmt.Sprint("--revision=c0ffee", i), fmt.Sprintf("--committed=2026-01-0%dT00:00:00Z", i+1))
	}
	playedOn := func(i, status int) string {
		dir := t.TempDir()
		expectCommand(t, status, "quick", "playtest", "--game=merge", "--level=quick", "--games=1", "--engine="+files[i], "--out", dir)
		return firstGame(t, dir)
	}
	changeIn := func(i int) string {
		return fmt.Sprintf(`The change is in build %.12s, whose commit is c0ffee%d: `, builds[i], i)
	}
	expectCommand(t, exitFinding, `c0ffee0 +same \(its own\).*c0ffee3 +same.*`+changeIn(4)+`turn \d+: .*tiles\[\d+\] is 1 on the player's build and 2`, "bisect", playedOn(0, 0), db)
	expectCommand(t, exitFinding, changeIn(6)+`it breaks there: turn \d+: the engine panicked`, "bisect", playedOn(4, 0), db)
	expectCommand(t, exitFinding, `"type":"result","build":"`+builds[6]+`","revision":"c0ffee6".*"previous_build":"`+builds[5], "bisect", playedOn(7, exitFinding), db, "--json")
	script := filepath.Join(t.TempDir(), "small.jsonl")
	expectCommand(t, 0, "kept", "shrink", playedOn(7, exitFinding), db, "--out", script)
	expectCommand(t, exitFinding, changeIn(6)+`it breaks there`, "bisect", script, db)

	other := "--db=" + filepath.Join(t.TempDir(), "other.db")
	expectCommand(t, 0, "now has build", "engine", "add", moduleFile(t, exampletest.Tally(t)), other)
	expectCommand(t, exitBadInput, `no stored build has the game "merge"`, "bisect", playedOn(0, 0), other)
	expectCommand(t, 0, "now has build", "engine", "add", files[7], other)
	expectCommand(t, 0, `It breaks on every stored build`, "bisect", script, other)
}

func TestHuntWritesAScriptThatFailsAndSaysWhatIsWrongWithItsFlags(t *testing.T) {
	testenv.Slow(t)
	sound, _ := editedMerge(t)
	faulty, _ := editedMerge(t, trapsAt32...)
	changed, _ := editedMerge(t, moreFours...)
	out := filepath.Join(t.TempDir(), "new folder")
	hunt := func(status int, pattern string, args ...string) {
		t.Helper()
		expectCommand(t, status, pattern, append([]string{"hunt", "--game=merge", "--seed=1", "--steps=8000", "--out", out, "--engine", sound}, args...)...)
	}
	hunt(0, `never reached: a win\n.*0 findings in .*--seed 1 --steps \d+ repeats it`)
	hunt(exitFinding, `merge-panic-[a-z-]+\.jsonl: turn \d+: the engine panicked.*1 finding in.*tidemark replay '[^\n]*new folder.merge-panic[^\n]*' --engine [^\n]*\n  tidemark test .*dashboard`, "--engine", faulty)
	expectCommand(t, exitFinding, `\nbroken.*inputs since turn \d+:\n  tick \d+ +\w+ \d`, "replay", firstGame(t, out), "--engine", faulty)
	hunt(exitFinding, `merge-panic-[a-z-]+_2\.jsonl`, "--engine", faulty, "--seed", "2")
	hunt(exitFinding, `not compared, since on the other build the engine panicked`, "--against", faulty)
	strict, _ := editedMerge(t, "  // A quick player's", `if (tm_as_int(tm_item(tm_get(request, "args"), 0), 0) > 3) { tm_refuse("direction", "too high"); return; } //`)
	hunt(exitFinding, `the game refused a step: direction: too high.*0 findings in`, "--engine", strict)
	hunt(0, `never reached: facts.dangr > 1, which was never known`, "--avoid", "facts.dangr > 1")
	hunt(exitFinding, `"kind":"divergence"`, "--against", changed, "--json")
	hunt(exitFinding, `facts.largest == 16 holds`, "--reach", "facts.largest == 16", "--from", out)
	hunt(exitBadInput, `--reach, at character 1: there is no field turn.poped; did you mean turn.popped`, "--reach", "turn.poped > 1")
	hunt(exitBadInput, `--against: that build has no module of the game "merge"`, "--against", "native")
	hunt(exitBadInput, `--game: .*"marge"`, "--game", "marge")
	hunt(exitBadInput, `--time and --steps must be above 0`, "--time", "0s")
}

func TestHuntWritesAScriptForAnEndlessLoopAndEnds(t *testing.T) {
	testenv.Slow(t)
	looping, _ := editedMerge(t, "  // A quick player's", "for (volatile int i = 0;; i++); //")
	expectCommand(t, exitFinding, `\.jsonl: turn 1: .*look for an endless loop \(1 input\).*so the hunt ended there`,
		"hunt", "--game=merge", "--seed=1", "--time=1h", "--out", t.TempDir(), "--engine", looping)
}

func TestImpactNamesHiddenFieldsWritesMarkdownAndAcceptsAChange(t *testing.T) {
	testenv.Slow(t)
	old, _ := editedMerge(t)
	widened, _ := editedMerge(t, newField...)
	changed, build := editedMerge(t, moreFours...)
	db, games := "--db="+filepath.Join(t.TempDir(), "tidemark.db"), t.TempDir()
	expectCommand(t, 0, "now has build", "engine", "add", old, db)
	expectCommand(t, 0, "quick", "playtest", "--game=merge", "--level=quick", "--games=3", "--out", games, db)
	// A line that no rerun reads must outlive the change.
	path := firstGame(t, games)
	text, err := os.ReadFile(path)
	text = fmt.Appendf(text, `{"type":"report","n":%d,"tick":9999999,"text":"a | b"}`+"\n", strings.Count(string(text), "\n"))
	if err != nil || os.WriteFile(path, text, 0o600) != nil {
		t.Fatal(err)
	}

	expectCommand(t, 0, `hash only: the state has goal only`, "impact", games, db, "--engine", widened)
	expectCommand(t, exitFinding, "^### Impact on recorded games\n\nOf 3 games, 3 would change.*\\| `merge` \\| `quick` \\| 3 \\| 0 \\| 0 \\| 3 \\| 0 \\|\n\n- `.*`, turn \\d+: `",
		"impact", games, db, "--engine", changed, "--markdown")
	faulty, _ := editedMerge(t, trapsAt32...)
	expectCommand(t, exitFinding, `it breaks on the changed rules.*wrote 0 files anew`, "impact", games, db, "--engine", faulty, "--accept")
	slower, _ := editedMerge(t, "SLIDE_TICKS = 28", "SLIDE_TICKS = 36")
	expectCommand(t, 0, `alone\.\nwrote 3 files anew`, "impact", games, db, "--engine", slower, "--accept")
	if text, _ = os.ReadFile(path); !strings.Contains(string(text), `"outcome":"won"`) {
		t.Errorf("with slower turns the game is no longer won:\n%s", text)
	}
	expectCommand(t, 0, `wrote 3 files anew`, "impact", games, db, "--engine", changed, "--accept")
	expectCommand(t, 0, `merge +quick +3 +3 +0 +0`, "impact", games, db, "--engine", changed)
	expectCommand(t, 0, `3 verified`, "verify", games, "--engine", changed)
	if text, _ = os.ReadFile(path); !strings.Contains(string(text), build) || !strings.Contains(string(text), `"text":"a | b"`) {
		t.Errorf("the file is now\n%s", text)
	}
}

func TestMarkdownKeepsAClientsTextAsCode(t *testing.T) {
	for text, want := range map[string]string{"@all [a](b)": "`@all [a](b)`", "a `` b": "``` a `` b ```", "": "`  `", "a\nb": "`a\\nb`"} {
		if got := markdownCode(text); got != want {
			t.Errorf("%q gave %s", text, got)
		}
	}
}
