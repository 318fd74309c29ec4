package lab

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"time"

	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/design/bot"
)

// What a playtest and a tuning share.

// takeBots waits until no other playtest or tuning is running. The caller must call release.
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

func readBot(query url.Values) (bot.Bot, error) {
	b, err := bot.Named(cmp.Or(query.Get("bot"), bot.Casual.Name))
	if err != nil {
		return b, ui.Invalid("bot", "%s", ui.Sentence(ui.Clip(err.Error(), 200)))
	}
	return b, nil
}

func refuseFaulty(bad *fault) error {
	return ui.Refuse(http.StatusUnprocessableEntity, "The bots cannot play this level until its error is mended: %s.", bad.Message)
}

func refuseNoMoves(info *engine.Info, botName string) error {
	return ui.Refuse(http.StatusUnprocessableEntity, "%s offers no moves for the %s bot to choose from.", info.Title, botName)
}

func botOptions(info *engine.Info) []ui.Option {
	move, flaw := info.Nouns().Turn.Singular, "at a person's pace"
	if info.Aims() {
		flaw = "shaky aim"
	}
	return []ui.Option{
		{Value: bot.Casual.Name, Label: "casual: best " + move + ", " + flaw},
		{Value: bot.Greedy.Name, Label: "greedy: best " + move},
		{Value: bot.Random.Name, Label: "random: any " + move},
	}
}
