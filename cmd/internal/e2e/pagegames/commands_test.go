package pagegames

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/exampletest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
	"github.com/tidemark-replay/tidemark/replay"
)

func write(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

// nodeTest runs a written test on a folder, and reports whether it passes.
func (s *site) nodeTest(file, folder string) (passed bool, output string) {
	bin := s.t.TempDir()
	if err := os.Symlink(must(os.Executable()), filepath.Join(bin, "tidemark")); err != nil {
		s.t.Fatal(err)
	}
	cmd := exec.CommandContext(s.t.Context(), testenv.Program(s.t, "node"), "--test", file)
	cmd.Env = append(s.environment(), "TIDEMARK_ENGINE="+folder, "PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	out, err := cmd.CombinedOutput()
	return err == nil, string(out)
}

// wantFixed checks that a test fails on the game as it was played, and passes on a fix.
func (s *site) wantFixed(test, failure, fixed string) {
	s.t.Helper()
	if passed, output := s.nodeTest(test, "testdata/counter"); passed || !strings.Contains(output, failure) {
		s.t.Errorf("the test does not fail with %q:\n%.3000s", failure, output)
	}
	if passed, output := s.nodeTest(test, fixed); !passed {
		s.t.Errorf("the test fails on the fix:\n%.3000s", output)
	}
}

func TestABrokenInvariantEndsAsAFailingTest(t *testing.T) {
	testenv.Slow(t)
	s := publish(t, "counter", "testdata/counter")
	p := s.play(browsertest.Desktop, "")
	p.Keys("aeab")
	p.Wait(`game.frames > 200`)
	p.Keys("aa")
	r := s.finish(p)
	wantVerdict(t, r, replay.Broken, "turn 2: the invariant bonus fails: a bonus of 5 for 3 presses")
	address := s.URL + "/dashboard/recordings/" + r.ID
	wantText(t, s.run(1, "replay", address), "level first", "key=b", "broken: turn 2")

	small := write(t, "small.jsonl", s.run(0, "shrink", address))
	if shrunk := s.run(1, "replay", small, "--db", s.Config.DB); strings.Count(shrunk, "key=") != 2 || !strings.Contains(shrunk, "broken: turn 2") {
		t.Errorf("shrunk, it is:\n%s", shrunk)
	}
	fixed := copyWith(t, "testdata/counter", "? 5 : 0", "? 1 : 0")
	s.wantFixed(write(t, "a.test.mjs", s.run(0, "test", address)), "a bonus of 5", fixed)
	s.wantFixed(write(t, "b.test.mjs", s.Get("/dashboard/recordings/"+r.ID+"/test.mjs")), "a bonus of 5", fixed)
	wantText(t, s.run(0, "impact", "--db", s.Config.DB, "--engine", fixed), "Of 1 game, 0 would change", "Of 1 broken game besides, 0 would still break")
}

func TestAnErrorOrAReportEndsAsAFailingTest(t *testing.T) {
	testenv.Slow(t)
	s := publish(t, "counter", "testdata/counter")
	p := s.play(browsertest.Desktop, "")
	p.AllowErrors("missing is not defined")
	p.Keys("ax")
	thrown := s.finish(p)
	wantText(t, s.Get("/dashboard"), "missing is not defined")
	s.wantFixed(write(t, "a.test.mjs", s.run(0, "test", thrown.ID, "--db", s.Config.DB)), "missing is not defined",
		copyWith(t, "testdata/counter", "return missing()", "return"))

	p = s.play(browsertest.Desktop, "")
	p.Keys("aa")
	reported := s.finish(p)
	wantText(t, s.run(2, "test", reported.ID, "--db", s.Config.DB, "--expect", "bonsu=2"), `the state has no field "bonsu"`)
	s.wantFixed(write(t, "b.test.mjs", s.run(0, "test", reported.ID, "--db", s.Config.DB, "--expect", "bonus=2")), "strictly deep-equal",
		copyWith(t, "testdata/counter", "? 5 : 0", "? 5 : 1"))
}

func TestVerifyAndImpact(t *testing.T) {
	testenv.Slow(t)
	s := publish(t, "counter", "testdata/counter")
	p := s.play(browsertest.Desktop, "")
	p.Keys("aaea")
	r := s.finish(p)
	file := write(t, "visit.jsonl", s.Get("/dashboard/recordings/"+r.ID+"/recording.jsonl"))
	if out := s.run(0, "verify", file, "--db", s.Config.DB); strings.Count(out, "verified") != 2 {
		t.Errorf("verify prints:\n%s", out)
	}
	wantText(t, s.run(0, "verify", file), "unchecked", "give the game's folder with --engine")
	wantText(t, s.run(0, "verify", file, "--db", s.Config.DB, "--chromium", "off"), "unchecked", "--chromium has turned off")
	wantText(t, s.run(0, "verify", write(t, "alone.jsonl", s.text(r.ID)), "--db", s.Config.DB), "verified")
	wantText(t, s.run(2, "replay", write(t, "alone.jsonl", s.text(r.ID)), "--engine", s.out), "an earlier part of its visit is missing")
	wantText(t, s.run(0, "replay", file, "--engine", s.build[:8], "--db", s.Config.DB, "--tick", "100000"), "presses: 3", "verified")

	changed := func(old, replacement string) string {
		return copyWith(t, "testdata/counter", old, replacement)
	}
	wantText(t, s.run(1, "impact", file, "--engine", changed("* 10", "* 20")), "turn 1: the player’s “score” was 10; the rerun’s is 20", "2 would change")
	wantText(t, s.run(0, "impact", file, "--engine", changed("frames: 0", "frames: 0, added: 1")), "0 would change for the player and 2 in the hash alone")
	// A timer and a draw of chance that the player's build lacked change nothing else.
	wantText(t, s.run(0, "impact", file, "--engine", changed("game.frames++", "game.frames++; setTimeout(Math.random, 5)")), "0 would change for the player and 0")
}

func TestEngineCheckSaysWhatIsNotRepeatable(t *testing.T) {
	testenv.Slow(t)
	s := newSite(t, "any")
	browsertest.Program(t)
	wantText(t, s.run(0, "engine", "check", exampletest.Folder(t, "starfall"), "--play-time", "2s"), "7 ok, 0 failed, 0 skipped")
	faulty := copyWith(t, "testdata/counter", `tidemark.level("first");`,
		`new Worker(URL.createObjectURL(new Blob(["postMessage(Math.random())"]))).onmessage = ({ data }) => (game.bonus = -data);
		fetch("https://scores.test/top").catch(() => {});</script><script src="https://cdn.test/library.js">`)
	wantText(t, s.run(1, "engine", "check", faulty, "--play-time", "1s"), "the rerun’s “bonus”", "it uses Worker", "https://cdn.test/library.js, which is not in the folder")
	throwing := copyWith(t, "testdata/counter", "game.frames++;", "if (++game.frames === 5) missing();")
	wantText(t, s.run(1, "engine", "check", throwing, "--play-time", "1s"), "it threw: missing is not defined", "1 failed")
}
