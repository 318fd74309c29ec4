package examples

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/exampletest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
	"github.com/tidemark-replay/tidemark/replay"
)

func pause(p *browsertest.Page, length time.Duration) { p.Advance(length, length) }

func TestSweepInGo(t *testing.T) {
	testenv.Slow(t)
	playSweep(t, exampletest.Folder(t, "sweep"), exampletest.Go(t))
}

func playSweep(t *testing.T, folder string, module []byte) {
	s := publish(t, "sweep", folder, module)
	p := s.open()
	for _, target := range []string{"#field :nth-child(41)", "#flagging", "#field .covered", "#flagging", "#field .covered"} {
		p.WaitText("#message", "Dig")
		pause(p, browsertest.LongFrame)
		p.Click(target)
	}
	p.WaitText("#flags", "1/8")
	s.look(p, "page")
	p.Resize(browsertest.Phone)
	p.Click("#report")
	p.Type("#text", complaint)
	p.Click("#send")
	s.follow(p, 2, "Was the dig a guess?")

	p.Do(`while (!document.querySelector(".mine")) document.querySelector(".covered").click()`)
	p.WaitText("#message", "That was a mine")
	if got := s.ended(engine.Lost); got.Verdict != replay.Verified {
		t.Errorf("the lost game is %s: %s", got.Verdict, got.Sentence)
	}
	p.CheckAccessibility()
}

func TestMergeInC(t *testing.T) {
	testenv.Slow(t)
	playMerge(t, exampletest.Folder(t, "merge"), exampletest.C(t))
}

func playMerge(t *testing.T, folder string, module []byte) {
	s := publish(t, "merge", folder, module)
	p := s.open()
	p.Wait(`document.querySelector("#level").length`)
	// Each of these keys cuts the slide before it short.
	for _, key := range strings.Repeat(kb.ArrowLeft+kb.ArrowUp+kb.ArrowRight+kb.ArrowDown, 2) {
		pause(p, 50*time.Millisecond)
		p.Keys(string(key))
	}
	pause(p, browsertest.LongFrame)
	from := p.Centre("canvas")
	p.Down(from)
	p.Move(browsertest.Point{X: from.X - 80, Y: from.Y})
	p.Up(browsertest.Point{X: from.X - 80, Y: from.Y})
	p.Advance(2*browsertest.LongFrame, browsertest.LongFrame)
	s.look(p, "page")
	p.Resize(browsertest.Phone)
	p.Click("#report")
	p.Type("textarea", complaint)
	p.Click("#send")
	pause(p, browsertest.LongFrame)
	s.follow(p, 9, "Largest tile")

	p.Click("#again")
	if got := s.ended(engine.Quit); got.Verdict != replay.Verified {
		t.Errorf("the game that was left is %s: %s", got.Verdict, got.Sentence)
	}
	p.CheckAccessibility()
}

// Sweep is a module of its own, which "go test ./..." does not enter.
func TestSweepPassesItsOwnTests(t *testing.T) {
	if output, err := exec.CommandContext(t.Context(), "go", "test", "-C", exampletest.Folder(t, "sweep")).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestAPanicInThePageBecomesABrokenRecording(t *testing.T) {
	folder := t.TempDir()
	page := `<!doctype html><link rel="icon" href="data:,"><script type="module">
		import { loadGame } from "http://127.0.0.1:8080/host/game.js";
		window.game = await loadGame("tally.wasm");
	</script>`
	if err := os.WriteFile(filepath.Join(folder, "index.html"), []byte(page), 0o600); err != nil {
		t.Fatal(err)
	}
	s := publish(t, "tally", folder, exampletest.Tally(t, "CORE_ONLY", "ENDLESS_RECURSION"))
	p := s.open()
	p.Wait(`window.game`)
	got := browsertest.Eval[string](p, `[["add", 1], ["ad", 1], ["add", 1.5], ["add", 7], ["add", 2]].map((input) => {
		try { return game.input(...input).turns.length; } catch (error) { return error.name; }
	}).join()`)
	if got != "1,EngineRefusal,EngineRefusal,EnginePanic,0" {
		t.Errorf("the inputs gave %s", got)
	}
	if got := s.ended(engine.Crashed); got.Verdict != replay.Broken || got.Turns != 1 {
		t.Errorf("the game is %s after %d turns: %s", got.Verdict, got.Turns, got.Sentence)
	}
}
