package server_test

import (
	"math"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/tidemark-replay/tidemark/cmd/internal/server"
	"github.com/tidemark-replay/tidemark/cmd/internal/servertest"
	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/engine/marshfall"
	"github.com/tidemark-replay/tidemark/internal/catalog/modulefile"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/replay"
	"github.com/tidemark-replay/tidemark/web"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func expect(t *testing.T, what string, got servertest.Response, status int, says string) {
	t.Helper()
	if got.Status != status || !strings.Contains(got.Body, says) {
		t.Errorf("%s: status %d, %.300s; want %d, %q", what, got.Status, got.Body, status, says)
	}
}

func TestEachGameIsStoredAsSentAndVerified(t *testing.T) {
	s := servertest.Start(t)
	for _, game := range s.Games {
		recording := s.Play(game.Name, math.MaxUint64)
		s.Upload(recording)
		if got := s.Summary(recording.Start.ID); got.Verdict != replay.Verified || got.Turns == 0 || got.Level == "" || got.Seed != math.MaxUint64 {
			t.Errorf("%s: %+v", game.Name, got)
		}
		if got := s.Get("/api/v1/recordings/" + recording.Start.ID); got != servertest.Text(recording) {
			t.Errorf("%s came back as\n%s", game.Name, got)
		}
	}
	expect(t, "an unknown id", s.Do(http.MethodGet, "/api/v1/recordings/nonsense", s.Token, ""), 404, "no recording")
}

func TestAChangedScoreDivergesAtItsTurn(t *testing.T) {
	s := servertest.Start(t)
	recording := s.Play("marshfall", 1)
	for i := range recording.Lines {
		if line := &recording.Lines[i]; line.Type == replay.TurnLine && line.Claim.Turn == 5 {
			line.Claim.Score++
		}
	}
	s.Upload(recording)
	if got := s.Summary(recording.Start.ID); got.Verdict != replay.Diverged || got.BadTurn != 5 || !strings.Contains(got.Sentence, "score") {
		t.Errorf("got %+v", got.Judgement)
	}
}

// otherDice is a level under changed rules.
type otherDice struct{ engine.Level }

func (l otherDice) Start(seed uint64) engine.Game { return l.Level.Start(seed + 1) }

func TestOldGamesAndOldTabsOutliveARuleChange(t *testing.T) {
	s := servertest.Start(t)
	finished, openTab, unsent, mislabelled := s.Play("marshfall", 1), s.Play("marshfall", 2), s.Play("marshfall", 3), s.Play("marshfall", 4)
	s.Upload(finished, &replay.Recording{Start: openTab.Start, Lines: openTab.Lines[:9]})

	changed := *marshfall.Definition()
	changed.Load = func(value field.Value) (engine.Level, error) {
		level, err := marshfall.Definition().Load(value)
		return otherDice{level}, err
	}
	s.Restart(func(c *server.Config) {
		c.Builds = &replay.Builds{Module: modulefile.Stamp(append([]byte(nil), web.Module()...), "changed"), Native: replay.Native(&changed)}
	})
	fresh := s.Play("marshfall", 5)
	mislabelled.Start.Build = s.Builds.CurrentID() // shows that the rules do differ
	s.Upload(&replay.Recording{Start: openTab.Start, Lines: openTab.Lines[9:]}, unsent, fresh, mislabelled)
	if err := s.Maintenance.Reindex(t.Context()); err != nil {
		t.Fatal(err)
	}
	for recording, want := range map[*replay.Recording]replay.Verdict{
		finished: replay.Verified, openTab: replay.Verified, unsent: replay.Verified, fresh: replay.Verified, mislabelled: replay.Diverged,
	} {
		if got := s.Summary(recording.Start.ID); got.Verdict != want || got.Judged != len(recording.Lines) {
			t.Errorf("seed %d: %+v, want %s", got.Seed, got.Judgement, want)
		}
	}
	if builds, releases := must(s.Store.Builds(t.Context())), must(s.Store.Releases(t.Context())); len(builds) != 2 || len(releases) != 2 {
		t.Errorf("%d builds and %d releases", len(builds), len(releases))
	}
}

func TestRetentionSparesTheRecentAndOpenProblems(t *testing.T) {
	s := servertest.Start(t)
	old, faulty, resumed, recent := s.Play("marshfall", 1), s.Play("marshfall", 2), s.Play("marshfall", 3), s.Play("marshfall", 4)
	faulty.Lines[len(faulty.Lines)-1].Claim.Score++
	for _, recording := range []*replay.Recording{old, faulty, {Start: resumed.Start, Lines: resumed.Lines[:4]}} {
		recording.Start.Received = time.Now().AddDate(0, 0, -31)
		must(s.Store.Append(t.Context(), store.Upload{Recording: recording}))
	}
	must(s.Store.Append(t.Context(), store.Upload{Recording: resumed}, store.Upload{Recording: recent}))
	s.WaitIdle()

	s.Restart(func(c *server.Config) { c.Retention = 30 * 24 * time.Hour })
	browsertest.Until(t, "pruning", func() bool { return strings.Contains(s.Get("/metrics"), "tidemark_recordings_pruned_total 1\n") })
	for recording, want := range map[*replay.Recording]int{old: 404, faulty: 200, resumed: 200, recent: 200} {
		expect(t, recording.Start.ID, s.Do(http.MethodGet, "/api/v1/recordings/"+recording.Start.ID, s.Token, ""), want, "")
	}
}

func TestABasePathIsOnEveryAddress(t *testing.T) {
	s := servertest.Start(t, func(c *server.Config) { c.BasePath = "games" })
	s.Upload(s.Play("marshfall", 1))
	signIn := s.Do(http.MethodGet, "/dashboard/sign-in?token="+s.Token, "", "")
	if signIn.Header.Get("Location") != "/games/dashboard" || !strings.Contains(signIn.Header.Get("Set-Cookie"), "Path=/games/") {
		t.Errorf("signing in gave %v", signIn.Header)
	}
	expect(t, "no final slash", s.Do(http.MethodGet, "", "", ""), 302, `"/games/"`)
	expect(t, "the health check", s.Do(http.MethodGet, "/healthz", "", ""), 200, "ok")
	expect(t, "a deep link", s.Do(http.MethodGet, "/dashboard/builds?a=1", "", ""), 401, `name="next" value="/dashboard/builds?a=1"`)
}

func TestBadSettingsAreNamedAndMakeNoDatabase(t *testing.T) {
	for want, config := range map[string]server.Config{
		"--base-path":      {BasePath: "https://example.com/games"},
		"--allow-origin":   {AllowOrigins: []string{"example.com"}},
		"--trusted-proxy":  {TrustedProxies: []string{"nginx"}},
		"--webhook-format": {WebhookFormat: "irc"},
		"--rate-limit":     {RateLimit: -1},
	} {
		config.DB = t.TempDir() + "/no/such/folder.db"
		if _, err := server.Open(t.Context(), config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
