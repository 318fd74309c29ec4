// Package hex owns what Marshfall and Bubble Trouble share: the honeycomb board,
// the shot, pops and falls, levels, scenes, invariants and moves. A game embeds
// [Game] and adds the one thing left, which is when new rows come and what they
// hold.
package hex

import (
	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/internal/dice"
	"github.com/tidemark-replay/tidemark/engine/internal/fixed"
)

// alarmDanger is the danger at which the player is warned.
const alarmDanger = 80

// Game is a hex game in progress, less its Advance.
type Game struct {
	level *Level

	tick, score        int64
	lost               bool
	danger, peakDanger int
	board              board
	dice               dice.Dice
	loaded, next       int
	// queued is how many pieces have been taken from the level's queue.
	queued int
	flying bool
	shot   shot
	tally  tally

	pose    pose
	witness witness
	passed  passed
	shown   shown
}

// shot is the piece in flight. Its cell was committed when it was fired.
type shot struct {
	flight
	kind  int
	began int64
	// ray follows from the angle, and is kept because sines are slow.
	ray ray
}

// tally counts what has come and gone, for the invariants to add up.
type tally struct{ dealt, landed, popped, fallen, clears int64 }

// Begin sets up a new game.
func (g *Game) Begin(l *Level, seed uint64) {
	*g = Game{level: l, board: l.board, dice: dice.New(seed)}
	if l.laidOut {
		g.tally.dealt = int64(g.board.filled.count())
		g.pose.number(&g.board.filled)
	} else {
		g.fill()
	}
	g.loaded = g.draw()
	g.next = g.draw()
	g.danger = g.measureDanger()
	g.peakDanger = g.danger
}

// Tick returns the current tick.
func (g *Game) Tick() int64 { return g.tick }

// Lost reports whether a piece has come to rest in the last row.
func (g *Game) Lost() bool { return g.lost }

// Over reports whether the game is lost or won.
func (g *Game) Over() bool { return g.lost || g.won() }

// won follows from the tally, so it adds nothing to the state.
func (g *Game) won() bool { return g.level.Puzzle && g.tally.clears > 0 }

// Flying reports whether a shot is in the air.
func (g *Game) Flying() bool { return g.flying }

// Height returns the number of rows down to the lowest piece.
func (g *Game) Height() int { return g.board.height }

// Count returns how many pieces of a kind are on the board.
func (g *Game) Count(kind int) int { return g.board.count(kind) }

// Dice returns the game's randomness.
func (g *Game) Dice() *dice.Dice { return &g.dice }

// Status is [engine.Game.Status].
func (g *Game) Status() engine.Status {
	status := engine.Status{Tick: g.tick, Score: g.score, Busy: g.flying, Danger: g.danger, PeakDanger: g.peakDanger}
	if g.lost {
		status.Outcome = engine.Lost
	} else if g.won() {
		status.Outcome = engine.Won
	}
	return status
}

// Input is [engine.Game.Input].
func (g *Game) Input(in engine.Input, log *engine.Log) {
	switch {
	case g.Over():
	case in.Action == actionAim:
		g.pose.aim = clampAngle(in.Args[0])
	case in.Action == actionSwap:
		g.loaded, g.next = g.next, g.loaded
		g.emit(log, g.board.shooter(), engine.Event{Type: engine.EventSwap, Kind: g.loaded})
	case in.Action == actionFire && !g.flying:
		g.fire(clampAngle(in.Args[0]), log)
	}
}

func (g *Game) fire(angle int64, log *engine.Log) {
	r := g.board.ray(angle)
	g.flying, g.shot = true, shot{g.board.follow(angle, &r), g.loaded, g.tick, r}
	g.loaded, g.next = g.next, g.draw()
	g.pose.aim, g.pose.shotID = angle, g.pose.newID()
	g.witness.committed = g.shot.cell
	g.emit(log, g.board.shooter(), engine.Event{Type: engine.EventShot, Kind: g.shot.kind, Count: 1})
}

// draw returns the next piece to load: from the level's queue while that lasts,
// and then any kind that is on the board. Leaving Rams out comes to the same as
// drawing again after one.
func (g *Game) draw() int {
	if g.queued < len(g.level.queue) {
		g.queued++
		return g.level.queue[g.queued-1]
	}
	return g.kindOnBoard()
}

// kindOnBoard draws one of the kinds on the board, or any kind if it has none.
func (g *Game) kindOnBoard() int {
	choices := make([]int, 0, MaxKinds)
	for kind := range g.level.kinds {
		if g.board.has(kind) {
			choices = append(choices, kind)
		}
	}
	if len(choices) == 0 {
		return g.anyKind()
	}
	return choices[g.dice.Roll(len(choices))]
}

func (g *Game) anyKind() int { return g.dice.Roll(g.level.kinds) }

// arrivingKind draws a kind for a new row. A puzzle's rows bring back no kind that
// has been cleared, or a nearly empty board would be as far from won as a full one.
func (g *Game) arrivingKind() int {
	if g.level.Puzzle && g.tally.landed > 0 {
		return g.kindOnBoard()
	}
	return g.anyKind()
}

// Wait lets time pass up to a tick while no shot is in the air.
func (g *Game) Wait(to int64) { g.tick = max(g.tick, to) }

// MixedRow returns a full row of random kinds.
func (g *Game) MixedRow() (pieces Row) {
	for column := range g.board.columns {
		pieces[column] = int8(g.arrivingKind())
	}
	return pieces
}

// AddRow brings in a new top row, which may lose the game. A short row drops its
// last cell.
func (g *Game) AddRow(pieces Row, log *engine.Log) {
	b := &g.board
	g.witness.beforeRow = b.outline()
	b.pushDown()
	n := b.putRow(0, &pieces) + b.anchor(g.anyKind)
	g.witness.afterRow = b.outline()
	g.pose.pushDown()
	g.pose.number(&cells{b.filled[0]})
	g.tally.dealt += int64(n)
	g.announceRows(n, log)
}

// Refill gives an emptied board its opening rows again.
func (g *Game) Refill(log *engine.Log) { g.announceRows(g.fill(), log) }

func (g *Game) fill() (n int) {
	for row := range g.level.openingRows {
		pieces := g.MixedRow()
		n += g.board.putRow(row, &pieces)
	}
	g.pose.number(&g.board.filled)
	g.tally.dealt += int64(n)
	return n
}

func (g *Game) announceRows(pieces int, log *engine.Log) {
	g.emit(log, fixed.Point{X: g.board.rightWallX() / 2, Y: radius}, engine.Event{Type: engine.EventTide, Count: pieces})
	g.checkLoss(log)
}

func (g *Game) measureDanger() int { return min(100*g.board.height/g.board.rows, 100) }

// checkLoss ends the game if a piece rests in the last row.
func (g *Game) checkLoss(log *engine.Log) {
	before := g.danger
	g.danger = g.measureDanger()
	g.peakDanger = max(g.peakDanger, g.danger)
	line := fixed.Point{X: g.board.rightWallX() / 2, Y: g.board.limitY()}
	if g.board.reachesLimit() {
		g.lost = true
		g.emit(log, line, engine.Event{Type: engine.EventLoss})
	} else if before < alarmDanger && g.danger >= alarmDanger {
		g.emit(log, line, engine.Event{Type: engine.EventDanger})
	}
}

// emit logs an event at the current tick and adds its points to the score.
func (g *Game) emit(log *engine.Log, at fixed.Point, event engine.Event) {
	event.Tick, event.At = g.tick, at.Scene()
	g.score += event.Points
	log.Emit(event)
}
