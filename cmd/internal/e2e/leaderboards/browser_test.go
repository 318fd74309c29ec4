package leaderboards

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"github.com/tidemark-replay/tidemark/cmd/internal/server"
	"github.com/tidemark-replay/tidemark/cmd/internal/servertest"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/internal/design/bot"
	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/exampletest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
	"github.com/tidemark-replay/tidemark/replay"
)

const failedRequest = `Failed to load resource`

// network gives an address of the site whose API can be cut off. Its pages are no secure context, and so have no service worker.
func (s *site) network() (address string, cut *atomic.Bool) {
	cut = new(atomic.Bool)
	behind := must(url.Parse(s.URL))
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: behind.Scheme, Host: behind.Host})
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if cut.Load() && strings.HasPrefix(r.URL.Path, behind.Path+"/api/") {
			panic(http.ErrAbortHandler)
		}
		proxy.ServeHTTP(w, r)
	}))
	s.t.Cleanup(front.Close)
	return strings.Replace(front.URL, "127.0.0.1", "laptop.test", 1) + behind.Path, cut
}

func enterAs(p *browsertest.Page, name string) {
	p.Do(`document.querySelector("#nickname").value = ""`)
	p.Type("#nickname", name)
	p.Keys(kb.Enter)
}

// watchToEnd plays the entry in a row of the sheet, and wants it to end on the score that the row gives.
func watchToEnd(p *browsertest.Page, row string) {
	score := p.Text(row + " data")
	p.Click(row + " button")
	wantReplayToScore(p, score)
}

func wantReplayToScore(p *browsertest.Page, score string) {
	p.WaitVisible("#rewatch")
	p.Do(`{ const at = document.querySelector("#rewatch-tick"); at.value = at.max; at.dispatchEvent(new Event("input")); }`)
	p.Advance(2*time.Second, 100*time.Millisecond)
	p.Wait(`document.querySelector("#score").textContent === %s`, score)
}

func TestPlayerEntersAGameAndWatchesTheLeader(t *testing.T) {
	for name, screen := range map[string]browsertest.Screen{"phone": browsertest.Phone, "landscape": browsertest.Landscape, "desktop": browsertest.Desktop} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := start(t)
			names := []string{"Kelp 🐙", strings.Repeat("W", 20), "موج", "Limpet", "Sea glass", "Undertow", "Brine", "Driftwood", "Coral", "Squall", "Eddy", "Shoal", "Spray", "Foam"}
			for i, game := range s.ranked(len(names)) {
				s.enter(game, names[i], "")
			}
			address, _ := s.network()
			p := browsertest.Open(t, screen)
			p.AllowErrors(failedRequest)
			p.OpenGame(address + "/play/bubbletrouble?seed=777")
			p.PlayToEnd()
			p.Centre(`#over [data-do="leaderboard"]`)
			p.Screenshot("leaderboard-result-" + name)
			p.Click(`#over [data-do="leaderboard"]`)
			p.WaitText("#places-note", "14 players")
			enterAs(p, "<b>me</b>")
			p.WaitText("#entry-cause", "A name cannot have “<”")
			p.Screenshot("leaderboard-form-" + name)
			enterAs(p, "  Ripple ")
			p.Keys(kb.Enter)
			p.WaitText("#places .own", "Ripple")
			p.WaitText("#places-note", "15 players")
			p.Screenshot("leaderboard-own-" + name)

			watchToEnd(p, "#places li:first-child")
			p.WaitText("#best", names[0])
			p.Screenshot("leaderboard-watch-" + name)
			p.Click(`[data-do="stop-watching"]`)
			p.Click("#periods label:nth-child(2)")
			p.WaitText("#places-note", "Nobody")
			p.Click(`[data-do="play-daily"]`)
			p.Wait(`location.search.includes("seed=20") && !document.querySelector("dialog[open]")`)

			p.Go(address + "/")
			p.Screenshot("leaderboard-home-" + name)
			p.Click(`[data-game="bubbletrouble"] .leaders`)
			p.WaitText("#places .own", "Ripple")
			p.Centre("#leaderboard h2")
			p.Screenshot("leaderboard-" + name)
			p.CheckAccessibility()
		})
	}
}

func TestOfflineEntryArrivesOnALaterVisit(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	s := start(t)
	address, cut := s.network()
	p := browsertest.Open(t, browsertest.Phone)
	p.AllowErrors(failedRequest)
	cut.Store(true)
	p.OpenGame(address + "/play/marshfall?seed=5")
	p.PlayToEnd()
	score := p.Text("#over-score")
	p.Click(`#over [data-do="leaderboard"]`)
	p.WaitText("#places-note", "can’t be reached")
	enterAs(p, "On a train")
	p.WaitText("#entry-status", "saved on this device")
	p.Close()
	s.want("marshfall")

	cut.Store(false)
	later := p.NewTab()
	later.Go(address + "/")
	browsertest.Until(t, "the entry", func() bool { return s.board("marshfall").Players > 0 })
	if e := s.board("marshfall").Entries[0]; e.Name != "On a train" || fmt.Sprint(e.Score) != strings.ReplaceAll(score, ",", "") {
		t.Errorf("a score of %s came as %+v", score, e)
	}
	later.Wait(`!Object.keys(localStorage).some((key) => key.startsWith("tidemark.entry."))`)
}

func TestWatchingOnAPublishedLevelLeavesThePlayersGameAsItWas(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	const level = `{"name":"endless","kinds":7}`
	s := start(t)
	s.Do(http.MethodPost, "/dashboard/levels/publish", s.Token, url.Values{"game": {bubbles}, "level": {level}}.Encode())
	s.enter(s.play(bot.Casual, replay.Start{Seed: 2, Level: must(field.ParseJSON(level))}), "Leader", "")
	address, _ := s.network()
	p := browsertest.Open(t, browsertest.Phone)
	p.OpenGame(address + "/play/bubbletrouble?seed=6")
	p.Shoot(2)
	p.Click(`[data-do="pause"]`)
	p.Screenshot("leaderboard-pause")
	p.Click(`#pause [data-do="leaderboard"]`)
	watchToEnd(p, "#places li")
	p.Shoot(3)
	p.Click(`[data-do="stop-watching"]`)
	p.Click(`#leaderboard [data-do="close"]`)
	p.Click(`#pause [data-do="close"]`)
	p.PlayToEnd()
	p.Click(`#over [data-do="leaderboard"]`)
	enterAs(p, "Watcher")
	watchToEnd(p, "#places .own")
	p.Click(`[data-do="stop-watching"]`)
	p.Click(`#leaderboard [data-do="close"]`)

	score := p.Text("#over-score")
	p.Click(`#over [data-do="watch"]`)
	wantReplayToScore(p, score)
}

func TestOwnPageEntersAnAddedGame(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	s, module := start(t, func(c *server.Config) { c.AllowOrigins = []string{"*"} }), exampletest.C(t)
	if got := s.Do(http.MethodPost, "/api/v1/builds", s.Token, string(module)); got.Status >= 300 {
		t.Fatal(got.Body)
	}
	studio := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = w.Write(map[string][]byte{"/": []byte("<!doctype html>"), "/merge.wasm": module}[r.URL.Path])
	}))
	defer studio.Close()
	p := browsertest.Open(t, browsertest.Phone)
	p.AllowErrors(failedRequest)
	p.Go(studio.URL)
	got := browsertest.Eval[string](p, `import(%s).then(async ({loadGame}) => {
		const game = await loadGame("/merge.wasm", {seed: "4", environment: "staging"});
		game.identify("studio-user");
		const early = await game.enter("Early");
		for (let i = 0; !game.over; i++) game.input("slide", i %% 4), game.advance(0.25);
		const { status } = await game.enter("Slider");
		const { entries: [first] } = await game.leaderboard();
		const unknown = await game.leaderboard({level: "none"}).catch(String);
		return [early.cause, status, first.name, first.own, first.score === game.status.score, unknown].join("; ");
	})`, s.URL+"/host/game.js")
	if want := `the game has not ended; entered; Slider; true; true; Error: the game has no level "none"`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	s.want("merge")
	s.want("merge?environment=staging", "Slider")
}

func TestModeratorHidesANameInTheDashboard(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	s := start(t)
	for i, game := range s.ranked(4) {
		s.enter(game, []string{"Kelp", "Bad Word", strings.Repeat("W", 20), "Limpet"}[i], "")
	}
	p := browsertest.Open(t, browsertest.Desktop)
	p.Go(s.SignInURL(s.Token))
	p.Go(s.URL + "/dashboard/leaderboards?game=" + bubbles)
	p.Click(`[name="hide_name"][value="Bad Word"]`)
	p.WaitVisible(`[name="show_name"]`)
	s.want(bubbles, "Kelp", "A player", strings.Repeat("W", 20), "Limpet")
	p.Screenshot("leaderboard-dashboard-desktop")
	p.Resize(browsertest.Phone)
	p.Screenshot("leaderboard-dashboard-phone")
	p.CheckAccessibility()
}

func TestALateRefusalMakesWayForTheNextFinishedGame(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	s := start(t)
	bots := s.Play("rail", 1)
	s.Upload(bots)
	p := browsertest.Open(t, browsertest.Phone)
	p.AllowErrors(`status of 4\d\d .*/leaderboards/`)
	p.Go(s.URL + "/")
	p.Do(`{
		const [id, key] = [%s, %s];
		localStorage["tidemark.finished.rail.spiral"] = JSON.stringify({ id, key, score: 900, entered: true });
		localStorage["tidemark.entry." + id] = JSON.stringify({ url: %s, recording: id, key, name: "A bot", made: Date.now() });
	}`, bots.Start.ID, servertest.Key, s.URL+"/api/v1/leaderboards/rail")
	p.Go(s.URL + "/")
	p.Wait(`localStorage["tidemark.finished.rail.spiral"] === "null"`)
}
