package compat

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tidemark-replay/tidemark/cmd/internal/builtin"
	"github.com/tidemark-replay/tidemark/cmd/internal/cli"
	"github.com/tidemark-replay/tidemark/cmd/internal/server"
	"github.com/tidemark-replay/tidemark/cmd/internal/servertest"
	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/engine/games"
	"github.com/tidemark-replay/tidemark/internal/catalog/modulefile"
	"github.com/tidemark-replay/tidemark/internal/design/bot"
	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
	"github.com/tidemark-replay/tidemark/replay"
	"github.com/tidemark-replay/tidemark/web"
)

func TestMain(m *testing.M) { browsertest.Main(m) }

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

const releases = "testdata/releases"

// release is a folder of what users stored with one release, and what that held.
type release struct {
	dir string

	Token, ReadToken string
	// NamedToken is empty for a release that had none.
	NamedToken    string
	HasTurnTables bool
	// Verdicts has an entry for each file in the folder "recordings".
	Verdicts map[string]replay.Verdict
	// Unfinished names the one whose later lines the database lacks.
	Unfinished string
	// Counts are each game's analytics once those lines have come.
	Counts map[string]counts
	// BestScore is that of the game in "scores.json", as a page shows it. Early releases have neither.
	BestScore string
	// Pages gives addresses, with text that each must show.
	Pages map[string][]string
}

type counts struct{ Games, Turns int }

func countsOf(s *servertest.Server, game string) (c counts) {
	check(json.Unmarshal([]byte(s.Get("/api/v1/analytics?players=all&game="+game)), &c))
	return c
}

func (r *release) path(name ...string) string { return filepath.Join(r.dir, filepath.Join(name...)) }
func (r *release) file(name ...string) []byte { return must(os.ReadFile(r.path(name...))) }

func eachRelease(t *testing.T, test func(*testing.T, *release)) {
	folders := must(os.ReadDir(releases))
	if len(folders) == 0 {
		t.Fatal("there are no fixtures")
	}
	for _, folder := range folders {
		r := &release{dir: filepath.Join(releases, folder.Name())}
		check(json.Unmarshal(r.file("release.json"), r))
		t.Run(folder.Name(), func(t *testing.T) { test(t, r) })
	}
}

// database returns the path of a copy of the release's.
func (r *release) database(t *testing.T) string { return unzipped(t, r.path("tidemark.db.gz")) }

func unzipped(t *testing.T, database string) string {
	path := filepath.Join(t.TempDir(), "tidemark.db")
	check(os.WriteFile(path, must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(must(os.ReadFile(database))))))), 0o600))
	return path
}

func (r *release) serve(t *testing.T, options ...servertest.Option) *servertest.Server {
	return servertest.Start(t, append(options, func(c *server.Config) { c.DB = r.database(t) })...)
}

// otherDice is a level under changed rules.
type otherDice struct{ engine.Level }

func (l otherDice) Start(seed uint64) engine.Game { return l.Level.Start(seed + 1) }

func changedRules(c *server.Config) {
	var changed []*engine.Definition
	for _, game := range games.All() {
		edited := *game
		edited.Load = func(value field.Value) (engine.Level, error) {
			level, err := game.Load(value)
			return otherDice{level}, err
		}
		changed = append(changed, &edited)
	}
	c.Builds = &replay.Builds{Module: modulefile.Stamp(slices.Clone(web.Module()), "changed"), Native: replay.Native(changed...)}
}

func TestReleasedDatabasesOpenWholeAfterARuleChange(t *testing.T) {
	eachRelease(t, func(t *testing.T, r *release) { r.checkOpened(t, r.serve(t, changedRules)) })
}

func (r *release) checkOpened(t *testing.T, s *servertest.Server) {
	if r.NamedToken != "" && s.Do(http.MethodGet, "/api/v1/builds", r.NamedToken, "").Status != http.StatusOK {
		t.Error("the named token is refused")
	}
	if s.Token != r.Token || s.ReadToken != r.ReadToken {
		t.Error("the tokens have changed")
	}
	rest := string(r.file("recordings", r.Unfinished))
	if got := s.Post(strings.Repeat("f", 32), rest); got.Status != http.StatusForbidden {
		t.Errorf("another key got %+v", got)
	}
	if got := s.Post(servertest.Key, rest); got.Status != http.StatusOK {
		t.Errorf("the rest of the unfinished game got %+v", got)
	}
	r.checkServer(t, s, "as opened")
	check(s.Maintenance.Reindex(t.Context()))
	r.checkServer(t, s, "after a reindex")
}

func (r *release) checkServer(t *testing.T, s *servertest.Server, when string) {
	s.WaitIdle()
	for name, want := range r.Verdicts {
		text := r.file("recordings", name)
		recording := must(replay.Read(bytes.NewReader(text)))
		if diff := cmp.Diff(string(text), s.Get("/api/v1/recordings/"+recording.Start.ID)); diff != "" {
			t.Errorf("%s, %s differs:\n%s", when, name, diff)
		}
		if got := s.Summary(recording.Start.ID); got.Verdict != want || got.Judged != len(recording.Lines) || got.Environment != "production" {
			t.Errorf("%s, %s is %+v in %s, want %s", when, name, got.Judgement, got.Environment, want)
		}
		if list := s.Get("/dashboard/recordings?game=" + recording.Start.Game); !strings.Contains(list, recording.Start.ID) {
			t.Errorf("%s, %s is not in its game's list", when, name)
		}
		if result := must(replay.Rerun(t.Context(), s.Builds.Native, recording, replay.Options{})); result.Verdict == replay.Verified {
			t.Errorf("%s verifies on the changed rules too, so it shows nothing of its stored build", name)
		}
	}
	for game, want := range r.Counts {
		if got := countsOf(s, game); got != want {
			t.Errorf("%s, %s counts %+v, want %+v", when, game, got, want)
		}
	}
	for path, texts := range r.Pages {
		page := s.Get(path)
		for _, text := range texts {
			if !strings.Contains(page, text) {
				t.Errorf("%s, %s lacks %q", when, path, text)
			}
		}
	}
}

func TestReleasedDatabasesAreReadAndLeftAsTheyWere(t *testing.T) {
	eachRelease(t, func(t *testing.T, r *release) {
		path, out, temp := r.database(t), filepath.Join(t.TempDir(), "all.jsonl"), t.TempDir()
		before := must(os.ReadFile(path))
		t.Setenv("TMPDIR", temp)
		if status := cli.Main([]string{"export", "--db", path, "--format", "jsonl", "--out", out}); status != 0 {
			t.Fatalf("export ended with %d", status)
		}
		exported := must(os.ReadFile(out))
		for name := range r.Verdicts {
			if name != r.Unfinished && !bytes.Contains(exported, r.file("recordings", name)) {
				t.Errorf("the export lacks %s", name)
			}
		}
		if !bytes.Equal(before, must(os.ReadFile(path))) {
			t.Error("the database was changed")
		}
		if left := must(os.ReadDir(temp)); len(left) > 0 {
			t.Errorf("left behind: %v", left)
		}
	})
}

func TestReleasedLevelsStillPlay(t *testing.T) {
	eachRelease(t, func(t *testing.T, r *release) {
		for game := range r.Counts {
			level := must(replay.ReadLevel(bytes.NewReader(r.file("levels", game+".json"))))
			_, result, err := bot.Random.Play(t.Context(), builtin.Native(), replay.Start{Game: game, Seed: 1, Level: level}, shortGame)
			if err != nil || result.Broken != nil || result.Turns == 0 {
				t.Errorf("%s: %+v, %v", game, result, err)
			}
		}
	})
}

func TestReleasedOutboxesAreDelivered(t *testing.T) {
	testenv.Slow(t)
	eachRelease(t, func(t *testing.T, r *release) {
		s, page := r.serve(t), browsertest.Open(t, browsertest.Phone)
		leaveTheGames(page, s)
		page.Do(storageScript)
		page.Do(`restore(JSON.parse(%s), %s)`, string(r.file("outbox.json")), s.URL)
		page.OpenGame(s.URL + "/play/rail?seed=1")

		played := r.file("outbox.jsonl")
		id := must(replay.Read(bytes.NewReader(played))).Start.ID
		browsertest.Until(t, "every line to arrive", func() bool {
			return s.Do(http.MethodGet, "/api/v1/recordings/"+id, s.Token, "").Body == string(played)
		})
		if got := s.Summary(id); got.Verdict != replay.Verified || got.Turns == 0 {
			t.Errorf("it is %+v", got.Judgement)
		}
	})
}

func TestReleasedScoresAreKeptAndWaitingEntriesSent(t *testing.T) {
	testenv.Slow(t)
	eachRelease(t, func(t *testing.T, r *release) {
		if r.BestScore == "" {
			t.Skip("this release has no fixture of scores")
		}
		s, page := r.serve(t), browsertest.Open(t, browsertest.Phone)
		// The server refuses the entry once the rules have changed, and that is an answer too.
		page.AllowErrors(`status of 4\d\d .*/leaderboards/`)
		leaveTheGames(page, s)
		page.Do(storageScript)
		page.Do(`restore(JSON.parse(%s), %s)`, string(r.file("scores.json")), s.URL)
		const waiting = `Object.keys(localStorage).some((key) => key.startsWith("tidemark.entry."))`
		page.Wait(waiting)
		page.Go(s.URL + "/")
		page.WaitText("main", r.BestScore)
		page.Wait("!" + waiting)
		if !strings.Contains(s.Get("/api/v1/recordings?game=bubbletrouble&seed=3"), `"lost"`) {
			t.Error("the game has not arrived")
		}
	})
}

// leaveTheGames goes to a page of the site that runs no recorder.
func leaveTheGames(page *browsertest.Page, s *servertest.Server) {
	page.AllowErrors("favicon")
	page.Go(s.URL + "/version.json")
}
