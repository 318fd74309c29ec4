package problem

import (
	"context"
	"database/sql"
	"time"

	"github.com/tidemark-replay/tidemark/internal/store"
)

// Tally is how many of a problem's recordings have one label of a facet. The label
// is empty for those that gave none.
type Tally struct {
	Problem    int64
	Label      string
	Recordings int64
}

func (in *Inbox) tallies(ctx context.Context, facet Facet, rest string, args ...any) ([]Tally, error) {
	return store.Collect(ctx, in.store.Reader(), func(rows *sql.Rows, t *Tally) error { return rows.Scan(&t.Problem, &t.Label, &t.Recordings) },
		`SELECT problem, label, recordings FROM problem_tallies WHERE facet = $1 AND `+rest, append([]any{string(facet)}, args...)...)
}

// Tallies divides a problem's recordings by a facet, greatest first.
func (in *Inbox) Tallies(ctx context.Context, id int64, facet Facet) ([]Tally, error) {
	return in.tallies(ctx, facet, `problem = $2 ORDER BY recordings DESC, label`, id)
}

// OpenTallies is [Inbox.Tallies] for every open problem of production, in no order.
func (in *Inbox) OpenTallies(ctx context.Context, facet Facet) ([]Tally, error) {
	return in.tallies(ctx, facet, `problem IN (SELECT id FROM problems WHERE status = 'open' AND environment = 'production')`)
}

// AllTallies is [Inbox.Tallies] for every problem of an environment, in no order.
func (in *Inbox) AllTallies(ctx context.Context, environment string, facet Facet) ([]Tally, error) {
	return in.tallies(ctx, facet, `problem IN (SELECT id FROM problems WHERE environment = $2)`, environment)
}

// Period is the span of one bar of a trend. Periods are in UTC.
type Period struct {
	Length time.Duration
	facet  Facet
	// layout writes labels that sort in order of time.
	layout string
}

// The periods.
var (
	Days  = Period{24 * time.Hour, "day", time.DateOnly}
	Hours = Period{time.Hour, "hour", time.DateOnly + "T15"}
)

func (p Period) label(t time.Time) string { return t.UTC().Format(p.layout) }

// Bar is how many of a problem's recordings began in one period.
type Bar struct {
	Start      time.Time
	Recordings int64
}

// Trends returns so many bars for each problem, the last of which holds now.
func (in *Inbox) Trends(ctx context.Context, ids []int64, period Period, bars int, now time.Time) (map[int64][]Bar, error) {
	first := now.UTC().Truncate(period.Length).Add(-time.Duration(bars-1) * period.Length)
	rows, err := in.tallies(ctx, period.facet, `problem IN `+store.InList(ids)+` AND label BETWEEN $2 AND $3`, period.label(first), period.label(now))
	trends, places := map[int64][]Bar{}, map[string]int{}
	for i := range bars {
		start := first.Add(time.Duration(i) * period.Length)
		places[period.label(start)] = i
		for _, id := range ids {
			trends[id] = append(trends[id], Bar{Start: start})
		}
	}
	for _, t := range rows {
		trends[t.Problem][places[t.Label]].Recordings = t.Recordings
	}
	return trends, err
}
