package lab

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidemark-replay/tidemark/cmd/internal/servertest"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
)

// open shows the lab's JSON to a visitor who holds the read-only token.
func open(t *testing.T, screen browsertest.Screen, query string) (*servertest.Server, *browsertest.Page) {
	t.Helper()
	s := servertest.Start(t)
	p := browsertest.Open(t, screen)
	p.Go(s.SignInURL(s.ReadToken))
	p.Go(s.URL + "/dashboard/lab?" + query)
	p.WaitText("#message", "No errors")
	p.Click("#json-tab")
	return s, p
}

func text(p *browsertest.Page) string {
	return browsertest.Eval[string](p, `document.querySelector("#text").value`)
}

// edit types over the first match of some text.
func edit(p *browsertest.Page, old, typed string) {
	p.Do(`((area, old) => {
		const at = area.value.indexOf(old);
		if (at < 0) throw new Error("the level has no " + old);
		area.focus();
		area.setSelectionRange(at, at + old.length);
	})(document.querySelector("#text"), %s)`, old)
	p.Keys(typed)
}

func runBots(p *browsertest.Page) {
	p.Do(`document.querySelector("#plan [name=games]").value = "10"`)
	p.Click("#run")
	p.WaitVisible("#readings")
}

func TestThePictureFollowsTheTextAndAnErrorIsShownInPlace(t *testing.T) {
	_, p := open(t, browsertest.Desktop, "game=marshfall")
	p.WaitText("#figures", "67 creatures")
	edit(p, `"opening_rows": 7`, `"opening_rows": 2`)
	p.WaitText("#figures", "19 creatures")

	edit(p, `"floor"`, `"flor"`)
	p.WaitText("#message", `tide.flor: unknown field; did you mean "floor"?`)
	line := browsertest.Eval[string](p, `document.querySelector("#lines .faulty").textContent`)
	if !strings.Contains(line, `"flor"`) {
		t.Errorf("the marked line is %q", line)
	}
	p.Click("#place")
	p.Wait(`(a => a.value.slice(a.selectionStart, a.selectionEnd))(document.activeElement) === '"flor"'`)
	p.Keys(`"floor"`)
	p.WaitText("#message", "No errors")
	p.Wait(`!document.querySelector("#lines .faulty, #picture.stale")`)
}

func TestANullIsPointedOutAndACommentIsNoError(t *testing.T) {
	testenv.Slow(t)
	_, p := open(t, browsertest.Phone, "game=marshfall")
	edit(p, `0.15`, `null /* to be decided */`)
	p.WaitText("#message", "give a value to ram_share")
	p.Do(`document.querySelector("#verdict").scrollIntoView({block: "center"})`)
	p.Screenshot("lab-null")
	edit(p, `null`, `0.2`)
	p.Wait(`document.querySelector("#verdict.good #message")?.textContent === "No errors."`)
}

func TestADraftSurvivesAReloadAndIsDownloadedAsTyped(t *testing.T) {
	testenv.Slow(t)
	s, p := open(t, browsertest.Desktop, "game=rail&level=serpent")
	original := text(p)
	edit(p, `"serpent"`, `"<b>my/own</b>"`)
	draft := text(p)
	p.Go(s.URL + "/dashboard/lab?game=rail&level=spiral")
	p.WaitText("#message", "No errors")
	if strings.Contains(text(p), "my/own") {
		t.Error("another level has this one's draft")
	}
	p.Go(s.URL + "/dashboard/lab?game=rail&level=serpent")
	p.WaitText("#kept", "kept in this browser")
	if got := text(p); got != draft {
		t.Errorf("after a reload:\n%s", got)
	}

	p.Do(`URL.createObjectURL = (blob) => { window.saved = blob; return "#" }; HTMLAnchorElement.prototype.click = function () { window.savedAs = this.download }`)
	p.Click("#download")
	p.Wait(`window.savedAs === "b-my-own-b.json"`)
	if got := browsertest.Eval[string](p, `saved.text()`); got != draft {
		t.Errorf("the download is\n%s", got)
	}

	p.Click("#revert")
	p.Wait(`document.querySelector("#text").value === %s`, original)
	p.Click("#undo")
	if text(p) != draft {
		t.Error("the draft did not come back")
	}
}

func TestAFileIsOpenedEvenWithAnErrorButNotIfItIsNoText(t *testing.T) {
	_, p := open(t, browsertest.Desktop, "game=bubbletrouble")
	p.AllowErrors("status of 400")
	choose := func(name, content string) {
		path := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		p.Upload("#file", path)
	}
	choose("mine.json", "\ufeff{\r\n \"kinds\": 3\r\n \"columns\": 8\r\n}")
	p.WaitText("#place", "Line 3")
	opened := text(p)
	choose("photo.json", "\x89PNG\x00\x00\xff")
	p.WaitText("#trouble", "photo.json was not opened")
	if text(p) != opened {
		t.Error("the draft was lost")
	}
}

func TestTheBotsCompareADraftWithItsOriginalAndALossCanBeTakenOver(t *testing.T) {
	testenv.Slow(t)
	s, p := open(t, browsertest.Desktop, "game=chimpchain&level=horseshoe")
	edit(p, `"speed": `, `"speed": 1`)
	runBots(p)
	p.Wait(`[...document.querySelectorAll("#readings .badge")].map(b => b.textContent === "too hard").join() === "true,false"`)
	p.Wait(`document.querySelector("#readings .rule").textContent.includes("under")`)
	p.WaitText("#results", "A reading is on a fixed scale")
	p.WaitText("#pairing", "0 seeds won only on the draft")
	p.Wait(`document.querySelectorAll(".losses .scene").length === 3 && document.querySelectorAll(".ending").length === 20`)
	edit(p, "horseshoe", "fast")
	p.WaitText("#progress", "has changed")

	p.Do(`window.open = () => null`) // as if pop-ups were blocked, so that the game opens here
	p.Click("[data-handoff]")
	p.Wait(`location.pathname.endsWith("/play/chimpchain")`)
	p.WaitForGame()
	if r := firstRecording(t, s); r.Sandbox != "lab" || r.Level != "horseshoe" {
		t.Errorf("%+v", r)
	}
}

func TestADraftIsPlayedInASandbox(t *testing.T) {
	testenv.Slow(t)
	s, p := open(t, browsertest.Phone, "game=bubbletrouble")
	edit(p, `"endless"`, `"mine"`)
	p.HoldClock()
	p.Do(`window.open = () => null`)
	p.Click("#play")
	p.Wait(`location.pathname.endsWith("/play/bubbletrouble")`)
	p.WaitForGame()
	p.Click("#resume .primary")
	p.Shoot(3)
	if r := firstRecording(t, s); r.Sandbox != "lab" || r.Level != "mine" || r.Seed != 1 {
		t.Errorf("%+v", r)
	}
}

func firstRecording(t *testing.T, s *servertest.Server) (r store.Summary) {
	t.Helper()
	browsertest.Until(t, "the game is uploaded", func() bool {
		all, _ := store.Select(t.Context(), s.Store.Reader(), store.Filter{})
		if len(all) > 0 {
			r = all[0]
		}
		return len(all) > 0
	})
	return r
}

func TestTheLabIsAccessibleAndFitsEachScreen(t *testing.T) {
	testenv.Slow(t)
	for name, c := range map[string]struct {
		screen       browsertest.Screen
		scheme, game string
	}{
		"desktop": {browsertest.Desktop, "light", "chimpchain&level=heart"},
		"phone":   {browsertest.Phone, "dark", "marshfall"},
	} {
		t.Run(name, func(t *testing.T) {
			_, p := open(t, c.screen, "game="+c.game)
			p.Prefer("prefers-color-scheme", c.scheme)
			edit(p, `"kinds": 6`, `"kinds": 7`)
			p.Screenshot("lab-" + name)
			runBots(p)
			p.Screenshot("lab-results-" + name)
			p.Click("#reference summary")
			edit(p, `"kinds": 7`, `"kinds": 70`)
			p.WaitText("#message", "out of range")
			p.Screenshot("lab-error-" + name)
			if browsertest.Eval[bool](p, `document.documentElement.scrollWidth > innerWidth`) {
				t.Error("the page scrolls sideways")
			}
			p.CheckAccessibility()
		})
	}
}
