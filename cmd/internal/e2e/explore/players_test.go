package explore

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tidemark-replay/tidemark/internal/explore"
	"github.com/tidemark-replay/tidemark/internal/testkit/toygame"
)

func TestAFunnelFollowsItsStepsInOrder(t *testing.T) {
	s := start(t, withToy(toygame.Sound))
	s.store(
		s.toy(1, 1, daysAgo(9), "tutorial", 5, "shop"),
		// Player 2 goes through the steps in three games, which are not stored in the order of their dates.
		s.toy(4, 2, daysAgo(3), "shop"), s.toy(2, 2, daysAgo(8), "shop", "tutorial"), s.toy(3, 2, daysAgo(7), 1, 6),
		s.toy(5, 3, daysAgo(6), "tutorial", "shop", 1, 9),
		s.toy(6, 4, daysAgo(5), 5, "tutorial", 1), s.toy(7, 4, daysAgo(4), 2),
		s.toy(8, 5, daysAgo(2), 9, "shop"))
	const tutorial, heavy, shop = `event.name == "tutorial"`, "state.fill - before.fill >= 5", `event.name == "shop"`
	for _, c := range []struct {
		count string
		steps []string
		// want has each step's rows that reached it, dropped out and are unknown.
		want []string
	}{
		{"players", []string{tutorial, heavy, shop}, []string{"[6/0 5/0 2/0 1/0] [] []", "[5/2 3/2 1/1] [7/0] []", "[4/0 1/0] [5/0] []"}},
		{"games", []string{tutorial, heavy, shop}, []string{"[6/0 5/0 2/0 1/0] [] []", "[5/2 1/1] [6/0 2/0] []", "[1/0] [5/0] []"}},
		{"players", []string{shop, shop}, []string{"[8/0 5/0 2/0 1/0] [] []", "[4/0] [8/0 5/0 1/0] []"}},
		{"players", []string{"game.turns > 0", "game.turns > 0"}, []string{"[8/0 6/0 5/0 3/0 1/0] [] []", "[7/0] [8/0 4/0 5/0 1/0] []"}},
		{"games", []string{"turn.piece >= 6", "turn.piece >= 9"}, []string{"[8/1 5/2 3/2] [] []", "[8/1 5/2] [3/0] []"}},
		{"games", []string{"turn.piece >= 6", `turn.piece == 9 || facts["new"] > 0`}, []string{"[8/1 5/2 3/2] [] []", "[8/1 5/2] [] [3/0]"}},
	} {
		query := []string{"game", "toy", "kind", "funnel", "count", c.count}
		for _, step := range c.steps {
			query = append(query, "step", step)
		}
		listed := func(tally explore.Tally) []string {
			list := s.ask(append(query, "mark", tally.Mark)...).Listed
			if list.Count != tally.Count || len(list.Rows) != int(tally.Count) {
				t.Errorf("%v: %+v lists %+v", c.steps, tally, list)
			}
			return places(list.Rows)
		}
		var got []string
		for _, step := range s.ask(query...).Funnel.Steps {
			got = append(got, fmt.Sprint(listed(step.Reached), listed(step.Dropped), listed(step.Unknown)))
			if known := step.Reached.Count + step.Dropped.Count; step.OfPrevious.Value != float64(step.Reached.Count)/float64(known) {
				t.Errorf("%v: %+v", c.steps, step)
			}
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s through %v: %s", c.count, c.steps, diff)
		}
	}
}

func TestCohortsSayWhoCameBackByTheirFirstGame(t *testing.T) {
	s := start(t, withToy(toygame.Sound))
	diverged, lab := s.toy(9, 4, daysAgo(8), 9), s.toy(11, 5, daysAgo(50), 9)
	diverged.Lines[len(diverged.Lines)-1].Claim.Score++
	lab.Start.Sandbox = "lab"
	s.store(
		s.toy(1, 1, daysAgo(40), 9), s.toy(2, 1, daysAgo(39), 1), s.toy(3, 1, daysAgo(33), 1), s.toy(4, 1, daysAgo(10), 1),
		// Player 2's first game does not meet the condition, and they are back only on other days.
		s.toy(6, 2, daysAgo(38), 9), s.toy(5, 2, daysAgo(40), 1),
		s.toy(7, 3, daysAgo(8), 1, 9), s.toy(8, 3, daysAgo(1), 1),
		diverged, s.toy(10, 4, daysAgo(7), 9),
		// Player 5's day 1 is not over.
		lab, s.toy(12, 5, daysAgo(1), 1), s.toy(13, 5, daysAgo(0), 1))
	summarise := func(cohorts []explore.Cohort, query []string) (lines []string) {
		for _, c := range cohorts {
			line := fmt.Sprint(c.Day, " ", c.Side, " ", places(s.ask(append(query, "mark", c.Players.Mark)...).Listed.Rows))
			for _, r := range c.Returns {
				line += fmt.Sprint(" ", places(s.ask(append(query, "mark", r.Back.Mark)...).Listed.Rows), " of ", r.Share.Of)
			}
			lines = append(lines, line)
		}
		return lines
	}
	day := func(ago int) string { return daysAgo(ago).Format("2006-01-02") }
	query := []string{"game", "toy", "kind", "cohorts", "where", "state.fill - before.fill >= 9"}
	split := s.ask(query...).Cohorts
	if diff := cmp.Diff([]string{
		" met [7/2 1/1] [2/0] of 2 [8/0 3/0] of 2 [4/0] of 1",
		" unmet [12/0 5/0] [] of 1 [] of 1 [] of 1",
		" unknown [9/0] [10/0] of 1 [] of 1 [] of 0",
		day(1) + " unmet [12/0] [] of 0 [] of 0 [] of 0",
		day(8) + " met [7/2] [] of 1 [8/0] of 1 [] of 0",
		day(8) + " unknown [9/0] [10/0] of 1 [] of 1 [] of 0",
		day(40) + " met [1/1] [2/0] of 1 [3/0] of 1 [4/0] of 1",
		day(40) + " unmet [5/0] [] of 1 [] of 1 [] of 1",
	}, summarise(append(split.Totals, split.Days...), query)); diff != "" {
		t.Error(diff)
	}
	// The dates choose first days, in their zone. Players who began earlier are not new, and returns may come later.
	query = []string{"game", "toy", "kind", "cohorts", "from", day(39), "to", day(9), "tz", "America/New_York"}
	if diff := cmp.Diff([]string{day(9) + " all [7/0 9/0] [10/0] of 2 [8/0] of 2 [] of 0"}, summarise(s.ask(query...).Cohorts.Days, query)); diff != "" {
		t.Error(diff)
	}
}
