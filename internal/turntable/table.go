// Package turntable owns the turn table: all that analytics, questions and exports need from one
// recording's rerun, as one compact value. The verifier makes it with a [Builder], so
// nothing else has to run an engine.
//
// A table has a row for each turn, and a named column for each measure and each fact. A
// game has only the columns that it has values for. docs/storage.md gives the encoding.
package turntable

// Table is the turn table of a verified recording.
type Table struct {
	// Level and Revision name the level that was played, and Release the pages.
	Level, Revision, Release string
	// Totals are measures of the whole game, by name. One that is missing is 0.
	Totals map[string]int64
	// Turns is the number of rows.
	Turns int
	// Measures are the columns that Tidemark names. Facts are those that the game names,
	// beginning with the ones that it describes, in its order.
	Measures, Facts []*Column
	// Events are in the order of their lines.
	Events []Event
}

// Event is an event line, which no rerun can check.
type Event struct {
	Name string
	Tick int64
	// Properties is JSON, or empty.
	Properties string
}

// The measures of a turn. The first seven are fields of [engine.Turn].
const (
	Began  = "began"
	Tick   = "tick"
	Score  = "score"
	Piece  = "piece"
	Landed = "landed"
	Popped = "popped"
	Fallen = "fallen"
	// LandedSpot, PoppedSpots and FallenSpots are spots of the level's [Layout].
	LandedSpot  = "landed_spot"
	PoppedSpots = "popped_spots"
	FallenSpots = "fallen_spots"
	// BestPoints is what the engine's best move would have scored. Only sampled turns have it.
	BestPoints = "best_points"
)

// The totals of a game.
const (
	FinalTick  = "tick"
	FinalScore = "score"
	PeakDanger = "peak_danger"
	// SavedScore is the score before the first turn. Only a game that began from a saved state has it.
	SavedScore = "saved_score"
	// Frames counts the frames that the page timed, and LongFrames the long ones. FrameP50
	// and FrameP95 are in hundredths of a millisecond, times the frames that they stand for.
	Frames     = "frames"
	LongFrames = "long_frames"
	FrameP50   = "frame_p50"
	FrameP95   = "frame_p95"
)

// Measure returns the column of a measure. It is nil, which reads as empty, if no turn has it.
func (t *Table) Measure(name string) *Column { return named(t.Measures, name) }

// Fact is [Table.Measure] for a fact.
func (t *Table) Fact(name string) *Column { return named(t.Facts, name) }

func named(columns []*Column, name string) *Column {
	for _, c := range columns {
		if c.Name == name {
			return c
		}
	}
	return nil
}

// Column holds, for each turn, nothing, a text, or one or more numbers. Turns count from 0.
type Column struct {
	Name string
	// Step is the width of a fact's bands in charts. It is 0 unless the game describes the fact.
	Step int64

	// cells may stop short of the last turn. Most columns are dense: each value is the one
	// number of its turn, and cells is nil.
	cells []cell
	// values holds the cells' numbers in order. A text's is its index in texts.
	values []int64
	texts  []string
	// textIndexes finds a text in texts, while a [Builder] fills the column.
	textIndexes map[string]int64
}

type cell struct {
	// end is where its values end, and the next cell's begin.
	end  int32
	text bool
}

func (c *Column) dense() bool { return c.cells == nil }

// rows is the number of turns up to the last that it holds.
func (c *Column) rows() int {
	if c.dense() {
		return len(c.values)
	}
	return len(c.cells)
}

func (c *Column) at(turn int) (values []int64, text bool) {
	switch {
	case c == nil || turn >= c.rows():
		return nil, false
	case c.dense():
		return c.values[turn : turn+1], false
	}
	var start int32
	if turn > 0 {
		start = c.cells[turn-1].end
	}
	return c.values[start:c.cells[turn].end], c.cells[turn].text
}

// Numbers returns a turn's numbers, which the caller must not change.
func (c *Column) Numbers(turn int) []int64 {
	if values, text := c.at(turn); !text {
		return values
	}
	return nil
}

// Number returns a turn's number, if it has exactly one, and otherwise 0 and false.
func (c *Column) Number(turn int) (int64, bool) {
	if c != nil && c.dense() && turn < len(c.values) {
		return c.values[turn], true
	} else if values := c.Numbers(turn); len(values) == 1 {
		return values[0], true
	}
	return 0, false
}

// NumberOr returns a turn's number, or a fallback if it has none.
func (c *Column) NumberOr(turn int, fallback int64) int64 {
	if n, ok := c.Number(turn); ok {
		return n
	}
	return fallback
}

// Text returns a turn's text, or "" if it has none.
func (c *Column) Text(turn int) string {
	if values, text := c.at(turn); text {
		return c.texts[values[0]]
	}
	return ""
}

// setNumber is [Column.set] for one number. It keeps a column dense if it can.
func (c *Column) setNumber(turn int, n int64) {
	if c.dense() && turn == len(c.values) {
		c.values = append(c.values, n)
	} else {
		c.set(turn, false, n)
	}
}

// setText is [Column.set] for a text.
func (c *Column) setText(turn int, text string) {
	index, known := c.textIndexes[text]
	if !known {
		if c.textIndexes == nil {
			c.textIndexes = map[string]int64{}
		}
		index, c.texts = int64(len(c.texts)), append(c.texts, text)
		c.textIndexes[text] = index
	}
	c.set(turn, true, index)
}

// set fills a turn's cell, unless it or a later one has been filled.
func (c *Column) set(turn int, text bool, values ...int64) {
	if turn < c.rows() || len(values) == 0 {
		return
	}
	if c.dense() {
		c.cells = make([]cell, len(c.values), cap(c.values)+1)
		for i := range c.cells {
			c.cells[i].end = int32(i + 1)
		}
	}
	for len(c.cells) < turn {
		c.cells = append(c.cells, cell{end: int32(len(c.values))})
	}
	c.values = append(c.values, values...)
	c.cells = append(c.cells, cell{int32(len(c.values)), text})
}
