package viewer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidemark-replay/tidemark/dashboard/internal/notes"
	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/engine"
	pagegame "github.com/tidemark-replay/tidemark/internal/page"
)

// The timeline is drawn in these units, and stretched to the scrubber's size.
const (
	timelineWidth  = 1000
	timelineHeight = 44
	// flagTop is above the scrubber's thumb, which would else hide the moment that
	// the page opens on.
	flagTop = -10
)

// lane is the moments of one kind, as strokes from top to bottom.
type lane struct {
	class, label string
	top, bottom  int
	ticks        []int64
}

// lanes returns those that have something to show.
func (v *view) lanes() []lane {
	main := v.panes[0]
	at := map[string][]int64{}
	for _, event := range main.events {
		at[event.Type] = append(at[event.Type], event.Tick)
	}
	moves := lane{"move", main.info.Nouns().Turn.Plural, 36, 44, at[engine.EventShot]}
	if len(moves.ticks) == 0 || !main.info.Aims() {
		moves.ticks = ticksOf(main.turns, func(t turn) int64 { return t.Tick })
		if !main.info.Described() {
			moves.label = "turns"
		}
	}
	label := func(measure, untitled string) string {
		return cmp.Or(ui.Uncapital(main.info.MeasureTitle(measure)), untitled)
	}
	lanes := []lane{
		{"tide", "new rows", 8, 44, at[engine.EventTide]},
		moves,
		{"pop", label(engine.MeasurePopped, "pops"), 26, 34, at[engine.EventPop]},
		{"fall", label(engine.MeasureFallen, "falls"), 16, 24, at[engine.EventFall]},
		{"rollback", "roll-backs", 16, 24, at[engine.EventRollBack]},
		{"long", "long frames", 0, 8, ticksOf(v.long, func(f longFrame) int64 { return f.tick })},
		{"console", "console", 16, 28, pagegame.ConsoleTicks(v.Recording)},
		{"report", "report", flagTop, 44, ticksOf(v.reports, func(r report) int64 { return r.tick })},
		{"note", "note", flagTop, 44, ticksOf(v.pinned, func(n notes.Note) int64 { return n.Tick })},
		{"error", "page error", flagTop, 44, ticksOf(v.errors, func(e clientError) int64 { return e.tick })},
	}
	if d := v.difference; d != nil && d.finding != nil {
		lanes = append(lanes, lane{"difference", "first difference", flagTop, 44, []int64{d.finding.Tick}})
	}
	if v.fault != nil {
		lanes = append(lanes, lane{"fault", "first bad turn", flagTop, 44, []int64{v.fault.finding.Tick}})
	}
	return slices.DeleteFunc(lanes, func(l lane) bool { return len(l.ticks) == 0 })
}

func ticksOf[T any](items []T, tick func(T) int64) []int64 {
	ticks := make([]int64, len(items))
	for i, item := range items {
		ticks[i] = tick(item)
	}
	return ticks
}

func (v *view) timelineX(tick int64) int64 {
	return min(max(tick, 0), v.last) * timelineWidth / max(v.last, 1)
}

// strokes returns a lane as an SVG path, whose size is bounded however long the game.
func (v *view) strokes(l lane) string {
	var path strings.Builder
	drawn := map[int64]bool{}
	for _, tick := range l.ticks {
		if x := v.timelineX(tick); !drawn[x] {
			drawn[x] = true
			fmt.Fprintf(&path, "M%d %dV%d", x, l.top, l.bottom)
		}
	}
	return path.String()
}

// danger returns the area under the danger after each turn, or "" if the game tells
// of none.
func (v *view) danger() string {
	var path strings.Builder
	last := int64(-1)
	for _, t := range v.panes[0].turns {
		if fact, ok := t.Fact(engine.FactDanger); ok && v.timelineX(t.Tick) > last {
			last = v.timelineX(t.Tick)
			fmt.Fprintf(&path, "H%dV%d", last, timelineHeight-min(max(fact.Value, 0), 100)*timelineHeight/100)
		}
	}
	if last < 0 {
		return ""
	}
	return fmt.Sprintf("M0 %[1]d%[2]sH%[3]dV%[1]dZ", timelineHeight, path.String(), timelineWidth)
}
