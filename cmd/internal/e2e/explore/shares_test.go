package explore

import (
	"fmt"
	"testing"

	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/internal/design/bot"
	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
	"github.com/tidemark-replay/tidemark/replay"
)

func TestAShareSaysWhatItIsOfAndOneClickMakesItALevels(t *testing.T) {
	testenv.Slow(t)
	s := start(t)
	own := s.play(bot.Casual, replay.Start{Game: "chimpchain", Level: field.StringValue("labyrinth")}, 20)
	s.store(own, s.play(bot.Casual, replay.Start{Game: "chimpchain", Seed: 1}, 20))
	const where = `game.level == "labyrinth" && turn.points == 0`
	matches := s.ask("game", "chimpchain", "where", where).Chart.Matches.Count

	p := browsertest.Open(t, browsertest.Desktop)
	p.Go(s.SignInURL(s.Token))
	p.Go(s.URL + "/dashboard/explore?" + params("game", "chimpchain", "where", where, "measure", "share").Encode() + "#answer")
	p.WaitText("#share-basis", "a share of the turns of all levels together")
	p.WaitText("#answer", "whether or not they meet the condition")
	p.WaitText(".scope-fields summary", "any level · people and bots")
	p.Wait(`document.querySelector("[name=players]").selectedOptions[0].text === "People and bots"`)
	p.Screenshot("share")
	p.Resize(browsertest.Phone)
	p.Centre("#share-basis")
	p.Screenshot("share-phone")
	p.CheckAccessibility()
	p.Click("#share-basis a")
	p.WaitText("#share-basis", "a share of the turns of level labyrinth alone")
	p.WaitText("#headline", fmt.Sprintf("%d of %d turns", matches, s.Summary(own.Start.ID).Turns))
	p.Wait(`document.querySelector("[name=where]").value === "turn.points == 0" && !document.querySelector("#share-basis a")`)
}
