package turntable

import (
	"encoding/binary"
	"maps"
	"slices"
)

// Encode returns the table as it is stored.
func (t *Table) Encode() []byte {
	w := make(writer, 0, 4<<10)
	w.text(t.Level)
	w.text(t.Revision)
	w.text(t.Release)
	w.count(len(t.Totals))
	for _, name := range slices.Sorted(maps.Keys(t.Totals)) {
		w.text(name)
		w.number(t.Totals[name])
	}
	w.count(t.Turns)
	for _, columns := range [][]*Column{t.Measures, t.Facts} {
		w.count(len(columns))
		for _, c := range columns {
			w.column(c)
		}
	}
	for _, event := range t.Events {
		w.text(event.Name)
		w.number(event.Tick)
		w.text(event.Properties)
	}
	return compress(w)
}

type writer []byte

func (w *writer) count(n int)    { *w = binary.AppendUvarint(*w, uint64(n)) }
func (w *writer) number(n int64) { *w = binary.AppendVarint(*w, n) }

func (w *writer) text(s string) {
	w.count(len(s))
	*w = append(*w, s...)
}

// A cell's size is textCell if it holds a text, and otherwise twice the count of its numbers.
const textCell = 1

func (c *Column) size(turn int) int {
	values, text := c.at(turn)
	if text {
		return textCell
	}
	return 2 * len(values)
}

func (w *writer) column(c *Column) {
	w.text(c.Name)
	w.number(c.Step)
	w.count(len(c.texts))
	for _, text := range c.texts {
		w.text(text)
	}
	// In most columns every cell has the same size, which is then written once. Otherwise
	// 0 stands in its place, and each cell's follows.
	common := c.size(0)
	for turn := range c.cells {
		if c.size(turn) != common {
			common = 0
		}
	}
	w.count(common)
	w.count(len(c.cells))
	for turn := 0; turn < len(c.cells) && common == 0; turn++ {
		w.count(c.size(turn))
	}
	// Values that only rise, such as ticks, are shorter as differences.
	var rising, last int64
	if slices.IsSorted(c.values) {
		rising = 1
	}
	w.number(rising)
	for _, n := range c.values {
		w.number(n - last*rising)
		last = n
	}
}

// Decode reads what [Table.Encode] wrote, or returns [ErrDamaged].
func Decode(encoded []byte) (*Table, error) {
	plain, err := decompress(encoded)
	if err != nil {
		return nil, err
	}
	r := &reader{rest: plain}
	t := &Table{Level: r.text(), Revision: r.text(), Release: r.text(), Totals: map[string]int64{}}
	for range r.count() {
		name := r.text()
		t.Totals[name] = r.number()
	}
	t.Turns = r.count()
	for _, columns := range []*[]*Column{&t.Measures, &t.Facts} {
		for range r.count() {
			*columns = append(*columns, r.column())
		}
	}
	for len(r.rest) > 0 {
		t.Events = append(t.Events, Event{Name: r.text(), Tick: r.number(), Properties: r.text()})
	}
	if r.failed {
		return nil, ErrDamaged
	}
	return t, nil
}

// reader gives zeros once it has failed.
type reader struct {
	rest   []byte
	failed bool
}

func (r *reader) fail() { r.rest, r.failed = nil, true }

func (r *reader) unsigned() uint64 {
	n, size := binary.Uvarint(r.rest)
	if size <= 0 {
		r.fail()
		return 0
	}
	r.rest = r.rest[size:]
	return n
}

func (r *reader) number() int64 {
	n := r.unsigned()
	return int64(n>>1) ^ -int64(n&1)
}

// count reads the number of some items that follow, each of which takes a byte or more.
func (r *reader) count() int { return r.fitting(r.unsigned()) }

func (r *reader) fitting(items uint64) int {
	if items > uint64(len(r.rest)) {
		r.fail()
		return 0
	}
	return int(items)
}

func (r *reader) text() string {
	size := r.count()
	text := string(r.rest[:size])
	r.rest = r.rest[size:]
	return text
}

func (r *reader) column() *Column {
	c := &Column{Name: r.text(), Step: r.number()}
	for range r.count() {
		c.texts = append(c.texts, r.text())
	}
	common := r.unsigned()
	c.cells = make([]cell, r.count())
	var values int
	for i := range c.cells {
		size := common
		if common == 0 {
			size = r.unsigned()
		}
		values = r.fitting(uint64(values) + size/2 + size%2)
		c.cells[i] = cell{int32(values), size == textCell}
	}
	rising, last := r.number(), int64(0)
	c.values = make([]int64, values)
	for i := range c.values {
		last = r.number() + last*rising
		c.values[i] = last
	}
	for i := 0; i < len(c.cells) && !r.failed; i++ {
		if c.cells[i].text && uint64(c.values[c.cells[i].end-1]) >= uint64(len(c.texts)) {
			r.fail()
		}
	}
	return c
}
