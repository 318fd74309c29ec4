package compat

import (
	"archive/zip"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidemark-replay/tidemark/cmd/internal/cli"
	"github.com/tidemark-replay/tidemark/cmd/internal/servertest"
	"github.com/tidemark-replay/tidemark/internal/alert"
	"github.com/tidemark-replay/tidemark/internal/design/bot"
	leveldata "github.com/tidemark-replay/tidemark/internal/design/levels"
	"github.com/tidemark-replay/tidemark/internal/explore"
	"github.com/tidemark-replay/tidemark/internal/explore/saved"
	"github.com/tidemark-replay/tidemark/internal/leaderboard"
	"github.com/tidemark-replay/tidemark/internal/news"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/team"
	"github.com/tidemark-replay/tidemark/replay"
)

// This file puts something of each feature in a new release's database, and notes a page that shows it.

func (r *release) addPageGame(t *testing.T, s *servertest.Server) {
	dir, archive := t.TempDir(), must(zip.OpenReader("../e2e/pagegames/testdata/released/v3.zip"))
	defer archive.Close()
	check(os.CopyFS(dir, archive))
	if status := cli.Main([]string{"engine", "add", filepath.Join(dir, "build"), "--db", s.Config.DB, "--chromium", "off"}); status != 0 {
		t.Fatalf("engine add ended with %d", status)
	}
	visit := must(os.ReadFile(filepath.Join(dir, "visit.jsonl")))
	if status := cli.Main([]string{"import", filepath.Join(dir, "visit.jsonl"), "--db", s.Config.DB, "--chromium", "off"}); status != 0 {
		t.Fatalf("import ended with %d", status)
	}
	start := must(replay.Read(strings.NewReader(string(visit)))).Start
	r.Pages["/api/v1/recordings/"+start.ID] = []string{strings.Split(string(visit), "\n")[1]}
	r.Pages["/dashboard/recordings/"+start.ID] = []string{start.Build}
	r.Pages["/api/v1/builds"] = []string{start.Build}
}

func (r *release) addLevels(ctx context.Context, s *servertest.Server) {
	publish := func(game string, share int) {
		must(s.Publisher.Publish(ctx, game, must(replay.ReadLevel(strings.NewReader(levels[game]))), share, leveldata.AnyVersion))
	}
	publish("chimpchain", leveldata.Everyone)
	publish("rail", 50)
	must(leveldata.Drafts{Store: s.Store, Game: "marshfall"}.Save(ctx, leveldata.Edit{Draft: "endless", Text: `{"name": "endless", "kinds": 4} // half done`}))
	r.Pages["/dashboard/levels?game=chimpchain"] = []string{"hook", "live"}
	r.Pages["/dashboard/levels/trial?game=rail&level=split"] = []string{"50% of players"}
	r.Pages["/dashboard/lab?game=marshfall"] = []string{"half done"}
}

func (r *release) addQuestions(ctx context.Context, s *servertest.Server) {
	for name, query := range map[string]url.Values{
		"Big falls": {"game": {"marshfall"}, "where": {"turn.fallen >= 500"}},
		"Two steps": {"game": {"rail"}, "kind": {"funnel"}, "step": {"turn.turn == 1", "turn.turn == 2"}},
	} {
		question := saved.Question{Name: name, Question: must(explore.ParseQuestion(query)), Pinned: true, Watched: !query.Has("kind")}
		r.Pages[fmt.Sprint("/dashboard/explore/saved/", must(saved.Questions{Store: s.Store}.Save(ctx, question)))] = []string{name}
	}
}

func (r *release) addTeam(ctx context.Context, s *servertest.Server) {
	people := team.Team{Store: s.Store}
	_, link, err := people.Invite(ctx, "designer@example.com", "A designer", team.Designer)
	check(err)
	must(team.Sessions{Team: people, Shared: s.Tokens}.Begin(ctx, must(people.UseLink(ctx, link))))
	r.NamedToken = must(people.CreateToken(ctx, "nightly", team.Developer))
	// The alert is paused, so that no test posts to its address.
	alerts := alert.Alerts{Store: s.Store}
	check(alerts.Create(ctx, "Team chat", alert.Rule{Environment: "nowhere", Events: news.Events}, alert.Target{Address: "https://chat.example/hook"}))
	check(alerts.SetRule(ctx, must(alerts.List(ctx))[0].ID, alert.Rule{Environment: store.Production}))
	r.Pages["/dashboard/people"] = []string{"designer@example.com", "A designer"}
	r.Pages["/dashboard/tokens"] = []string{"nightly"}
	r.Pages["/dashboard/alerts"] = []string{"Team chat", "chat.example"}
	r.Pages["/dashboard/audit"] = []string{"nightly", "hook"}
}

// addEntry stores a game from staging, with a user, a hosted release, a note on a frame and a leaderboard entry.
func (r *release) addEntry(t *testing.T, s *servertest.Server) {
	ctx := t.Context()
	start := replay.Start{Game: "rail", Seed: 11, Build: s.Builds.CurrentID(), User: "user-42", Environment: "staging", Release: "1.2.0"}
	recording, _, err := bot.Random.Play(ctx, s.Builds.Native, start, bot.Options{})
	check(err)
	recording.Start.Bot = ""
	s.Upload(recording)
	s.WaitIdle()
	must(s.Boards.Enter(ctx, leaderboard.Request{Game: "rail", Recording: recording.Start.ID, Key: servertest.Key, Name: "A bot"}))
	check(s.Boards.HideName(ctx, "Rude", true))
	viewer := "/dashboard/recordings/" + recording.Start.ID
	if got := s.Do(http.MethodPost, viewer+"/notes", s.Token, "tick=5&text=look+at+the+tail"); got.Status >= http.StatusBadRequest {
		t.Fatal(got)
	}
	r.Pages[viewer] = []string{"look at the tail", "staging"}
	r.Pages["/dashboard/leaderboards?game=rail&list=newest"] = []string{"A bot", "Rude"}
	r.Pages["/dashboard/player?user=user-42"] = []string{recording.Start.ID}
	r.Pages["/dashboard/releases?game=rail&environment=staging"] = []string{"1.2.0"}
}

// checkEveryTableHasRows keeps a new table from being left out of the fixtures.
func checkEveryTableHasRows(t *testing.T, s *servertest.Server) {
	// These hold work that is waiting, or what an upgrade or a deploy has left.
	mayBeEmpty := []string{"queue", "inbox_queue", "watch_queue", "webhook_outbox", "webhook_pauses", "problem_aliases"}
	for _, table := range must(store.Collect(t.Context(), s.Store.Reader(), store.ScanOne[string], `SELECT name FROM sqlite_schema WHERE type = 'table'`)) {
		rows := must(store.Collect(t.Context(), s.Store.Reader(), store.ScanOne[int], `SELECT COUNT(*) FROM "`+table+`"`))
		if rows[0] == 0 && !slices.Contains(mayBeEmpty, table) {
			t.Errorf("the fixture has nothing in %s", table)
		}
	}
}
