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
const (
	textCell   = 1
	numberCell = 2
)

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
	w.count(c.rows())
	for turn := 0; turn < c.rows() && common == 0; turn++ {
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
	return DecodeSome(encoded, func(string, bool) bool { return true })
}

// DecodeSome is [Decode] for a reader that wants only some columns. It is quicker, and leaves the others out.
func DecodeSome(encoded []byte, wanted func(name string, isFact bool) bool) (*Table, error) {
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
			if name := r.text(); wanted(name, columns == &t.Facts) {
				*columns = append(*columns, r.column(name))
			} else {
				r.skipColumn()
			}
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

// numbers fills a list. It is where most of the time of decoding goes.
func (r *reader) numbers(list []int64) {
	rest := r.rest
	for i := range list {
		n, size := binary.Varint(rest)
		if size <= 0 {
			r.fail()
			return
		}
		list[i], rest = n, rest[size:]
	}
	r.rest = rest
}

// skipNumbers passes so many, each of which ends with its first byte under 0x80.
func (r *reader) skipNumbers(count int) {
	at := 0
	for ; count > 0 && at < len(r.rest); at++ {
		count -= 1 - int(r.rest[at]>>7)
	}
	r.rest = r.rest[at:]
	if count > 0 {
		r.fail()
	}
}

// valuesIn returns how many values a cell of a size has.
func valuesIn(size uint64) uint64 { return size/2 + size%2 }

// skipColumn passes all that follows a column's name.
func (r *reader) skipColumn() {
	r.number()
	for range r.count() {
		size := r.count()
		r.rest = r.rest[size:]
	}
	common, cells := r.unsigned(), r.count()
	values := 0
	if cells > 0 {
		values = r.fitting(uint64(cells) * uint64(r.fitting(valuesIn(common))))
	}
	for i := 0; i < cells && common == 0; i++ {
		values = r.fitting(uint64(values) + valuesIn(r.unsigned()))
	}
	r.skipNumbers(1 + values)
}

// column reads all that follows a column's name.
func (r *reader) column(name string) *Column {
	c := &Column{Name: name, Step: r.number()}
	for range r.count() {
		c.texts = append(c.texts, r.text())
	}
	common, rows := r.unsigned(), r.count()
	var values int
	if common == numberCell {
		values = rows
	} else {
		c.cells = make([]cell, rows)
	}
	for i := range c.cells {
		size := common
		if common == 0 {
			size = r.unsigned()
		}
		values = r.fitting(uint64(values) + valuesIn(size))
		c.cells[i] = cell{int32(values), size == textCell}
	}
	rising := r.number()
	c.values = make([]int64, values)
	r.numbers(c.values)
	for i := 1; i < values && rising != 0; i++ {
		c.values[i] += c.values[i-1]
	}
	for i := 0; i < len(c.cells) && !r.failed; i++ {
		if c.cells[i].text && uint64(c.values[c.cells[i].end-1]) >= uint64(len(c.texts)) {
			r.fail()
		}
	}
	return c
}
