// Package replaytest owns the helpers with which Go tests check games and run
// recordings.
package replaytest

import (
	"testing"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/replay"
	"github.com/tidemark-replay/tidemark/replay/conform"
)

// Conform runs the conformance suite on a game's built-in levels, and on any
// others given as JSON. It checks that the same inputs give the same hashes, that
// one jump equals tick by tick, that restoring the state at any tick changes
// nothing, that scenes depend on the game alone, and that the invariants hold.
func Conform(t testing.TB, game *engine.Definition, levels ...string) {
	t.Helper()
	var options conform.Options
	for _, text := range levels {
		level, err := field.ParseJSON(text)
		if err != nil {
			t.Fatalf("level %s: %v", text, err)
		}
		options.Levels = append(options.Levels, level)
	}
	for _, result := range conform.Run(t.Context(), replay.Native(game), game.Name, options) {
		if result.Failed() {
			t.Errorf("it is not so that %s\n%v\n%s", result.Check, result.Failure, result.Advice)
		}
	}
}
