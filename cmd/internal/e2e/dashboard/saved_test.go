package dashboard

import (
	"testing"
	"time"

	"github.com/tidemark-replay/tidemark/cmd/internal/servertest"
	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/engine/games"
	"github.com/tidemark-replay/tidemark/internal/design/bot"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
	"github.com/tidemark-replay/tidemark/replay"
)

func TestTakingOverAGameFromASavedState(t *testing.T) {
	testenv.Slow(t)
	machine := engine.NewMachine(games.All()...)
	must(machine.Start("marshfall", 77, field.Value{}))
	must(machine.Advance(1000, &engine.Log{}))
	s, rules := servertest.Start(t), replay.Native(games.All()...)
	start := replay.Start{Game: "marshfall", Seed: 1, Build: s.Builds.CurrentID(), SavedState: must(machine.State(true))}
	recording, _, err := bot.Random.Play(t.Context(), rules, start, bot.Options{})
	if err != nil {
		t.Fatal(err)
	}
	s.Upload(recording)
	tick := turnLine(recording, 3).Tick

	v := signIn(t, s, laptop)
	v.HoldClock()
	v.open(pathOf(recording) + "?tick=" + itoa(tick))
	v.Click("#take-over")
	v.WaitForGame()
	var fork store.Summary
	browsertest.Until(t, "the upload of the take-over", func() bool {
		v.Advance(time.Second, browsertest.LongFrame)
		fork = must(s.Store.List(t.Context(), store.Filter{}, "", 1)).Recordings[0]
		return fork.Sandbox == "takeover" && fork.Lines >= 6
	})
	expect(t, "verdict", s.Summary(fork.ID).Verdict, replay.Verified)
	forked := must(must(s.Store.Load(t.Context(), fork.ID)).Recording())
	expect(t, "the state at the fork", must(replay.Seek(t.Context(), rules, forked, tick)).Hash, must(replay.Seek(t.Context(), rules, recording, tick)).Hash)
}
