package lab

import (
	"context"
	"errors"
	"net/http"
	"net/url"

	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/internal/design/playtest"
	"github.com/tidemark-replay/tidemark/replay"
)

const (
	defaultGames = 40
	maxGames     = 200
)

// playtest has a bot play the level in the body and the subject's original, and
// answers with a part of the page.
func (l *Lab) playtest(w http.ResponseWriter, r *http.Request) error {
	ctx := r.Context()
	s, err := l.subject(ctx, r.URL.Query())
	if err != nil {
		return err
	}
	plan, err := readPlan(r.URL.Query(), s)
	if err != nil {
		return err
	}
	text, err := readText(w, r)
	if err != nil {
		return err
	}
	release, err := l.takeBots(ctx)
	if err != nil {
		return err
	}
	defer release()
	ctx, stop := context.WithTimeout(ctx, l.budget+2*checkTimeout)
	defer stop()

	draft, _, bad := s.load(ctx, text, plan.Start.Seed, 0)
	if bad != nil {
		return refuseFaulty(bad)
	}
	rep := &report{subject: s, plan: plan, budget: l.budget, edited: !draft.Equal(s.original)}
	levels := []field.Value{draft}
	if _, _, bad := s.load(ctx, s.original.String(), plan.Start.Seed, 0); rep.edited && bad == nil {
		levels = append(levels, s.original)
	}
	switch rep.sides, err = playtest.Compare(ctx, s.engine, plan, l.budget, levels...); {
	case errors.Is(err, context.DeadlineExceeded):
		return ui.Refuse(http.StatusUnprocessableEntity,
			"The bot did not finish one game in %s. Download the level and give it to “tidemark playtest”, which has no time limit.", l.budget)
	case errors.Is(err, errors.ErrUnsupported):
		return refuseNoMoves(s.info, plan.Bot.Name)
	case err != nil:
		return err
	}
	if err := rep.findLosses(ctx); err != nil {
		return err
	}
	return ui.Render(w, r, results(rep))
}

func readPlan(query url.Values, s *subject) (plan playtest.Plan, err error) {
	if plan.Bot, err = readBot(query); err != nil {
		return plan, err
	}
	games, err := readNumber(query, "games", defaultGames, 1, maxGames)
	if err != nil {
		return plan, err
	}
	plan.Games, plan.Start = int(games), replay.Start{Game: s.info.Name}
	plan.Start.Seed, err = readSeed(query)
	return plan, err
}
