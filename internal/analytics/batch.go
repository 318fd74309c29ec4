package analytics

import (
	"context"
	"database/sql"
	"errors"

	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/turntable"
)

// A batch gathers the changes of one transaction, so that each rollup is written
// once however many games it gains.
type batch struct {
	*Analytics
	tx           *store.Tx
	series       map[seriesClaim]int64
	dictionaries map[string]*dictionary
	dayGames     map[rollup]int64
	changes      map[origin]*change
	// shrunk holds the series that have lost a game.
	shrunk map[int64]bool
	// layouts holds the layout of each series that has had a verified game.
	layouts map[int64]*turntable.Layout
	// played is the game that is being added.
	played played
}

// rollup names a row of analytics_rollups.
type rollup struct {
	series int64
	span   span
	start  int64
}

// origin is what decides the rollups that a game goes into: a quarter-hour for a
// fine game, and otherwise a day.
type origin rollup

type change struct {
	tally tally
	games int64
}

// begin also returns the ledger's entries for some recordings.
func (a *Analytics) begin(ctx context.Context, tx *store.Tx, recordings []int64) (*batch, []entry, error) {
	entries, err := readEntries(ctx, tx, recordings...)
	return &batch{Analytics: a, tx: tx, series: map[seriesClaim]int64{}, dictionaries: map[string]*dictionary{},
		dayGames: map[rollup]int64{}, changes: map[origin]*change{}, shrunk: map[int64]bool{}, layouts: map[int64]*turntable.Layout{}}, entries, err
}

// A seriesClaim is a series as one client asks for it. Another may have room where it has none.
type seriesClaim struct {
	name   seriesName
	client store.Client
}

func (b *batch) seriesID(ctx context.Context, claim seriesClaim) (id int64, err error) {
	if id = b.series[claim]; id == 0 {
		id, err = b.findSeries(ctx, b.tx, claim.name, claim.client)
		b.series[claim] = id
	}
	return id, err
}

func (b *batch) dictionary(ctx context.Context, game string) (*dictionary, error) {
	if symbols := b.dictionaries[game]; symbols != nil {
		return symbols, nil
	}
	symbols, err := b.readDictionary(ctx, b.tx, game)
	if err == nil {
		symbols.open, b.dictionaries[game] = true, symbols
	}
	return symbols, err
}

func (b *batch) add(ctx context.Context, claim seriesClaim, e entry, p *played) error {
	if p != nil && p.frames[frameGames] > 0 {
		symbols, err := b.dictionary(ctx, claim.name.game)
		if err != nil {
			return err
		}
		e.release = symbols.addRelease(p.release, claim.client)
	}
	day := rollup{e.series, spanDay, spanDay.startOf(e.quarter())}
	games, known := b.dayGames[day]
	if !known {
		if err := b.tx.QueryRowContext(ctx, `SELECT games FROM analytics_rollups WHERE series = $1 AND span = $2 AND start = $3`,
			day.series, int(day.span), day.start).Scan(&games); err != nil && !errors.Is(err, sql.ErrNoRows) {
			return err
		}
	}
	e.fine, b.dayGames[day] = games >= b.limits.coarseGames, games+1
	if err := e.write(ctx, b.tx); err != nil {
		return err
	}
	return b.count(ctx, claim.name, &e, p, 1)
}

func (b *batch) count(ctx context.Context, name seriesName, e *entry, p *played, times int64) error {
	symbols, err := b.dictionary(ctx, name.game)
	if err != nil {
		return err
	}
	from := origin{e.series, spanDay, spanDay.startOf(e.quarter())}
	if e.fine {
		from.span, from.start = spanQuarter, e.quarter()
	}
	c := b.changes[from]
	if c == nil {
		c = &change{tally: make(tally, 256)}
		b.changes[from] = c
	}
	c.tally.count(e, name.device, p, symbols, times)
	c.games += times
	if times < 0 {
		b.shrunk[e.series] = true
	}
	return nil
}

// addition is what a batch adds to one rollup.
type addition struct {
	parts [][]keyedRow
	games int64
}

func (b *batch) write(ctx context.Context) error {
	additions := map[rollup]addition{}
	for from, c := range b.changes {
		into := func(s span, rows []keyedRow) {
			r := rollup{from.series, s, s.startOf(from.start)}
			additions[r] = addition{append(additions[r].parts, rows), additions[r].games + c.games}
		}
		rows := c.tally.sorted(allTopics &^ (1 << topicQuarter))
		for s := spanBlock; s <= from.span; s++ {
			into(s, rows)
		}
		into(spanTimeline, c.tally.sorted(1<<topicQuarter))
	}
	for r, added := range additions {
		if err := b.update(ctx, r, added); err != nil {
			return err
		}
	}
	for game, symbols := range b.dictionaries {
		if err := symbols.save(ctx, b.tx, game); err != nil {
			return err
		}
	}
	for series, layout := range b.layouts {
		if err := saveLayout(ctx, b.tx, series, layout); err != nil {
			return err
		}
	}
	for series := range b.shrunk {
		if _, err := b.tx.ExecContext(ctx, `DELETE FROM analytics_series
			WHERE id = $1 AND NOT EXISTS (SELECT 1 FROM analytics_rollups WHERE series = $1)`, series); err != nil {
			return err
		}
	}
	return nil
}

func (b *batch) update(ctx context.Context, r rollup, added addition) error {
	const where = ` WHERE series = $1 AND span = $2 AND start = $3`
	var games int64
	var packed []byte
	args := []any{r.series, int(r.span), r.start}
	err := b.tx.QueryRowContext(ctx, `SELECT games, tally FROM analytics_rollups`+where, args...).Scan(&games, &packed)
	exists := err == nil
	if !exists && !errors.Is(err, sql.ErrNoRows) {
		return err
	}
	for _, rows := range added.parts {
		if packed, err = merged(packed, rows); err != nil {
			return err
		}
	}
	switch games += added.games; {
	case games <= 0:
		_, err = b.tx.ExecContext(ctx, `DELETE FROM analytics_rollups`+where, args...)
	case exists:
		_, err = b.tx.ExecContext(ctx, `UPDATE analytics_rollups SET games = $4, tally = $5`+where, append(args, games, packed)...)
	default:
		_, err = b.tx.ExecContext(ctx, `INSERT INTO analytics_rollups (series, span, start, games, tally) VALUES ($1, $2, $3, $4, $5)`,
			append(args, games, packed)...)
	}
	return err
}
