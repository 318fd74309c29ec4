package explore

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/tidemark-replay/tidemark/internal/analytics"
	"github.com/tidemark-replay/tidemark/internal/expression"
	"github.com/tidemark-replay/tidemark/internal/store"
)

// ReturnDays are the days after a player's first on which cohorts ask whether they were back.
var ReturnDays = [...]int{1, 7, 30}

// Side is what a question's condition says of a player's first game.
type Side string

// The sides. Every player is of AnySide if there is no condition.
const (
	AnySide     Side = "all"
	MetSide     Side = "met"
	UnmetSide   Side = "unmet"
	UnknownSide Side = "unknown"
)

var sides = []Side{AnySide, MetSide, UnmetSide, UnknownSide}

// Cohorts says who came back.
type Cohorts struct {
	// SampleShare is the share of all players who were followed, and that the counts are of.
	SampleShare float64 `json:"sample_share"`
	// Totals has a cohort of all days for each side. Days has one for each first day and side, newest first.
	Totals []Cohort `json:"totals"`
	Days   []Cohort `json:"days"`
}

// Cohort is the players who began on one day, and are on one side.
type Cohort struct {
	// Day is empty for all days.
	Day  string `json:"day"`
	Side Side   `json:"side"`
	// Players lists their first games.
	Players Tally    `json:"players"`
	Returns []Return `json:"returns"`
}

// Return says who of a cohort played on one of the [ReturnDays].
type Return struct {
	Day int `json:"day"`
	// Share is of the players for whom that day is over, and Back lists the games with which they came back.
	Share analytics.Estimate `json:"share"`
	Back  Tally              `json:"back"`
}

// cohorts gathers [Cohorts], from the oldest game on.
type cohorts struct {
	plan  *plan
	today int
	// members has nil for a player whose first game is not in the selection.
	members playerSample[*member]
}

type member struct {
	player int64
	day    int
	side   Side
	first  *Row
	back   [len(ReturnDays)]*Row
}

func newCohorts(p *plan, now time.Time) *cohorts {
	c := &cohorts{plan: p, members: newPlayerSample[*member](followedPlayers)}
	c.today = c.dayOf(now)
	return c
}

const daySeconds = 24 * 60 * 60

// dayOf counts days in the selection's zone, from 1970.
func (c *cohorts) dayOf(moment time.Time) int {
	year, month, day := moment.In(c.plan.Selection.Location()).Date()
	return int(time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Unix() / daySeconds)
}

// gather reads every recording of the game in the environment, since the selection chooses only among first games.
func (c *cohorts) gather(ctx context.Context, run *Run) error {
	filter := store.Filter{Game: c.plan.Selection.Game, Environment: c.plan.Selection.Filter().Environment}
	if err := run.countTotal(ctx, filter); err != nil {
		return err
	}
	for summary, err := range run.explorer.Store.Summaries(ctx, filter) {
		if err == nil && summary.Sandbox == "" {
			err = c.add(ctx, run, summary)
		}
		if err != nil {
			return err
		}
		run.locked(func() { run.progress.Read++ })
	}
	return nil
}

func (c *cohorts) add(ctx context.Context, run *Run, summary *store.Summary) (err error) {
	player, day := analytics.PlayerHash(summary), c.dayOf(summary.Received)
	// Only this goroutine changes the members, so it may read them without the lock.
	m, seen := c.members.values[player]
	if !seen && c.members.wants(player) {
		m, err = c.enrol(ctx, run, summary)
	}
	run.locked(func() {
		c.members.put(player, m)
		if m == nil {
			return
		}
		run.coverage.Games, run.coverage.Turns = run.coverage.Games+1, run.coverage.Turns+int64(summary.Turns)
		if i := slices.Index(ReturnDays[:], day-m.day); i >= 0 && m.back[i] == nil {
			m.back[i] = new((&game{Summary: summary}).row(wholeGame))
		}
	})
	return err
}

// enrol returns the member whose first game this is, or nil if the selection lacks it.
func (c *cohorts) enrol(ctx context.Context, run *Run, first *store.Summary) (m *member, err error) {
	s := &c.plan.Selection
	if !s.Has(first, s.Revision) {
		return nil, nil
	}
	m = &member{player: analytics.PlayerHash(first), day: c.dayOf(first.Received), side: AnySide, first: new((&game{Summary: first}).row(wholeGame))}
	if c.plan.where == nil && s.Revision == "" {
		return m, nil
	}
	err = run.work(ctx, func() error {
		games, covered, err := run.explorer.load(ctx, s, []*store.Summary{first}, columnsFor(c.plan.where))
		switch {
		case err != nil, covered == Coverage{}, games == nil && s.Revision != "":
			m = nil
		case c.plan.where != nil:
			err = c.split(ctx, run, m, first, games)
		}
		return err
	})
	return m, err
}

// split finds a member's side from the first game, which is not in the list if it cannot be read.
func (c *cohorts) split(ctx context.Context, run *Run, m *member, first *store.Summary, games []*game) error {
	m.side = UnknownSide
	if games == nil {
		run.locked(func() { run.gaps.add(WhereParam, &expression.Unknown{Cause: "no rerun has verified it"}, first.Build) })
		return nil
	}
	r := run.explorer.newReader(ctx, c.plan.Selection.Location())
	r.game = games[0]
	found, unknown, err := r.find(c.plan.where)
	if found != nil {
		m.side, m.first = MetSide, new(r.row(*found))
	} else if unknown == nil {
		m.side = UnmetSide
	}
	run.locked(func() {
		run.gaps.add(WhereParam, unknown, r.Build)
		if r.reran {
			run.coverage.Rerun++
		}
	})
	return err
}

func (c *cohorts) report(a *Answer) {
	type key struct {
		day  int
		side Side
	}
	byDay, bySide := map[key][]*member{}, map[Side][]*member{}
	for _, m := range c.members.values {
		if m != nil {
			byDay[key{m.day, m.side}], bySide[m.side] = append(byDay[key{m.day, m.side}], m), append(bySide[m.side], m)
		}
	}
	a.Cohorts = &Cohorts{SampleShare: c.members.share(), Totals: []Cohort{}, Days: []Cohort{}}
	for _, side := range sides {
		if bySide[side] != nil {
			a.Cohorts.Totals = append(a.Cohorts.Totals, c.cohort(a, "", side, bySide[side]))
		}
	}
	for _, k := range slices.SortedFunc(maps.Keys(byDay), func(a, b key) int {
		return cmp.Or(cmp.Compare(b.day, a.day), cmp.Compare(slices.Index(sides, a.side), slices.Index(sides, b.side)))
	}) {
		date := time.Unix(int64(k.day)*daySeconds, 0).UTC().Format(time.DateOnly)
		a.Cohorts.Days = append(a.Cohorts.Days, c.cohort(a, date, k.side, byDay[k]))
	}
}

func (c *cohorts) cohort(a *Answer, date string, side Side, members []*member) Cohort {
	tally := func(day int, rows []*Row) Tally {
		return a.tally(fmt.Sprintf("%s.%s.%d", cmp.Or(date, "all"), side, day), int64(len(rows)), newestRows(rows))
	}
	firsts := make([]*Row, len(members))
	for i, m := range members {
		firsts[i] = m.first
	}
	cohort := Cohort{Day: date, Side: side, Players: tally(0, firsts)}
	for i, day := range ReturnDays {
		var back []*Row
		var share analytics.Sample
		for _, m := range members {
			switch {
			case m.day+day >= c.today:
			case m.back[i] != nil:
				back = append(back, m.back[i])
				share.Add(m.player, 1, 1)
			default:
				share.Add(m.player, 0, 1)
			}
		}
		cohort.Returns = append(cohort.Returns, Return{day, share.Share(), tally(day, back)})
	}
	return cohort
}
