package export

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tidemark-replay/tidemark/internal/analytics"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/replay"
)

// turns is an export with a row for each turn.
type turns struct {
	*Export
	facts factColumns
	table table
}

// game is what all the rows of a recording share.
type game struct {
	*store.Summary
	level, revision string
	day             cell
}

// played is a turn and the score before it.
type played struct {
	*replay.Turn
	scoreBefore int64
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

var turnColumns = []source[played]{
	{column{"turn", integer}, func(t played) cell { return numberCell(t.Number) }},
	{column{"began_tick", integer}, func(t played) cell { return numberCell(t.Began) }},
	{column{"tick", integer}, func(t played) cell { return numberCell(t.Tick) }},
	{column{"piece", integer}, func(t played) cell { return numberCell(t.Piece) }},
	{column{"missed", boolean}, func(t played) cell { return boolCell(len(t.Landed) == 0) }},
	{column{"landed_row", integer}, landed(0, 2)},
	{column{"landed_column", integer}, landed(1, 2)},
	{column{"landed_index", integer}, landed(0, 1)},
	{column{"popped", integer}, func(t played) cell { return numberCell(t.Popped) }},
	{column{"fallen", integer}, func(t played) cell { return numberCell(t.Fallen) }},
	{column{"points", integer}, func(t played) cell { return numberCell(t.Score - t.scoreBefore) }},
	{column{"score", integer}, func(t played) cell { return numberCell(t.Score) }},
}

// landed gives one number of a place that has so many.
func landed(index, of int) func(played) cell {
	return func(t played) cell {
		if len(t.Landed) != of {
			return cell{}
		}
		return numberCell(t.Landed[index])
	}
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

func (t *turns) columns() []column {
	return slices.Concat(columnsOf(gameColumns), columnsOf(turnColumns), t.facts.columns())
}

// mayGiveRows reports whether a recording is verified or may yet be.
func mayGiveRows(r *store.Summary) bool {
	return r.Sandbox == "" && (r.Verdict == replay.Verified || r.Verdict == store.Pending)
}

// judged reports whether a recording's verdict covers all its lines.
func judged(r *store.Summary) bool { return r.Verdict != store.Pending && r.Judged == r.Lines }

// prepare reruns a recording, so its rows hold nothing that only a client claimed.
func (t *turns) prepare(ctx context.Context, stored *store.Stored) batch {
	leftOut := batch{Totals: Totals{LeftOut: 1}}
	if !mayGiveRows(&stored.Summary) {
		return leftOut
	}
	// The rows repeat the game's outcome, so lines that no rerun has seen need one
	// first. That also spares the export from waiting for a server.
	if !judged(&stored.Summary) {
		result, err := t.rerun(ctx, stored, func(*replay.Start, replay.Engine) replay.Options { return replay.Options{} })
		if err != nil || result.Verdict != replay.Verified {
			leftOut.err = err
			return leftOut
		}
		stored.Outcome, stored.Turns = result.Outcome, result.Turns
	}
	var gathered rows
	result, err := t.rerun(ctx, stored, func(start *replay.Start, rules replay.Engine) replay.Options {
		info := replay.Describe(rules, start.Game)
		g := game{&stored.Summary, info.LevelName(start.Level), analytics.Revision(info, start.Level), dateCell(stored.Received.In(t.Selection.Location()))}
		gathered = t.table.rows(appendCells(nil, gameColumns, &g))
		var cells []cell
		var score int64
		return replay.Options{SkipInvariants: true, OnTurn: func(turn *replay.Turn) {
			cells = t.facts.appendCells(appendCells(cells[:0], turnColumns, played{turn, score}), turn.Facts)
			gathered.add(cells)
			score = turn.Score
		}}
	})
	if err != nil || result.Verdict != replay.Verified {
		leftOut.err = err
		return leftOut
	}
	return batch{Totals: Totals{Recordings: 1, Turns: int64(result.Turns)}, write: gathered.write}
}

// rerun runs a recording on its own build. The result has no verdict if that build
// is missing or refuses the recording.
func (t *turns) rerun(ctx context.Context, stored *store.Stored, options func(*replay.Start, replay.Engine) replay.Options) (result replay.Result, err error) {
	defer func() {
		if _, refused := errors.AsType[*replay.LineError](err); refused && !judged(&stored.Summary) {
			result, err = replay.Result{}, nil
		} else if err != nil {
			err = fmt.Errorf("recording %s: %w", stored.ID, err)
		}
	}()
	start, lines, err := stored.Open()
	if err != nil {
		return result, err
	}
	rules, standIn, err := t.Builds.For(ctx, &start)
	if err != nil || standIn || replay.Describe(rules, start.Game) == nil {
		return result, err
	}
	return replay.RerunLines(ctx, rules, &start, lines, options(&start, rules))
}
