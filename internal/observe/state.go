// Package observe owns reading a game's states while package replay runs it.
package observe

import (
	"bytes"
	"context"
	"strconv"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/replay"
)

// A Tap is an engine that can tell the state of the last machine that it gave. It is for one game at a time.
type Tap struct {
	replay.Engine
	machine engine.Machine
}

// Machine implements [replay.Engine].
func (t *Tap) Machine(ctx context.Context) (_ engine.Machine, err error) {
	t.machine, err = t.Engine.Machine(ctx)
	return t.machine, err
}

// State is [engine.Machine.State], but stays valid. It may be called between a [replay.Recorder]'s calls.
func (t *Tap) State(pose bool) (State, error) {
	encoded, err := t.machine.State(pose)
	return bytes.Clone(encoded), err
}

// State is a game's encoded state. It is nil where there is none.
type State []byte

// Lookup returns a field, in the types that expressions take.
func (s State) Lookup(path []string) (any, bool) {
	value, found := field.Find(s, path...)
	return plainValue(value), found
}

func plainValue(v field.Value) any {
	switch v.Kind() {
	case field.KindBool:
		return v.Bool()
	case field.KindNumber:
		if n, whole := v.Int(); whole {
			return int(n)
		}
		decimal, _ := strconv.ParseFloat(v.String(), 64) // it is plain digits
		return decimal
	case field.KindString:
		return v.Text()
	case field.KindList:
		items := make([]any, len(v.Items()))
		for i, item := range v.Items() {
			items[i] = plainValue(item)
		}
		return items
	case field.KindObject:
		members := make(map[string]any, len(v.Fields()))
		for _, f := range v.Fields() {
			members[f.Name] = plainValue(f.Value)
		}
		return members
	default:
		return nil
	}
}
