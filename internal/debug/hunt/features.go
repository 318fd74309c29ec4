package hunt

import (
	"math/bits"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
)

// A feature is something that a position shows: a value of a source, at some detail.
type feature struct {
	source   sourceID
	value    uint64
	detail   detail
	isNumber bool
}

// A sourceID is a hash of the source's path. It is FNV-1a, which is the same in every run.
type sourceID uint64

const root sourceID = 14695981039346656037

func (id sourceID) child(name string) sourceID {
	const prime = 1099511628211
	for i := range len(name) {
		id = (id ^ sourceID(name[i])) * prime
	}
	return (id ^ '.') * prime
}

func pair(a, b uint64) uint64 { return a*0x9e3779b97f4a7c15 + b }

// magnitude keeps a number's sign and its first three bits, so each doubling has four steps.
func magnitude(n int64) uint64 {
	size := uint64(max(n, -n))
	dropped := max(bits.Len64(size)-3, 0)
	return uint64(n>>63)<<32 | uint64(dropped)<<3 | size>>dropped
}

// features collects those of one step.
type features struct {
	archive *archive
	list    []feature
	// numbers holds the state's, which may be ticks to wait for or arguments to try.
	numbers []int64
}

func (f *features) reset() { f.list, f.numbers = f.list[:0], f.numbers[:0] }

func (f *features) add(id sourceID, value uint64) {
	if detail := f.archive.detailOf(id); detail != ignored {
		f.list = append(f.list, feature{id, value, detail, false})
	}
}

func (f *features) addNumber(id sourceID, n int64) {
	switch detail := f.archive.detailOf(id); detail {
	case exact:
		f.list = append(f.list, feature{id, uint64(n), detail, true})
	case magnitudes:
		f.list = append(f.list, feature{id, magnitude(n), detail, true})
	case ignored:
	}
}

// addValue adds the features of a part of the state. The items of a list share their sources.
func (f *features) addValue(id sourceID, v field.Value) {
	switch v.Kind() {
	case field.KindNumber:
		n, whole := v.Int()
		if !whole {
			n, _ = v.Scaled(1)
		}
		f.addNumber(id, n)
		f.numbers = append(f.numbers, n)
	case field.KindString:
		f.add(id, uint64(root.child(v.Text())))
	case field.KindBool:
		f.add(id, uint64(root.child(v.String())))
	case field.KindList:
		f.addList(id, v.Items())
	case field.KindObject:
		for _, member := range v.Fields() {
			f.addValue(id.child(member.Name), member.Value)
		}
	case field.KindNull:
		f.add(id.child("null"), 0)
	}
}

// addList adds a list's length, its items, its first numbers by their places, and how often each
// character comes in its texts, which are often a board's rows.
func (f *features) addList(id sourceID, items []field.Value) {
	const placedItems = 32
	f.addNumber(id, int64(len(items)))
	anyItem, placed := id.child("[]"), id.child("[i]")
	var characters [128]int64
	for i, item := range items {
		f.addValue(anyItem, item)
		if n, whole := item.Int(); whole && i < placedItems {
			f.add(placed, pair(uint64(i), uint64(n)))
		}
		for _, c := range []byte(item.Text()) {
			characters[c%128]++
		}
	}
	for c, count := range characters {
		if count > 0 {
			f.add(id.child("characters"), pair(uint64(c), magnitude(count)))
		}
	}
}

var (
	stateID  = root.child("state")
	turnID   = root.child("turn")
	factsID  = root.child("facts")
	eventsID = root.child("events")
)

func (f *features) addTurn(t *engine.Turn) {
	f.addNumber(turnID.child("popped"), int64(t.Popped))
	f.addNumber(turnID.child("fallen"), int64(t.Fallen))
	f.addNumber(turnID.child("length"), t.Tick-t.Began)
	place := uint64(len(t.Landed))
	for _, n := range t.Landed {
		place = pair(place, uint64(n))
	}
	f.add(turnID.child("landed"), place)
	for _, fact := range t.Facts {
		if fact.Text != "" {
			f.add(factsID.child(fact.Name), uint64(root.child(fact.Text)))
		} else {
			f.addNumber(factsID.child(fact.Name), fact.Value)
		}
	}
}

func (f *features) addEvent(e engine.Event) {
	f.add(eventsID.child(e.Type), pair(magnitude(int64(e.Count)), uint64(e.Combo)))
}
