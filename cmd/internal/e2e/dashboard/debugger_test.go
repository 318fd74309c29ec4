package dashboard

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidemark-replay/tidemark/cmd/internal/builtin"
	"github.com/tidemark-replay/tidemark/cmd/internal/servertest"
	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/design/bot"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/exampletest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
	"github.com/tidemark-replay/tidemark/replay"
)

// A debugged game is a minute of Marshfall, with what a rerun says of it.
type debugged struct {
	*replay.Recording
	tides []int64
	turns []replay.Turn
}

func uploadDebugged(t *testing.T, s *servertest.Server) debugged {
	g := debugged{Recording: botGame(t, s, bot.Greedy, replay.Start{Game: "marshfall", Seed: 7}, 60*second)}
	must(replay.Rerun(t.Context(), builtin.Native(), g.Recording, replay.Options{Marks: true,
		OnTurn: func(turn *replay.Turn) {
			kept := *turn
			kept.Landed, kept.Marks = slices.Clone(turn.Landed), slices.Clone(turn.Marks)
			g.turns = append(g.turns, kept)
		},
		OnEvent: func(e engine.Event) {
			if e.Type == engine.EventTide {
				g.tides = append(g.tides, e.Tick)
			}
		}}))
	s.Upload(g.Recording)
	s.WaitIdle()
	return g
}

func onBothScreens(t *testing.T, test func(t *testing.T, name string, screen browsertest.Screen)) {
	for name, screen := range map[string]browsertest.Screen{"phone": browsertest.Phone, "desktop": browsertest.Desktop} {
		t.Run(name, func(t *testing.T) { test(t, name, screen) })
	}
}

func TestAFieldLeadsToWhereItLastChanged(t *testing.T) {
	testenv.Slow(t)
	onBothScreens(t, func(t *testing.T, name string, screen browsertest.Screen) {
		s := start(t)
		g, v := uploadDebugged(t, s), signIn(t, s, screen)
		v.open(pathOf(g.Recording) + "?tick=" + itoa(g.tides[2]-1))
		v.Click("[data-tab=state]")
		const rises = `[data-path='["tide","rises"]']`
		v.Click(rises)
		for _, tide := range []int64{g.tides[1], g.tides[0]} {
			v.Click("#last-change")
			v.WaitText("#field-tools", "in tick "+itoa(tide))
			expect(t, "the tick", v.tick(), tide)
			expect(t, "it stands out", v.has(rises+".changed"), true)
			expect(t, "another stands out", v.has(`[data-path='["queued"]'].changed`), false)
		}
		v.Click("#last-change")
		v.WaitText("#field-tools", "It does not change before this frame.")
		v.Click("#next-tick")
		v.Wait(`!document.querySelector(%s)`, rises+".changed")
		v.Click("#next-change")
		v.WaitText("#field-tools", "in tick "+itoa(g.tides[1]))

		v.Click("#plot")
		v.WaitText("#plots", "state.tide.rises0 to "+itoa(len(g.tides)))
		v.Click(`[data-path='["rows"]']`)
		v.Click("#plot")
		v.WaitText("#plots", "items")
		v.CheckAccessibility()
		v.Screenshot("debugger-fields-" + name)
		v.Click("#plots figure button")
		expect(t, "plots left", browsertest.Eval[int](v.Page, `document.querySelectorAll("#plots figure").length`), 1)
	})
}

func TestAPieceIsFollowedFromItsDealToItsFall(t *testing.T) {
	testenv.Slow(t)
	onBothScreens(t, func(t *testing.T, name string, screen browsertest.Screen) {
		s := start(t)
		g, v := uploadDebugged(t, s), signIn(t, s, screen)
		// The piece is one of the opening board, which the new rows have since pushed down.
		var want []string
		var fall *replay.Turn
		var fallen engine.Mark
		opening := must(replay.Seek(t.Context(), builtin.Native(), g.Recording, 0)).Scene.Pieces
		for i := 0; want == nil; i++ {
			fall = &g.turns[i]
			tides, _ := slices.BinarySearch(g.tides, fall.Tick)
			for _, piece := range must(replay.Seek(t.Context(), builtin.Native(), g.Recording, fall.Tick-1)).Scene.Pieces {
				at := slices.IndexFunc(fall.Marks, func(m engine.Mark) bool { return m.Role == engine.MarkFallen && slices.Equal(m.Place, piece.Place) })
				if at < 0 || tides == 0 || want != nil || !slices.ContainsFunc(opening, func(p engine.Piece) bool { return p.ID == piece.ID }) {
					continue
				}
				row, column := piece.Place[0]-tides, piece.Place[1]
				fallen, want = fall.Marks[at], []string{fmt.Sprintf("0 Dealt at %d, %d", row, column)}
				for n, tide := range g.tides[:tides] {
					want = append(want, fmt.Sprintf("%d Moved to %d, %d", tide, row+n+1, column))
				}
				want = append(want, fmt.Sprintf("%d Fell", fall.Tick))
			}
		}
		v.open(pathOf(g.Recording) + "?tick=" + itoa(fall.Tick-1))
		v.Tap(browsertest.Eval[browsertest.Point](v.Page, `panes[0].renderer.toClient({x: %s / 100, y: %s / 100})`, fallen.At.X, fallen.At.Y))
		v.WaitText("#piece ol", "Fell")
		got := browsertest.Eval[[]string](v.Page, `[...document.querySelectorAll("#piece li")].map((item) =>
			new URL(item.firstChild.href).searchParams.get("tick") + " " + item.lastChild.data.split(":")[0])`)
		expect(t, "its history", strings.Join(got, "; "), strings.Join(want, "; "))
		v.CheckAccessibility()
		v.Screenshot("debugger-piece-" + name)
		v.Click("#piece li a")
		expect(t, "the tick of the deal", v.tick(), 0)
		expect(t, "the ring", "0 Dealt at "+strings.ReplaceAll(strings.Join(v.places("followed"), ""), ",", ", "), want[0])

		// A shot is chosen from the list.
		shot := g.turns[slices.IndexFunc(g.turns, func(turn replay.Turn) bool { return turn.Popped == 0 })]
		v.seek(shot.Tick - 1)
		v.Do(`{ const list = document.querySelector("#piece select"); list.selectedIndex = list.length - 1; list.dispatchEvent(new Event("change")); }`)
		v.WaitText("#piece ol", "Fired")
		v.WaitText("#piece ol", fmt.Sprintf("Landed at %d, %d", shot.Landed[0], shot.Landed[1]))
	})
}

func TestTheViewerRunsUntilAConditionHolds(t *testing.T) {
	testenv.Slow(t)
	s := start(t)
	g, v := uploadDebugged(t, s), signIn(t, s, laptop)
	v.AllowErrors("400")
	run := func(button, condition, answer string) {
		t.Helper()
		v.Do(`document.querySelector("#until").reset()`)
		v.Type("#until [name=where]", condition)
		v.Click(button)
		v.WaitText("#until [role=status]", answer)
	}
	v.open(pathOf(g.Recording))
	run("#run-on", "state.tide.rises >= 2", "It comes to hold at")
	expect(t, "the tick", v.tick(), g.tides[1])
	run("#run-on", "state.tide.rises >= 2", "It does not come to hold after this frame.")
	first := g.turns[slices.IndexFunc(g.turns, func(turn replay.Turn) bool { return turn.Popped > 0 })]
	run("#run-back", "turn.popped > 0 && before.score == 0", "It holds for turn "+itoa(first.Number))
	expect(t, "the turn", v.turn(), first.Number)
	run("#run-on", "turn.poped > 0", "did you mean turn.popped?")
	run("#run-on", "state.tyde > 0", "It is unknown all the way, since state.tyde is missing.")

	path := filepath.Join(t.TempDir(), "game.jsonl")
	must(0, os.WriteFile(path, []byte(servertest.Text(g.Recording)), 0o600))
	v.Go(s.URL + "/dashboard/open")
	v.Upload("main [name=file]", path)
	v.Click("main .primary")
	v.WaitVisible("#viewer")
	v.ready()
	run("#run-on", "state.tide.rises == 1", "It comes to hold at")
	expect(t, "the tick in an opened file", v.tick(), g.tides[0])
}

func TestANoteIsPinnedToAFrameForAColleague(t *testing.T) {
	testenv.Slow(t)
	s := start(t)
	g, v := uploadDebugged(t, s), signIn(t, s, browsertest.Phone)
	const text = "<b>Why</b> does this\nnot pop?"
	v.open(pathOf(g.Recording))
	v.seek(1234)
	v.Click("[data-tab=notes]")
	v.Do(`document.querySelector("#notes textarea").value = %s`, text)
	v.Click("#pin-note")
	v.WaitVisible("#notes.open blockquote")
	v.ready()
	expect(t, "the tick", v.tick(), 1234)
	v.CheckAccessibility()
	v.Screenshot("debugger-note")

	colleague := viewer{browsertest.Open(t, laptop), s}
	colleague.Go(s.SignInURL(s.ReadToken))
	colleague.open(pathOf(g.Recording))
	colleague.Click("[data-tab=notes]")
	expect(t, "the note", browsertest.Eval[string](colleague.Page, `document.querySelector("#notes blockquote").textContent`), text)
	expect(t, "a form for a reader", colleague.has("#notes form"), false)
	expect(t, "a mark on the timeline", colleague.has(".timeline .note"), true)
	colleague.Click("#notes a")
	expect(t, "the colleague's tick", colleague.tick(), 1234)

	v.Click("#notes [name=remove]")
	v.Wait(`document.querySelector("#notes") && !document.querySelector("#notes blockquote")`)
}

func TestNotesAreCheckedKeptPrivateAndDeletedWithTheirRecording(t *testing.T) {
	s := start(t)
	path := pathOf(uploadDebugged(t, s).Recording)
	notes := func() []string {
		return must(store.Collect(t.Context(), s.Store.Reader(), store.ScanOne[string], `SELECT text FROM frame_notes`))
	}
	for _, c := range []struct {
		token, form string
		status      int
	}{
		{s.Token, "tick=9&text=+secret%0D%0Awords%00+", http.StatusSeeOther},
		{s.Token, "tick=9&text=secret%0Awords", http.StatusSeeOther},
		{s.Token, "tick=9&text=+", http.StatusBadRequest},
		{s.Token, "tick=-1&text=a", http.StatusBadRequest},
		{s.Token, "tick=9&text=" + strings.Repeat("é", 1001), http.StatusBadRequest},
		{s.ReadToken, "tick=9&text=a", http.StatusForbidden},
	} {
		expect(t, c.form, s.Do(http.MethodPost, path+"/notes", c.token, c.form).Status, c.status)
	}
	expect(t, "the notes", strings.Join(notes(), "|"), "secret\nwords")

	s.Do(http.MethodPost, path+"/share", s.Token, "")
	link := must(store.Collect(t.Context(), s.Store.Reader(), store.ScanOne[string], `SELECT token FROM shares`))[0]
	expect(t, "a share link shows it", strings.Contains(s.Get("/share/"+link), "secret"), false)
	s.Do(http.MethodDelete, "/api/v1/recordings/"+filepath.Base(path), s.Token, "")
	expect(t, "notes left", len(notes()), 0)
}

func TestAProblemLeadsToTheBuildThatBroughtIt(t *testing.T) {
	testenv.Slow(t)
	s := start(t)
	// The game's third build traps, and so does the fourth, on which it is played.
	var builds []string
	for i, trapsAt := range []string{"99", "98", "4", "4"} {
		module := exampletest.EditedC(t, `"Merge"`, `"Merge `+itoa(i)+`"`, "  game.score += s.points;", "  if (largest_power() == "+trapsAt+") __builtin_trap();")
		builds = append(builds, replay.BuildID(module))
		expect(t, "adding a build", s.Do(http.MethodPost, "/api/v1/builds?revision=c0ffee"+itoa(i), s.Token, string(module)).Status, http.StatusCreated)
	}
	game, _, err := bot.Random.Play(t.Context(), must(s.Builds.Engine(t.Context(), builds[3])), replay.Start{Game: "merge", Seed: 1, Build: builds[3]}, bot.Options{})
	s.Upload(must(game, err))
	s.WaitIdle()
	onBothScreens(t, func(t *testing.T, name string, screen browsertest.Screen) {
		v := signIn(t, s, screen)
		v.Go(s.URL + "/dashboard/problems/1")
		v.Click(`a[href$="/bisect"]`)
		v.WaitText("#answer", "The change is in build "+builds[2][:8])
		v.WaitText("#answer", "c0ffee2")
		v.CheckAccessibility()
		v.Screenshot("bisect-" + name)
		v.Click("tr.failed a")
		v.WaitVisible("#viewer")
	})
}
