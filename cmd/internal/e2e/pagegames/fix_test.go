package pagegames

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
)

const crasher = "testdata/crasher"

// crash plays a game with no state and no turns up to its error, and returns its id and a fixed folder.
func crash(t *testing.T) (s *site, id, fixed string) {
	t.Helper()
	testenv.Slow(t)
	s = publish(t, "crasher", crasher, "--release", "1.0")
	p := s.play(browsertest.Desktop, "")
	p.AllowErrors("points")
	p.Wait(`drawn === 10`)
	return s, s.finish(p).ID, copyWith(t, crasher, "[]", "[{ points: 1 }]")
}

func wantNoText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("there is %q in:\n%.3000s", part, text)
		}
	}
}

func TestTheCommandsSayWhetherAnErrorIsGone(t *testing.T) {
	s, id, fixed := crash(t)
	db := "--db=" + s.Config.DB
	wantText(t, s.run(1, "replay", id, db), "still thrown: Cannot read")
	mended := s.run(0, "replay", id, db, "--engine", fixed)
	wantText(t, mended, "as expected", "no longer thrown: Cannot read", "The error is gone")
	wantNoText(t, mended, "diverged")
	wantText(t, s.run(0, "replay", id, db, "--engine", fixed, "--json"), `"fate":"gone"`, `"mended":true`)
	wantText(t, s.run(0, "impact", db, "--engine", crasher), "still thrown", "Of 1 game with an error, 1 would still have it")
	wantText(t, s.run(0, "impact", db, "--engine", fixed), "no longer thrown", "error gone", "0 would change", "0 would still have it")
	throwsAnother := copyWith(t, fixed, "[{ points: 1 }]", "(setTimeout(() => missing()), [{ points: 1 }])")
	wantText(t, s.run(1, "impact", db, "--engine", throwsAnother), "1 would change")
}

func TestAFolderWithNoGamePassesNoTest(t *testing.T) {
	s, id, fixed := crash(t)
	test := write(t, "a.test.mjs", s.run(0, "test", id, "--db", s.Config.DB))
	if passed, output := s.nodeTest(test, fixed); !passed {
		t.Errorf("the test fails on the fix:\n%.3000s", output)
	}
	if err := os.Remove(filepath.Join(fixed, "game.js")); err != nil {
		t.Fatal(err)
	}
	for folder, want := range map[string]string{
		fixed: "no game ran: the page loads /game.js",
		copyWith(t, crasher, `<script src="game.js"></script>`, ""): "no game ran: the page asked for none of the frames",
	} {
		if passed, output := s.nodeTest(test, folder); passed || !strings.Contains(output, want) {
			t.Errorf("the test does not fail with %q:\n%.3000s", want, output)
		}
	}
}

func TestTheDashboardShowsACrashAndItsFix(t *testing.T) {
	s, id, fixed := crash(t)
	s.deploy(copyWith(t, crasher, "tenth", "10th"), "--release", "1.0.1")
	s.deploy(fixed, "--release", "1.1")
	wantText(t, s.Get("/dashboard/builds"), "release 1.0<", "release 1.1<")
	wantNoText(t, s.Get("/dashboard/reports"), "No picture")
	report := s.Get("/dashboard/reports/1")
	wantText(t, report, "Join this problem", `<details id="other-problem">`)
	wantNoText(t, report, "--expect", "For a test that")

	for name, screen := range map[string]browsertest.Screen{"desktop": browsertest.Desktop, "phone": browsertest.Phone} {
		p := s.view(screen, "/dashboard/recordings/"+id+"?build=both")
		p.AllowErrors("points")
		shownTick(p)
		p.WaitText(".pane .trouble", "the game throws")
		p.WaitText(".pane + .pane .trouble.mended", "is gone")
		p.WaitText("#thrown", "Cannot read")
		p.WaitText("#compare", "1.1 · ")
		p.Click("[data-tab=turns]")
		p.WaitText("#turns", "counted no turns")
		wantNoText(t, browsertest.Eval[string](p, `document.querySelector("#viewer").innerText`), "0 points", "first turn")
		p.Wait(`!document.querySelector(".verdict.good") && !document.querySelector("#test [name=field]")`)
		p.Wait(`document.querySelector("#compare select").getBoundingClientRect().right <= %s - 8`, screen.Width)
		p.Screenshot("crash-" + name)
		p.CheckAccessibility()
		for _, page := range []string{"reports", "reports/1", "builds"} {
			p.Go(s.URL + "/dashboard/" + page)
			p.Screenshot("crash-" + strings.ReplaceAll(page, "/", "-") + "-" + name)
		}
	}
}
