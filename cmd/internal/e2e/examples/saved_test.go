package examples

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/tidemark-replay/tidemark/cmd/internal/servertest"
	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/design/bot"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/exampletest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
	"github.com/tidemark-replay/tidemark/replay"
)

// slideRound slides in each direction, so many times.
func slideRound(p *browsertest.Page, times int) {
	p.Wait(`document.querySelector("#level").length`)
	for _, key := range strings.Repeat(kb.ArrowLeft+kb.ArrowUp+kb.ArrowRight+kb.ArrowDown, times) {
		p.Keys(string(key))
		pause(p, browsertest.LongFrame)
	}
}

func TestMergeGoesOnFromASavedGame(t *testing.T) {
	testenv.Slow(t)
	s := publish(t, "merge", exampletest.Folder(t, "merge"), exampletest.C(t))
	p := s.open()
	slideRound(p, 2)
	saved := browsertest.Eval[int64](p, `+document.querySelector("#score").value`)
	// A page that unloads may cut off its last write to the outbox.
	browsertest.Until(t, "the last turn to arrive", func() bool {
		pause(p, browsertest.LongFrame)
		s.WaitIdle()
		games := must(s.Store.List(t.Context(), store.Filter{}, "", 1)).Recordings
		return len(games) > 0 && games[0].Score == saved
	})
	p.Go(s.address + "/")
	slideRound(p, 1)
	p.Click("#again")
	summary := s.ended(engine.Quit)
	recording := must(must(s.Store.Load(t.Context(), summary.ID)).Recording())
	if saved == 0 || summary.Verdict != replay.Verified || summary.Level != "quick" || len(recording.Start.SavedState) == 0 || recording.Lines[0].Tick != 0 {
		t.Fatalf("after %d points the game is %+v:\n%s", saved, summary, servertest.Text(recording))
	}
	first := recording.Lines[1].Claim
	points := first.Score - saved
	s.checkCounted(summary, points)

	v := s.signIn()
	for _, path := range []string{"/dashboard/recordings/" + summary.ID, s.share(summary.ID)} {
		s.view(v, path+"?turn=1")
		v.WaitText(".title", "from a saved state")
		v.WaitText(".verdict", "erified")
		s.expect("the page", textOf(s.Get(path)), fmt.Sprintf("A saved state with %d points", saved))
		v.Click("[name=best]")
		v.Wait(`panes[0].frame.best?.playerPoints === %s && panes[0].frame.status.score === %s`, points, saved)
		v.Keys(kb.End)
		v.Wait(`panes[0].frame.status.score === %s && panes[0].frame.status.tick === %s`, summary.Score, summary.Ticks)
		v.Keys(kb.Home)
		v.Wait(`panes[0].frame.status.score === %s && panes[0].frame.status.tick === 0`, saved)
	}
	s.look(v, "saved")
}

// checkCounted expects a resumed game beside the one that it was saved from, on one revision.
func (s *site) checkCounted(resumed store.Summary, firstPoints int64) {
	t := s.t
	t.Helper()
	rows := must(csv.NewReader(strings.NewReader(s.Get("/dashboard/export/turns.csv?game=merge"))).ReadAll())
	cell := func(row []string, name string) string { return row[slices.Index(rows[0], name)] }
	first := slices.IndexFunc(rows, func(row []string) bool { return slices.Contains(row, resumed.ID) })
	if row := rows[first]; cell(row, "turn") != "1" || cell(row, "points") != fmt.Sprint(firstPoints) {
		t.Errorf("the first turn scored %d, and is exported as\n%q\n%q", firstPoints, rows[0], row)
	}
	if slices.ContainsFunc(rows[1:], func(row []string) bool { return cell(row, "revision") != cell(rows[1], "revision") }) {
		t.Errorf("the level has more than one revision: %q", rows)
	}
	var figures struct{ Games, Score int64 }
	if err := json.Unmarshal([]byte(s.Get("/api/v1/analytics?game=merge&level=quick")), &figures); err != nil || figures.Games != 2 || figures.Score != resumed.Score {
		t.Errorf("analytics has %+v (%v), want 2 games with %d points between them", figures, err, resumed.Score)
	}
}

func TestASavedStateThatIsRefused(t *testing.T) {
	folder, module := t.TempDir(), exampletest.C(t)
	page := `<!doctype html><link rel="icon" href="data:,"><script type="module">
		import { loadGame } from "http://127.0.0.1:8080/host/game.js";
		window.game = await loadGame("merge.wasm", null);
	</script>`
	if err := os.WriteFile(filepath.Join(folder, "index.html"), []byte(page), 0o600); err != nil {
		t.Fatal(err)
	}
	s := publish(t, "merge", folder, module)
	p := s.open()
	p.Wait(`window.game`)
	p.Do(`window.save = game.save()`)
	const emptyObject = "tidemark-state-1:CAA="
	for change, want := range map[string]string{
		`{}`:                                  "",
		`{savedState: "` + emptyObject + `"}`: "EngineRefusal: the saved state cannot be restored: ",
		`{savedState: "CAA="}`:                "EngineRefusal: the saved state cannot be restored: it is damaged, or over 64 KB",
		`{savedState: {tick: 1}}`:             "EngineRefusal: the saved state cannot be restored: it is damaged, or over 64 KB",
	} {
		got := browsertest.Eval[string](p, `(() => { try { game.start({...save, ...`+change+`}); return ""; } catch (error) { return String(error); } })()`)
		if !strings.HasPrefix(got, want) || want == "" && got != "" {
			t.Errorf("%s gave %q, want %q", change, got, want)
		}
	}

	recording := s.play(module, bot.Greedy, 1, nil)
	text := strings.Replace(servertest.Text(recording), `"seed"`, `"saved_state":"`+emptyObject+`","seed"`, 1)
	if got := s.Post(servertest.Key, text); got.Status != http.StatusOK {
		t.Fatalf("the upload got %+v", got)
	}
	const refusal = "he saved state cannot be restored: "
	if got := s.Summary(recording.Start.ID); got.Verdict != replay.Unchecked || !strings.Contains(got.Sentence, refusal) {
		t.Errorf("the game is %s: %s", got.Verdict, got.Sentence)
	}
	s.expect("the viewer", textOf(s.Get("/dashboard/recordings/"+recording.Start.ID)), refusal)
}
