package leaderboards

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/internal/design/bot"
	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
	"github.com/tidemark-replay/tidemark/replay"
)

const (
	shortGame = "/play/marshfall?seed=5"
	noForm    = `document.querySelector("#leaderboard").open && document.querySelector("#entry").hidden`
)

// visit starts a slow test's site, and a phone that has yet to open it.
func visit(t *testing.T) (s *site, p *browsertest.Page, address string) {
	testenv.Slow(t)
	t.Parallel()
	s = start(t)
	address, _ = s.network()
	return s, browsertest.Open(t, browsertest.Phone), address
}

func openFromPause(p *browsertest.Page) {
	p.Click(`[data-do="pause"]`)
	p.Click(`#pause [data-do="leaderboard"]`)
}

func TestBestFinishedGameIsEnteredOnALaterVisit(t *testing.T) {
	s, p, address := visit(t)
	p.OpenGame(address + shortGame)
	// A higher score from a game that was quit cannot be entered, and must not stand in the way.
	p.Do(`localStorage.setItem("tidemark.best.marshfall.endless", '{"score":99999,"seed":"1","won":false}')`)
	p.PlayToEnd()
	score := p.Text("#over-score")
	p.OpenGame(address + shortGame)
	openFromPause(p)
	p.WaitText("#entry label", "best finished game of "+score)
	p.Screenshot("leaderboard-later")

	for name, cause := range map[string]string{
		" ": "Type a name first", strings.Repeat("W", 21): "20 characters, and this has 21",
		"me@home": "cannot have “@”", "?!": "needs a letter",
	} {
		enterAs(p, name)
		p.WaitText("#entry-cause", cause)
	}
	enterAs(p, "Latecomer")
	p.WaitText("#places .own", score)
	s.want("marshfall", "Latecomer")

	p.OpenGame(address + shortGame)
	openFromPause(p)
	p.Wait(noForm)
}

func TestUploadsOffIsExplainedInPlaceOfTheForm(t *testing.T) {
	_, p, address := visit(t)
	p.Go(address + "/")
	p.Click("#uploads")
	p.OpenGame(address + shortGame)
	p.PlayToEnd()
	p.Click(`#over [data-do="leaderboard"]`)
	p.WaitText("#entry-barred", "Uploads are off")
	p.Wait(noForm)
	p.Screenshot("leaderboard-uploads-off")

	p.Keys(kb.Escape)
	p.Do(`document.querySelector("#uploads").click()`)
	p.Click(`#over [data-do="leaderboard"]`)
	p.WaitText("#entry-barred", "was played with uploads off")
	p.Wait(noForm)
	p.OpenGame(address + shortGame)
	openFromPause(p)
	p.Wait(noForm)
}

func TestLeadersShowsEveryLevelAndClosesToHome(t *testing.T) {
	s, p, address := visit(t)
	const card = `[data-game="bubbletrouble"] `
	s.enter(s.play(bot.Casual, replay.Start{Seed: 2, Level: must(field.ParseJSON(`"bunting"`))}), "Solver", "")
	p.OpenGame(address + "/play/bubbletrouble?seed=6")
	p.Shoot(2)
	p.Go(address + "/")
	p.WaitText(card+".play", "Carry on")
	p.Click(card + ".leaders")
	p.WaitText("#places-note", "Nobody")
	p.Do(`{ const level = document.querySelector("#board-level"); level.value = "bunting"; level.dispatchEvent(new Event("change")); }`)
	p.WaitText("#places", "Solver")
	p.Screenshot("leaderboard-levels")

	watchToEnd(p, "#places li")
	p.Wait(`document.querySelector(".hud .which").textContent === "Puzzle 1: Bunting"`)
	p.Do(`history.back()`)
	p.WaitVisible("#places li")
	p.Click(`#leaderboard [data-do="close"]`)
	p.WaitText(card+".play", "Carry on")
}

func TestLeadersOpensOnTheLevelLastEntered(t *testing.T) {
	_, p, address := visit(t)
	p.OpenGame(address + "/play/bubbletrouble?seed=6&level=kite")
	p.Do(`localStorage.setItem("tidemark.best.bubbletrouble.endless", '{"score":99999,"seed":"1","won":false}')`)
	p.PlayToEnd()
	p.Click(`#over [data-do="leaderboard"]`)
	enterAs(p, "Puzzler")
	p.WaitText("#places .own", "Puzzler")
	p.Go(address + "/")
	p.Click(`[data-game="bubbletrouble"] .leaders`)
	p.WaitText("#places .own", "Puzzler")
}
