package demo

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/tidemark-replay/tidemark/cmd/internal/servertest"
	"github.com/tidemark-replay/tidemark/internal/health"
	"github.com/tidemark-replay/tidemark/internal/problem"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
	"github.com/tidemark-replay/tidemark/replay"
)

func fill(t *testing.T, options Options) (*servertest.Server, []store.Summary) {
	t.Helper()
	s := servertest.Start(t)
	games, err := Fill(t.Context(), s.Backend, options)
	if err != nil {
		t.Fatal(err)
	}
	s.WaitIdle()
	all, err := store.Select(t.Context(), s.Store.Reader(), store.Filter{})
	if err != nil || len(all) != games {
		t.Fatalf("%d games were counted and %d stored: %v", games, len(all), err)
	}
	return s, all
}

func TestTheDemoIsMarkedAndVaried(t *testing.T) {
	testenv.Slow(t)
	now := time.Now()
	s, all := fill(t, Options{Now: now})
	for path, texts := range map[string][]string{
		"/dashboard/releases?game=chimpchain":                   {"clearly worse", "made-up releases", "worse than the last"},
		"/dashboard/levels/trial?game=chimpchain&level=pyramid": {"A clear difference", "win the level more often", "These are bots"},
		"/dashboard/leaderboards?game=rail":                     {"Demo bot 8"},
		"/api/v1/leaderboards/marshfall":                        {"Demo bot 8"},
		"/dashboard/reports":                                    {"my basket"},
		"/dashboard/explore/saved":                              {"Demo: "},
		"/dashboard/alerts":                                     {"Demo: team chat", "paused"},
	} {
		for _, text := range texts {
			if !strings.Contains(s.Get(path), text) {
				t.Errorf("%s lacks %q", path, text)
			}
		}
	}
	if worse := must(health.Reader{Store: s.Store, Environment: store.Production}.Worse(t.Context())); len(worse) > 0 {
		t.Errorf("an alert would tell of %+v", worse[0])
	}
	seen, playerDays := map[string]bool{}, map[string]map[string]bool{}
	for _, r := range all {
		if r.Bot == "" || !problem.IsDemo(r.Release) {
			t.Fatalf("not marked as a demo bot's: %+v", r)
		}
		age := now.Sub(r.Received)
		if age < 0 || age > (historyDays+1)*day {
			t.Fatalf("dated %s ago", age)
		}
		seen[r.Bot], seen[r.Device], seen["outcome "+string(r.Outcome)] = true, true, true
		if r.Build != s.Builds.CurrentID() && r.Game != pageGame {
			seen["past build "+string(r.Verdict)] = true
		}
		seen["week "+string(rune('0'+age/(7*day)))] = true
		if playerDays[r.Player] == nil {
			playerDays[r.Player] = map[string]bool{}
		}
		playerDays[r.Player][r.Received.Format(time.DateOnly)] = true
	}
	for _, want := range []string{"casual", "greedy", "random", "phone", "tablet", "desktop",
		"outcome won", "outcome lost", "outcome quit", "outcome ", "week 0", "week 1", "week 2", "week 3", "past build verified"} {
		if !seen[want] {
			t.Errorf("no game has %q", want)
		}
	}
	returning := 0
	for _, days := range playerDays {
		returning += min(len(days)-1, 1)
	}
	if returning*2 < len(playerDays)-trialPlayers {
		t.Errorf("%d of %d players came back", returning, len(playerDays))
	}
}

func TestTheSlowestMachineStillGetsEveryLevelAndProblem(t *testing.T) {
	s, all := fill(t, Options{Now: time.Now(), Budget: time.Nanosecond})
	e, err := s.Builds.Current(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for _, info := range e.Games() {
		for _, level := range info.Levels {
			name := info.LevelName(level)
			if !slices.ContainsFunc(all, func(r store.Summary) bool {
				return r.Game == info.Name && r.Level == name && r.Verdict == replay.Verified
			}) {
				t.Errorf("%s has no verified game of %s", info.Name, name)
			}
		}
	}
	found := map[string]int{}
	for stored, err := range s.Store.All(t.Context(), store.Filter{}) {
		if err != nil {
			t.Fatal(err)
		}
		if stored.Verdict.Failed() {
			found[string(stored.Verdict)]++
		}
		recording, err := stored.Recording()
		if err != nil {
			t.Fatal(err)
		}
		for _, line := range recording.Lines {
			if line.Type == replay.ReportLine && strings.HasPrefix(line.Report().Text, "Demo") ||
				line.Type == replay.ErrorLine && strings.Contains(line.ClientError().Message, "demo") {
				found[string(line.Type)]++
			}
		}
	}
	if diff := cmp.Diff(map[string]int{"diverged": 2, "report": 3, "error": 4}, found); diff != "" {
		t.Error(diff)
	}
}

func TestADatabaseWithARecordingIsLeftAlone(t *testing.T) {
	s := servertest.Start(t)
	s.Upload(s.Play("chimpchain", 1))
	if _, err := Fill(t.Context(), s.Backend, Options{Now: time.Now()}); !errors.Is(err, ErrNotEmpty) {
		t.Errorf("got %v", err)
	}
	if n, err := s.Store.Count(t.Context(), store.Filter{}); n != 1 {
		t.Errorf("it has %d recordings: %v", n, err)
	}
}
