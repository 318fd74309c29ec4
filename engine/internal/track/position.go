package track

import (
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/engine/internal/level"
)

// Position is [engine.Positioner.Position], given the source's supply and where
// the line lies. It leaves out shots in flight.
func (p *Play) Position(began field.Value, supply int, tail int64, gaps []Gap) field.Value {
	l, s, position := p.Level, &p.Shooter, began
	set := func(name string, value field.Value) { position = level.With(position, name, value) }
	length := func(n int64) field.Value { return field.DecimalValue(n, 2) }

	chain := make([]int, p.Line.Len())
	for i, kind := range p.Line.Kinds {
		chain[i] = int(kind)
	}
	for _, name := range []string{"name", "rush", "gaps"} {
		set(name, field.Value{})
	}
	set("chain", level.KindsValue(chain))
	set("tail", length(tail))
	set("balls", field.IntValue(int64(supply)))
	set("queue", level.KindsValue(append([]int{s.Loaded.Kind, s.Next.Kind}, s.queue[s.dequeued:]...)))
	if left := l.rushDistance - l.Pushed(p.Tick); left > 0 {
		set("rush", field.Value{}.With("speed", length(l.rushSpeed)).With("distance", length(left)))
	}
	if len(gaps) > 0 {
		items := make([]field.Value, len(gaps))
		for i, gap := range gaps {
			items[i] = field.Value{}.With("before", field.IntValue(int64(gap.Index))).With("length", length(gap.Length))
		}
		set("gaps", field.ListValue(items...))
	}
	return position
}
