package analytics

import (
	"context"
	"fmt"
	"iter"
	"math"
	"slices"
	"time"

	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/turntable"
)

// A List finds a subset's games and turns in the ledger and the turn tables.
type List struct {
	// Subset has the selection of the View.
	Subset Subset
	View   *View

	matcher *matcher
	// The games are those received from quarter-hour first to before end.
	first, end int64
}

// List returns the list of a subset.
func (a *Analytics) List(ctx context.Context, s Subset, now time.Time) (*List, error) {
	if s.Rows == GameUnit {
		s.Filter.Sort = ""
	}
	l := &List{Subset: s, first: s.Selection.first, end: s.Selection.end}
	if day := s.Filter.visitDay(); day == "" {
		var err error
		if l.View, err = a.View(ctx, s.Selection, now); err != nil {
			return nil, err
		}
	} else {
		o, err := a.Overview(ctx, s.Selection, now)
		if err != nil {
			return nil, err
		}
		l.View = o.View
		l.first, l.end = max(l.first, s.Selection.startOfDay(day, 0)), min(l.end, s.Selection.startOfDay(day, 1))
	}
	l.Subset.Selection, l.matcher = l.View.Selection, newMatcher(l.View, &l.Subset.Filter)
	return l, nil
}

// A Match is a game of a list.
type Match struct {
	Summary *store.Summary
	// Table is the turn table that the charts count, and Turns the indexes of its rows that
	// meet the filter, in order.
	Table *turntable.Table
	Turns []int

	entry
	played *played
}

// All yields every game that has a row in the list, oldest first. It stops after an error.
func (l *List) All(ctx context.Context) iter.Seq2[*Match, error] {
	return func(yield func(*Match, error) bool) {
		for from := (cursor{received: math.MinInt64}); ; {
			entries, next, err := l.readLedger(ctx, from, oldestFirst)
			if err != nil {
				yield(nil, err)
				return
			}
			for m, err := range l.matches(ctx, entries, true) {
				if !yield(m, err) || err != nil {
					return
				}
			}
			if next == nil {
				return
			}
			from = *next
		}
	}
}

// A cursor is a position in a list, just before a turn's index in a game.
type cursor struct {
	received, recording int64
	turn                int
}

func (p cursor) String() string { return fmt.Sprintf("%d.%d.%d", p.received, p.recording, p.turn) }

var newest = cursor{received: math.MaxInt64}

func parseCursor(text string) (p cursor, err error) {
	if text == "" {
		return newest, nil
	}
	if _, err := fmt.Sscanf(text, "%d.%d.%d", &p.received, &p.recording, &p.turn); err != nil {
		return p, &ParamError{"after", cleanText(text), "a place in the list, or left out to start from the newest"}
	}
	return p, nil
}

// An order is the end of a query of the ledger, from the cursor in $3 and $4.
type order string

const (
	newestFirst order = `(received < $3 OR recording <= $4) ORDER BY received DESC, recording DESC`
	oldestFirst order = `(received > $3 OR recording >= $4) ORDER BY received, recording`
)

// readLedger returns up to a page's worth of the entries that may match, from a cursor on, and
// the cursor of the next if there are more.
func (l *List) readLedger(ctx context.Context, from cursor, o order) (_ []entry, next *cursor, _ error) {
	v, f := l.View, &l.Subset.Filter
	earliest, latest := l.first*quarterMillis, l.end*quarterMillis-1
	if o == newestFirst {
		latest = min(latest, from.received)
	} else {
		earliest = max(earliest, from.received)
	}
	var states []int64
	for s := won; s <= playing; s++ {
		if f.hasState(s) {
			states = append(states, int64(s))
		}
	}
	most := v.analytics.limits.pageGames
	state := fmt.Sprintf(`CASE WHEN active > $5 THEN %d ELSE state END`, playing)
	entries, err := store.Collect(ctx, v.analytics.store.Reader(), scanEntry, `SELECT `+entryColumns+` FROM analytics_games
		WHERE series IN `+v.seriesList(true)+` AND received >= $1 AND received <= $2 AND `+state+` IN `+store.InList(states)+`
		AND `+string(o)+` LIMIT $6`, earliest, latest, from.received, from.recording, v.idleSince(), most+1)
	if err != nil {
		return nil, nil, err
	}
	if len(entries) > most {
		entries, next = entries[:most], &cursor{entries[most].received, entries[most].recording, math.MaxInt32}
	}
	for i := range entries {
		if entries[i].active > v.idleSince() {
			entries[i].state = playing
		}
	}
	if f.visitDay() != "" {
		entries, err = l.keepVisits(ctx, entries)
	}
	return entries, next, err
}

// keepVisits keeps the entries of the new players, or of the returning ones.
func (l *List) keepVisits(ctx context.Context, entries []entry) ([]entry, error) {
	players := make([]int64, len(entries))
	for i, e := range entries {
		players[i] = e.player
	}
	returning, err := store.Collect(ctx, l.View.analytics.store.Reader(), store.ScanOne[int64], `SELECT DISTINCT player FROM analytics_games
		WHERE series IN `+l.View.seriesList(true)+` AND player IN `+store.InList(players)+` AND received + 0 >= $1 AND received + 0 < $2
		ORDER BY player`, l.Subset.Selection.first*quarterMillis, l.first*quarterMillis)
	return slices.DeleteFunc(entries, func(e entry) bool {
		_, returned := slices.BinarySearch(returning, e.player)
		return returned != (l.Subset.Filter.Returning != "")
	}), err
}

// Turn tables are read so many at a time, since the first few usually fill a page.
const tablesPerRead = 16

// matches yields those of some entries that have a row in the list, in their order, and with
// their summaries if asked. It stops after an error.
func (l *List) matches(ctx context.Context, entries []entry, summaries bool) iter.Seq2[*Match, error] {
	return func(yield func(*Match, error) bool) {
		for some := range slices.Chunk(entries, tablesPerRead) {
			found, err := l.match(ctx, some)
			if err == nil && summaries {
				found, err = l.summarise(ctx, found)
			}
			if err != nil {
				yield(nil, err)
				return
			}
			for _, m := range found {
				if !yield(m, nil) {
					return
				}
			}
		}
	}
}

func (l *List) match(ctx context.Context, entries []entry) ([]*Match, error) {
	needsTurn := l.Subset.Rows == TurnUnit || l.Subset.Filter.choosesTurns()
	found := make([]*Match, len(entries))
	err := eachTable(ctx, l.View.analytics.store.Reader(), entries, func(i int, table *turntable.Table) {
		p := playedOf(table)
		if !l.matcher.hasGame(p) {
			return
		}
		if turns := l.matcher.turnsOf(p, entries[i].state); len(turns) > 0 || !needsTurn {
			found[i] = &Match{Table: table, Turns: turns, entry: entries[i], played: p}
		}
	})
	return slices.DeleteFunc(found, func(m *Match) bool { return m == nil }), err
}

// summarise gives matches their summaries, and drops any that was deleted a moment ago.
func (l *List) summarise(ctx context.Context, found []*Match) ([]*Match, error) {
	if len(found) == 0 {
		return nil, nil
	}
	seqs := make([]int64, len(found))
	for i, m := range found {
		seqs[i] = m.recording
	}
	summaries, err := store.Select(ctx, l.View.analytics.store.Reader(), store.Filter{Seqs: seqs})
	for i := range summaries {
		found[slices.Index(seqs, summaries[i].Seq)].Summary = &summaries[i]
	}
	return slices.DeleteFunc(found, func(m *Match) bool { return m.Summary == nil }), err
}

// Count returns how many match, in the unit of the subset's mark, and how many rows that makes.
// What the rollups do not hold is counted among the newest [PageGames] games.
func (l *List) Count(ctx context.Context) (matches, rows Count, err error) {
	matches = l.View.counted(l.Subset).Count
	if matches.Accuracy == Exact && matches.Unit == l.Subset.Rows {
		return matches, matches, nil
	}
	entries, next, err := l.readLedger(ctx, newest, newestFirst)
	if err != nil {
		return matches, rows, err
	}
	seen, players := map[Unit]int64{}, map[int64]bool{}
	for m, err := range l.matches(ctx, entries, false) {
		if err != nil {
			return matches, rows, err
		}
		players[m.player] = true
		seen[GameUnit]++
		seen[TurnUnit] += int64(len(m.Turns))
		for _, i := range m.Turns {
			seen[PieceUnit] += l.matcher.atSpot(&m.played.turns[i])
		}
	}
	seen[PlayerUnit] = int64(len(players))
	rows = Count{seen[l.Subset.Rows], l.Subset.Rows, Exact}
	if next != nil {
		rows.Accuracy = LowerBound
	}
	if matches.Accuracy == LowerBound || matches.Accuracy == Estimated && next == nil {
		matches.N, matches.Accuracy = seen[matches.Unit], rows.Accuracy
	}
	return matches, rows, nil
}
