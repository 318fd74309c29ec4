package examples

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidemark-replay/tidemark/cmd/internal/server"
	"github.com/tidemark-replay/tidemark/cmd/internal/servertest"
	"github.com/tidemark-replay/tidemark/internal/design/bot"
	"github.com/tidemark-replay/tidemark/internal/problem"
	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/exampletest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
	"github.com/tidemark-replay/tidemark/internal/turntable"
	"github.com/tidemark-replay/tidemark/replay"
)

// example is a game with the words that its pages must have.
type example struct {
	game   string
	module func(testing.TB) []byte
	// place and count are its titles for the measures landed and popped.
	turn, place, count, levelField string
}

var examples = []example{
	{"merge", exampletest.C, "slide", "Largest join", "Tiles joined", "One of 8, 16, 32"},
	{"sweep", exampletest.Go, "dig", "Cell dug", "Cells opened", "A whole number from 1 to 72."},
}

// edits make a turn line diverge in each way that has its own sentence. Neither example
// has the measure "piece".
var edits = map[string]func(*replay.Line){
	"piece":  func(l *replay.Line) { l.Claim.Piece, l.Claim.Has = 3, l.Claim.Has|replay.FieldPiece },
	"landed": func(l *replay.Line) { l.Claim.Landed = nil },
	"popped": func(l *replay.Line) { l.Claim.Popped++ },
	"tick":   func(l *replay.Line) { l.Tick-- },
}

// play returns a bot's game on a stored build. Unless edit is nil, it changes the first
// turn that has a place.
func (s *site) play(module []byte, b bot.Bot, seed uint64, edit func(*replay.Line)) *replay.Recording {
	s.t.Helper()
	start := replay.Start{Game: s.game, Seed: seed, Build: replay.BuildID(module)}
	recording, _, err := b.Play(s.t.Context(), must(s.Builds.Engine(s.t.Context(), start.Build)), start, bot.Options{})
	if err != nil {
		s.t.Fatal(err)
	}
	if edit != nil {
		edit(&recording.Lines[slices.IndexFunc(recording.Lines, func(l replay.Line) bool { return len(l.Claim.Landed) > 0 })])
	}
	return recording
}

// games is what fill stores: the ids of a verified game, a reported one, and one that
// diverges in each of the edits.
type games struct {
	verified, reported string
	diverged           map[string]string
}

func (s *site) fill(module []byte) games {
	s.t.Helper()
	stored := games{diverged: map[string]string{}}
	// The charts of move quality need a turn that is in their sample.
	seed := uint64(0)
	for sampled := false; seed < 8 || !sampled; seed++ {
		recording := s.play(module, []bot.Bot{bot.Greedy, bot.Random}[seed%2], seed, nil)
		first, inSample := turntable.Sample(recording.Start.ID)
		sampled = sampled || inSample && slices.ContainsFunc(recording.Lines, func(l replay.Line) bool { return l.Claim.Turn > first })
		s.Upload(recording)
		if seed == 0 {
			stored.verified = recording.Start.ID
		}
	}
	for name, edit := range edits {
		seed++
		recording := s.play(module, bot.Greedy, seed, edit)
		s.Upload(recording)
		stored.diverged[name] = recording.Start.ID
	}
	reported := s.play(module, bot.Greedy, seed+1, nil)
	last := reported.Lines[len(reported.Lines)-1]
	report := fmt.Sprintf(`{"type":"report","n":%d,"tick":%d,"turn":1,"text":"this looks wrong"}`+"\n", last.N+1, last.Tick)
	if got := s.Post(servertest.Key, servertest.Text(reported)+report); got.Status != http.StatusOK {
		s.t.Fatalf("the report got %+v", got)
	}
	stored.reported = reported.Start.ID
	s.WaitIdle()
	return stored
}

func TestTheExamplesAreSpokenOfInTheirOwnWords(t *testing.T) {
	for _, e := range examples {
		t.Run(e.game, func(t *testing.T) {
			module, turnLog := e.module(t), new(bytes.Buffer)
			s := publish(t, e.game, exampletest.Folder(t, e.game), module, func(c *server.Config) { c.TurnLog = turnLog })
			stored := s.fill(module)
			s.checkPages(e, stored)
			s.checkExport()
			s.Stop()
			s.checkCommands(e, stored)
			s.checkWords("the turn log", turnLog.String())
			s.expect("the turn log", turnLog.String(), " "+strings.ReplaceAll(strings.ToLower(e.count), " ", "_")+"=")
		})
	}
}

func (s *site) expect(where, text string, parts ...string) {
	s.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			s.t.Errorf("%s lacks %q:\n%.3000s", where, part, text)
		}
	}
}

func (s *site) checkPages(e example, stored games) {
	const viewer, analytics = "/dashboard/recordings/", "/dashboard/analytics"
	game, lower := "?game="+e.game, strings.ToLower
	want := map[string][]string{
		"/dashboard":                       {"“" + e.place + "” differs", "“" + e.count + "” differs", "A " + e.turn + " settles"},
		"/dashboard/reports/1":             {"this looks wrong"},
		"/dashboard/lab" + game:            {"best " + e.turn, e.levelField},
		viewer + stored.verified:           {e.place, e.count, "best " + e.turn, lower(e.place) + " at row"},
		viewer + stored.reported:           {"this looks wrong"},
		viewer + stored.diverged["piece"]:  {"a measure that this game lacks"},
		viewer + stored.diverged["tick"]:   {"the player's " + e.turn + " settled"},
		viewer + stored.diverged["landed"]: {"for “" + e.place + "” the player's " + e.turn + " gave no"},
		viewer + stored.diverged["popped"]: {"for “" + e.count + "”", lower(e.count) + " differs"},
		analytics + "/heatmaps" + game:     {e.place},
		analytics + "/facts" + game:        {e.count + " a turn"},
		analytics + "/quality" + game:      {"Matched the best " + e.turn},
		analytics + "/turns" + game:        {e.place, e.count},
	}
	var from []string
	for address := range want {
		from = append(from, address)
	}
	pages := s.walk(from...)
	for address, parts := range want {
		s.expect(address, pages[address], parts...)
	}
	for _, route := range []string{"check", "playtest"} {
		answer := s.Do(http.MethodPost, "/dashboard/lab/"+route+game+"&games=2&bot=random&build="+s.Summary(stored.verified).Build, s.Token, "{}")
		s.expect("the lab's "+route, answer.Body, "danger")
		pages["the lab's "+route] = textOf(answer.Body)
	}
	pages["a refused test"] = textOf(s.Do(http.MethodGet, viewer+stored.verified+"/test.go?turn=1&landed=x", s.Token, "").Body)
	for address, text := range pages {
		s.checkWords(address, text)
		if strings.HasPrefix(address, analytics) && regexp.MustCompile(`(?i)(piece|tile|cell) played|nothing to map`).MatchString(text) {
			s.t.Errorf("%s has a chart of what the game lacks", address)
		}
	}
	if len(pages) < 2*len(want) {
		s.t.Errorf("the walk found only %d pages", len(pages))
	}
}

// checkExport checks that the columns which do not apply to an example are there, and null.
func (s *site) checkExport() {
	s.t.Helper()
	rows := must(csv.NewReader(strings.NewReader(s.Get("/dashboard/export/turns.csv?players=all&game=" + s.game))).ReadAll())
	for name, wantValues := range map[string]bool{"piece": false, "missed": false, "fallen": false, "landed_row": true, "popped": true} {
		column := slices.Index(rows[0], name)
		if column < 0 || slices.ContainsFunc(rows[1:], func(row []string) bool { return row[column] != "" }) != wantValues {
			s.t.Errorf("the export's column %s is number %d, and whether it has values should be %v", name, column, wantValues)
		}
	}
}

// run runs a command on the site's database, and returns all that it prints.
func (s *site) run(args ...string) string {
	cmd := exec.CommandContext(s.t.Context(), must(os.Executable()), append(args, "--db", s.Config.DB)...)
	cmd.Env = append(os.Environ(), asProgram+"=1")
	output, _ := cmd.CombinedOutput() // a finding has the status 1, and the callers check the text
	return string(output)
}

func (s *site) checkCommands(e example, stored games) {
	// A script's lines are in the recording format, whose field names are fixed.
	scriptLine := regexp.MustCompile(`(?m)^\{"type".*$`)
	folder := s.t.TempDir()
	for _, c := range []struct {
		args []string
		want string
	}{
		{[]string{"playtest", "--game", e.game, "--games", "1", "--out", folder}, "reading"},
		{[]string{"verify", folder}, "verified"},
		{[]string{"impact", folder}, "same"},
		{[]string{"replay", stored.verified}, strings.ToLower(e.count)},
		{[]string{"replay", stored.diverged["landed"]}, "for “" + e.place + "”"},
		{[]string{"replay", stored.diverged["piece"]}, "a measure that this game lacks"},
		{[]string{"test", stored.diverged["popped"]}, "for “" + e.count + "”"},
		{[]string{"test", stored.reported, "--turn", "1", "--landed", "3,3", "--popped", "99"}, "“" + e.count + "” was"},
		{[]string{"shrink", stored.verified}, "--popped (" + e.count + ")"},
	} {
		where, output := strings.Join(c.args, " "), s.run(c.args...)
		s.expect(where, output, c.want)
		s.checkWords(where, scriptLine.ReplaceAllString(output, ""))
		if strings.Contains(output, `"fallen"`) || strings.Contains(output, `"piece"`) {
			s.t.Errorf("%s expects a measure that the game lacks:\n%s", where, output)
		}
	}
	s.expect("replay --json", s.run("replay", stored.verified, "--json"), `"piece":null,"landed":[`, `"fallen":null`)
	s.expect("a stated fall", s.run("test", stored.verified, "--turn", "1", "--fallen", "1"), `have no measure "fallen"`)
}

func TestAnOlderBuildAndItsProblemsTakeTheNewestWords(t *testing.T) {
	folder := exampletest.Folder(t, "merge")
	source := filepath.Join(t.TempDir(), "merge.c")
	undescribed := strings.Replace(string(must(os.ReadFile(filepath.Join(folder, "merge.c")))), "  write_words();\n", "", 1)
	if err := os.WriteFile(source, []byte(undescribed), 0o600); err != nil {
		t.Fatal(err)
	}
	old := exampletest.Clang(t, source)
	s := publish(t, "merge", folder, old)
	inbox, ctx := problem.NewInbox(s.Store), t.Context()
	first := s.play(old, bot.Greedy, 1, edits["landed"])
	s.Upload(first, s.play(old, bot.Greedy, 2, nil))
	s.WaitIdle()
	if got := must(inbox.Problem(ctx, 1)); got.Title != "A move landed elsewhere than in the rerun" {
		t.Errorf("with no description the title is %q", got.Title)
	}
	s.expect("the heatmaps", s.Get("/dashboard/analytics/heatmaps?game=merge"), "Landings")
	if inbox.AddNote(ctx, 1, "seen on a tablet") != nil || inbox.SetStatus(ctx, problem.Ignored, 1) != nil {
		t.Fatal("the problem cannot be triaged")
	}

	described := exampletest.C(t)
	s.add(described)
	s.expect("another game's filters", s.Get("/dashboard/analytics/levels?game=rail"), `<option value="merge"`)
	s.Upload(s.play(old, bot.Greedy, 3, edits["landed"]))
	s.WaitIdle()
	if got := must(inbox.Problem(ctx, 1)); got.Title != "“Largest join” differs from the rerun’s" || got.Status != problem.Ignored || got.Recordings != 2 {
		t.Errorf("the problem became %+v", got)
	}
	for address, text := range s.walk("/dashboard/recordings/"+first.Start.ID, "/dashboard/analytics/heatmaps?game=merge") {
		// A stored sentence keeps its words until its recording is rerun.
		if strings.HasPrefix(address, "/dashboard/analytics") || strings.Contains(address, first.Start.ID+"?turn") {
			s.checkWords(address, text)
		}
	}
	s.checkExport()
	s.expect("replay", s.run("replay", first.Start.ID), "for “Largest join”")

	s.Upload(s.play(described, bot.Greedy, 4, edits["landed"]))
	if err := s.Maintenance.Reindex(ctx); err != nil {
		t.Fatal(err)
	}
	s.WaitIdle()
	page := textOf(s.Get("/dashboard/problems/1"))
	s.expect("the problem's page", page, "seen on a tablet", "“Largest join” differs")
	s.checkWords("the problem's page after a reindex", page)
	if got := must(inbox.Problem(ctx, 1)); got.Recordings != 3 || got.Status != problem.Ignored {
		t.Errorf("after a reindex the problem is %+v", got)
	}
}

func TestTheExamplesLookLikeTheirGamesInTheDashboard(t *testing.T) {
	testenv.Slow(t)
	const shownText = `document.querySelector("main").innerText`
	// Each colour is that of something on each game's board at its second turn.
	colours := map[string][3]int{"merge": {0x8f, 0xe3, 0xff}, "sweep": {0x9e, 0xd3, 0x5a}}
	for _, e := range examples {
		t.Run(e.game, func(t *testing.T) {
			module := e.module(t)
			s := publish(t, e.game, exampletest.Folder(t, e.game), module)
			stored := s.fill(module)
			p := browsertest.Open(t, browsertest.Desktop)
			p.Go(s.SignInURL(s.Token))
			p.Go(s.URL + "/dashboard/recordings/" + stored.verified + "?turn=2")
			p.Wait(`document.querySelector("#viewer").dataset.turn === "2"`)
			p.Click("[name=best]")
			p.WaitText("#turn-best", "Best "+e.turn)
			s.checkWords("the viewer", browsertest.Eval[string](p, shownText))
			p.Wait(`((colour) => {
				const canvas = document.querySelector("#viewer canvas");
				const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
				return data.some((_, i) => i %% 4 === 0 && colour.every((part, j) => data[i + j] === part));
			})(%s)`, colours[e.game])
			s.look(p, "described-viewer")
			for name, address := range map[string]string{
				"problem": "problems/1", "lab": "lab?game=" + e.game, "heatmaps": "analytics/heatmaps", "turns": "analytics/turns",
			} {
				p.Go(s.URL + "/dashboard/" + address)
				if name == "lab" {
					p.Wait(`((canvas) => new Set(canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data).size > 8)(document.querySelector("#picture canvas"))`)
					p.Click("#reference summary")
				}
				s.checkWords(address, browsertest.Eval[string](p, shownText))
				s.look(p, "described-"+name)
			}
		})
	}
}
