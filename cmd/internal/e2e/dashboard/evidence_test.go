package dashboard

import (
	"html"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidemark-replay/tidemark/cmd/internal/servertest"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/internal/design/bot"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
	"github.com/tidemark-replay/tidemark/replay"
)

const markup = `</script><b id=made>x`

// troubledGame has a turn that lands elsewhere, a report, an error and long frames,
// and markup wherever a client can put text.
func troubledGame(t *testing.T, s *servertest.Server) *replay.Recording {
	recording := botGame(t, s, bot.Casual, replay.Start{
		Game: "marshfall", Seed: 1, Level: field.Value{}.With("name", field.StringValue(markup)),
		Release: markup, Client: replay.Client{Browser: markup, Width: 390, Height: 844},
	}, 60*second)
	turnLine(recording, 14).Claim.Landed[0] += 2
	addLine(recording, map[string]any{
		"type": "report", "tick": 60 * second, "text": markup, "turn": 14, "state": map[string]string{markup: markup}, "capture": `data:text/html;base64,PGI+`,
	})
	addLine(recording, map[string]any{"type": "error", "tick": 60 * second, "kind": "script", "message": markup, "stack": markup})
	addLine(recording, map[string]any{"type": "perf", "tick": 60 * second, "frames": 3600, "long": [][]int{{15 * second, 180}, {45 * second, 95}}})
	s.Upload(recording)
	s.WaitIdle()
	return recording
}

func TestADivergenceOpensJustBeforeItself(t *testing.T) {
	s := start(t)
	recording := troubledGame(t, s)
	line := turnLine(recording, 14)
	row, column := line.Claim.Landed[0], itoa(line.Claim.Landed[1])
	v := signIn(t, s, laptop)
	v.Go(s.URL + "/dashboard/recordings")
	v.WaitText(".recording.failed", markup)
	expect(t, "markup in the list made an element", v.has("#made"), false)
	v.Click(".recording .row-link")
	v.ready()

	expect(t, "the tick opened", v.tick(), line.Tick-1)
	v.WaitText("#fault", "Turn 14: the player's shot landed at row "+itoa(row)+", column "+column+"; the rerun lands at row "+itoa(row-2)+", column "+column+".")
	v.WaitText(".differences", "landed["+itoa(row)+","+column+"]["+itoa(row-2)+","+column+"]")
	v.Wait(`panes[0].marks.filter(({role}) => role === "fault").map(({label, place}) => label + " " + place).join(" ") === %s`,
		"rerun "+itoa(row-2)+","+column+" recorded "+itoa(row)+","+column)
	expect(t, "long frames on the scrubber", browsertest.Eval[string](v.Page, `document.querySelector(".timeline .long").getAttribute("d")`), "M250 0V8M750 0V8")
	v.Click(".long-frames a")
	expect(t, "a long frame's tick", v.tick(), 15*second)

	for _, part := range []string{"#result", ".report blockquote", ".report .differences", "article.error"} {
		v.WaitText(part, markup)
	}
	expect(t, "markup in the viewer made an element", v.has("#made"), false)
	expect(t, "a capture that is no picture is shown", v.has(".capture"), false)
}

func TestThePointerAndGuideExplainAShot(t *testing.T) {
	s := start(t)
	// The first new row comes at tick 1920.
	for evidence, want := range map[string]string{
		`"guide":{"tick":2000,"angle":1000,"place":[0,0]}`: "the aim slipped by 5.7° before the release",
		`"guide":{"tick":1919,"angle":0,"place":[0,0]}`:    "a new row came between the guide and the shot",
		`"guide":{"tick":2000,"angle":0,"place":[]}`:       "The guide showed a miss, with the same aim in the same tick",
		`"pointer":{"type":"pen","x":900,"y":0}`:           "away from the pointer, so the page may map the screen wrongly",
	} {
		page := post(s, "/dashboard/open?turn=1", `{"type":"start","game":"marshfall","seed":"1"}
			{"type":"input","tick":2000,"action":"fire","args":[0],`+evidence+`}`)
		if text := html.UnescapeString(page.Body); !strings.Contains(text, want) || !strings.Contains(text, `id="turn-reading" class="odd"`) {
			t.Errorf("with %s the page does not say %q", evidence, want)
		}
	}
}

// The guide of a tap still shows the shot before, however near the two are.
func TestATapIsNoSlip(t *testing.T) {
	page := post(start(t), "/dashboard/open?turn=2", `{"type":"start","game":"marshfall","seed":"1"}
		{"type":"input","tick":10,"action":"fire","args":[500]}
		{"type":"input","tick":500,"action":"fire","args":[2500],"guide":{"tick":500,"angle":500,"place":[0,0]}}`).Body
	expect(t, "it is called a tap", strings.Contains(page, "too quick a tap"), true)
	expect(t, "it is called a slip", strings.Contains(page, "slipped"), false)
}

func TestADroppedFileOpensAndIsNotStored(t *testing.T) {
	testenv.Slow(t)
	s := start(t)
	recording := s.Play("chimpchain", 1)
	turnLine(recording, 5).Claim.Score += 10
	v := viewer{browsertest.Open(t, laptop), s}
	v.Go(s.SignInURL(s.ReadToken))
	v.Go(s.URL + "/dashboard/recordings")
	v.Do(`{
		const dataTransfer = new DataTransfer();
		dataTransfer.items.add(new File([%s], %s));
		document.querySelector("h1").dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
	}`, servertest.Text(recording), "<b id=made>bug.jsonl")
	v.ready()
	v.WaitText("h1", "<b id=made>bug.jsonl")
	expect(t, "verdict", v.Text(".verdict"), "diverged")
	expect(t, "the turn opened", v.turn(), 5)
	v.catchDownloads()
	v.Click("#test-button")
	v.Click("#whole")
	v.Wait(`saved[0].includes("func TestChimpchain_")`)

	script := filepath.Join(t.TempDir(), "script.jsonl")
	must(0, os.WriteFile(script, []byte(`{"type":"start","game":"rail","seed":"2"}
		{"type":"input","tick":0,"action":"fire","args":[0]}`), 0o600))
	v.Go(s.URL + "/dashboard/open")
	v.Upload("[name=file]", script)
	v.Click("main button")
	v.ready()
	expect(t, "a script's verdict", v.Text(".verdict"), "unchecked")
	v.WaitText("#result", "1 turn")
	v.seek(20)
	v.Wait(`location.search.includes("tick=20")`)
	v.Do(`window.beforeReload = true; location.reload()`)
	v.Wait(`!window.beforeReload && document.querySelector("#viewer")?.dataset.tick === "20"`)
	v.WaitText("h1", "script.jsonl")
	v.Go(s.URL + "/dashboard/open?tick=7")
	v.WaitText("main", "Choose the file again")
	expect(t, "recordings stored", must(s.Store.Count(t.Context(), store.Filter{})), 0)
}

func TestPagesAreAccessibleAndFit(t *testing.T) {
	testenv.Slow(t)
	s := start(t)
	troubled := troubledGame(t, s)
	for seed, game := range []string{"rail", "chimpchain", "bubbletrouble"} {
		s.Upload(s.Play(game, uint64(seed)))
	}
	s.WaitIdle()
	v := signIn(t, s, laptop)
	for name, screen := range map[string]browsertest.Screen{"light": browsertest.Desktop, "dark": browsertest.Phone} {
		v.Resize(screen)
		v.Prefer("prefers-color-scheme", name)
		check := func(page string) {
			v.Screenshot(page + "-" + name)
			v.CheckAccessibility()
			expect(t, page+" is wider than the screen", browsertest.Eval[int64](v.Page, `document.documentElement.scrollWidth`) > screen.Width, false)
		}
		for page, path := range map[string]string{"list": "recordings", "search": "search?q=1", "open": "open"} {
			v.Go(s.URL + "/dashboard/" + path)
			check(page)
		}
		v.open(pathOf(troubled))
		check("viewer")
		v.Click("[data-tab=turns]")
		check("viewer-turns")
		v.Click("[data-tab=details]")
		check("viewer-details")
		v.Click("#test-button")
		check("viewer-test")
	}
}
