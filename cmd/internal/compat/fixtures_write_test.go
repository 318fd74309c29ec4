package compat

import (
	"bytes"
	"compress/gzip"
	_ "embed"
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/tidemark-replay/tidemark/cmd/internal/servertest"
	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/design/bot"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/dbtest"
	"github.com/tidemark-replay/tidemark/replay"
)

var newRelease = flag.String("write-fixtures", "", "add fixtures, under this name, of what this commit stores")

//go:embed testdata/storage.js
var storageScript string

var shortGame = bot.Options{LimitTicks: 15 * engine.TicksPerSecond}

// Between them these use every field that a level may have.
var levels = map[string]string{
	"marshfall": `{"name": "ledge", "columns": 8, "kinds": 4, "queue": [1, 3], "opening_rows": 5, "ram_share": 0.2,
 "rows": ["0 R - 1 1 - 2 2", " 3 - - 2 - - 0"],
 "tide": {"first": 6, "due": 2, "step": 0.5, "floor": 3},
 "templates": {"pinch_lane": 1, "wall_bank": 0, "scaffold_fall": 4, "scatter": 2}}`,
	"bubbletrouble": `{"name": "narrow", "columns": 6, "kinds": 3, "opening_rows": 3, "shots_per_row": 4, "shots_left": 2}`,
	"chimpchain": `{"name": "hook", "track": {"points": [[40, 60], [660, 60], [660, 500], [200, 500]], "round": 120},
 "shooter": [340, 280], "kinds": 5, "balls": 60, "speed": 28, "rush": {"speed": 300, "distance": 400},
 "clumping": 0.3, "diameter": 30, "shot_speed": 1000, "shot_range": 1200}`,
	"rail": `{"name": "split", "track": {"spiral": {"center": [360, 360], "outer": 320, "inner": 120, "turns": 2}},
 "shooter": [360, 360], "kinds": 4, "chain": [0, 1, 1, 2, 3, 3, 0, 2], "tail": 100, "gaps": [{"before": 3, "length": 64}],
 "queue": [1, 3], "speed": 30, "rollback_speed": 350}`,
}

func TestWriteFixtures(t *testing.T) {
	if *newRelease == "" {
		t.Skip("this runs only with -write-fixtures NAME")
	}
	r := &release{dir: filepath.Join(releases, *newRelease), HasTurnTables: true, Verdicts: map[string]replay.Verdict{}, Counts: map[string]counts{}}
	if err := os.Mkdir(r.dir, 0o755); err != nil {
		t.Fatalf("a release's fixtures are never changed: %v", err)
	}
	s := servertest.Start(t)
	r.Token, r.ReadToken = s.Token, s.ReadToken
	unfinished := r.addGames(t, s)
	r.addProblem(t, s)
	r.addPageGame(t, s)
	r.addLevels(t.Context(), s)
	r.addQuestions(t.Context(), s)
	r.addEntry(t, s)
	r.addTeam(t.Context(), s)
	s.WaitIdle()
	checkEveryTableHasRows(t, s)
	s.Stop()

	r.write(gzipped(must(os.ReadFile(s.Config.DB))), "tidemark.db.gz")
	postgres := dbtest.StartPostgreSQL(t)
	must(store.Move(t.Context(), s.Config.DB, postgres.Address(), func(string, int64, int64) {}))
	check(os.WriteFile(r.dumpPath(), []byte(gzipped([]byte(postgres.Dump()))), 0o600))

	s.Restart()
	s.Upload(unfinished)
	s.WaitIdle()
	for game := range levels {
		r.Counts[game] = countsOf(s, game)
	}
	r.writeOutbox(t, s)
	r.writeScores(t, s)
	r.write(string(must(json.MarshalIndent(r, "", "  ")))+"\n", "release.json")
}

func gzipped(data []byte) string {
	var zipped bytes.Buffer
	w := must(gzip.NewWriterLevel(&zipped, gzip.BestCompression))
	must(w.Write(data))
	check(w.Close())
	return zipped.String()
}

func (r *release) write(text string, name ...string) {
	check(os.MkdirAll(filepath.Dir(r.path(name...)), 0o755))
	check(os.WriteFile(r.path(name...), []byte(text), 0o600))
}

func (r *release) keep(name, text string, verdict replay.Verdict) {
	r.write(text, "recordings", name+".jsonl")
	r.Verdicts[name+".jsonl"] = verdict
}

func play(t *testing.T, s *servertest.Server, start replay.Start) *replay.Recording {
	start.Build = s.Builds.CurrentID()
	recording, _, err := bot.Casual.Play(t.Context(), s.Builds.Native, start, shortGame)
	check(err)
	return recording
}

// addGames stores each game on a built-in level and on a file's, and half of one more.
func (r *release) addGames(t *testing.T, s *servertest.Server) (unfinished *replay.Recording) {
	for game, level := range levels {
		r.write(level+"\n", "levels", game+".json")
		builtIn := play(t, s, replay.Start{Game: game, Seed: math.MaxUint64 - 1})
		custom := play(t, s, replay.Start{Game: game, Seed: 7, Level: must(replay.ReadLevel(strings.NewReader(level)))})
		s.Upload(builtIn, custom)
		r.keep(game, servertest.Text(builtIn), replay.Verified)
		r.keep(game+"-level", servertest.Text(custom), replay.Verified)
	}
	unfinished = play(t, s, replay.Start{Game: "marshfall", Seed: 8})
	for from := 0; from < 12; from += 4 {
		s.Upload(&replay.Recording{Start: unfinished.Start, Lines: unfinished.Lines[from : from+4]})
	}
	r.keep("unfinished", servertest.Text(unfinished), replay.Verified)
	r.Unfinished = "unfinished.jsonl"
	return unfinished
}

// addProblem stores a diverged game, and all that people can write about one.
func (r *release) addProblem(t *testing.T, s *servertest.Server) {
	const report, note = "these should have popped", "the score is off by one"
	recording := play(t, s, replay.Start{Game: "bubbletrouble", Seed: 9})
	end := &recording.Lines[len(recording.Lines)-1]
	end.Claim.Score++
	text := servertest.Text(recording) +
		fmt.Sprintf(`{"type":"report","n":%d,"tick":%d,"text":%q,"state":{},"unknown":[1.50]}`+"\n", len(recording.Lines)+1, end.Tick, report)
	if got := s.Post(servertest.Key, text); got.Status != http.StatusOK {
		t.Fatal(got)
	}
	r.keep("diverged", text, replay.Diverged)
	s.WaitIdle()

	viewer := "/dashboard/recordings/" + recording.Start.ID
	for path, form := range map[string]string{
		"/dashboard/problems/1/notes":  "text=" + note,
		"/dashboard/problems/1/status": "status=ignored",
		"/dashboard/reports/1/join":    "problem=1",
		viewer + "/share":              "",
	} {
		if got := s.Do(http.MethodPost, path, s.Token, form); got.Status != http.StatusSeeOther {
			t.Fatalf("%s: %+v", path, got)
		}
	}
	r.Pages = map[string][]string{
		"/dashboard/problems/1":                                       {report, note},
		"/dashboard?status=ignored":                                   {"/dashboard/problems/1"},
		regexp.MustCompile(`/share/[\w-]+`).FindString(s.Get(viewer)): {"diverged"},
	}
}

// writeOutbox plays in a browser that cannot upload, and keeps what it has stored.
func (r *release) writeOutbox(t *testing.T, s *servertest.Server) {
	page := withNoUploads(t)
	page.OpenGame(s.URL + "/play/marshfall?seed=10")
	page.Shoot(4)
	page.Do(storageScript)
	page.Wait(`dump(%s).then((d) => linesOf(d).includes('"turn":3'))`, s.URL)
	leaveTheGames(page, s)
	page.Do(storageScript)
	r.write(browsertest.Eval[string](page, `dump(%s).then((d) => JSON.stringify(d, null, 1))`, s.URL)+"\n", "outbox.json")
	r.write(browsertest.Eval[string](page, `dump(%s).then(linesOf)`, s.URL), "outbox.jsonl")
}

// writeScores is like writeOutbox, for a finished game: it has a best score, and an entry that waits.
func (r *release) writeScores(t *testing.T, s *servertest.Server) {
	page := withNoUploads(t)
	page.OpenGame(s.URL + "/play/bubbletrouble?seed=3")
	page.PlayToEnd()
	r.BestScore = page.Text("#over-score")
	page.Click(`#over [data-do="leaderboard"]`)
	page.Type("#nickname", "A bot")
	page.Keys(kb.Enter)
	page.WaitText("#entry-status", "saved on this device")
	leaveTheGames(page, s)
	page.Do(storageScript)
	r.write(browsertest.Eval[string](page, `dump(%s).then(JSON.stringify)`, s.URL)+"\n", "scores.json")
}

func withNoUploads(t *testing.T) *browsertest.Page {
	page := browsertest.Open(t, browsertest.Phone)
	page.Inject(`const real = fetch; fetch = (url, o) => o?.method === "POST" ? Promise.reject(new TypeError("offline")) : real(url, o)`)
	return page
}
