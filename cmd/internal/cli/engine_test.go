package cli

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tidemark-replay/tidemark/cmd/internal/servertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/exampletest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
	"github.com/tidemark-replay/tidemark/replay"
)

// expectCommand runs a command, whose exit status and output or error must be as given.
func expectCommand(t *testing.T, status int, pattern string, args ...string) {
	t.Helper()
	var out strings.Builder
	root := newRoot()
	root.SetArgs(args)
	root.SetOut(&out)
	root.SetErr(&out)
	got := 0
	if err := root.ExecuteContext(t.Context()); errors.Is(err, errFinding) {
		got = exitFinding
	} else if err != nil {
		got = exitBadInput
		out.WriteString(err.Error())
	}
	if got != status || !regexp.MustCompile("(?s)"+pattern).MatchString(out.String()) {
		t.Errorf("tidemark %s: want status %d and %q, got %d and:\n%s", strings.Join(args, " "), status, pattern, got, &out)
	}
}

func moduleFile(t *testing.T, module []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "game.wasm")
	if err := os.WriteFile(path, module, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestEngineCheckCatchesWrongModules(t *testing.T) {
	testenv.Slow(t)
	const where = `\s+seed \d+: (in steps of 1: )?at tick \d+: `
	for faults, want := range map[string]string{
		"FORGETS_FIELD":           `failed +restoring the state[^\n]+` + where + `state.score is \d+, but was \d+ the first time\s+is something missing`,
		"FORGETS_FIELD CORE_ONLY": `failed +games with the same state play the same` + where + `state.score is \d+, but was`,
		"COUNTS_STEPS":            `failed +one jump equals tick by tick` + where + `state.(score|luck) is \d+, but was`,
		"KEEPS_STATE":             `failed +a game leaves nothing behind for the next` + where + `state.(score|luck) is \d+, but was`,
		"ENDLESS_LOOP":            `failed +the game runs.*: it gave no answer within (1s|its limit on work); look for an endless loop`,
		"ENDLESS_ALLOCATION":      where + `after the input add .7.: .*ran out of memory; a module may use 128 MB`,
		"ENDLESS_RECURSION":       where + `.*stack overflow`,
		"MISSING_EXPORT":          `does not export the function tidemark_state`,
		"NEWER_ABI":               `it has ABI version 2, but this release runs version 1; upgrade Tidemark`,
		"FOREIGN_IMPORT":          `it imports "sinf" from "env"`,
		"BAD_NAME":                `the game "Tally <b>" needs a name`,
		"BAD_OUTCOME":             where + `.*tidemark_input gave the outcome "draw"`,
		"UNKNOWN_FACT":            `the turn at tick \d+ has the fact "luck"`,
		"MANY_VALUES":             where + `.*more than 262144 values`,
		"LONG_ANSWER":             where + `.*an answer larger than 2 MB`,
		"CHATTY":                  `so much to say\n\nbuild`,
	} {
		t.Run(faults, func(t *testing.T) {
			args := []string{"engine", "check", moduleFile(t, exampletest.Tally(t, strings.Fields(faults)...))}
			if faults == "ENDLESS_LOOP" {
				args = append(args, "--patience=1s")
			}
			expectCommand(t, exitFinding, want, args...)
		})
	}
}

func TestEngineCheckPassesTheCoreAloneAndSaysWhatItLacks(t *testing.T) {
	module := exampletest.Tally(t, "CORE_ONLY")
	path := moduleFile(t, module)
	expectCommand(t, 0, `"game":"tally","check":"the moves are[^"]+","result":"skipped","advice":"without moves, bots cannot.*`+
		`\n{"type":"result","build":"`+replay.BuildID(module)+`","ok":9,"failed":0,"skipped":6}\n$`, "engine", "check", path, "--json")
	expectCommand(t, exitBadInput, `no game "taly"; this engine has tally`, "engine", "check", path, "--game=taly")
}

func TestEngineCommandsRefuseBadInput(t *testing.T) {
	text, empty := moduleFile(t, []byte("hello")), moduleFile(t, []byte("\x00asm\x01\x00\x00\x00"))
	db := filepath.Join(t.TempDir(), "new.db")
	expectCommand(t, exitBadInput, `game.wasm: not a WASM module`, "engine", "check", text)
	expectCommand(t, exitBadInput, `game.wasm: not an engine module: .*tidemark_abi`, "engine", "add", empty, "--db", db)
	for file, want := range map[string]string{
		"": "empty", "\x1f\x8b\x08": "gzipped", "version https://git-lfs.github.com/spec/v1\n": "a Git LFS pointer",
		"(module)": "WASM's text form", "\x7fELF\x02": "a native program", "\x00asm\x0d\x00\x01\x00": "a component",
	} {
		expectCommand(t, exitBadInput, `WASM module[;:] it is `+want, "engine", "add", moduleFile(t, []byte(file)), "--db", db)
	}
	expectCommand(t, exitBadInput, `--committed must be a time`, "engine", "add", empty, "--db", db, "--committed=today")
	expectCommand(t, exitBadInput, `--server must be a URL`, "engine", "list", "--server=tidemark.example")
	expectCommand(t, exitBadInput, `unknown command "ad"`, "engine", "ad")
	if _, err := os.Stat(db); err == nil {
		t.Error("a refused module left a database behind")
	}
}

func TestTheEngineFlagSaysWhatAFileIsInstead(t *testing.T) {
	path := moduleFile(t, []byte("version https://git-lfs.github.com/spec/v1\n"))
	expectCommand(t, exitBadInput, `--engine: .*Git LFS pointer`, "playtest", "--game=rail", "--engine", path)
}

func TestEngineAddOnAServer(t *testing.T) {
	s, module := servertest.Start(t), exampletest.Tally(t)
	path, id := moduleFile(t, module), replay.BuildID(module)
	t.Setenv("TIDEMARK_TOKEN", s.ReadToken)
	expectCommand(t, exitBadInput, `403`, "engine", "add", path, "--server", s.URL)
	t.Setenv("TIDEMARK_TOKEN", s.Token)
	expectCommand(t, exitBadInput, `there is no Tidemark server at`, "engine", "list", "--server", s.URL+"/elsewhere")
	expectCommand(t, 0, `^{"build":"`+id+`","games":\["tally"\],.*"revision":"a(&|.u0026)b c","committed":"2026-03-14T08:30:00Z","new":true}\n$`,
		"engine", "add", path, "--server", s.URL, "--json", "--revision=a&b c", "--committed=2026-03-14T09:30:00+01:00")
	expectCommand(t, 0, `^`+regexp.QuoteMeta(s.URL)+` already had build `+id+` \(tally\)`,
		"engine", "add", path, "--server", s.URL+"/dashboard/sign-in?token="+s.Token)
	expectCommand(t, 0, `GAMES\n`+id[:12]+` [^\n]+ a&b c +tally\n[^\n]+marshfall`, "engine", "list", "--server", s.URL)
}

func TestToolsWorkOnAnAddedGame(t *testing.T) {
	module := exampletest.C(t)
	path, id, dir := moduleFile(t, module), replay.BuildID(module), t.TempDir()
	db, games := "--db="+filepath.Join(dir, "tidemark.db"), filepath.Join(dir, "games")
	expectCommand(t, 0, `13 ok, 0 failed, 2 skipped`, "engine", "check", path)
	expectCommand(t, 0, `now has build `+id+` \(merge\)`, "engine", "add", path, db)
	expectCommand(t, 0, `^{"build":"`+id, "engine", "list", db, "--json")
	expectCommand(t, 0, `"level":"quick".*"games":3`, "playtest", "--game=merge", "--level=quick", "--games=3", "--json", "--out", games, db)
	expectCommand(t, 0, `3 verified`, "verify", games, db)
	const hint = `no game "merge".*give its module with --engine, or with --db`
	expectCommand(t, exitBadInput, hint, "verify", games)
	expectCommand(t, exitBadInput, hint, "playtest", "--game=merge")

	changed, _ := editedMerge(t, moreFours...)
	next := "--engine=" + changed
	expectCommand(t, 0, `merge +quick +3 +3 +0 +0`, "impact", games, db)
	expectCommand(t, exitFinding, `turn 3: for “Largest join” the player's slide gave no join; the rerun gives row 0, column 2.*merge +quick +3 +0 +0 +3`, "impact", games, db, next)
	recordings, _ := filepath.Glob(filepath.Join(games, "*.jsonl"))
	expectCommand(t, 0, `^kept \d\d? of 82 inputs\nturn .*"type":"expect"`, "shrink", recordings[0], db, next)
}
