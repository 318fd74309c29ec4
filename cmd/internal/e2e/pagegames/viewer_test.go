package pagegames

import (
	"bytes"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
	"github.com/tidemark-replay/tidemark/replay"
)

// isRed reports whether the middle of a pane is red, as it is on the screen.
func isRed(p *browsertest.Page, pane string) bool {
	at := p.Centre(pane + " .screen")
	picture := must(png.Decode(bytes.NewReader(browsertest.Run(p, "take a screenshot", chromedp.CaptureScreenshot()))))
	red, green, _, _ := picture.At(int(at.X), int(at.Y)).RGBA()
	return red > 2*green
}

// frameNumber returns the frame that the game itself has counted.
func frameNumber(p *browsertest.Page) int {
	shownTick(p)
	return browsertest.Eval[int](p, `Number(document.querySelector("#state dl > :nth-child(3) dd").textContent)`)
}

func TestADrawingBugIsSeenOnItsFrameAndBesideItsFix(t *testing.T) {
	testenv.Slow(t)
	s := publish(t, "counter", copyWith(t, "testdata/counter", `"#008000"`, `game.frames === 20 ? "#ff0000" : "#008000"`))
	player := s.play(browsertest.Desktop, "")
	player.Wait(`game.frames > 40`)
	r := s.finish(player)
	wantVerdict(t, r, replay.Verified, "")

	p := s.view(browsertest.Desktop, "/dashboard/recordings/"+r.ID+"?tick=0")
	p.Click("[data-tab=state]")
	p.WaitText("#state", "frames")
	for frameNumber(p) < 19 {
		p.Click("#next-frame")
	}
	for _, step := range []struct {
		button string
		frame  int
	}{{"#next-frame", 20}, {"#next-frame", 21}, {"#prev-frame", 20}, {"#prev-frame", 19}, {"#next-frame", 20}} {
		p.Click(step.button)
		if frame := frameNumber(p); frame != step.frame {
			t.Fatalf("%s leads to frame %d, not %d", step.button, frame, step.frame)
		}
		browsertest.Until(t, "the frame's colour", func() bool { return isRed(p, ".pane") == (step.frame == 20) })
	}

	s.deploy("testdata/counter")
	p.Wait(`location.search.includes("tick=" + %s)`, shownTick(p))
	p.Reload()
	p.Click("[value=both]")
	p.Wait(`document.querySelectorAll("iframe.arrived").length === 2`)
	browsertest.Until(t, "the bug on one side only", func() bool { return isRed(p, ".pane") && !isRed(p, ".pane + .pane") })
	p.Screenshot("side-by-side")
}

func TestTheViewerShowsHandsMessagesAndErrors(t *testing.T) {
	testenv.Slow(t)
	s := publish(t, "counter", "testdata/counter")
	player := s.play(browsertest.Desktop, "")
	player.AllowErrors("missing is not defined")
	player.Keys("ae")
	browsertest.Until(t, "the first game to arrive", func() bool { return strings.Contains(s.Get("/dashboard/recordings"), "/dashboard/recordings/") })
	player.Keys("a<x")
	player.Down(browsertest.Point{X: 300, Y: 200})
	browsertest.Call(player, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: input.DispatchKeyEventTypeRawKeyDown, Key: "Shift", Code: "ShiftLeft"})
	player.Wait(`game.frames > 20`)
	r := s.finish(player)
	wantVerdict(t, r, replay.Verified, "")

	// A download has the game before this one too, so it opens by itself.
	file := filepath.Join(t.TempDir(), "game.jsonl")
	if err := os.WriteFile(file, []byte(s.Get("/dashboard/recordings/"+r.ID+"/recording.jsonl")), 0o644); err != nil {
		t.Fatal(err)
	}
	p := s.view(browsertest.Desktop, "/dashboard/open")
	p.AllowErrors("missing is not defined")
	p.Upload("[type=file]", file)
	p.Click(".card button")
	shownTick(p)
	p.WaitText(".held-keys", "Shift")
	p.Wait(`document.querySelector(".pointer.down").style.translate === "300px 200px"`)
	p.Wait(`["console", "error", "report", "move"].every((lane) => document.querySelector(".lane." + lane))`)
	p.Click("[data-tab=console]")
	p.WaitText("#console", "pressed <")
	p.WaitText("#console .error", "missing is not defined")
	p.Screenshot("console")
	p.Click("#console a")
	p.Wait(`!document.querySelector("#console .error")`)
}

func TestThePageViewerIsAccessible(t *testing.T) {
	testenv.Slow(t)
	s := publish(t, "counter", "testdata/counter")
	player := s.play(browsertest.Desktop, "")
	player.Keys("a")
	p := s.view(browsertest.Phone, "/dashboard/recordings/"+s.finish(player).ID)
	shownTick(p)
	p.CheckAccessibility()
	p.Click("#test-button")
	p.Screenshot("test-dialog")
	p.CheckAccessibility()
}

func TestTheTestDialogRefusesAnUnknownFieldAndHalfAValue(t *testing.T) {
	testenv.Slow(t)
	s := publish(t, "counter", "testdata/counter")
	player := s.play(browsertest.Desktop, "")
	player.Keys("a")
	p := s.view(browsertest.Phone, "/dashboard/recordings/"+s.finish(player).ID)
	p.AllowErrors("400")
	shownTick(p)
	p.Click("#test-button")
	for _, c := range [][3]string{{"nope", "1", "no field “nope” at this frame. It has presses"}, {"bonus", "[1,", "not whole JSON"}, {"bonus", "1", "Saved"}} {
		p.Do(`document.querySelector("#test [name=field]").value = %s; document.querySelector("#test [name=value]").value = %s`, c[0], c[1])
		p.Click("#whole")
		p.WaitText("#test [role=status]", c[2])
		p.Screenshot("test-dialog-" + c[0])
	}
}
