package main

import (
	"slices"
	"strconv"

	"github.com/tidemark-replay/tidemark/engine"
)

// The game would be recorded and verified without this file. Scene brings the
// viewer's picture and the heatmaps, Check finds bugs, and Moves lets bots play.

const radius = 20 * engine.Pixel

func place(cell int) []int { return []int{cell / side, cell % side} }

func centre(cell int) engine.Point {
	return engine.Point{X: radius * engine.Length(1+cell%side*2), Y: radius * engine.Length(1+cell/side*2)}
}

func mark(role string, cell int) engine.Mark {
	return engine.Mark{Role: role, At: centre(cell), Radius: radius, Place: place(cell)}
}

// kind says what a cell shows. An open cell with no mine near shows nothing.
func (g *game) kind(cell int) (kind int, shown bool) {
	switch {
	case slices.Contains(g.open, cell):
		return g.minesAround(cell), g.minesAround(cell) > 0
	case g.outcome == engine.Lost && slices.Contains(g.mined, cell):
		return kindMine, true
	case g.outcome == engine.Won || slices.Contains(g.flagged, cell):
		return kindFlag, true
	}
	return kindCovered, true
}

func (g *game) Scene(view engine.View) engine.Scene {
	scene := engine.Scene{Gauges: []engine.Gauge{{Name: "flags", Value: int64(len(g.flagged)), Max: int64(g.mines)}}}
	if view.Stage {
		scene.Stage = &engine.Stage{Max: engine.Point{X: 2 * radius * side, Y: 2 * radius * side}}
	}
	for cell := range cells {
		if kind, shown := g.kind(cell); shown {
			scene.Pieces = append(scene.Pieces, engine.Piece{ID: cell, Kind: kind, At: centre(cell), Radius: radius, Place: place(cell)})
		}
		if view.Stage {
			scene.Stage.Cells = append(scene.Stage.Cells, engine.Cell{At: centre(cell), Radius: radius, Place: place(cell)})
		}
	}
	return scene
}

func (g *game) Check() (violations []engine.Violation) {
	for _, cell := range g.mined {
		if slices.Contains(g.open, cell) {
			violations = append(violations, engine.Violation{
				Invariant: "open-mine",
				Message:   "the mine in row " + strconv.Itoa(cell/side) + " was opened like a safe cell",
				Marks:     []engine.Mark{mark(engine.MarkFault, cell)},
			})
		}
	}
	return violations
}

func (g *game) Moves() (moves []engine.Move) {
	for cell, risk := range g.risks() {
		if !slices.Contains(g.open, cell) && !slices.Contains(g.flagged, cell) {
			dig := engine.Input{Action: "dig", Args: []int64{int64(cell / side), int64(cell % side)}}
			moves = append(moves, engine.Move{Inputs: []engine.Input{dig}, Worth: -int64(risk)})
		}
	}
	return moves
}

// risks guesses, from the numbers that a player can see, the percentage chance of
// a mine in each covered cell. A risk of 0 or 100 is certain.
func (g *game) risks() (risks [cells]int) {
	var known [cells]bool
	for cell := range risks {
		if known[cell] = slices.Contains(g.open, cell); !known[cell] {
			risks[cell] = min(100*g.mines/(cells-len(g.open)), 99)
		}
	}
	for learnt := true; learnt; {
		learnt = false
		for _, number := range g.open {
			var unknown []int
			left := g.minesAround(number)
			for cell := range around(number) {
				if !known[cell] {
					unknown = append(unknown, cell)
				} else if risks[cell] == 100 {
					left--
				}
			}
			for _, cell := range unknown {
				if risk := 100 * left / len(unknown); risk == 0 || risk == 100 {
					risks[cell], known[cell], learnt = risk, true, true
				} else {
					risks[cell] = max(risks[cell], risk)
				}
			}
		}
	}
	return risks
}
