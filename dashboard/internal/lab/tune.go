package lab

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/internal/design/playtest"
	"github.com/tidemark-replay/tidemark/internal/design/tune"
)

// Together with the wait in takeBots, these keep a response within the 60 s after which proxies usually give up.
const (
	tuneBudget   = 20 * time.Second
	tuneTimeout  = 34 * time.Second
	peopleBudget = 4 * time.Second
)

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
		return refuseFaulty(bad)
	}
	t.Result, err = tune.Run(searching, game.engine, t.plan)
	switch wrong, planIsWrong := errors.AsType[tune.PlanError](err); {
	case planIsWrong:
		return ui.Invalid("field", "%s", ui.Sentence(ui.Clip(wrong.Error(), 400)))
	case errors.Is(err, errors.ErrUnsupported):
		return refuseNoMoves(game.info, t.plan.Bot.Name)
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

// readGoal reads "goal" as a percentage of wins. In an endless game it is a length in seconds, unless the query has
// "wins". The seeds are random, so a second search is an independent check on the first.
func readGoal(query url.Values, info *engine.Info) (plan tune.Plan, err error) {
	plan = tune.Plan{Game: info.Name, Field: query.Get("field"), Seed: uint64(rand.Uint32()), Games: tune.DefaultGames, Budget: tuneBudget}
	if plan.Bot, err = readBot(query); err != nil {
		return plan, err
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

// tunable is the fields of a level that the tuner can change.
type tunable struct {
	Fields []tunableField `json:"fields"`
	// Likeliest is the path of one that a level must give, and that takes fractions.
	Likeliest string `json:"likeliest"`
}

type tunableField struct {
	Path  string `json:"path"`
	Title string `json:"title"`
}

func tunableIn(info *engine.Info, level field.Value) *tunable {
	t, best := &tunable{Fields: []tunableField{}}, -1
	for _, f := range tune.Fields(info, level) {
		if !hasValue(info, level, f) {
			continue
		}
		t.Fields = append(t.Fields, tunableField{f.Path, ui.Clip(cmp.Or(f.Title, f.Path), 40)})
		rank := 0
		if f.Type == engine.TypeNumber {
			rank++
		}
		if f.Required && !strings.Contains(f.Path, ".") {
			rank++
		}
		if rank > best {
			best, t.Likeliest = rank, f.Path
		}
	}
	return t
}

// hasValue reports whether a level gives a field or leaves it at its default. A default does not
// count inside an object that the level lacks and that cannot be made without other fields.
func hasValue(info *engine.Info, level field.Value, f engine.LevelField) bool {
	if !playtest.ValueAt(level, f.Path).IsZero() {
		return true
	}
	return !f.Default.IsZero() && !slices.ContainsFunc(info.LevelFields, func(other engine.LevelField) bool {
		object := other.Path[:strings.LastIndex(other.Path, ".")+1]
		return other.Required && strings.HasPrefix(f.Path, object) && playtest.ValueAt(level, other.Path).IsZero()
	})
}

func (t *tunable) options() (options []ui.Option) {
	for _, f := range t.Fields {
		options = append(options, ui.Option{Value: f.Path, Label: f.Title})
	}
	return options
}
