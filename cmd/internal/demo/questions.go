package demo

import (
	"context"
	"net/url"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/explore"
	"github.com/tidemark-replay/tidemark/internal/explore/saved"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/replay"
)

// addEvents makes up a tutorial and a shop, which the games do not have. A player gets some way through them.
func (p *player) addEvents(recording *replay.Recording) {
	type event struct {
		Name       string         `json:"name"`
		Properties map[string]any `json:"properties,omitempty"`
	}
	events := []event{{Name: "tutorial begun"}, {Name: "tutorial finished"}, {Name: "shop opened"},
		{"purchase", map[string]any{"item": []string{"hat", "hint", "theme"}[p.dice.IntN(3)], "coins": 50 * (1 + p.dice.IntN(4))}}}
	for i, percent := range []int{100, 70, 45, 30} {
		tick := int64(1+6*i) * engine.TicksPerSecond
		if len(recording.Lines) == 0 || tick > recording.Lines[len(recording.Lines)-1].Tick || !p.chance(percent) {
			return
		}
		addNote(recording, replay.EventLine, tick, events[i])
	}
}

var questions = []struct {
	name            string
	pinned, watched bool
	query           url.Values
}{
	{"Demo: shots that drop five or more, by bounces", true, false,
		url.Values{"game": {"marshfall"}, "where": {"turn.fallen >= 5"}, "group_by": {"facts.bounces"}, "measure": {"share"}}},
	{"Demo: how games end when a tide comes with a shot in the air", false, false,
		url.Values{"game": {"marshfall"}, "count": {"games"}, "where": {"state.tide.rises > before.tide.rises"}, "group_by": {"game.outcome"}}},
	{"Demo: the tide never rises twice in one shot", false, true,
		url.Values{"game": {"marshfall"}, "where": {"state.tide.rises > before.tide.rises + 1"}}},
	{"Demo: from the tutorial to a purchase", true, false, url.Values{"game": {"marshfall"}, "kind": {"funnel"}, "step": {
		`event.name == "tutorial begun"`, `event.name == "tutorial finished"`, "turn.popped >= 3", `event.name == "shop opened"`, `event.name == "purchase"`}}},
	{"Demo: who comes back after losing their first game", false, false,
		url.Values{"game": {"marshfall"}, "kind": {"cohorts"}, "where": {`game.outcome == "lost"`}}},
	{"Demo: the median score on each level", false, false,
		url.Values{"game": {"chimpchain"}, "count": {"games"}, "group_by": {"game.level"}, "measure": {"median(game.score)"}}},
}

func saveQuestions(ctx context.Context, db *store.Store) error {
	for _, demo := range questions {
		q, err := explore.ParseQuestion(demo.query)
		if err != nil {
			return err
		}
		q.Selection.Players = "bots"
		if _, err := (saved.Questions{Store: db}).Save(ctx, saved.Question{Name: demo.name, Question: q, Pinned: demo.pinned, Watched: demo.watched}); err != nil {
			return err
		}
	}
	return nil
}
