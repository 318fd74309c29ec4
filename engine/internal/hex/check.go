package hex

import (
	"strconv"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/internal/fixed"
)

// findings collects violations.
type findings []engine.Violation

func (f *findings) add(invariant, message string, marks ...engine.Mark) {
	*f = append(*f, engine.Violation{Invariant: invariant, Message: message, Marks: marks})
}

// addPieces reports the pieces of a picture, if it has any, naming the first.
func (f *findings) addPieces(invariant string, g grid, pieces picture, what string) {
	if pieces == (picture{}) {
		return
	}
	set := pieces.cells()
	marks := g.markAll(nil, engine.MarkFault, &set)
	message := "the piece at " + cell{marks[0].Place[0], marks[0].Place[1]}.String() + " " + what
	if len(marks) > 1 {
		message += " (and " + strconv.Itoa(len(marks)-1) + " more)"
	}
	f.add(invariant, message, marks...)
}

// Check is [engine.Checker.Check]. Causes come before their consequences, so
// that one fault is always known by one name.
func (g *Game) Check() []engine.Violation {
	var f findings
	g.checkLimit(&f)
	unlessPassed(&f, &g.passed.row, &g.witness.rowWitness, g.checkNewRow)
	if g.flying {
		var room [usualPathPoints]engine.Point
		g.board.checkFlight(&f, g.shot.ray.appendPath(room[:0], g.shot.steps), g.shot.steps, g.shot.cell)
	} else if g.tally.landed > 0 {
		unlessPassed(&f, &g.passed.shot, &g.witness.shotWitness, g.checkLanding)
	}
	board := g.board.outline()
	unlessPassed(&f, &g.passed.board, &board, g.checkBoard)
	g.checkTally(&f)
	return f
}

// passed holds, for each costly check, all that it looked at when it last found
// nothing. Most inputs change none of it.
type passed struct {
	row   rowWitness
	shot  shotWitness
	board outline
}

func unlessPassed[T comparable](f *findings, last, now *T, check func() findings) {
	if *now == *last {
		return
	}
	if found := check(); found != nil {
		*f = append(*f, found...)
	} else {
		*last = *now
	}
}

func (g *Game) checkLimit(f *findings) {
	b, last := &g.board, g.level.rules.Rows-1
	edgeY, lineY := b.centre(cell{last, 0}).Y+radius, b.limitY()
	if edgeY != lineY {
		line := []engine.Point{fixed.Point{Y: lineY}.Scene(), fixed.Point{X: b.rightWallX(), Y: lineY}.Scene()}
		f.add("limit-line", "the losing line is "+pixels(lineY)+" down, but a piece in the last row reaches "+pixels(edgeY),
			engine.Mark{Role: engine.MarkFault, At: line[0], Path: line})
	}
	switch mask := b.filled[last]; {
	case mask == 0 && g.lost:
		f.add("false-loss", "the game is lost, but no piece rests in the last row")
	case mask != 0 && !g.lost:
		var lowest cells
		lowest[last] = mask
		f.addPieces("missed-loss", b.grid, b.picture(&lowest), "rests in the last row, but the game goes on")
	}
}

// checkNewRow wants every piece to have moved straight down.
func (g *Game) checkNewRow() (f findings) {
	from, to := &g.witness.beforeRow, &g.witness.afterRow
	before, after := from.grid().picture(&from.filled), to.grid().picture(&to.filled)
	var lost picture
	for row := range maxRows - 1 {
		lost[row] = before[row] &^ after[row+1]
	}
	f.addPieces("row-shift", from.grid(), lost, "was lost or moved sideways when a new row came")
	return f
}

// checkLanding works the latest turn out again.
func (g *Game) checkLanding() (f findings) {
	w := &g.witness
	then := w.landing.grid()
	if w.landed != w.committed {
		committed, landed := then.mark(engine.MarkFault, w.committed), then.mark(engine.MarkFault, w.landed)
		committed.Label, landed.Label = "committed", "landed"
		f.add("moved-landing", "the shot was committed to "+w.committed.String()+", but landed at "+w.landed.String(), committed, landed)
	}

	var sameKind picture
	for row, mask := range w.landing.filled {
		sameKind[row] = then.pictureRow(row, mask&w.alike[row])
	}
	group := sameKind.joined(w.landed.row, then.pictureRow(w.landed.row, w.landed.bit()))
	if group.count() < 3 {
		if w.gone.popped == (cells{}) && w.gone.fallen == (cells{}) {
			return f
		}
		group = picture{}
	}
	popped := then.picture(&w.gone.popped)
	if popped != group {
		f.addPieces("wrong-pop", then, group.without(&popped), "stayed, though the shot made it one of three or more alike")
		f.addPieces("wrong-pop", then, popped.without(&group), "popped, though the shot did not make it one of three or more alike")
	}
	if w.gone.fallen != (cells{}) {
		all, fallen := then.picture(&w.landing.filled), then.picture(&w.gone.fallen)
		rest := all.without(&popped)
		unheld := rest.unheld()
		f.addPieces("wrong-fall", then, fallen.without(&unheld), "fell, though it was still joined to the top row")
	}
	return f
}

func (g *Game) checkBoard() (f findings) {
	b := &g.board
	pieces := b.picture(&b.filled)
	var outside picture
	inside := uint64(1)<<(b.rightWallX()/radius) - 1
	for row := range pieces {
		outside[row] = pieces[row] &^ inside
	}
	f.addPieces("outside-walls", b.grid, outside, "sticks out through the wall")
	f.addPieces("loose-piece", b.grid, pieces.unheld(), "hangs from nothing")
	return f
}

func (g *Game) checkTally(f *findings) {
	t, rules := &g.tally, &g.level.rules
	came, went := t.dealt+t.landed, t.popped+t.fallen
	if n := int64(g.board.filled.count()); n != came-went {
		f.add("piece-count", "the board's pieces number "+whole(n)+", but "+whole(came)+" have come and "+whole(went)+" have gone")
	}
	if due := t.popped*rules.PopPoints + t.fallen*rules.FallPoints + t.clears*rules.ClearPoints; g.score != due {
		f.add("score", "the score is "+whole(g.score)+", but the pops, falls and clears come to "+whole(due))
	}
	if empty := g.board.filled == (cells{}); g.level.Puzzle && t.landed > 0 && empty != (g.Status().Outcome == engine.Won) {
		f.add("outcome", "a puzzle must be won when its board is cleared, and only then")
	}
	if g.loaded == Ram || g.next == Ram {
		f.add("ram-loaded", "the shooter holds a Ram", engine.Mark{Role: engine.MarkFault, At: g.board.shooter().Scene(), Radius: sceneRadius})
	}
}

func whole(n int64) string { return strconv.FormatInt(n, 10) }

func pixels(length int64) string { return whole(fixed.Div(length, fixed.Pixel)) + " px" }
