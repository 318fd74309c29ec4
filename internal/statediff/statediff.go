// Package statediff owns naming the fields behind a hash that differs: between two builds that play
// the same inputs, or between a device and its rerun.
package statediff

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/internal/observe"
	"github.com/tidemark-replay/tidemark/replay"
)

// Split is where two builds' states of one game part.
type Split struct {
	// Fields are the first that both have and that differ. Tick is when they do, and Turn the turn
	// that settles then or next. Without Fields, the two differ only in which fields they have.
	Fields []replay.Difference
	Tick   int64
	Turn   int
	// OnlyFirst and OnlySecond name the fields that one build lacks.
	OnlyFirst, OnlySecond []string
}

// Find plays a recording's inputs on two builds. It returns nil if their states are the same
// throughout, or until one of them panics.
func Find(ctx context.Context, first, second replay.Engine, recording *replay.Recording) (*Split, error) {
	// The first walk looks once a second and at each input, and the second at each tick of the last stride.
	w := walk{fineFrom: replay.MaxTick}
	if err := w.run(ctx, first, second, recording); err != nil || w.split == nil || w.split.Fields == nil {
		return w.split, err
	}
	w = walk{fineFrom: w.lastSame}
	err := w.run(ctx, first, second, recording)
	return w.split, err
}

// A walk plays two games in step.
type walk struct {
	fineFrom int64
	taps     [2]observe.Tap
	games    [2]*replay.Recorder

	tick, lastSame int64
	// turns counts the first build's, of which the last settled at turnTick.
	turns    int
	turnTick int64
	split    *Split
}

var errDone = errors.New("there is nothing more to compare")

func (w *walk) run(ctx context.Context, first, second replay.Engine, recording *replay.Recording) (err error) {
	options := replay.Options{SkipInvariants: true, OnTurn: func(t *replay.Turn) { w.turns, w.turnTick = t.Number, t.Tick }}
	for i, e := range []replay.Engine{first, second} {
		w.taps[i].Engine = e
		if w.games[i], err = replay.NewRecorder(ctx, &w.taps[i], recording.Start, options); err != nil {
			return err
		}
		defer w.games[i].Finish() //nolint:errcheck // it only frees the machine
		options.OnTurn = nil
	}
	err = w.look()
	for i := 0; i < len(recording.Lines) && err == nil; i++ {
		line := &recording.Lines[i]
		// Other lines may be out of order with the inputs, so only the last of them moves the game on.
		if line.Type == replay.InputLine || line.Type == replay.EndLine || i == len(recording.Lines)-1 {
			err = w.advance(line.Tick)
		}
		if err == nil && line.Type == replay.InputLine {
			err = w.both(func(game *replay.Recorder) error { return game.Input(line.Input) })
		} else if err == nil && line.Type == replay.EndLine {
			break
		}
	}
	if errors.Is(err, errDone) {
		return nil
	}
	return err
}

func (w *walk) advance(to int64) (err error) {
	for w.tick < to && err == nil {
		w.tick = min(to, w.tick+engine.TicksPerSecond, max(w.fineFrom, w.tick+1))
		err = w.both(func(game *replay.Recorder) error { return game.Advance(w.tick) })
	}
	return err
}

func (w *walk) both(move func(*replay.Recorder) error) error {
	if err := errors.Join(move(w.games[0]), move(w.games[1])); err != nil {
		return err
	}
	return w.look()
}

// look compares the two states.
func (w *walk) look() error {
	outcomes := []engine.Outcome{w.games[0].Status().Outcome, w.games[1].Status().Outcome}
	if slices.Contains(outcomes, engine.Crashed) {
		return errDone
	}
	first, firstErr := w.taps[0].State(false)
	second, secondErr := w.taps[1].State(false)
	if err := errors.Join(firstErr, secondErr); err != nil {
		return err
	}
	if !bytes.Equal(first, second) {
		a, firstErr := field.Decode(first)
		b, secondErr := field.Decode(second)
		if err := errors.Join(firstErr, secondErr); err != nil {
			return err
		}
		if w.split == nil {
			w.split = &Split{}
		}
		w.split.add("", a, b)
	}
	if w.split != nil && w.split.Fields != nil {
		w.split.Tick, w.split.Turn = w.tick, w.turns+1
		if w.turns > 0 && w.turnTick == w.tick {
			w.split.Turn = w.turns
		}
		return errDone
	} else if !slices.Contains(outcomes, "") {
		return errDone
	}
	w.lastSame = w.tick
	return nil
}

// add takes in the differences of two values. It is [replay.Diff], but tells a field that is missing from one that is null.
func (s *Split) add(path string, a, b field.Value) {
	switch {
	case a.Equal(b):
	case a.Kind() == field.KindObject && b.Kind() == field.KindObject:
		has := func(object field.Value, name string) bool {
			return slices.ContainsFunc(object.Fields(), func(f field.Field) bool { return f.Name == name })
		}
		for _, f := range a.Fields() {
			if has(b, f.Name) {
				s.add(join(path, f.Name), f.Value, b.Get(f.Name))
			} else {
				s.OnlyFirst = withName(s.OnlyFirst, join(path, f.Name))
			}
		}
		for _, f := range b.Fields() {
			if !has(a, f.Name) {
				s.OnlySecond = withName(s.OnlySecond, join(path, f.Name))
			}
		}
	case a.Kind() == field.KindList && b.Kind() == field.KindList && len(a.Items()) == len(b.Items()):
		for i := range a.Items() {
			s.add(fmt.Sprintf("%s[%d]", path, i), a.Items()[i], b.Items()[i])
		}
	default:
		for _, d := range replay.Diff(a, b) {
			d.Field = path + d.Field
			if len(s.Fields) < maxFields {
				s.Fields = append(s.Fields, d)
			}
		}
	}
}

// maxFields bounds each of a split's lists.
const maxFields = 20

func join(path, name string) string { return strings.TrimPrefix(path+"."+name, ".") }

func withName(names []string, name string) []string {
	if len(names) == maxFields || slices.Contains(names, name) {
		return names
	}
	return append(names, name)
}
