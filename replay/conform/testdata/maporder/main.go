// Command maporder is a game whose rules depend on the order of a map that it ranges over
// once, when its module starts.
package main

import (
	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/engine/guest"
	"github.com/tidemark-replay/tidemark/internal/testkit/toygame"
)

var fills = func() (list []int64) {
	for _, fill := range map[string]int64{"empty": 0, "half": 100} {
		list = append(list, fill)
	}
	return list
}()

func main() {
	game := toygame.Definition(toygame.Sound)
	load := game.Load
	game.Load = func(level field.Value) (engine.Level, error) {
		return load(level.With("fill", field.IntValue(fills[0])))
	}
	guest.Serve(game)
}
