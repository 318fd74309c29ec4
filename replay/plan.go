package replay

import (
	"iter"
	"sync"
)

// windowLines is how many lines are read ahead for a module that takes batches.
const windowLines = 512

// window holds lines that have been read ahead, and their steps.
type window struct {
	lines []Line
	steps []step
	args  []int64
}

var windows = sync.Pool{New: func() any { return new(window) }}

// planned returns the same lines. If the machine takes batches, it reads ahead and
// keeps it told of the steps to come. For each input or end line, the caller must
// advance to its tick and then give its input, and move the game in no other way.
func (g *game) planned(lines iter.Seq2[*Line, error]) iter.Seq2[*Line, error] {
	if g.batcher == nil {
		return lines
	}
	return func(yield func(*Line, error) bool) {
		w := windows.Get().(*window)
		defer func() {
			g.batcher.steps = nil
			w.reset()
			windows.Put(w)
		}()
		for line, err := range lines {
			if err == nil && g.plannable(line) {
				w.add(line, line.Tick+g.savedTick)
				if len(w.lines) == windowLines && !w.flush(g.batcher, yield) {
					return
				}
			} else if !w.flush(g.batcher, yield) || !yield(line, err) {
				return
			}
		}
		w.flush(g.batcher, yield)
	}
}

// plannable reports whether a line can be in a batch. A bad input is left to a
// single call, which refuses it.
func (g *game) plannable(line *Line) bool {
	return line.Type != InputLine || g.info != nil && g.info.CheckInput(line.Input) == nil
}

// add takes a line, and its tick as the module counts it.
func (w *window) add(line *Line, tick int64) {
	w.lines = append(w.lines, *line)
	switch kept := &w.lines[len(w.lines)-1]; line.Type {
	case InputLine:
		// A stream may reuse a line's arguments for the next.
		w.args = append(w.args, line.Input.Args...)
		kept.Input.Args = w.args[len(w.args)-len(line.Input.Args):]
		w.steps = append(w.steps, step{tick, kept.Input})
	case EndLine:
		w.steps = append(w.steps, step{to: tick})
	}
}

// flush yields the window's lines and empties it. It reports whether to go on.
func (w *window) flush(b *batcher, yield func(*Line, error) bool) bool {
	b.steps = w.steps
	for i := range w.lines {
		line := &w.lines[i]
		if !yield(line, nil) {
			return false
		}
		if line.Type == InputLine || line.Type == EndLine {
			b.steps = b.steps[1:]
		}
	}
	w.reset()
	return true
}

func (w *window) reset() {
	clear(w.lines)
	clear(w.steps)
	w.lines, w.steps, w.args = w.lines[:0], w.steps[:0], w.args[:0]
}
