package viewer

import (
	"math"
	"slices"
	"sort"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/replay"
)

// dashboard/static/viewer/turns.js finds turns by the same rules as this file.

// holdTicks is how long a turn's marks outlast it.
const holdTicks = engine.TicksPerSecond

type turn struct {
	replay.Turn
	// previewTick is the tick at which the viewer shows the turn: the last before its piece
	// arrives, when all that it will remove is still there.
	previewTick int64
	points      int64
	// sharesTick says that it is shown at its own tick, just before its cause. Unless it is set, cause may be nil.
	sharesTick bool
	cause      *cause
}

// previewTickOf finds the tick before a turn's piece arrives, from the events so far. A turn
// may settle long after that, and others may be under way meanwhile.
func previewTickOf(t *turn, events []engine.Event) int64 {
	arrival, nearest := t.Tick, math.Inf(1)
	if landed := t.mark(engine.MarkLanded); landed != nil {
		for _, e := range slices.Backward(events) {
			if e.Tick < t.Began {
				break
			}
			away := math.Hypot(float64(e.At.X-landed.At.X), float64(e.At.Y-landed.At.Y))
			if (e.Type == engine.EventLand || e.Type == engine.EventInsert) && e.Tick <= t.Tick && away < nearest {
				arrival, nearest = e.Tick, away
			}
		}
	}
	return max(0, arrival-1)
}

func (t *turn) mark(role string) *engine.Mark {
	if i := slices.IndexFunc(t.Marks, func(m engine.Mark) bool { return m.Role == role }); i >= 0 {
		return &t.Marks[i]
	}
	return nil
}

func (t *turn) covers(tick int64) bool { return t != nil && t.Began-1 <= tick && tick <= t.Tick }

// turn returns the turn of that number, or nil.
func (r *run) turn(number int) *turn {
	if number < 1 || number > len(r.turns) {
		return nil
	}
	return &r.turns[number-1]
}

// turnAt returns the number of the turn that a tick is about: the one under way, or
// else the last one, or 0. The chosen one wins if it is under way too.
func (r *run) turnAt(tick int64, chosen int) int {
	if r.turn(chosen).covers(tick) {
		return chosen
	}
	settled := sort.Search(len(r.turns), func(i int) bool { return r.turns[i].Tick > tick })
	if t := r.turn(settled); t != nil && t.sharesTick && t.Tick == tick {
		return settled
	}
	past := sort.Search(len(r.turns), func(i int) bool { return r.turns[i].Tick >= tick })
	if r.turn(past + 1).covers(tick) {
		return past + 1
	}
	return past
}

// adjacentTurn returns the number of the turn that a step leads to. It may be one
// past either end.
func (r *run) adjacentTurn(tick int64, number, chosen, direction int) int {
	if t := r.turn(number); t != nil {
		justPast := t.sharesTick && t.Tick == tick && chosen != number
		if (t.previewTick-tick)*int64(direction) > 0 || justPast && direction < 0 {
			return number
		}
	}
	return max(0, number+direction)
}

// marksApply reports whether a turn's marks still match the board at a tick. A new row
// moves every cell, and one that comes as the turn settles comes after its marks.
func (r *run) marksApply(t *turn, tick int64) bool {
	return t != nil && tick <= t.Tick+holdTicks && !r.newRowBetween(min(tick, t.Tick-1), max(tick, t.Tick-1))
}

// newRowBetween reports whether a new row came after one tick, up to another.
func (r *run) newRowBetween(after, upTo int64) bool {
	i, _ := slices.BinarySearch(r.newRows, after+1)
	return i < len(r.newRows) && r.newRows[i] <= upTo
}
