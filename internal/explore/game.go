package explore

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/analytics"
	"github.com/tidemark-replay/tidemark/internal/expression"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/turntable"
	"github.com/tidemark-replay/tidemark/replay"
)

// A game is a recording that a question can read.
type game struct {
	*store.Summary
	table *turntable.Table
	// info is the game as its own build describes it, and may be nil.
	info *engine.Info
	// names holds its events' names, once they have been asked for.
	names []any
}

// Coverage says which games an answer is of.
type Coverage struct {
	Games int64 `json:"games"`
	Turns int64 `json:"turns"`
	// Unchecked counts those of them that no rerun has checked, and Rerun those that were rerun for their state.
	Unchecked int64 `json:"unchecked"`
	Rerun     int64 `json:"rerun"`
	// LeftOut counts the selection's other games that are not verified, or were played in a sandbox.
	// Pending counts those that have yet to get a turn table.
	LeftOut int64 `json:"left_out"`
	Pending int64 `json:"pending"`
}

func (c *Coverage) add(more Coverage) {
	*c = Coverage{c.Games + more.Games, c.Turns + more.Turns, c.Unchecked + more.Unchecked, c.Rerun + more.Rerun,
		c.LeftOut + more.LeftOut, c.Pending + more.Pending}
}

// columns chooses those of a turn table that are decoded.
type columns func(name string, isFact bool) bool

func allColumns(string, bool) bool { return true }

// columnsFor chooses those that some expressions read, and the ticks, which rows have.
func columnsFor(all ...*expression.Expression) columns {
	return func(name string, isFact bool) bool {
		reads := func(p expression.Path) bool {
			if isFact {
				return p[0] == factsRoot && (len(p) == 1 || p[1] == name)
			}
			return p[0] == turnRoot && (len(p) == 1 || cmp.Or(derivedFrom[p[1]], p[1]) == name)
		}
		return !isFact && name == turntable.Tick || slices.ContainsFunc(all, func(e *expression.Expression) bool { return e.Reads(reads) })
	}
}

// load returns those of some recordings that a selection covers, in the same order.
func (e *Explorer) load(ctx context.Context, s *analytics.Selection, summaries []*store.Summary, wanted columns) (games []*game, c Coverage, _ error) {
	tables, err := e.storedTables(ctx, summaries, wanted)
	if err != nil {
		return nil, c, err
	}
	infos := map[string]*engine.Info{}
	for _, summary := range summaries {
		if !s.Has(summary, s.Revision) {
			continue
		}
		g := &game{Summary: summary, table: tables[summary.Seq]}
		if err := e.refresh(ctx, g); errors.Is(err, store.ErrNotFound) {
			continue
		} else if err != nil {
			return nil, c, err
		}
		if !c.count(s, g) {
			continue
		}
		if _, known := infos[g.Build]; !known {
			if infos[g.Build], err = e.describe(ctx, g.Summary); err != nil {
				return nil, c, err
			}
		}
		g.info, games = infos[g.Build], append(games, g)
	}
	return games, c, nil
}

// storedTables returns the turn tables by [store.Summary.Seq]. One that is damaged is left out.
func (e *Explorer) storedTables(ctx context.Context, summaries []*store.Summary, wanted columns) (map[int64]*turntable.Table, error) {
	keys, tables := make([]store.TurnTableKey, len(summaries)), make(map[int64]*turntable.Table, len(summaries))
	for i, summary := range summaries {
		keys[i] = store.TurnTableKey{Seq: summary.Seq, Lines: summary.Judged}
	}
	err := store.EachTurnTable(ctx, e.Store.Reader(), keys, func(key store.TurnTableKey, encoded []byte) error {
		tables[key.Seq], _ = turntable.DecodeSome(encoded, wanted)
		return nil
	})
	return tables, err
}

// refresh replaces a summary and a table that are out of date, if it can.
func (e *Explorer) refresh(ctx context.Context, g *game) (err error) {
	switch {
	case g.Sandbox != "":
	case e.Unverified != nil && (g.Verdict == store.Pending || g.Judged < g.Lines || g.Outdated):
		g.Summary, g.table, err = e.Unverified(ctx, g.Seq)
	case g.table == nil && g.Verdict == replay.Verified && !g.Outdated:
		// A game in progress has been rerun since its summary was read.
		summary, encoded, err := e.Store.LatestTurnTable(ctx, g.Seq)
		g.Summary = &summary
		g.table, _ = turntable.Decode(encoded)
		return err
	}
	return err
}

// count notes what becomes of a game, and reports whether it is covered.
func (c *Coverage) count(s *analytics.Selection, g *game) bool {
	verified := g.Verdict == replay.Verified
	switch {
	case verified && s.Checked == analytics.OnlyUnchecked, g.table != nil && s.Revision != "" && s.Revision != g.table.Revision:
	case g.Sandbox == "" && g.table == nil && (verified || g.Verdict == store.Pending):
		c.Pending++
	case g.table == nil, !verified && (g.Verdict != replay.Unchecked || !s.HasUnchecked()):
		c.LeftOut++
	default:
		c.Games, c.Turns = c.Games+1, c.Turns+int64(g.table.Turns)
		if !verified {
			c.Unchecked++
		}
		return true
	}
	return false
}

// describe falls back on the newest build, since an unchecked page game's own may not be stored.
func (e *Explorer) describe(ctx context.Context, r *store.Summary) (*engine.Info, error) {
	info, err := e.Catalog.Info(ctx, r.Game, r.Build)
	if info == nil && err == nil {
		return e.Catalog.Newest(ctx, r.Game)
	}
	return info, err
}
