package dashboard

import (
	"context"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"github.com/tidemark-replay/tidemark/cmd/internal/builtin"
	"github.com/tidemark-replay/tidemark/cmd/internal/e2e/dashboard/testdata/oldrules"
	"github.com/tidemark-replay/tidemark/cmd/internal/server"
	"github.com/tidemark-replay/tidemark/cmd/internal/servertest"
	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/catalog/modulefile"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
	"github.com/tidemark-replay/tidemark/replay"
)

var (
	oldRules  = replay.Native(oldrules.Games()...)
	oldModule = sync.OnceValue(func() []byte { return must(modulefile.Build(context.Background(), ".", "./testdata/oldengine")) })
)

// toyGame drops the weights 1 to 9 in turn, a second apart, on the old build.
func toyGame(t *testing.T, game, id string) *replay.Recording {
	begin := replay.Start{ID: strings.Repeat(id, 32), Game: game, Seed: 3, Build: replay.BuildID(oldModule())}
	recorder := must(replay.NewRecorder(t.Context(), oldRules, begin, replay.Options{}))
	for weight := int64(1); weight <= 9; weight++ {
		// Only a panic fails these, and the recording then says that it crashed.
		_ = recorder.Input(engine.Input{Action: "drop", Args: []int64{weight}})
		_ = recorder.Advance(weight * second)
	}
	recording, _, err := recorder.Finish()
	return must(recording, err)
}

func TestStoredBuilds(t *testing.T) {
	testenv.Slow(t)
	s := start(t, func(c *server.Config) { c.Builds = &replay.Builds{Module: oldModule(), Native: oldRules} })
	recording := s.Play("marshfall", 11)
	s.Upload(recording)
	s.Restart(func(c *server.Config) { c.Builds = builtin.Builds() })

	for name, test := range map[string]func(*testing.T, *servertest.Server){
		"an old recording plays on its own build": func(t *testing.T, s *servertest.Server) { oldRecording(t, s, recording) },
		"a take-over is on the build in view":     func(t *testing.T, s *servertest.Server) { takingOver(t, s, recording) },
		"an added build is compared":              func(t *testing.T, s *servertest.Server) { anAddedBuild(t, s, recording) },
		"turns that share a tick":                 turnsThatShareATick,
		"a panic":                                 aPanic,
		"a broken invariant":                      aBrokenInvariant,
		"a game with only the core":               onlyTheCore,
		"a state that leaves things out":          aStateWithAHole,
		"a hung build":                            aHungBuild,
	} {
		t.Run(name, func(t *testing.T) { test(t, s) })
	}
}

func oldRecording(t *testing.T, s *servertest.Server, recording *replay.Recording) {
	end := recording.Lines[len(recording.Lines)-1]
	changed := must(replay.Rerun(t.Context(), builtin.Native(), recording, replay.Options{})).Visible
	v := signIn(t, s, laptop)
	v.open(pathOf(recording))
	expect(t, "verdict", v.Text(".verdict"), "verified")
	v.Keys(kb.End)
	expect(t, "the last tick", v.tick(), end.Tick)
	v.Wait(`panes[0].frame.status.outcome === "lost" && panes[0].frame.status.score === %s`, end.Claim.Score)

	v.Click("[name=build][value=both]")
	v.WaitText("#difference", "Turn "+itoa(changed.Turn)+": "+changed.What)
	v.ready()
	expect(t, "the tick after a change of build", v.tick(), end.Tick)
	v.Click("#difference a")
	expect(t, "the first difference", v.turn(), changed.Turn)
	v.Wait(`panes.length === 2 && panes.every((pane) => pane.marks.some(({role}) => role === "differs"))`)
	v.Screenshot("side-by-side")
	v.Keys(kb.Home)
	expect(t, "pieces that differ at the start", len(v.places("differs")), 0)

	v.open(pathOf(recording) + "?build=current&tick=" + itoa(6*second))
	current := must(replay.Seek(t.Context(), builtin.Native(), recording, 6*second))
	own := must(replay.Seek(t.Context(), oldRules, recording, 6*second))
	if got := len(v.board()); got != len(current.Scene.Pieces) || got == len(own.Scene.Pieces) {
		t.Errorf("on the current build there are %d pieces; want %d, and not the old build's %d", got, len(current.Scene.Pieces), len(own.Scene.Pieces))
	}

	if test := s.Get(pathOf(recording) + "/test.go?shrink=1&right=engine"); strings.Count(test, `"type":"input"`) >= changed.Turn {
		t.Errorf("the disagreement of turn %d was not shrunk:\n%s", changed.Turn, test)
	}
}

func aPanic(t *testing.T, s *servertest.Server) {
	recording := toyGame(t, "panics", "a")
	s.Upload(recording)
	v := signIn(t, s, laptop)
	v.open(pathOf(recording))
	// The seventh weight is dropped after six seconds and takes ten ticks to land.
	const lastGood = 6*second + 9
	expect(t, "the tick opened", v.tick(), lastGood)
	v.WaitText("#fault", "Turn 7: the engine panicked")
	v.WaitText(".trouble", "In the next tick the engine panics")
	v.Screenshot("panic")
	v.Keys("[[")
	expect(t, "two turns back", v.turn(), 5)
	v.Keys("f")
	expect(t, "back at the fault", v.tick(), lastGood)
}

func aBrokenInvariant(t *testing.T, s *servertest.Server) {
	recording := toyGame(t, "leaks", "b")
	// A player's page ends such a game as crashed.
	end := &recording.Lines[len(recording.Lines)-1]
	end.Raw, end.Claim.Outcome = "", engine.Crashed
	s.Upload(recording)
	s.WaitIdle()
	v := signIn(t, s, laptop)
	v.open(pathOf(recording))
	expect(t, "the tick opened", v.tick(), turnLine(recording, 7).Tick-1)
	v.WaitText("#fault", "Turn 7: the bucket leaks.")
	expect(t, "the scrubber's end", browsertest.Eval[int64](v.Page, `playhead.last`), end.Tick)
	v.WaitText("#turn-summary", "Drop weight 7")
	expect(t, "trouble before the fault", v.has(".trouble:not([hidden])"), false)
	v.Keys(".")
	v.WaitText(".trouble", "watertight")
	v.Wait(`document.querySelector(".trouble").getBoundingClientRect().top >= document.querySelector(".screen").getBoundingClientRect().bottom - 1`)

	v.catchDownloads()
	v.Click("#test-button")
	v.Click("#shrunk")
	v.Wait(`saved[0].match(/"type":"input"/g).length === 1 && saved[0].includes("engine.wasm")`)
}

func onlyTheCore(t *testing.T, s *servertest.Server) {
	recording := toyGame(t, "bare", "c")
	s.Upload(recording)
	v := signIn(t, s, laptop)
	v.open(pathOf(recording) + "?turn=9")
	v.WaitText(".blank", "no scene")
	v.Click("[data-tab=state]")
	v.Keys("[[[.b")
	v.WaitText("#state", "score"+itoa(turnLine(recording, 6).Claim.Score))
	v.WaitText("#turn-best", "offers no move")
	v.Screenshot("bare")
	words := strings.Fields(strings.ToLower(browsertest.Eval[string](v.Page, `document.querySelector("#viewer").textContent`)))
	for _, word := range []string{"shot", "shots", "pops", "misses;"} {
		expect(t, "the page says "+word, slices.Contains(words, word), false)
	}
	expect(t, "an offer to take over a game that has no page", v.has("#take-over"), false)
}

// This game's luck is not in its state, and is worked out again only by starting.
func aStateWithAHole(t *testing.T, s *servertest.Server) {
	recording := toyGame(t, "forgets", "d")
	s.Upload(recording)
	v := signIn(t, s, laptop)
	v.open(pathOf(recording))
	for turn := 9; turn > 0; turn-- {
		line := turnLine(recording, turn)
		v.seek(line.Tick)
		expect(t, "the score after turn "+itoa(turn), browsertest.Eval[int64](v.Page, `panes[0].frame.status.score`), line.Claim.Score)
	}

	// The game has no skin, and its red and blue pieces are drawn all the same.
	v.Screenshot("no-skin")
	expect(t, "the pieces' colours", browsertest.Eval[string](v.Page, `panes[0].frame.scene.pieces.map(({x, y, radius}) => {
		const {canvas, renderer} = panes[0], box = canvas.getBoundingClientRect(), at = renderer.toClient({x: x + radius * 0.7, y});
		const [red, , blue] = canvas.getContext("2d").getImageData(at.x - box.x, at.y - box.y, 1, 1).data;
		return red - blue > 80 ? "red" : blue - red > 80 ? "blue" : "neither";
	}).join()`), "red,blue")
}

func aHungBuild(t *testing.T, s *servertest.Server) {
	recording := toyGame(t, "ponders", "e")
	s.Upload(recording)
	v := signIn(t, s, laptop)
	v.open(pathOf(recording) + "?turn=2")
	// The test, and not the clock, says when the page's timeout expires.
	v.Do(`{
		const real = setTimeout;
		window.setTimeout = (run, ms) => ms < 5000 ? real(run, ms) : void (window.runOut = run);
	}`)
	v.Keys("b")
	v.Wait(`window.runOut`)
	v.Click("[data-tab=details]")
	v.WaitText("#details", recording.Start.ID)
	expect(t, "the build answered", v.has("#turn-best:not([hidden])"), false)
	v.Do(`runOut()`)
	v.WaitText(".trouble", "endless loop")
	v.Keys("]")
	v.WaitText("#turn-title", "Turn 3")
	v.Screenshot("hung")
}

func takingOver(t *testing.T, s *servertest.Server, recording *replay.Recording) {
	// By now the old build's earlier tide has come.
	tick := turnLine(recording, 8).Tick
	for query, rules := range map[string]replay.Engine{"": oldRules, "&build=current": builtin.Native()} {
		v := signIn(t, s, laptop)
		v.HoldClock()
		v.open(pathOf(recording) + "?tick=" + itoa(tick) + query)
		v.Click("#take-over")
		v.WaitForGame()
		v.Reload()
		v.WaitForGame()
		build := map[bool]string{true: recording.Start.Build, false: s.Builds.CurrentID()}[query == ""]
		var fork store.Summary
		browsertest.Until(t, "the upload of the take-over", func() bool {
			v.Advance(time.Second, browsertest.LongFrame)
			for _, fork = range must(s.Store.List(t.Context(), store.Filter{Game: "marshfall", Build: build}, "", 1)).Recordings {
				return fork.Sandbox == "takeover" && fork.Lines > 8
			}
			return false
		})
		expect(t, "verdict", s.Summary(fork.ID).Verdict, replay.Verified)
		expect(t, "it counts against a release", fork.Release != "", query != "")
		forked := must(must(s.Store.Load(t.Context(), fork.ID)).Recording())
		expect(t, "the state at the fork", must(replay.Seek(t.Context(), rules, forked, tick)).Hash, must(replay.Seek(t.Context(), rules, recording, tick)).Hash)
		v.Close()
	}
}

func anAddedBuild(t *testing.T, s *servertest.Server, old *replay.Recording) {
	recording, build := s.Play("marshfall", 12), old.Start.Build
	s.Upload(recording)
	for _, name := range []string{build[:8], strings.ToUpper(build[:12]), build} {
		page := s.Get(pathOf(recording) + "?build=" + name)
		expect(t, name+" is compared", strings.Contains(page, `id="difference"`) && strings.Contains(page, `value="`+build+`" selected`), true)
		expect(t, name+" opens in the lab", strings.Contains(s.Get("/dashboard/lab?game=marshfall&build="+name), `data-build="`+build+`"`), true)
		expect(t, name+" makes a test", strings.Contains(s.Get(pathOf(recording)+"/test.go?shrink=1&build="+name), "func Test"), true)
	}

	v := signIn(t, s, browsertest.Phone)
	v.open(pathOf(recording) + "?turn=9")
	v.Do(`{
		const list = document.querySelector("#compare select");
		list.value = %s;
		list.dispatchEvent(new Event("change", {bubbles: true}));
	}`, build)
	v.WaitText(".pane + .pane", build[:8])
	v.ready()
	expect(t, "the turn after a change of build", v.turn(), 9)
	v.Screenshot("side-by-side-phone")
	expect(t, "captions that are cut off", browsertest.Eval[int](v.Page,
		`[...document.querySelectorAll("figcaption")].filter((c) => c.scrollWidth > c.clientWidth || c.scrollHeight > c.clientHeight).length`), 0)
	v.Do(`history.back()`)
	v.Wait(`!document.querySelector(".pane + .pane") && document.querySelector("#compare select").value === "own"`)
	expect(t, "an added game is in the list's choices", strings.Contains(s.Get("/dashboard/recordings"), `<option value="piles">Toy</option>`), true)
}

func turnsThatShareATick(t *testing.T, s *servertest.Server) {
	begin := replay.Start{ID: strings.Repeat("f", 32), Game: "piles", Build: replay.BuildID(oldModule())}
	recorder := must(replay.NewRecorder(t.Context(), oldRules, begin, replay.Options{}))
	// The viewer keeps the state at two seconds, after all of that tick's turns.
	for i, tick := range []int64{0, 0, 0, 2 * second, 2 * second, 2 * second, 9 * second} {
		must(0, recorder.Advance(tick))
		must(0, recorder.Input(engine.Input{Action: "aim", Args: []int64{9}}))
		must(0, recorder.Input(engine.Input{Action: "drop", Args: []int64{int64(i + 1)}}))
	}
	recording, _, err := recorder.Finish()
	turnLine(must(recording, err), 6).Claim.Score++
	s.Upload(recording)
	for turn := 1; turn <= 7; turn++ {
		page := s.Get(pathOf(recording) + "?turn=" + itoa(turn))
		expect(t, "the server's frame of turn "+itoa(turn), strings.Contains(page, "<dt>height</dt><dd>"+itoa(turn-1)+"</dd>"), true)
		expect(t, "the server's words for turn "+itoa(turn), strings.Contains(page, `id="turn-summary">Drop weight `+itoa(turn)), true)
	}

	v := signIn(t, s, laptop)
	shows := func(how string, turn, pieces int) {
		t.Helper()
		expect(t, how+": turn", v.turn(), turn)
		expect(t, how+": pieces", len(v.board()), pieces)
	}
	v.open(pathOf(recording))
	shows("at the fault", 6, 5)
	v.Screenshot("shared-tick")
	lab := browsertest.Eval[string](v.Page, `document.querySelector("#to-lab").href`)
	expect(t, "the lab has that position", strings.Contains(s.Get(strings.TrimPrefix(lab, s.URL)), "&#34;fill&#34;: 5"), true)
	v.Keys(kb.Home)
	for turn := 1; turn <= 7; turn++ {
		shows("stepping on", turn, turn-1)
		v.Keys("]")
	}
	shows("at the end", 7, 7)
	for turn := 7; turn >= 1; turn-- {
		v.Keys("[")
		shows("stepping back", turn, turn-1)
	}
	v.seek(2 * second)
	shows("at a whole tick", 6, 6)
	v.Keys("[[")
	v.Wait(`location.search.includes("turn=5")`)
	v.Reload()
	v.ready()
	shows("after a reload", 5, 4)
}
