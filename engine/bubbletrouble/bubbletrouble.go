// Package bubbletrouble owns the rules of Bubble Trouble: a hex board with no
// timer, on which a new row comes after every few shots. Clearing the board
// refills it, or wins a puzzle.
package bubbletrouble

import (
	"strings"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/engine/internal/hex"
	"github.com/tidemark-replay/tidemark/engine/internal/level"
	"github.com/tidemark-replay/tidemark/engine/internal/shooter"
)

//go:generate go run ../../cmd/internal/tools/packlevels

var rules = hex.Rules{Rows: 13, OpeningRows: 5, PopPoints: 50, FallPoints: 120, ClearPoints: 2000}

const (
	defaultShotsPerRow = 6
	maxShotsPerRow     = 1000
	maxPar             = 10_000
	goalClear          = "clear"
)

// endless spells out the defaults, as a start for a designer's own level.
const endless = `{"name":"endless","columns":10,"kinds":6,"opening_rows":5,"shots_per_row":6}`

// levelFields describes what load reads beyond the hex games' shared fields.
const levelFields = `
{"path":"shots_per_row","type":"integer","min":1,"max":1000,"default":6,
	"title":"Shots per row","help":"Shots from one new row to the next."},
{"path":"shots_left","type":"integer","min":1,"max":1000,"at_most":"shots_per_row",
	"title":"Shots to the first row","help":"By default the same as shots_per_row."},
{"path":"goal","type":"text","choices":["clear"],
	"title":"Goal","help":"With the goal clear, the level is a puzzle that is won by clearing the board. Otherwise it is endless."},
{"path":"par","type":"integer","min":1,"max":10000,"title":"Par",
	"help":"Clearing a puzzle in so many shots earns three stars, and in half as many again two."}`

// Definition returns the game.
func Definition() *engine.Definition {
	definition := &engine.Definition{
		Info: engine.Info{
			Name:      "bubbletrouble",
			Title:     "Bubble Trouble",
			Endless:   true,
			GoalField: "goal",
			Actions:   hex.Actions(),
			Kinds: []engine.Kind{
				{Name: "dot", Symbol: "●"}, {Name: "ring", Symbol: "○"}, {Name: "triangle", Symbol: "▲"},
				{Name: "square", Symbol: "■"}, {Name: "cross", Symbol: "✚"}, {Name: "star", Symbol: "★"},
				{Name: "diamond", Symbol: "◆"}, {Name: "moon", Symbol: "☾"},
			},
			Facts:      hex.Facts(),
			FactLabels: hex.FactLabels(),
			Levels:     level.BuiltIn(append([]string{endless}, builtInLevels...)...),
		},
		Load: load,
	}
	return shooter.Describe(definition, "bubble", rules.LevelFields()+","+levelFields)
}

type settings struct {
	board                  *hex.Level
	shotsPerRow, shotsLeft int
}

func load(value field.Value) (engine.Level, error) {
	board, node := rules.Read(value, "shots_per_row", "shots_left", "goal", "par")
	node.Field("par").Int(0, 1, maxPar) // only the player's page uses it
	goal := node.Field("goal")
	board.Puzzle = goal.Present()
	if board.Puzzle && !strings.EqualFold(strings.TrimSpace(goal.Text()), goalClear) {
		goal.Fail(`the only goal is "clear"; leave it out for an endless level`)
	}
	s := &settings{board: board, shotsPerRow: node.Field("shots_per_row").Int(defaultShotsPerRow, 1, maxShotsPerRow)}
	s.shotsLeft = node.Field("shots_left").Int(s.shotsPerRow, 1, s.shotsPerRow)
	if err := node.Err(); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *settings) Start(seed uint64) engine.Game {
	g := &game{shotsPerRow: s.shotsPerRow, shotsLeft: s.shotsLeft}
	g.Begin(s.board, seed)
	return g
}

type game struct {
	hex.Game
	shotsPerRow, shotsLeft int
}

func (g *game) Advance(to int64, log *engine.Log) {
	switch {
	case g.Over():
	case !g.Flying():
		g.Wait(to)
	default:
		if landing, landed := g.Fly(to, log); landed {
			g.bringRows(log)
			g.Settle(landing)
		}
	}
}

// bringRows follows each shot. An endless level's cleared board refills, and the
// count towards the next row runs on through that.
func (g *game) bringRows(log *engine.Log) {
	if g.Height() == 0 && !g.Over() {
		g.Refill(log)
	}
	if g.Over() {
		return
	}
	g.shotsLeft--
	if g.shotsLeft == 0 {
		g.shotsLeft = g.shotsPerRow
		g.AddRow(g.MixedRow(), log)
	}
}

func (g *game) Fields(c *field.Codec) {
	g.Game.Fields(c)
	field.IntIn(c, "shots_left", &g.shotsLeft, 1, g.shotsPerRow)
}

func (g *game) Scene(view engine.View) engine.Scene {
	return g.Draw(view, engine.Gauge{Name: "shots", Value: int64(g.shotsLeft), Max: int64(g.shotsPerRow)})
}

func (g *game) Position(began field.Value) field.Value {
	position := level.With(g.Game.Position(began), "par", field.Value{})
	return level.With(position, "shots_left", field.IntValue(int64(g.shotsLeft)))
}
