package viewer

import (
	"slices"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/replay"
)

// open chooses the first frame: the one asked for, or else the one most worth
// seeing.
func (v *view) open(asked request) {
	main := v.panes[0]
	if i := slices.IndexFunc(v.reports, func(r report) bool { return int64(r.line) == asked.report }); i >= 0 {
		v.report = &v.reports[i]
	}
	switch t := main.turn(int(asked.turn)); {
	case asked.tick != unset:
		v.tick, v.chosen = asked.tick, int(asked.turn)
	case t != nil:
		v.tick, v.chosen = t.previewTick, t.Number
	case asked.turn > 0:
		v.tick = v.last
	case asked.turn == 0 && v.isPageGame():
	case asked.turn == 0:
		v.openStart()
	case v.report != nil:
		v.openReport(v.report)
	case v.difference != nil && v.difference.finding != nil:
		v.tick, v.chosen = v.difference.tick, v.difference.turn
	case v.fault != nil:
		v.tick, v.chosen, v.atPanic = v.fault.tick, v.fault.turn, v.fault.finding.Kind == replay.EnginePanic
	case len(v.reports) > 0:
		v.openReport(&v.reports[0])
	case len(v.errors) > 0:
		v.tick = v.errors[0].tick
	default:
		v.openStart()
	}
	v.tick = min(v.tick, v.last)
	// A picture that was not asked for shows only beside its own frame. A fault opens a tick early.
	isHere := func(r report) bool { return slices.Contains([]int64{v.tick, v.tick + 1}, min(r.tick, v.last)) }
	if i := slices.IndexFunc(v.reports, isHere); i >= 0 && v.report == nil && v.other == nil {
		v.report = &v.reports[i]
	}
	v.turn = main.turnAt(v.tick, v.chosen)
	if v.turn != v.chosen {
		v.chosen = 0
	}
}

// openStart chooses the frame before any turn, or one early in a page game.
func (v *view) openStart() {
	if v.isPageGame() {
		// At tick 0 a page has drawn nothing yet.
		v.tick = min(v.last/2, engine.TicksPerSecond)
	} else if t := v.panes[0].turn(1); t != nil && t.sharesTick {
		v.chosen = 1
	}
}

// openReport chooses a report's frame, which comes before any later turn of its tick.
func (v *view) openReport(r *report) {
	v.tick = r.tick
	for _, t := range v.panes[0].turns {
		if t.Tick == r.tick && t.sharesTick && t.cause.line > r.index {
			v.chosen = t.Number
			return
		}
	}
}
