package replay

import (
	"encoding/base64"
	"errors"
	"fmt"
	"strings"

	"github.com/tidemark-replay/tidemark/engine"
)

const (
	// savedStatePrefix comes before a saved state's base64. It tells the value apart from
	// anything that an earlier client sent under the same name.
	savedStatePrefix   = "tidemark-state-1:"
	maxSavedStateBytes = 64 << 10
)

// readSavedState ignores a value that lacks the prefix.
func readSavedState(s *Start, m member) (err error) {
	digits, found := strings.CutPrefix(m.parse().Str, savedStatePrefix)
	if !found {
		return nil
	}
	switch s.SavedState, err = base64.StdEncoding.DecodeString(digits); {
	case err != nil || len(s.SavedState) == 0:
		return m.mustBe(`"` + savedStatePrefix + `" and a state in base64`)
	case len(s.SavedState) > maxSavedStateBytes:
		return overLimit("%q holds a state larger than %d KB", m.name, maxSavedStateBytes>>10)
	}
	return nil
}

func appendSavedState(b []byte, s *Start) []byte {
	if len(s.SavedState) == 0 {
		return b
	}
	return appendString(b, savedStatePrefix+base64.StdEncoding.EncodeToString(s.SavedState))
}

// restore puts a game that has just started into a saved state, and makes that tick 0.
func (g *game) restore(state []byte) (engine.Status, error) {
	status, err := g.machine.Restore(state)
	switch {
	case errors.Is(err, errors.ErrUnsupported):
		return status, errors.New("the game begins from a saved state, but its module lacks tidemark_restore")
	case err != nil:
		return status, fmt.Errorf("the saved state cannot be restored: %w", err)
	case status.Outcome != "":
		return status, errors.New("the saved state is of a game that is over")
	case status.Tick < 0 || status.Tick > maxSafeInt-MaxTick:
		return status, fmt.Errorf("the saved state is at tick %d, from which no game can go on", status.Tick)
	}
	g.savedTick, status.Tick = status.Tick, 0
	g.machine = rebased{g.machine, g.savedTick}
	if g.options.OnRestore != nil {
		g.options.OnRestore(status)
	}
	return status, nil
}

// rebased is a machine whose ticks count from a saved state's. So a recording's length and
// its limit do not depend on how long the game was played before.
type rebased struct {
	engine.Machine
	savedTick int64
}

func (m rebased) Input(in engine.Input, log *engine.Log) (engine.Status, error) {
	status, err := m.Machine.Input(in, log)
	return m.rebase(status, log), err
}

func (m rebased) Advance(to int64, log *engine.Log) (engine.Status, error) {
	status, err := m.Machine.Advance(to+m.savedTick, log)
	return m.rebase(status, log), err
}

// rebase takes a log that holds only the last call. A turn that was under way in the
// saved state begins at 0.
func (m rebased) rebase(status engine.Status, log *engine.Log) engine.Status {
	since := func(tick int64) int64 { return max(tick-m.savedTick, 0) }
	for i := range log.Events {
		log.Events[i].Tick = since(log.Events[i].Tick)
	}
	for i := range log.Turns {
		turn := &log.Turns[i]
		turn.Began, turn.Tick = since(turn.Began), since(turn.Tick)
	}
	status.Tick = since(status.Tick)
	return status
}
