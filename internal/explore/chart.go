package explore

import (
	"context"
	"strconv"

	"github.com/tidemark-replay/tidemark/internal/analytics"
	"github.com/tidemark-replay/tidemark/internal/expression"
)

// Chart is the answer about the rows that meet a condition.
type Chart struct {
	// Statistic is [Share] too for the mean of a value that is always true or false.
	Statistic Statistic `json:"statistic"`
	// Percent is for [Percentile]. Of is the expression that the statistic is of, if it has one.
	Percent int    `json:"percent,omitempty"`
	Of      string `json:"of,omitempty"`
	// Matches are the rows that meet the condition, and Unknown those for which it is unknown.
	Matches Tally `json:"matches"`
	Unknown Tally `json:"unknown"`
	// Share is of the rows for which it is known, and Players counts the players of the matches.
	Share   analytics.Estimate `json:"share"`
	Players analytics.Estimate `json:"players"`
	// Total is all the groups together. Groups is empty if the question has no grouping.
	Total  Group   `json:"total"`
	Groups []Group `json:"groups"`
}

// Name names the statistic as a measure would: "mean", "p90".
func (c *Chart) Name() string {
	switch {
	case c.Statistic != Percentile:
		return string(c.Statistic)
	case c.Percent == 50:
		return "median"
	default:
		return "p" + strconv.Itoa(c.Percent)
	}
}

// Bars returns the groups, or the total if there are none.
func (c *Chart) Bars() []Group {
	if len(c.Groups) == 0 {
		return []Group{c.Total}
	}
	return c.Groups
}

// chart gathers a [Chart].
type chart struct {
	plan  *plan
	onRow func(Row) error

	matchShare       analytics.Sample
	players          playerSample[struct{}]
	matches, unknown examples
	total            *cell
	groups           groups
	// hasNumbers says that some value of the measure has been other than true or false.
	hasNumbers bool
}

func newChart(p *plan) *chart {
	return &chart{plan: p, players: newPlayerSample[struct{}](countedPlayers), total: newCell(),
		groups: groups{bands: map[float64]*cell{}, width: 1, texts: map[any]*cell{}}}
}

// An evaluation is what the expressions give for one row.
type evaluation struct {
	at           moment
	holds        bool
	group, value any
	// These say why the condition, the group or the value is unknown.
	whereUnknown, groupUnknown, valueUnknown *expression.Unknown
}

func (c *chart) gather(ctx context.Context, run *Run) error {
	read := c.readMoments
	if c.plan.Count == Games {
		read = c.readGame
	}
	return run.scan(ctx, run.explorer.Store.NewestSummaries, func(r *reader) (func() error, error) {
		g, rows, player := r.game, r.count(c.plan.Count), analytics.PlayerHash(r.Summary)
		found, err := read(r)
		return func() error { return c.add(g, player, rows, found, &run.gaps) }, err
	})
}

// keeps reports whether a row is needed itself. The others fail the condition, and are only counted.
func (c *chart) keeps(f *evaluation) bool {
	return f.holds || f.whereUnknown != nil || c.plan.measure.ofAllRows()
}

// readMoments evaluates a game's turns or events.
func (c *chart) readMoments(r *reader) (found []evaluation, _ error) {
	p := c.plan
	withState := p.readsState() && (p.measure.ofAllRows() && readsState(p.groupBy) || r.mayHold(p.where))
	err := r.each(p.Count, withState, func() (_ bool, err error) {
		f := evaluation{at: r.at}
		if f.holds, f.whereUnknown, err = r.test(p.where); err != nil || !c.keeps(&f) {
			return true, err
		}
		err = c.describe(r, &f)
		found = append(found, f)
		return true, err
	})
	return found, err
}

// readGame evaluates a game as one row. Its group and value are read at the first moment that meets
// the condition, or if there is no such turn or event, at the last.
func (c *chart) readGame(r *reader) ([]evaluation, error) {
	p := c.plan
	first, unknown, err := r.find(p.where)
	f := evaluation{at: wholeGame, holds: first != nil, whereUnknown: unknown}
	if err != nil || !c.keeps(&f) {
		return nil, err
	}
	if subject := subjectOf(p.groupBy, p.measure.value); first != nil && *first != wholeGame {
		f.at = *first
	} else if r.count(subject) > 0 {
		f.at = moment{subject, r.count(subject) - 1}
	}
	err = r.each(f.at.of, f.at.of == Turns && readsState(p.groupBy, p.measure.value), func() (bool, error) {
		if r.at != f.at {
			return true, nil
		}
		return false, c.describe(r, &f)
	})
	return []evaluation{f}, err
}

var errNotNumber = &expression.Unknown{Cause: "its value is not a number"}

// describe works out a row's group and value.
func (c *chart) describe(r *reader, f *evaluation) (err error) {
	if f.whereUnknown != nil {
		return nil //nolint:nilerr // an unknown value is a result, not a failure
	}
	if f.group, f.groupUnknown, err = r.value(c.plan.groupBy); err != nil || !f.holds || c.plan.measure.value == nil {
		return err
	}
	f.value, f.valueUnknown, err = r.value(c.plan.measure.value)
	_, isBoolean := f.value.(bool)
	if _, isNumber := numberOf(f.value); f.valueUnknown == nil && (!isNumber || c.plan.measure.statistic == Share && !isBoolean) {
		f.value, f.valueUnknown = nil, errNotNumber
	}
	return err
}

// numberOf takes true and false for 1 and 0.
func numberOf(value any) (_ float64, ok bool) {
	switch v := value.(type) {
	case int:
		return float64(v), true
	case float64:
		return v, true
	case bool:
		if v {
			return 1, true
		}
		return 0, true
	}
	return 0, false
}

func (c *chart) add(g *game, player int64, rows int, found []evaluation, gaps *gaps) error {
	matched, known := 0, rows
	for i := range found {
		f := &found[i]
		row := func() Row {
			row := g.row(f.at)
			row.Group, row.Value = f.group, f.value
			return row
		}
		gaps.add(WhereParam, f.whereUnknown, g.Build)
		gaps.add(GroupByParam, f.groupUnknown, g.Build)
		gaps.add(MeasureParam, f.valueUnknown, g.Build)
		if f.whereUnknown != nil {
			known--
			c.unknown.add(row)
			continue
		}
		_, isBoolean := f.value.(bool)
		c.hasNumbers = c.hasNumbers || f.value != nil && !isBoolean
		c.total.add(&c.plan.measure, player, f, row)
		if c.plan.groupBy != nil {
			c.groups.cell(f).add(&c.plan.measure, player, f, row)
		}
		if !f.holds {
			continue
		}
		matched++
		c.matches.add(row)
		if c.onRow == nil {
			continue
		} else if err := c.onRow(row()); err != nil {
			return err
		}
	}
	c.matchShare.Add(player, float64(matched), int64(known))
	if matched > 0 {
		c.players.put(player, struct{}{})
	}
	return nil
}

// The marks that every chart has.
const (
	AllMark     = "all"
	unknownMark = "unknown"
	totalMark   = "total"
)

func (c *chart) report(a *Answer) {
	m := c.plan.measure
	if _, values := c.total.values.Total(); m.statistic == Mean && values > 0 && !c.hasNumbers {
		m.statistic = Share
	}
	a.Chart = &Chart{Statistic: m.statistic, Percent: m.percent, Of: m.source, Share: c.matchShare.Share(), Players: c.players.estimate(),
		Matches: c.matches.tally(a, AllMark), Unknown: c.unknown.tally(a, unknownMark),
		Total: c.total.report(a, &m, Group{Label: "all"}, totalMark), Groups: c.groups.report(a, &m)}
}
