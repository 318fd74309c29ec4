package publishing

import (
	"cmp"
	"context"
	"errors"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/a-h/templ"
	"github.com/dustin/go-humanize/english"

	"github.com/tidemark-replay/tidemark/dashboard/internal/chart"
	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/analytics"
	"github.com/tidemark-replay/tidemark/internal/design/levels"
	"github.com/tidemark-replay/tidemark/internal/design/trial"
	"github.com/tidemark-replay/tidemark/internal/store"
)

// report is a trial as its page shows it.
type report struct {
	game   game
	level  *levels.Level
	design trial.Design
	// players says whose games count.
	players string
	trial.Result
	now time.Time
	// differences are between the two sides' revisions. They are known only if hasControl is set.
	differences []Difference
	hasControl  bool
}

var playerOptions = []ui.Option{{Value: analytics.People, Label: "People"}, {Value: analytics.Bots, Label: "Bots"}}

func trialURL(ctx context.Context, t *levels.Trial) string {
	return ui.TrialURL(ctx, t.Game, "id", strconv.FormatInt(t.ID(), 10))
}

func (s *Section) trial(ctx context.Context, query url.Values) (templ.Component, error) {
	g, err := s.open(ctx, query.Get("game"))
	if err != nil {
		return nil, err
	} else if err := ui.OneOf(query, "players", playerOptions); err != nil {
		return nil, err
	}
	r := &report{game: g, players: cmp.Or(query.Get("players"), analytics.People), now: time.Now()}
	var chosen *levels.Trial
	for _, l := range g.Levels {
		for _, t := range l.Trials {
			if strconv.FormatInt(t.ID(), 10) == query.Get("id") || !query.Has("id") && levels.Key(l.Name) == levels.Key(query.Get("level")) {
				r.level, chosen = l, t
			}
		}
	}
	if r.level == nil {
		return nil, ui.Refuse(http.StatusNotFound, "%s has had no such trial. Its page of published levels lists them.", g.info.Title)
	}
	tried, err := levels.Content(ctx, s.store.Reader(), chosen.Game, chosen.Revision)
	if err != nil {
		return nil, err
	}
	r.design = trial.DesignOf(chosen, tried, g.info)
	control, err := ContentOf(ctx, s.store.Reader(), g.info, chosen.Level, r.design.Control)
	if err == nil {
		r.differences, r.hasControl = Differences(control, tried), true
	} else if !errors.Is(err, store.ErrNotFound) {
		return nil, err
	}
	r.Result, err = trial.Read(ctx, s.store, s.games, r.design, r.players, r.now)
	if err != nil || r.total() > 0 || query.Get("players") != "" {
		return trialPage(r), err
	}
	// As on the charts, bots are shown while there are no people.
	bots := *r
	bots.players = analytics.Bots
	if bots.Result, err = trial.Read(ctx, s.store, s.games, r.design, bots.players, r.now); bots.total() > 0 {
		r = &bots
	}
	return trialPage(r), err
}

func (r *report) running() bool { return r.design.Ended.IsZero() }

func (r *report) total() int { return r.Players[trial.Control] + r.Players[trial.New] }

func (r *report) sideName(side trial.Side) string {
	if r.design.NewLevel {
		return []string{"Without the level", "With the level"}[side]
	}
	return []string{"Old revision", "New revision"}[side]
}

// measureWords has each measure's title, what it is, and how to say that the new side has more of it and less.
var measureWords = map[trial.Measure]struct{ title, meaning, more, less string }{
	trial.Wins:     {"Won the level", "within a day of their first try", "win the level more often", "win the level less often"},
	trial.Length:   {"Length of the first game", "up to 30 minutes", "last longer", "do not last as long"},
	trial.Attempts: {"Attempts", "in that day, until a win, up to 20", "make more attempts", "make fewer attempts"},
	trial.Games:    {"Games played", "on any level in their first day, up to 20", "play more games", "play fewer games"},
	trial.WentOn:   {"Went on", "to the next level in that day", "go on to the next level more often", "go on to the next level less often"},
	trial.CameBack: {"Came back", "on the day after; known after two days", "come back more often", "come back less often"},
}

// verdict returns a headline, its tone and a sentence that goes with it.
func (r *report) verdict() (headline string, tone ui.Tone, detail string) {
	var differences []string
	for _, f := range r.Clear() {
		words := measureWords[f.Measure]
		differences = append(differences, map[bool]string{true: words.more, false: words.less}[f.Difference > 0])
	}
	switch {
	case r.Uneven:
		return "The split is uneven", ui.Bad, "Do not act on these figures until you know why."
	case differences != nil:
		return "A clear difference", ui.Info, "Players " + map[bool]string{true: "with the level ", false: "on the new revision "}[r.design.NewLevel] + english.WordSeries(differences, "and") + "."
	case r.Needed == 0:
		return "No clear difference", ui.Neutral, "There are enough players to have found one of " + r.smallest() + ". More would narrow the ranges below."
	case !r.running():
		return "It ended too early to say", ui.Neutral, "It needed about " + roughly(r.Needed) + " more players to find a difference of " + r.smallest() + "."
	}
	return "Too early to say", ui.Neutral, "It needs about " + roughly(r.Needed) + " more players to find a difference of " + r.smallest() + r.pace() + ". A larger one will show sooner."
}

func (r *report) smallest() string {
	if r.Findings[0].Measure.IsShare() {
		return "10 points in wins"
	}
	return "a fifth of the spread between players"
}

// pace says how long the needed players will take to come, once there is a day to judge by.
func (r *report) pace() string {
	days := r.now.Sub(r.design.Began()).Hours() / 24
	if days < 1 || r.total() == 0 {
		return ""
	}
	return ", which is about " + ui.Plural(int(math.Ceil(days*float64(r.Needed)/float64(r.total()))), "day") + " at this rate"
}

// roughly rounds up to two significant digits.
func roughly(n int) string {
	unit := int(math.Pow10(max(len(strconv.Itoa(n))-2, 0)))
	return ui.Count((n + unit - 1) / unit * unit)
}

func meanText(f *trial.Finding, side trial.Side) string {
	switch {
	case f.Players[side] == 0:
		return "–"
	case f.Measure.IsShare():
		return chart.Percent(f.Means[side])
	case f.Measure == trial.Length:
		return ui.Length(int64(f.Means[side] * engine.TicksPerSecond))
	}
	return chart.Number(f.Means[side])
}

// signed writes a difference, without its unit.
func signed(m trial.Measure, difference float64) string {
	if m.IsShare() || m == trial.Length {
		difference = math.Round(difference * map[bool]float64{true: 100, false: 1}[m.IsShare()])
	}
	text := chart.Number(difference)
	if text == "0" || strings.HasPrefix(text, "−") {
		return text
	}
	return "+" + text
}

func unitOf(m trial.Measure) string {
	if m.IsShare() {
		return " points"
	}
	return map[trial.Measure]string{trial.Length: " s"}[m]
}

// along returns the x position of a value, as a percentage, on a finding's axis. 0 is in the middle.
func along(f *trial.Finding, value float64) string {
	reach := 1.15 * max(-f.Interval.Low, f.Interval.High)
	return strconv.FormatFloat(50+50*value/reach, 'f', 1, 64) + "%"
}

// gamesLink leads to a side's games, as nearly as a selection can name them.
func (r *report) gamesLink(ctx context.Context, path string, query ...string) string {
	d := &r.design
	query = slices.Concat([]string{"game", d.Game, "level", d.Level, "players", r.players, "from", d.Began().Format(time.DateOnly)}, query)
	if !r.running() {
		query = append(query, "to", d.Ended.Format(time.DateOnly))
	}
	return ui.URL(ctx, string(ui.Analytics)+path, query...)
}
