package hex

import (
	"slices"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
)

// pose is what shows in the scene and never affects the rules.
type pose struct {
	aim int64
	// ids mean nothing where the board is empty.
	ids            [maxRows][maxColumns]int32
	shotID, lastID int32
	effects        []effect
}

// effect is a piece that landed, popped or fell at a tick, from a cell as the
// grid lay then.
type effect struct {
	tick               int64
	id                 int32
	what, kind, parity int8
	row, column        int8
}

const (
	effectLand = iota
	effectPop
	effectFall
)

var effectTypes = [...]struct {
	name  string
	ticks int64
}{
	effectLand: {engine.EventLand, engine.TicksPerSecond / 6},
	effectPop:  {engine.EventPop, engine.TicksPerSecond * 3 / 10},
	effectFall: {engine.EventFall, engine.TicksPerSecond * 7 / 10},
}

func (e *effect) over(tick int64) bool { return tick-e.tick >= effectTypes[e.what].ticks }

func (p *pose) newID() int32 {
	p.lastID++
	return p.lastID
}

// number gives new pieces their ids.
func (p *pose) number(pieces *cells) {
	for c := range pieces.all() {
		p.ids[c.row][c.column] = p.newID()
	}
}

func (p *pose) pushDown() { copy(p.ids[1:], p.ids[:]) }

// land starts a landing's effects. Old ones are dropped only here, so the list
// does not depend on how the game was stepped.
func (p *pose) land(tick int64, b *board, at cell, gone *clearance) {
	p.ids[at.row][at.column] = p.shotID
	p.effects = slices.DeleteFunc(p.effects, func(e effect) bool { return e.over(tick) })
	start := func(what int8, c cell) {
		p.effects = append(p.effects, effect{
			tick, p.ids[c.row][c.column], what, int8(b.kind(c)), int8(b.parity), int8(c.row), int8(c.column),
		})
	}
	if gone.nPopped == 0 {
		start(effectLand, at)
		return
	}
	for c := range gone.popped.all() {
		start(effectPop, c)
	}
	for c := range gone.fallen.all() {
		start(effectFall, c)
	}
}

func (g *Game) poseFields(c *field.Codec) {
	p, b := &g.pose, &g.board
	field.IntIn(c, "aim", &p.aim, -maxAngle, maxAngle)
	field.Int(c, "shot_id", &p.shotID)
	field.Int(c, "last_id", &p.lastID)
	pieces := slices.Collect(b.filled.all())
	if Each(c, "ids", len(pieces), len(pieces), func(i int) {
		field.Int(c, "", &p.ids[pieces[i].row][pieces[i].column])
	}) != len(pieces) {
		c.Fail("ids", "expected one for each of the "+plural(len(pieces), "piece"))
	}
	lastKind := int8(MaxKinds - 1)
	if g.level.rules.Rams {
		lastKind = Ram
	}
	field.Objects(c, "effects", &p.effects, func(e *effect, c *field.Codec) {
		field.IntIn(c, "type", &e.what, effectLand, effectFall)
		field.IntIn(c, "tick", &e.tick, 0, g.tick)
		field.Int(c, "id", &e.id)
		field.IntIn(c, "kind", &e.kind, 0, lastKind)
		field.IntIn(c, "parity", &e.parity, 0, 1)
		field.IntIn(c, "row", &e.row, 0, maxRows-1)
		field.IntIn(c, "column", &e.column, 0, maxColumns-1)
	})
}
