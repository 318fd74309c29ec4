package lab

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/internal/design/bot"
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
	plan, err := readPlan(r, s)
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
		return ui.Refuse(http.StatusUnprocessableEntity, "The bots cannot play this level until its error is mended: %s.", bad.Message)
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
		return ui.Refuse(http.StatusUnprocessableEntity, "%s offers no moves for the %s bot to choose from.", s.info.Title, plan.Bot.Name)
	case err != nil:
		return err
	}
	if err := rep.findLosses(ctx); err != nil {
		return err
	}
	return ui.Render(w, r, results(rep))
}

// takeBots waits until no other playtest or tuning is running.
func (l *Lab) takeBots(ctx context.Context) (release func(), _ error) {
	select {
	case l.playing <- struct{}{}:
		return func() { <-l.playing }, nil
	case <-time.After(2 * l.budget):
		return nil, ui.Refuse(http.StatusTooManyRequests, "The bots are busy with another level. Try again in a moment.")
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

func readPlan(r *http.Request, s *subject) (plan playtest.Plan, err error) {
	query := r.URL.Query()
	if plan.Bot, err = bot.Named(cmp.Or(query.Get("bot"), bot.Casual.Name)); err != nil {
		return plan, ui.Refuse(http.StatusBadRequest, "%s", ui.Sentence(ui.Clip(err.Error(), 200)))
	}
	games, err := readNumber(query, "games", defaultGames, 1, maxGames)
	if err != nil {
		return plan, err
	}
	plan.Games, plan.Start = int(games), replay.Start{Game: s.info.Name}
	plan.Start.Seed, err = readSeed(query)
	return plan, err
}
