package pagegames

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/dbtest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
	"github.com/tidemark-replay/tidemark/replay"
)

func TestOnPostgreSQL(t *testing.T) {
	testenv.Slow(t)
	dbtest.RerunOnPostgreSQL(t, "^Test(UncheckedTurnsAreCountedApart|AGameWaitsForItsBuildAndItsVisit|RetentionKeepsAReportedGamesVisit)$")
}

// playKeys plays the counter, and returns the last game once it has its verdict.
func (s *site) playKeys(keys string) store.Summary {
	p := s.play(browsertest.Desktop, "")
	p.Keys(keys)
	return s.finish(p)
}

func (s *site) waitForVerdict(id string, verdict replay.Verdict) {
	browsertest.Until(s.t, "the verdict "+string(verdict), func() bool { return s.Summary(id).Verdict == verdict })
}

func TestUncheckedTurnsAreCountedApart(t *testing.T) {
	testenv.Slow(t)
	s := newSite(t, "counter")
	s.deploy("testdata/counter")
	early := s.playKeys("aace")
	wantVerdict(t, early, replay.Unchecked, "no rerun has checked it")
	const charts = "/dashboard/analytics?game=counter"
	wantText(t, s.Get(charts), "1 unchecked game by", "3 turns of 1 game that no rerun has checked")
	wantText(t, s.Get(charts+"&checked=yes"), "0 verified games", "Counted apart: 3 turns")

	// The viewer needs no Chromium on the server.
	p := s.view(browsertest.Desktop, "/dashboard/recordings/"+early.ID)
	p.WaitText(".figures", "as recorded so far")

	// Once there is one, it gets round to the games that it has missed.
	s.Restart(withChromium(t))
	s.waitForVerdict(early.ID, replay.Verified)
	forged := s.playKeys("ac")
	text := strings.ReplaceAll(s.text(forged.ID), forged.ID, strings.Repeat("f", 32))
	s.Post("a-key-of-thirty-two-characters-x", strings.Replace(text, `"score":20`, `"score":9000`, 1))
	wantVerdict(t, s.Summary(strings.Repeat("f", 32)), replay.Diverged, "turn 2: the player’s “score” was 9000; the rerun’s is 20")
	s.Post("a-key-of-thirty-two-characters-x", strings.NewReplacer(strings.Repeat("f", 32), strings.Repeat("e", 32), s.build, strings.Repeat("0", 64)).Replace(text))
	wantVerdict(t, s.Summary(strings.Repeat("e", 32)), replay.Unchecked, "is not stored")

	for range 2 {
		wantText(t, s.Get(charts), "2 verified games", "with 5 turns", "Counted apart: 2 turns of 1 page game")
		wantText(t, s.Get(charts+"&checked=all"), "3 games by", "with 7 turns", "2 turns of 1 game that no rerun has checked")
		if err := s.Maintenance.Reindex(t.Context()); err != nil {
			t.Fatal(err)
		}
		s.WaitIdle()
	}
	for _, tab := range []string{"", "/levels", "/survival", "/facts", "/heatmaps", "/quality", "/turns", "/games", "/compare", "/frames"} {
		if status := s.Do(http.MethodGet, "/dashboard/analytics"+tab+"?game=counter&checked=all", s.Token, "").Status; status != http.StatusOK {
			t.Errorf("the tab %q has status %d", tab, status)
		}
	}
	for name, screen := range map[string]browsertest.Screen{"phone": browsertest.Phone, "desktop": browsertest.Desktop} {
		p := s.view(screen, charts)
		p.Click("#unchecked-apart a")
		p.WaitText(".notice", "no rerun has checked")
		p.Screenshot("unchecked-" + name)
		p.Go(s.URL + "/dashboard/analytics/facts?game=counter&checked=all")
		p.Screenshot("facts-" + name)
		rows := browsertest.Eval[string](p, `fetch(document.querySelector(".downloads a").href).then((answer) => answer.text())`)
		if strings.Count(rows, ",false\r\n")+strings.Count(rows, ",false\n") != 2 || !strings.Contains(rows, ",checked") {
			t.Errorf("the download does not mark its unchecked turns:\n%s", rows)
		}
	}
	if status := s.Do(http.MethodGet, "/dashboard/lab?game=counter", s.Token, "").Status; status != http.StatusNotFound {
		t.Errorf("the lab has status %d", status)
	}
}

func TestAGameWaitsForItsBuildAndItsVisit(t *testing.T) {
	testenv.Slow(t)
	played := publish(t, "counter", "testdata/counter")
	second := played.playKeys("aea")
	first := must(played.Store.List(t.Context(), store.Filter{}, "", 2)).Recordings[1]

	s := newSite(t, "counter", withChromium(t))
	s.Post("a-key-of-thirty-two-characters-x", played.text(second.ID))
	wantVerdict(t, s.Summary(second.ID), replay.Unchecked, "is not stored")
	wantText(t, s.Get("/dashboard/recordings/"+second.ID), "An earlier part of its visit is missing")
	s.run(0, "engine", "add", played.out, "--server", s.URL)
	wantVerdict(t, s.Summary(second.ID), replay.Unchecked, "an earlier part of its visit is missing")
	s.Post("a-key-of-thirty-two-characters-x", played.text(first.ID))
	s.waitForVerdict(second.ID, replay.Verified)
}

func TestRetentionKeepsAReportedGamesVisit(t *testing.T) {
	testenv.Slow(t)
	s := publish(t, "counter", "testdata/counter")
	reported := s.playKeys("aeaea")
	p := s.play(browsertest.Desktop, "")
	p.Keys("aeae")
	browsertest.Until(t, "five games", func() bool { return len(must(s.Store.List(t.Context(), store.Filter{}, "", 9)).Recordings) == 5 })
	p.Close()
	s.WaitIdle()
	if deleted := must(s.Prune(t.Context(), time.Now().Add(time.Hour))); deleted != 2 {
		t.Errorf("retention deleted %d games, and not the 2 of the visit with no report", deleted)
	}
	wantText(t, s.run(0, "replay", reported.ID, "--db", s.Config.DB), "verified")
}
