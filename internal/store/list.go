package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/replay"
)

// Filter chooses recordings. A field with its zero value chooses all.
type Filter struct {
	Game, Level string
	// Release, Environment and User are whole names, as a [Summary] has them.
	Release, Environment, User string
	// Levels, unless it is empty, chooses those on any of these levels.
	Levels []string
	// Outcome may be [Unfinished], and Verdict may be [Pending].
	Outcome engine.Outcome
	Verdict replay.Verdict
	// Failed chooses the broken and the diverged, and Reported those with a report.
	Failed, Reported bool
	Seed             *uint64
	// IDPrefix is the first digits of an id, such as a report's reference. Player
	// and Build may be prefixes too.
	IDPrefix, Player, Build string
	// IdleSince chooses those that have had no line since then.
	IdleSince time.Time
	// Since and Before bound the time at which the first line came.
	Since, Before time.Time
	// Seqs, unless it is nil, chooses among these alone.
	Seqs []int64
}

// conditions builds a WHERE clause.
type conditions struct {
	terms []string
	args  []any
	// sortFirst is an expression to sort by before the date, if any.
	sortFirst string
}

// add takes a term with a ? for each argument.
func (c *conditions) add(term string, args ...any) {
	for _, arg := range args {
		c.args = append(c.args, arg)
		term = strings.Replace(term, "?", "$"+strconv.Itoa(len(c.args)), 1)
	}
	c.terms = append(c.terms, term)
}

func (c *conditions) addIf(wanted bool, term string, args ...any) {
	if wanted {
		c.add(term, args...)
	}
}

// addIn asks that a column have one of some values, of which there must be at least one.
func (c *conditions) addIn(column string, values []string) {
	args := make([]any, len(values))
	for i, value := range values {
		args[i] = value
	}
	c.add(column+" IN (?"+strings.Repeat(", ?", len(args)-1)+")", args...)
}

// prefixRange returns the least and the greatest hexadecimal name that have a prefix.
func prefixRange(prefix string, digits int) []any {
	rest := max(digits-len(prefix), 0)
	return []any{nameBytes(prefix + strings.Repeat("0", rest)), nameBytes(prefix + strings.Repeat("f", rest))}
}

func (c *conditions) addPrefix(column, prefix string, digits int) {
	if len(prefix) >= digits {
		c.add(column+" = ?", nameBytes(prefix))
	} else if prefix != "" {
		c.add(column+" BETWEEN ? AND ?", prefixRange(prefix, digits)...)
	}
}

func (c *conditions) where() string {
	if len(c.terms) == 0 {
		return ""
	}
	return " WHERE " + strings.Join(c.terms, " AND ")
}

// orderBy returns the list's order, in a direction that is "" or " DESC".
func (c *conditions) orderBy(direction string) string {
	order := "received" + direction + ", seq" + direction
	if c.sortFirst != "" {
		order = c.sortFirst + direction + ", " + order
	}
	return " ORDER BY " + order
}

// conditions uses no index for the equalities; [Filter.listConditions] chooses one.
func (f *Filter) conditions() *conditions {
	c := &conditions{}
	for _, e := range f.equalities() {
		c.add(unindexed(e.expression+" = ?"), e.value)
	}
	c.addIf(f.Verdict != "", "verdict = ?", string(f.Verdict))
	c.addIf(f.Failed, "verdict IN ('broken', 'diverged')")
	// The partial index is used only by a query that repeats its condition.
	c.addIf(f.Failed || f.Verdict != "" && f.Verdict != replay.Verified, "verdict <> 'verified'")
	c.addIf(f.Reported, "reports > 0")
	c.addIf(f.Environment == Production, unindexed("environment = ?"), Production)
	c.addIf(f.User != "", "user_id = ? AND user_id <> ''", f.User)
	c.addIf(!f.IdleSince.IsZero(), "received < ? AND updated < ?", toMillis(f.IdleSince), toMillis(f.IdleSince))
	c.addIf(!f.Since.IsZero(), "received >= ?", toMillis(f.Since))
	c.addIf(!f.Before.IsZero(), "received < ?", toMillis(f.Before))
	c.addPrefix("id", f.IDPrefix, 32)
	c.addPrefix("player", f.Player, 32)
	c.addIf(f.Build != "", unindexed("build BETWEEN ? AND ?"), prefixRange(f.Build, 64)...)
	if len(f.Levels) > 1 {
		c.addIn("level", f.Levels)
	}
	if f.Seed != nil {
		c.add("seed = ?", int64(*f.Seed))
	}
	if f.Seqs != nil {
		c.add("seq IN " + InList(f.Seqs))
	}
	return c
}

// Cursor is a position in the list of recordings, fit for a URL. The empty one is the
// start.
type Cursor string

// ErrBadCursor says that a cursor did not come from a [Page].
var ErrBadCursor = errors.New("that is not a place in the list of recordings")

// Page is a part of the list of recordings, newest first.
type Page struct {
	Recordings []Summary
	// Older and Newer lead to the pages on either side, and are empty where
	// there is none.
	Older, Newer Cursor
}

// The first letter of a cursor says which way it leads from its recording.
const (
	older = 'o'
	newer = 'n'
)

func cursorAt(way rune, s *Summary) Cursor {
	return Cursor(fmt.Sprintf("%c%d.%d", way, toMillis(s.Received), s.Seq))
}

// List returns up to size recordings from a cursor on. A page costs the same
// however far down the list it is. With several conditions it reads the recordings that
// meet the most selective one, until the page is full.
func (s *Store) List(ctx context.Context, filter Filter, from Cursor, size int) (page Page, err error) {
	way := older
	if strings.HasPrefix(string(from), string(newer)) {
		way = newer
	}
	c, err := filter.listConditions(ctx, s.reader)
	if err != nil {
		return Page{}, err
	}
	list, err := readPage(ctx, s.reader, c, way, from, size+1)
	if err != nil || len(list) == 0 {
		return Page{}, err
	}
	hasOlder, hasNewer := len(list) > size, from != ""
	list = list[:min(len(list), size)]
	if way == newer {
		slices.Reverse(list)
		hasOlder, hasNewer = hasNewer, hasOlder
	}
	if hasOlder && len(list) > 0 {
		page.Older = cursorAt(older, &list[len(list)-1])
	}
	if hasNewer && len(list) > 0 {
		page.Newer = cursorAt(newer, &list[0])
	}
	page.Recordings = list
	return page, nil
}

// readPage returns the recordings beyond a cursor, nearest first.
func readPage(ctx context.Context, q Querier, c *conditions, way rune, from Cursor, most int) ([]Summary, error) {
	query, err := c.page(way, from, most)
	if err != nil {
		return nil, err
	}
	return Collect(ctx, q, scanSummary, query, c.args...)
}

// page adds a cursor to the conditions, and returns the query for [readPage].
func (c *conditions) page(way rune, from Cursor, most int) (string, error) {
	beyond, order := "<", c.orderBy(" DESC")
	if way == newer {
		beyond, order = ">", c.orderBy("")
	}
	if from != "" {
		var received, seq int64
		if _, err := fmt.Sscanf(string(from), string(way)+"%d.%d", &received, &seq); err != nil {
			return "", ErrBadCursor
		}
		c.add("(received, seq) "+beyond+" (?, ?)", received, seq)
	}
	return `SELECT ` + summaryColumns + ` FROM recordings` + c.where() + order + ` LIMIT ` + strconv.Itoa(most), nil
}

// Count returns how many recordings a filter chooses. It visits each of them.
func (s *Store) Count(ctx context.Context, filter Filter) (n int64, err error) {
	c, err := filter.listConditions(ctx, s.reader)
	if err == nil {
		err = s.reader.QueryRowContext(ctx, `SELECT COUNT(*) FROM recordings`+c.where(), c.args...).Scan(&n)
	}
	return n, classify(err)
}

// Select returns the summaries that a filter chooses, in no order and all at once,
// so the filter should name its Seqs.
func Select(ctx context.Context, q Querier, filter Filter) ([]Summary, error) {
	c := filter.conditions()
	return Collect(ctx, q, scanSummary, `SELECT `+summaryColumns+` FROM recordings`+c.where(), c.args...)
}
