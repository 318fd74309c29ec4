package lab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/a-h/templ"

	"github.com/tidemark-replay/tidemark/dashboard/internal/chart"
	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/analytics"
	"github.com/tidemark-replay/tidemark/internal/design/bot"
	"github.com/tidemark-replay/tidemark/internal/design/tune"
)

// With the wait for the bots, these keep an answer within a proxy's usual minute.
const (
	tuneBudget   = 20 * time.Second
	tuneTimeout  = 34 * time.Second
	peopleBudget = 4 * time.Second
)

// tuning is how a search went.
type tuning struct {
	*tune.Result
	info    *engine.Info
	plan    tune.Plan
	matches []tune.Match
}

// tune searches for a value for a field of the level in the body, and answers with a part of the page.
func (l *Lab) tune(w http.ResponseWriter, r *http.Request) error {
	ctx, query := r.Context(), r.URL.Query()
	game, err := l.rules(ctx, query.Get("game"), query.Get("build"))
	if err != nil {
		return err
	}
	t := &tuning{info: game.info}
	if t.plan, err = readGoal(query, game.info); err != nil {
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
	searching, stop := context.WithTimeout(ctx, tuneTimeout)
	defer stop()
	var bad *fault
	if t.plan.Level, _, bad = game.load(searching, text, 1, 0); bad != nil {
		return ui.Refuse(http.StatusUnprocessableEntity, "The bots cannot play this level until its error is mended: %s.", bad.Message)
	}
	t.Result, err = tune.Run(searching, game.engine, t.plan)
	switch wrong, planIsWrong := errors.AsType[tune.PlanError](err); {
	case planIsWrong:
		return ui.Invalid("field", "%s", ui.Sentence(ui.Clip(wrong.Error(), 400)))
	case errors.Is(err, errors.ErrUnsupported):
		return ui.Refuse(http.StatusUnprocessableEntity, "%s offers no moves for the %s bot to choose from.", game.info.Title, t.plan.Bot.Name)
	case err != nil && searching.Err() != nil:
		return ui.Refuse(http.StatusUnprocessableEntity, "The bots did not finish in %s. Download the level and give it to “tidemark tune”, which has no time limit.", tuneTimeout)
	case err != nil:
		return err
	}
	if t.matches, err = tune.AgainstPeople(ctx, l.store, l.games, game.engine, &t.plan, peopleBudget); err != nil {
		return err
	}
	return ui.Render(w, r, tuned(t))
}

// readGoal takes a goal as a percentage of wins, or in an endless game as seconds unless the form says that its level
// can be won. Each search has new seeds, so that running it again is a second opinion.
func readGoal(query url.Values, info *engine.Info) (plan tune.Plan, err error) {
	plan = tune.Plan{Game: info.Name, Field: query.Get("field"), Seed: uint64(rand.Uint32()), Games: tune.DefaultGames, Budget: tuneBudget}
	if plan.Bot, err = bot.Named(cmp.Or(query.Get("bot"), bot.Casual.Name)); err != nil {
		return plan, ui.Invalid("bot", "%s", ui.Sentence(ui.Clip(err.Error(), 200)))
	} else if strings.TrimSpace(query.Get("goal")) == "" {
		return plan, ui.Invalid("goal", "Give a goal.")
	}
	if info.Endless && !query.Has("wins") {
		seconds, err := readNumber(query, "goal", 0, 1, uint64(tune.MaxLength.Seconds()))
		plan.LengthTicks = int64(seconds) * engine.TicksPerSecond
		return plan, err
	}
	percent, err := readNumber(query, "goal", 0, 0, 100)
	plan.WinRate = float64(percent) / 100
	return plan, err
}

// tunable lists the fields that can be tuned, and picks the likeliest: one that a level must give, and that takes fractions.
func (s *subject) tunable() (options []ui.Option, likeliest string) {
	best := -1
	for _, f := range tune.Fields(s.info, s.original) {
		options = append(options, ui.Option{Value: f.Path, Label: ui.Clip(cmp.Or(f.Title, f.Path), 40)})
		rank := 0
		if f.Type == engine.TypeNumber {
			rank++
		}
		if f.Required && !strings.Contains(f.Path, ".") {
			rank++
		}
		if rank > best {
			best, likeliest = rank, f.Path
		}
	}
	return options, likeliest
}

func (t *tuning) field() engine.LevelField {
	fields := tune.Fields(t.info, t.plan.Level)
	f := fields[slices.IndexFunc(fields, func(f engine.LevelField) bool { return f.Path == t.Field })]
	f.Title = cmp.Or(f.Title, f.Path)
	return f
}

func (t *tuning) valueText(value float64) string {
	return analytics.WithUnit(tune.Format(value), t.field().Unit)
}

// success says what the shares are of.
func (t *tuning) success() string {
	if t.plan.LengthTicks > 0 {
		return "lasted " + ui.Length(t.plan.LengthTicks) + " in"
	}
	return "won"
}

func (t *tuning) checkText() string {
	c := &t.Check
	text := fmt.Sprintf("On %s with fresh seeds, the %s bot %s %s (%s to %s).",
		ui.Plural(c.Games, "game"), t.plan.Bot.Name, t.success(), chart.Percent(c.Share), chart.Percent(c.Low), chart.Percent(c.High))
	if t.plan.LengthTicks > 0 && c.MedianSeconds < 2*float64(t.plan.LengthTicks)/engine.TicksPerSecond {
		text += " Their median length was " + ui.Length(int64(c.MedianSeconds*engine.TicksPerSecond)) + "."
	}
	return text
}

// curve draws the probes as a line, or as columns if they spread too far for one axis.
func (t *tuning) curve() templ.Component {
	f, goal := t.field(), t.plan.WinRate
	c := &chart.Chart{Title: "What the bot did at each value", Note: "Whiskers are 95% confidence intervals. Most games are played near the goal.",
		RowTitle: f.Title, ValueTitle: "Share of games won", Format: chart.Percent, Top: 1, Sampled: true,
		Series: []chart.Series{{Name: ui.Capital(t.plan.Bot.Name + " bot"), Look: chart.Blue}}}
	if f.Unit != "" {
		c.RowTitle += " (" + f.Unit + ")"
	}
	if t.plan.LengthTicks > 0 {
		c.ValueTitle, goal = "Share of games that lasted "+ui.Length(t.plan.LengthTicks), 0.5
	}
	for _, p := range t.Curve {
		c.Rows = append(c.Rows, chart.Row{Label: tune.Format(p.Value), At: p.Value,
			Cells: []chart.Cell{{Value: p.Share, Low: p.Low, High: p.High, Sample: ui.Plural(p.Games, "game")}}})
	}
	if last := len(c.Rows) - 1; last == 0 || c.Rows[last].At > 20*max(t.From, t.Check.Value) {
		return chart.Columns(c)
	}
	c.Series = append(c.Series, chart.Series{Name: "Goal", Look: chart.Orange})
	for i := range c.Rows {
		c.Rows[i].Cells = append(c.Rows[i].Cells, chart.Cell{Value: goal, Missing: i > 0 && i < len(c.Rows)-1})
	}
	return chart.Lines(c)
}

func (t *tuning) againstPeople() *chart.Chart {
	c := &chart.Chart{Title: "This bot beside people", Note: "On the levels that people have played most. Where the bot does better, people will find the tuned level harder than its goal.",
		RowTitle: "Level", ValueTitle: "Share of games won", Format: chart.Percent, Top: 1,
		Series: []chart.Series{{Name: "People", Look: chart.Blue}, {Name: ui.Capital(t.plan.Bot.Name + " bot"), Look: chart.Purple}}}
	if t.info.EndlessOn(t.plan.Level) {
		c.ValueTitle, c.Format, c.Top = "Mean turns survived", nil, 0
	}
	for _, m := range t.matches {
		row := chart.Row{Label: ui.Clip(m.Level, 32)}
		if slices.ContainsFunc(t.matches, func(other tune.Match) bool { return other.Level == m.Level && other.Revision != m.Revision }) {
			row.Label += ", " + m.Revision
		}
		for _, e := range []analytics.Estimate{m.People, m.Bot} {
			cell := chart.Cell{Value: e.Value, Sample: ui.Plural(e.Of, "game")}
			if e.Interval != nil {
				cell.Low, cell.High = e.Interval.Low, e.Interval.High
			}
			row.Cells = append(row.Cells, cell)
		}
		c.Rows = append(c.Rows, row)
	}
	return c
}
