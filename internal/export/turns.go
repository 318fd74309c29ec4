package export

import (
	"context"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/turntable"
	"github.com/tidemark-replay/tidemark/replay"
)

// A writer is an export that is being written.
type writer struct {
	*Export
	out   io.Writer
	facts factColumns
	// sides says that rows end with the list that they are from.
	sides bool
	// checked says that rows have a column for whether a rerun has checked them.
	checked bool
	// table is nil for JSON Lines.
	table table
	// infos holds an *engine.Info for each buildGame that has been met.
	infos sync.Map
}

type buildGame struct{ build, game string }

// game is what all the rows of a recording share.
type game struct {
	*store.Summary
	level, revision string
	day             cell
}

// turn is a row of a turn table, counted from 0.
type turn struct {
	*turntable.Table
	row  int
	info *engine.Info
}

// source is a column and where its values come from.
type source[T any] struct {
	column
	of func(T) cell
}

var gameColumns = []source[*game]{
	{column{"recording", text}, func(g *game) cell { return textCell(g.ID) }},
	{column{"received", moment}, func(g *game) cell { return numberCell(g.Received.UnixMilli()) }},
	{column{"day", date}, func(g *game) cell { return g.day }},
	{column{"game", text}, func(g *game) cell { return textCell(g.Game) }},
	{column{"level", text}, func(g *game) cell { return textCell(g.level) }},
	{column{"revision", text}, func(g *game) cell { return textCell(g.revision) }},
	{column{"seed", unsigned}, func(g *game) cell { return numberCell(g.Seed) }},
	{column{"build", text}, func(g *game) cell { return textCell(g.Build) }},
	{column{"release", text}, func(g *game) cell { return textCell(g.Release) }},
	{column{"player", text}, func(g *game) cell { return textCell(g.Player) }},
	{column{"is_bot", boolean}, func(g *game) cell { return boolCell(g.Bot != "") }},
	{column{"bot", text}, func(g *game) cell { return textCell(g.Bot) }},
	{column{"device", text}, func(g *game) cell { return textCell(g.Device) }},
	{column{"outcome", text}, func(g *game) cell { return textCell(string(g.Outcome)) }},
	{column{"game_turns", integer}, func(g *game) cell { return numberCell(g.Turns) }},
}

// originColumns come after the facts, so that a reader who counts columns finds the rest in place.
var originColumns = []source[*game]{
	{column{"environment", text}, func(g *game) cell { return textCell(g.Environment) }},
	{column{"user", text}, func(g *game) cell { return textCell(g.User) }},
}

var turnColumns = []source[turn]{
	{column{"turn", integer}, func(t turn) cell { return numberCell(t.row + 1) }},
	{column{"began_tick", integer}, measure(turntable.Began)},
	{column{"tick", integer}, measure(turntable.Tick)},
	{column{"piece", integer}, ifGameHas(engine.MeasurePiece, measure(turntable.Piece))},
	{column{"missed", boolean}, ifGameHas(engine.MeasureLanded, missed)},
	{column{"landed_row", integer}, ifGameHas(engine.MeasureLanded, landed(0, 2))},
	{column{"landed_column", integer}, ifGameHas(engine.MeasureLanded, landed(1, 2))},
	{column{"landed_index", integer}, ifGameHas(engine.MeasureLanded, landed(0, 1))},
	{column{"popped", integer}, ifGameHas(engine.MeasurePopped, measure(turntable.Popped))},
	{column{"fallen", integer}, ifGameHas(engine.MeasureFallen, measure(turntable.Fallen))},
	{column{"points", integer}, points},
	{column{"score", integer}, measure(turntable.Score)},
}

// ifGameHas makes a column null in a game that lacks a measure.
func ifGameHas(measure string, value func(turn) cell) func(turn) cell {
	return func(t turn) cell {
		if !t.info.Has(measure) {
			return cell{}
		}
		return value(t)
	}
}

// missed is null in a game with its own title for a turn's place, where to have no place
// is no miss.
func missed(t turn) cell {
	if t.info.MeasureTitle(engine.MeasureLanded) != "" {
		return cell{}
	}
	return boolCell(len(t.Measure(turntable.Landed).Numbers(t.row)) == 0)
}

// pieceName is the name that the game's build gives the kind of piece played.
func pieceName(t turn) cell {
	kind, played := t.Measure(turntable.Piece).Number(t.row)
	if !played || t.info == nil || !t.info.Has(engine.MeasurePiece) || uint64(kind) >= uint64(len(t.info.Kinds)) {
		return cell{}
	}
	return textCell(t.info.Kinds[kind].Name)
}

func measure(name string) func(turn) cell {
	return func(t turn) cell {
		n, present := t.Measure(name).Number(t.row)
		return cell{present: present, number: n}
	}
}

// landed gives one number of a place that has so many.
func landed(index, of int) func(turn) cell {
	return func(t turn) cell {
		place := t.Measure(turntable.Landed).Numbers(t.row)
		if len(place) != of {
			return cell{}
		}
		return numberCell(place[index])
	}
}

func points(t turn) cell {
	score := t.Measure(turntable.Score)
	if t.row == 0 {
		return numberCell(score.NumberOr(0, 0) - t.Totals[turntable.SavedScore])
	}
	return numberCell(score.NumberOr(t.row, 0) - score.NumberOr(t.row-1, 0))
}

func columnsOf[T any](sources []source[T]) (columns []column) {
	for _, s := range sources {
		columns = append(columns, s.column)
	}
	return columns
}

func appendCells[T any](cells []cell, sources []source[T], from T) []cell {
	for _, s := range sources {
		cells = append(cells, s.of(from))
	}
	return cells
}

func (t *writer) columns() []column {
	columns := slices.Concat(columnsOf(gameColumns), columnsOf(turnColumns), t.facts.columns)
	if t.ByGame {
		columns = slices.Concat(columnsOf(gameColumns), columnsOf(totalColumns))
	}
	columns = append(columns, columnsOf(originColumns)...)
	if t.checked {
		columns = append(columns, column{"checked", boolean})
	}
	if t.sides {
		columns = append(columns, column{"selection", text})
	}
	return columns
}

// mayGiveRows reports whether a recording is verified or may yet be.
func mayGiveRows(r *store.Summary) bool {
	return r.Sandbox == "" && (r.Verdict == replay.Verified || r.Verdict == store.Pending)
}

// prepare makes a recording's rows from its turn table, so they hold nothing that only a
// client claimed.
func (t *writer) prepare(ctx context.Context, listed *store.Summary) batch {
	leftOut := batch{Totals: Totals{LeftOut: 1}}
	if !mayGiveRows(listed) {
		return leftOut
	}
	summary, table, err := t.load(ctx, listed.Seq)
	if err != nil {
		return failed(fmt.Errorf("recording %s: %w", listed.ID, err))
	} else if table == nil {
		return leftOut
	}
	all := make([]int, table.Turns)
	for row := range all {
		all[row] = row
	}
	return t.rows(ctx, summary, table, all, t.Selection.Location(), 0)
}

// rows makes the rows of some of a game's turns, or the game's own row.
func (t *writer) rows(ctx context.Context, summary *store.Summary, table *turntable.Table, chosen []int, zone *time.Location, side int) batch {
	info, err := t.describe(ctx, buildGame{summary.Build, summary.Game})
	if err != nil {
		return failed(fmt.Errorf("recording %s: %w", summary.ID, err))
	}
	g := game{summary, table.Level, table.Revision, dateCell(summary.Received.In(zone))}
	last, cells := appendCells(nil, originColumns, &g), []cell(nil)
	if t.checked {
		last = append(last, boolCell(summary.Verdict == replay.Verified))
	}
	if t.sides {
		last = append(last, textCell(string(rune('A'+side))))
	}
	gathered := t.table.rows(appendCells(nil, gameColumns, &g))
	if t.ByGame {
		gathered.add(append(appendCells(nil, totalColumns, table), last...))
		return batch{Totals: Totals{Recordings: 1}, write: gathered.write}
	}
	for _, row := range chosen {
		one := turn{table, row, info}
		cells = append(t.facts.appendCells(appendCells(cells[:0], turnColumns, one), one), last...)
		gathered.add(cells)
	}
	return batch{Totals: Totals{Recordings: 1, Turns: int64(len(chosen))}, write: gathered.write}
}

// describe returns a game's description, which stays the same for the whole export. It may be nil.
func (t *writer) describe(ctx context.Context, key buildGame) (*engine.Info, error) {
	cached, ok := t.infos.Load(key)
	if !ok {
		info, err := t.Catalog.Info(ctx, key.game, key.build)
		if err != nil {
			return nil, err
		}
		cached, _ = t.infos.LoadOrStore(key, info)
	}
	return cached.(*engine.Info), nil
}

// load returns a recording's turn table, or nil if it is not verified, with the summary
// that belongs to it.
func (t *writer) load(ctx context.Context, seq int64) (*store.Summary, *turntable.Table, error) {
	summary, encoded, err := t.Store.LatestTurnTable(ctx, seq)
	upToDate := summary.Verdict != store.Pending && summary.Judged == summary.Lines && !summary.Outdated
	switch {
	case err != nil:
		return nil, nil, err
	case !upToDate && t.Unverified != nil:
		return t.Unverified(ctx, seq)
	case summary.Verdict != replay.Verified:
		return &summary, nil, nil
	case summary.Outdated:
		return nil, nil, ErrUpgrading
	}
	table, err := turntable.Decode(encoded)
	return &summary, table, err
}
