package analytics

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tidemark-replay/tidemark/cmd/internal/servertest"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/internal/design/bot"
	"github.com/tidemark-replay/tidemark/replay"
)

func TestPuzzlesBesideAnEndlessLevelAreJudgedByWins(t *testing.T) {
	s := servertest.Start(t)
	e, err := s.Builds.Current(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	games := 0
	play := func(b bot.Bot, level string) {
		for range 12 {
			games++
			id := fmt.Sprintf("%032x", games)
			start := replay.Start{ID: id, Player: id, Game: "bubbletrouble", Build: s.Builds.CurrentID(), Seed: uint64(games), Level: field.StringValue(level)}
			recording, _, err := b.Play(t.Context(), e, start, bot.Options{})
			if err != nil {
				t.Fatal(err)
			}
			recording.Start = start
			s.Upload(recording)
		}
		s.WaitIdle()
	}
	const path = "/dashboard/analytics/levels?game=bubbletrouble"
	play(bot.Random, "endless")
	if page := s.Get(path); !strings.Contains(page, "Mean turns survived") {
		t.Errorf("the endless level alone gives %s", page)
	}
	// The first is won in the fewest turns, and the second is seldom won.
	play(bot.Greedy, "bunting")
	play(bot.Random, "fish")
	if page := s.Get(path); !strings.Contains(page, `<strong class="hardest">fish`) || strings.Count(page, `class="hardest"`) != 1 || !strings.Contains(page, "cannot be won") {
		t.Errorf("with puzzles it is %s", page)
	}
}
