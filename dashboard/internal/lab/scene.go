package lab

import (
	"context"
	"slices"
	"strings"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/internal/design/playtest"
	"github.com/tidemark-replay/tidemark/replay"
)

// valueOf encodes fields as a module would, so that the page's scripts get the form that they know.
func valueOf(fields func(*field.Codec)) field.Value {
	value, _ := field.Decode(new(field.Codec).Write(fields)) // cannot fail on what was just written
	return value
}

func sceneValue(scene *engine.Scene) field.Value {
	if scene == nil {
		return field.Value{}
	}
	return valueOf(scene.Fields)
}

// emptyBoard returns the scene of a refused level without the pieces of its board, or null if it is refused even so. A
// board is often unsound while it is half painted, and the editor still needs its cells.
func (g rules) emptyBoard(ctx context.Context, level field.Value, seed uint64) field.Value {
	i := slices.IndexFunc(g.info.LevelFields, func(f engine.LevelField) bool { return len(f.Cells) > 0 })
	if i < 0 || level.IsZero() {
		return field.Value{}
	}
	// The first row's length may decide how all the rows lie, so that is kept if it can be.
	path, boards := g.info.LevelFields[i].Path, []field.Value{field.ListValue()}
	if rows := playtest.ValueAt(level, path).Items(); len(rows) > 0 {
		gaps := strings.TrimSpace(strings.Repeat("- ", len(strings.Fields(rows[0].Text()))))
		boards = slices.Insert(boards, 0, field.ListValue(field.StringValue(gaps)))
	}
	variants, _ := playtest.Variants(level, []playtest.Variation{{Path: path, Values: boards}})
	for _, variant := range variants {
		recording := &replay.Recording{Start: replay.Start{Game: g.info.Name, Seed: seed, Level: variant.Level}}
		if frame, err := replay.Seek(ctx, g.engine, recording, 0); err == nil {
			return sceneValue(frame.Scene)
		}
	}
	return field.Value{}
}

// posedState returns the state of a sound level that is left alone until a tick. On failure it returns null, and the page
// draws the plain picture.
func (g rules) posedState(ctx context.Context, level field.Value, seed uint64, tick int64) field.Value {
	machine, err := g.engine.Machine(ctx)
	if err != nil {
		return field.Value{}
	}
	defer machine.Close()
	status, err := machine.Start(g.info.Name, seed, level)
	for err == nil && ctx.Err() == nil && status.Tick < tick && status.Outcome == "" {
		status, err = machine.Advance(tick, new(engine.Log))
	}
	encoded, _ := machine.State(true)
	state, _ := field.Decode(encoded)
	return state
}
