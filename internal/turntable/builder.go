package turntable

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/replay"
)

// A table keeps so many facts, twice what a game can describe, so many marks of a turn, and
// a game's first events.
const (
	maxFacts           = 128
	maxMarks           = 1024
	maxEvents          = 2000
	maxEventNameBytes  = 128
	maxPropertiesBytes = 2 << 10
)

// Builder makes a table from a rerun that asks for marks.
type Builder struct {
	table  Table
	layout *Layout

	began, tick, score, piece, landed, popped, fallen, best *Column
	landedSpot, poppedSpots, fallenSpots                    *Column

	// numbers is memory for a cell's numbers.
	numbers []int64
}

// NewBuilder starts the table of a game on a level, whose Layout must be set. The number
// of turns is a guess, by which it reserves memory.
func NewBuilder(info *engine.Info, level *Level, release string, turns int) *Builder {
	b := &Builder{layout: level.Layout,
		table: Table{Level: level.Name, Revision: level.Revision, Release: release, Totals: map[string]int64{}}}
	add := func(list *[]*Column, name string) *Column {
		c := &Column{Name: name, values: make([]int64, 0, turns)}
		*list = append(*list, c)
		return c
	}
	measure := func(name string) *Column { return add(&b.table.Measures, name) }
	b.began, b.tick, b.score, b.piece = measure(Began), measure(Tick), measure(Score), measure(Piece)
	b.landed, b.popped, b.fallen, b.best = measure(Landed), measure(Popped), measure(Fallen), measure(BestPoints)
	b.landedSpot, b.poppedSpots, b.fallenSpots = measure(LandedSpot), measure(PoppedSpots), measure(FallenSpots)
	for _, fact := range info.Facts {
		if b.table.Fact(fact.Name) == nil {
			add(&b.table.Facts, fact.Name).Step = max(fact.Step, 1)
		}
	}
	return b
}

// AddLine takes in a line of the recording. Only frame times and events matter.
func (b *Builder) AddLine(line *replay.Line) {
	switch line.Type {
	case replay.PerfLine:
		b.addFrameTimes(line.Perf())
	case replay.EventLine:
		b.addEvent(line)
	default:
	}
}

func (b *Builder) addEvent(line *replay.Line) {
	name, properties := gjson.Get(line.Raw, "name").String(), gjson.Get(line.Raw, "properties").Raw
	if name == "" || len(b.table.Events) == maxEvents {
		return
	}
	if len(properties) > maxPropertiesBytes {
		properties = ""
	}
	name = strings.ToValidUTF8(name[:min(len(name), maxEventNameBytes)], "")
	// The copies let go of the text of the line's whole chunk.
	b.table.Events = append(b.table.Events, Event{strings.Clone(name), line.Tick, strings.Clone(properties)})
}

func (b *Builder) addFrameTimes(perf replay.Perf) {
	// No rerun checks these, so one client's claim must not outweigh all others.
	const maxFrames, maxMS = 20_000, 1000
	if frames := int64(min(perf.Frames, maxFrames)); frames > 0 {
		hundredths := func(ms float64) int64 { return int64(min(max(ms, 0), maxMS) * 100) }
		b.table.Totals[Frames] += frames
		b.table.Totals[FrameP50] += frames * hundredths(perf.P50MS)
		b.table.Totals[FrameP95] += frames * hundredths(perf.P95MS)
		b.table.Totals[LongFrames] += min(int64(len(perf.Long)), frames)
	}
}

// Restored takes in the status of the saved state from which the game began.
func (b *Builder) Restored(status engine.Status) { b.table.Totals[SavedScore] = status.Score }

// AddTurn takes in the rerun's next turn.
func (b *Builder) AddTurn(turn *engine.Turn) {
	row := b.table.Turns
	b.table.Turns++
	b.began.setNumber(row, turn.Began)
	b.tick.setNumber(row, turn.Tick)
	b.score.setNumber(row, turn.Score)
	b.piece.setNumber(row, int64(turn.Piece))
	b.popped.setNumber(row, int64(turn.Popped))
	b.fallen.setNumber(row, int64(turn.Fallen))
	b.numbers = b.numbers[:0]
	for _, n := range turn.Landed {
		b.numbers = append(b.numbers, int64(n))
	}
	b.landed.set(row, false, b.numbers...)

	marks := turn.Marks[:min(len(turn.Marks), maxMarks)]
	if spot := b.layout.spotAt(turn.Landed); spot != NoSpot {
		b.landedSpot.setNumber(row, int64(spot))
	} else if spots := b.spotsOf(marks, engine.MarkLanded); len(spots) > 0 {
		b.landedSpot.setNumber(row, spots[0])
	}
	b.poppedSpots.set(row, false, b.spotsOf(marks, engine.MarkPopped)...)
	b.fallenSpots.set(row, false, b.spotsOf(marks, engine.MarkFallen)...)
	for i := range turn.Facts {
		b.addFact(row, i, &turn.Facts[i])
	}
}

// spotsOf returns the spots of the marks that have a role, which are valid until the next call.
func (b *Builder) spotsOf(marks []engine.Mark, role string) []int64 {
	b.numbers = b.numbers[:0]
	for i := range marks {
		if marks[i].Role != role {
			continue
		}
		if spot := b.layout.spotOf(&marks[i]); spot != NoSpot {
			b.numbers = append(b.numbers, int64(spot))
		}
	}
	return b.numbers
}

// factColumn returns the column of a turn's fact with an index, or nil if there is no room
// for it. Facts usually come in the order of the columns.
func (b *Builder) factColumn(index int, name string) *Column {
	if facts := b.table.Facts; index < len(facts) && facts[index].Name == name {
		return facts[index]
	}
	c := b.table.Fact(name)
	if c == nil && len(b.table.Facts) < maxFacts {
		c = &Column{Name: name}
		b.table.Facts = append(b.table.Facts, c)
	}
	return c
}

func (b *Builder) addFact(row, position int, fact *engine.Fact) {
	switch c := b.factColumn(position, fact.Name); {
	case c == nil:
	case fact.Text == "":
		c.setNumber(row, fact.Value)
	default:
		c.setText(row, fact.Text)
	}
}

// Finish returns the table, given the rerun's result.
func (b *Builder) Finish(result *replay.Result) *Table {
	t := &b.table
	t.Totals[FinalTick], t.Totals[FinalScore], t.Totals[PeakDanger] = result.Tick, result.Score, int64(result.PeakDanger)
	t.Measures = slices.DeleteFunc(t.Measures, func(c *Column) bool { return c.rows() == 0 })
	return t
}
