package dashboard

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/tidemark-replay/tidemark/cmd/internal/builtin"
	"github.com/tidemark-replay/tidemark/cmd/internal/servertest"
	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
	"github.com/tidemark-replay/tidemark/replay"
)

// piecesOf is a function in JavaScript that gives a scene's pieces by id.
const piecesOf = `((scene) => Object.fromEntries(scene.pieces.map(({id, kind, place}) => [id, {kind, place: place.join()}])))`

type board map[string]struct {
	Kind  int
	Place string
}

type seenFrame struct {
	Tick   int64
	Pieces board
}

// watch keeps in window.seen what a player's page draws from now on.
func watch(p *browsertest.Page) {
	p.Do(`import(new URL("../draw/renderer.js", document.querySelector("script[type=module]").src)).then(({Renderer}) => {
		const draw = Renderer.prototype.draw;
		window.seen = [];
		Renderer.prototype.draw = function (frame) {
			seen.push({tick: frame.status.tick, pieces: ` + piecesOf + `(frame.scene)});
			window.renderer = this;
			draw.call(this, frame);
		};
	})`)
	p.Advance(16*time.Millisecond, browsertest.LongFrame)
}

func (v viewer) board() board {
	return browsertest.Eval[board](v.Page, `playhead.shown.then(() => `+piecesOf+`(panes[0].frame.scene))`)
}

// uploaded waits until the newest recording of a game is as wanted.
func uploaded(t *testing.T, s *servertest.Server, game string, wanted func(store.Summary) bool) (found store.Summary) {
	t.Helper()
	browsertest.Until(t, "the upload of "+game, func() bool {
		for _, found = range must(s.Store.List(t.Context(), store.Filter{Game: game}, "", 1)).Recordings {
			return wanted(found)
		}
		return false
	})
	return s.Summary(found.ID)
}

// aimAndShoot is a careful player's shot: the guide is drawn before the release.
func aimAndShoot(p *browsertest.Page, at browsertest.Point) {
	p.Down(at)
	p.Advance(16*time.Millisecond, browsertest.LongFrame)
	p.Up(at)
	p.Advance(time.Second, browsertest.LongFrame)
}

// playWell makes the engine's best shots, without swapping, through the pointer.
func playWell(t *testing.T, p *browsertest.Page, game string, seed uint64, shots int) {
	recorder := must(replay.NewRecorder(t.Context(), builtin.Native(), replay.Start{Game: game, Seed: seed}, replay.Options{}))
	defer recorder.Finish() //nolint:errcheck // only the moves were wanted
	for range shots {
		must(0, recorder.Advance(browsertest.Eval[int64](p, `seen.at(-1).tick`)+engine.TicksPerFrame))
		moves := slices.DeleteFunc(must(recorder.Moves()), func(m engine.Move) bool { return len(m.Inputs) > 1 || len(m.Path) < 2 })
		if len(moves) == 0 {
			p.Advance(time.Second, browsertest.LongFrame)
			continue
		}
		move := engine.BestMove(moves)
		must(0, recorder.Input(move.Inputs[0]))
		from, to := move.Path[0], move.Path[1]
		towards := func(a, b engine.Length) float64 { return float64(a+(b-a)*9/10) / float64(engine.Pixel) }
		aimAndShoot(p, browsertest.Eval[browsertest.Point](p, `renderer.toClient({x: %s, y: %s})`, towards(from.X, to.X), towards(from.Y, to.Y)))
	}
}

func ended(r store.Summary) bool { return r.Ended }

func TestALostGameShowsTheCellsThatThePlayerSaw(t *testing.T) {
	testenv.Slow(t)
	const seed = "18446744073709551615"
	s := start(t)
	player := browsertest.Open(t, browsertest.Phone)
	player.OpenGame(s.URL + "/play/marshfall?seed=" + seed)
	watch(player)
	playWell(t, player, "marshfall", math.MaxUint64, 12)
	player.PlayToEnd()
	seen := browsertest.Eval[[]seenFrame](player, `seen`)
	summary := uploaded(t, s, "marshfall", ended)
	player.Close()

	v := signIn(t, s, laptop)
	v.Go(s.URL + "/dashboard/recordings?outcome=lost&seed=" + seed)
	expect(t, "the list's verdict", v.Text(".recording .verdict"), "verified")
	v.Click(".recording .row-link")
	v.ready()
	expect(t, "the viewer's verdict", v.Text(".verdict"), "verified")

	lines := must(must(s.Store.Load(t.Context(), summary.ID)).Recording()).Lines
	i := slices.IndexFunc(lines, func(l replay.Line) bool { return l.Claim.Popped > 0 && l.Claim.Fallen > 0 })
	if i < 0 {
		t.Fatal("no turn both popped and dropped pieces; choose another seed")
	}
	turn, settled := lines[i].Claim, lines[i].Tick
	j := slices.IndexFunc(seen, func(f seenFrame) bool { return f.Tick >= settled })
	before, after := seen[j-1], seen[j]
	landed := itoa(turn.Landed[0]) + "," + itoa(turn.Landed[1])
	gone := []string{landed}
	for id, piece := range before.Pieces {
		if _, stays := after.Pieces[id]; !stays {
			gone = append(gone, piece.Place)
		}
	}
	slices.Sort(gone)

	expectTheTurn := func(how string) {
		t.Helper()
		expect(t, how+": turn", v.turn(), turn.Turn)
		popped, fallen := v.places("popped"), v.places("fallen")
		expect(t, how+": cells marked as fallen", len(fallen), turn.Fallen)
		expect(t, how+": landing", strings.Join(v.places("landed"), " "), landed)
		if diff := cmp.Diff(gone, slices.Sorted(slices.Values(append(popped, fallen...)))); diff != "" {
			t.Errorf("%s: the cells that went (-player +viewer):\n%s", how, diff)
		}
		if diff := cmp.Diff(before.Pieces, v.board()); diff != "" {
			t.Errorf("%s: the board before (-player +viewer):\n%s", how, diff)
		}
	}
	for range turn.Turn {
		v.Keys("]")
	}
	expectTheTurn("stepping forward")
	v.Screenshot("played-marshfall")
	v.Click("#next-tick")
	if diff := cmp.Diff(after.Pieces, v.board()); diff != "" {
		t.Errorf("the board after (-player +viewer):\n%s", diff)
	}
	v.Click("#prev-tick")
	expectTheTurn("a tick back")
	v.Click("#next-turn")
	expect(t, "the next turn", v.turn(), turn.Turn+1)
	v.Click("#prev-turn")
	expectTheTurn("a turn back")
	v.WaitText("#turn-reading", "Made by touch. It went where the guide showed.")

	for _, frame := range seen {
		if v.seek(frame.Tick); !cmp.Equal(frame.Pieces, v.board()) {
			t.Fatalf("tick %d (-player +viewer):\n%s", frame.Tick, cmp.Diff(frame.Pieces, v.board()))
		}
	}

	v.Click("[name=screen]")
	v.Wait(`panes[0].canvas.width === 360 && panes[0].canvas.height === 640`)
	v.Screenshot("player-screen")
}

func TestEachGameIsPlayedAndFoundVerified(t *testing.T) {
	testenv.Slow(t)
	s := start(t)
	v := signIn(t, s, laptop)
	for game, overlays := range map[string][]string{
		"bubbletrouble": {"path", "landed", "popped"},
		"chimpchain":    {"path", "contact", "hit", "side", "landed", "popped", "head"},
		"rail":          {"path", "contact", "hit", "side", "landed", "popped", "head"},
	} {
		player := browsertest.Open(t, browsertest.Phone)
		player.OpenGame(s.URL + "/play/" + game + "?seed=7")
		watch(player)
		player.Advance(3*time.Second, browsertest.LongFrame)
		playWell(t, player, game, 7, 8)
		player.Advance(2*time.Second, browsertest.LongFrame)
		player.Keys("r")
		player.Click(`[data-do="end"]`)
		summary := uploaded(t, s, game, ended)
		player.Close()

		v.open("/dashboard/recordings/" + summary.ID)
		expect(t, game+": verdict", v.Text(".verdict"), "verified")
		if summary.Turns < 5 {
			t.Fatalf("%s: only %d turns were played", game, summary.Turns)
		}
		for number := 1; number <= summary.Turns; number++ {
			v.Keys("]")
			expect(t, game+": turn", v.turn(), number)
			expect(t, game+": a fair shot is called odd", v.has("#turn-reading.odd"), false)
			drawn := browsertest.Eval[[]string](v.Page, `panes[0].marks.map(({role}) => role)`)
			if slices.Contains(drawn, "popped") {
				v.Screenshot("played-" + game)
			}
			overlays = slices.DeleteFunc(overlays, func(role string) bool { return slices.Contains(drawn, role) })
		}
		expect(t, game+": overlays never drawn", strings.Join(overlays, " "), "")
	}
}

func TestAReportLeadsToItsFrameAndToATest(t *testing.T) {
	testenv.Slow(t)
	const text = `<img src=x onerror="window.ran = true"> these </script> should have popped`
	s := start(t)
	player := browsertest.Open(t, browsertest.Phone)
	player.OpenGame(s.URL + "/play/marshfall?seed=3")
	watch(player)
	player.Shoot(4)
	player.Click(`[data-do=report]`)
	player.Type("#report-text", text)
	player.Click("#report-picture")
	player.Click("#report-form .primary")
	reference := player.Text("#report-reference")
	last := browsertest.Eval[seenFrame](player, `seen.at(-1)`)
	uploaded(t, s, "marshfall", func(r store.Summary) bool { return r.Reports > 0 })

	v := signIn(t, s, laptop)
	v.Type("#search", reference)
	v.Keys("\r")
	v.ready()
	expect(t, "the tick opened", v.tick(), last.Tick)
	expect(t, "the report", v.Text(".report blockquote"), text)
	expect(t, "its markup ran", browsertest.Eval[bool](v.Page, `"ran" in window`), false)
	expect(t, "marks of the spot", len(v.places("spot")), 1)
	v.WaitText("article.report", "exactly the rerun’s state")
	v.Wait(`document.querySelector(".capture img").naturalWidth > 100`)
	v.Screenshot("report")

	v.catchDownloads()
	v.AllowErrors(`status of 422 .*/test\.go`)
	v.Click("#test-button")
	v.Click("#shrunk")
	v.WaitText("#test [role=status]", "Nothing fails")
	v.Type("#test [name=popped]", "13")
	v.Click("#shrunk")
	v.WaitText("#test [role=status]", "Saved marshfall_")
	v.Wait(`saved[0].includes('"type":"expect"') && saved[0].includes('"popped":13') && saved[0].includes("func TestMarshfall_")`)
	v.Screenshot("go-test")
}

func TestTakingOverPlaysOnFromTheFrame(t *testing.T) {
	testenv.Slow(t)
	s := start(t)
	recording := s.Play("marshfall", 5)
	s.Upload(recording)
	v := signIn(t, s, laptop)
	v.HoldClock()
	v.open(pathOf(recording) + "?tick=" + itoa(turnLine(recording, 6).Tick))
	v.Click("#take-over")
	v.WaitForGame()
	if v.has("dialog[open]") {
		v.Click("dialog[open] .primary")
	}
	v.Shoot(2)
	v.Keys("r")

	fork := uploaded(t, s, "marshfall", func(r store.Summary) bool { return r.Sandbox == "takeover" && r.Ended })
	expect(t, "verdict", fork.Verdict, replay.Verified)
	expect(t, "turns", fork.Turns, 8)
	forked := must(must(s.Store.Load(t.Context(), fork.ID)).Recording())
	expect(t, "parent", forked.Start.Parent, recording.Start.ID)
	expect(t, "the state at the fork", turnLine(forked, 6).Claim.Hash, turnLine(recording, 6).Claim.Hash)
}
