package lab

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"testing"

	"github.com/tidemark-replay/tidemark/cmd/internal/servertest"
	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/internal/design/bot"
	"github.com/tidemark-replay/tidemark/internal/design/levels"
	"github.com/tidemark-replay/tidemark/internal/parallel"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/dbtest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
	"github.com/tidemark-replay/tidemark/replay"
)

func TestMain(m *testing.M) { browsertest.Main(m) }

func TestOnPostgreSQL(t *testing.T) {
	testenv.Slow(t)
	dbtest.RerunOnPostgreSQL(t, "Publish|Trial|Drafts|Rollback")
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func playerID(n int) string { return fmt.Sprintf("%032x", n) }

func form(pairs ...string) string {
	values := url.Values{}
	for pair := range slices.Chunk(pairs, 2) {
		values.Add(pair[0], pair[1])
	}
	return values.Encode()
}

// publish sends the dashboard's form.
func publish(t *testing.T, s *servertest.Server, game, level string, share int) {
	t.Helper()
	if got := s.Do(http.MethodPost, "/dashboard/levels/publish", s.Token, form("game", game, "level", level, "share", fmt.Sprint(share))); got.Status != http.StatusSeeOther {
		t.Fatalf("publishing gave %d: %s", got.Status, got.Body)
	}
}

func rollBack(t *testing.T, s *servertest.Server, name string) {
	t.Helper()
	if got := s.Do(http.MethodPost, "/dashboard/levels/rollback", s.Token, form("game", bubbles, "name", name)); got.Status != http.StatusSeeOther {
		t.Fatalf("rolling back gave %d: %s", got.Status, got.Body)
	}
}

// offers asks as a player's page does.
func offers(t *testing.T, s *servertest.Server, game string, query ...string) []levels.Offer {
	t.Helper()
	var answer struct{ Levels []levels.Offer }
	got := s.Do(http.MethodGet, "/api/v1/levels/"+game+"?"+form(query...), "", "")
	if err := json.Unmarshal([]byte(got.Body), &answer); err != nil || answer.Levels == nil {
		t.Fatalf("%d %s", got.Status, got.Body)
	}
	return answer.Levels
}

// playAsPeople stores a game of a level for each of some players, on the revision that each is given. A bot stands in for them.
func playAsPeople(t *testing.T, s *servertest.Server, b bot.Bot, game, level string, from, to int) {
	t.Helper()
	var starts []replay.Start
	for n := from; n < to; n++ {
		start := replay.Start{Game: game, Seed: uint64(n), Player: playerID(n), Build: s.Builds.CurrentID(), Level: field.StringValue(level)}
		for _, offer := range offers(t, s, game, "player", start.Player) {
			if offer.Name == level {
				start.Level = offer.Level
			}
		}
		starts = append(starts, start)
	}
	e := must(s.Builds.Current(t.Context()))
	uploads := slices.Collect(parallel.Map(slices.Values(starts), func(start replay.Start) store.Upload {
		recording, _, err := b.Play(t.Context(), e, start, bot.Options{LimitTicks: 240 * engine.TicksPerSecond})
		must(recording, err).Start.Bot = ""
		return store.Upload{Recording: recording}
	}))
	for _, receipt := range must(s.Store.Append(t.Context(), uploads...)) {
		must(0, receipt.Refusal)
	}
	s.WaitIdle()
}

// design opens the lab with the full token, in a browser of its own.
func design(t *testing.T, s *servertest.Server, screen browsertest.Screen, query string) *browsertest.Page {
	t.Helper()
	p := browsertest.Open(t, screen)
	p.Go(s.SignInURL(s.Token))
	p.Go(s.URL + "/dashboard/lab?" + query)
	p.WaitText("#message", "No errors")
	return p
}

// draftOf returns the level in the JSON tab.
func draftOf(p *browsertest.Page) field.Value { return must(field.ParseJSON(text(p))) }

// fill types over what a control holds.
func fill(p *browsertest.Page, selector, typed string) {
	p.Do(`((input) => { input.scrollIntoView({block: "center"}); input.focus(); input.select(); })(document.querySelector(%s))`, selector)
	p.Keys(typed)
}

// follow clicks something that leads to another page, and waits for that.
func follow(p *browsertest.Page, selector string) {
	p.Do(`window.left = true`)
	p.Click(selector)
	p.Wait(`!window.left && document.readyState === "complete"`)
}

func drag(p *browsertest.Page, from browsertest.Point, across, down float64) {
	p.Down(from)
	for step := 1.0; step <= 4; step++ {
		p.Move(browsertest.Point{X: from.X + across*step/4, Y: from.Y + down*step/4})
	}
	p.Up(browsertest.Point{X: from.X + across, Y: from.Y + down})
}

func look(t *testing.T, p *browsertest.Page, name string) {
	t.Helper()
	p.Screenshot(name)
	if browsertest.Eval[bool](p, `document.documentElement.scrollWidth > innerWidth`) {
		t.Errorf("%s scrolls sideways", name)
	}
	p.CheckAccessibility()
}

// waitTitle waits for the players' page to name a level.
func waitTitle(p interface{ Wait(string, ...any) }, part string) {
	p.Wait(`document.querySelector(".which")?.textContent.includes(%s)`, part)
}
