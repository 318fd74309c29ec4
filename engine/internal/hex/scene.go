package hex

import (
	"strconv"
	"strings"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/internal/fixed"
)

const (
	sceneRadius = radius * engine.Pixel / fixed.Pixel
	lineWidth   = 2 * engine.Pixel
)

// Draw is [engine.Drawer.Scene], with the game's own gauge.
func (g *Game) Draw(view engine.View, gauge engine.Gauge) engine.Scene {
	b, aim := &g.board, g.pose.aim
	if view.Aiming {
		aim = clampAngle(view.Aim)
	}
	scene := engine.Scene{
		Pieces:  g.pieces(),
		Shooter: &engine.Shooter{At: b.shooter().Scene(), Radius: sceneRadius, Angle: aim, Loaded: g.loaded, Next: g.next},
		Gauges:  []engine.Gauge{gauge},
	}
	if view.Stage {
		scene.Stage = g.stage()
	}
	if g.Over() {
		// Time has stopped, so effects would hang in the air.
		return scene
	}
	scene.Effects = g.effects()
	if g.flying {
		piece := engine.Piece{ID: int(g.pose.shotID), Kind: g.shot.kind, At: g.shot.ray.at(g.tick - g.shot.began).Scene(), Radius: sceneRadius}
		scene.Shots = []engine.Shot{{Piece: piece, Course: b.course(g.shot.flight)}}
	} else {
		scene.Guide = b.course(b.resolve(aim))
	}
	return scene
}

// shown is the pieces of the latest scene, and all that they depend on. Any piece that
// comes or goes changes the tally.
type shown struct {
	outline
	tally
	pieces []engine.Piece
}

func (g *Game) pieces() []engine.Piece {
	if last, now := &g.shown, g.board.outline(); last.pieces == nil || last.outline != now || last.tally != g.tally {
		*last = shown{now, g.tally, g.listPieces()}
	}
	return g.shown.pieces
}

func (g *Game) listPieces() []engine.Piece {
	b := &g.board
	n := b.filled.count()
	pieces, places := make([]engine.Piece, 0, n), make([][2]int, n)
	for c := range b.filled.all() {
		place := &places[len(pieces)]
		*place = [2]int{c.row, c.column}
		pieces = append(pieces, engine.Piece{
			ID: int(g.pose.ids[c.row][c.column]), Kind: b.kind(c), At: b.centre(c).Scene(), Radius: sceneRadius, Place: place[:],
		})
	}
	return pieces
}

func (g *Game) effects() (effects []engine.Effect) {
	for _, e := range g.pose.effects {
		if e.over(g.tick) {
			continue
		}
		then, c, what := grid{parity: int(e.parity)}, cell{int(e.row), int(e.column)}, effectTypes[e.what]
		effects = append(effects, engine.Effect{
			Piece:    engine.Piece{ID: int(e.id), Kind: int(e.kind), At: then.centre(c).Scene(), Radius: sceneRadius, Place: c.place()},
			Type:     what.name,
			Progress: int(100 * (g.tick - e.tick) / what.ticks),
		})
	}
	return effects
}

func (g *Game) stage() *engine.Stage {
	b := &g.board
	corner := fixed.Point{X: b.rightWallX(), Y: b.shooter().Y + diameter}.Scene()
	limitY := fixed.SceneLength(b.limitY())
	stage := &engine.Stage{
		Max: corner,
		Lines: []engine.Line{
			{Role: engine.LineWall, Width: lineWidth, Path: []engine.Point{{Y: corner.Y}, {}, {X: corner.X}, corner}},
			{Role: engine.LineLimit, Width: lineWidth, Path: []engine.Point{{Y: limitY}, {X: corner.X, Y: limitY}}},
		},
		Text: g.diagram(),
	}
	for row := range b.rows {
		for column := range b.width(row) {
			c := cell{row, column}
			stage.Cells = append(stage.Cells, engine.Cell{Place: c.place(), At: b.centre(c).Scene(), Radius: sceneRadius})
		}
	}
	return stage
}

// diagram shows the board for a terminal, down to the first empty row. Column
// numbers stand over a long row's cells; a short row's lie just to their right.
func (g *Game) diagram() []string {
	b := &g.board
	pad := func(text string, width int) string { return strings.Repeat(" ", width-len(text)) + text }
	header := []byte("  ")
	for column := range b.columns {
		header = append(header, pad(strconv.Itoa(column), 4)...)
	}
	lines := []string{string(header)}
	for row := range min(b.height+1, b.rows) {
		line, pieces := pad(strconv.Itoa(row), 2)+pad("", 2*b.short(row)), b.row(row)
		for column, kind := range pieces[:b.width(row)] {
			letter := letters[kind-Gap:][:1]
			if g.flying && g.shot.cell == (cell{row, column}) {
				letter = "*"
			}
			line += pad(letter, 4)
		}
		lines = append(lines, line)
	}
	summary := "loaded " + strconv.Itoa(g.loaded) + ", next " + strconv.Itoa(g.next) +
		"; a piece in row " + strconv.Itoa(b.rows-1) + " loses"
	if g.flying {
		summary += "; the " + strconv.Itoa(g.shot.kind) + " in flight lands at *, " + g.shot.cell.String()
	}
	return append(lines, summary)
}
