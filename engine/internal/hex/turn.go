package hex

import (
	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/internal/fixed"
)

// eventClear is the event of an emptied board.
const eventClear = "clear"

// Landing is a shot that has come to rest, with its pops and falls done.
type Landing struct {
	// Turn is in the log, and open for the game's own facts.
	Turn *engine.Turn
	// HitRow is the row of the piece that stopped the shot, or 0 at the ceiling.
	HitRow  int
	Bounces int64
	// Wedged says that it landed between two pieces of one row.
	Wedged bool
}

// Fly lets time pass towards a tick while a shot is in the air, and stops where
// it lands. The game then brings any new row and calls [Game.Settle].
func (g *Game) Fly(to int64, log *engine.Log) (_ Landing, landed bool) {
	if to <= g.tick || to-g.shot.began < g.shot.steps {
		g.Wait(to)
		return Landing{}, false
	}
	g.tick, g.flying = g.shot.began+g.shot.steps, false
	return g.land(g.shot.cell, log), true
}

// Settle completes a turn once all that follows from it has happened.
func (g *Game) Settle(landing Landing) {
	landing.Turn.Facts = append(landing.Turn.Facts, engine.Fact{Name: engine.FactDanger, Value: int64(g.danger)})
}

func (g *Game) land(at cell, log *engine.Log) Landing {
	b, kind, gone := &g.board, g.shot.kind, &g.witness.gone
	sides := at.bit()<<1 | at.bit()>>1
	wedged := b.filled[at.row]&sides == sides && sides&(sides-1) != 0

	b.clearance(at, kind, gone)
	b.put(at, kind)
	g.witness.landed, g.witness.landing, g.witness.alike = at, b.outline(), b.ofKind[kind]
	g.pose.land(g.tick, b, at, gone)
	b.remove(gone)
	g.account(at, gone, log)
	g.checkLoss(log)

	r := &g.shot.ray
	landing := Landing{log.Settle(), g.shot.hitRow, r.bounces(g.shot.steps), wedged}
	turn := landing.Turn
	turn.Began, turn.Tick, turn.Piece, turn.Score = g.shot.began, g.tick, kind, g.score
	turn.Landed = append(turn.Landed, at.row, at.column)
	turn.Popped, turn.Fallen = gone.nPopped, gone.nFallen
	turn.Facts = append(turn.Facts,
		engine.Fact{Name: engine.FactAngle, Value: g.shot.angle},
		engine.Fact{Name: engine.FactBounces, Value: landing.Bounces},
		engine.Fact{Name: engine.FactRows, Value: int64(b.height)},
		engine.Fact{Name: engine.FactParity, Value: int64(b.parity)})
	if log.Marks {
		turn.Marks = b.markTurn(turn.Marks, r.path(g.shot.steps), at, gone)
	}
	if log.Board {
		turn.Board = b.text()
	}
	return landing
}

// account scores a landing and tells of it.
func (g *Game) account(at cell, gone *clearance, log *engine.Log) {
	b, rules, kind := &g.board, &g.level.rules, g.shot.kind
	popped, fallen := int64(gone.nPopped), int64(gone.nFallen)
	g.tally.landed++
	g.tally.popped += popped
	g.tally.fallen += fallen

	centre := b.centre(at)
	g.emit(log, centre, engine.Event{Type: engine.EventLand, Kind: kind, Count: 1})
	if popped > 0 {
		g.emit(log, centre, engine.Event{Type: engine.EventPop, Kind: kind, Count: gone.nPopped, Points: popped * rules.PopPoints})
	}
	if fallen > 0 {
		var sum fixed.Point
		for c := range gone.fallen.all() {
			sum, kind = sum.Add(b.centre(c)), b.kind(c)
		}
		g.emit(log, sum.Scale(1, fallen), engine.Event{Type: engine.EventFall, Kind: kind, Count: gone.nFallen, Points: fallen * rules.FallPoints})
	}
	if b.height == 0 {
		g.tally.clears++
		g.emit(log, centre, engine.Event{Type: eventClear, Points: rules.ClearPoints})
	}
	if g.won() {
		g.emit(log, centre, engine.Event{Type: engine.EventWin})
	}
}

func (g grid) markTurn(marks []engine.Mark, path []engine.Point, at cell, gone *clearance) []engine.Mark {
	marks = append(marks, engine.Mark{Role: engine.MarkPath, At: path[0], Path: path})
	for _, bounce := range path[1 : len(path)-1] {
		marks = append(marks, engine.Mark{Role: engine.MarkBounce, At: bounce})
	}
	marks = append(marks, g.mark(engine.MarkLanded, at))
	marks = g.markAll(marks, engine.MarkPopped, &gone.popped)
	return g.markAll(marks, engine.MarkFallen, &gone.fallen)
}

func (g grid) mark(role string, c cell) engine.Mark {
	return engine.Mark{Role: role, At: g.centre(c).Scene(), Radius: sceneRadius, Place: places[c.row][c.column][:]}
}

// places holds each cell's place, for marks to share.
var places = func() *[maxRows][maxColumns][2]int {
	all := new([maxRows][maxColumns][2]int)
	for row := range all {
		for column := range all[row] {
			all[row][column] = [2]int{row, column}
		}
	}
	return all
}()

func (g grid) markAll(marks []engine.Mark, role string, set *cells) []engine.Mark {
	for c := range set.all() {
		marks = append(marks, g.mark(role, c))
	}
	return marks
}
