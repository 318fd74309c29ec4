// Package games is the registry of the built-in games. Only commands and tests
// import it: the platform knows no game.
package games

import (
	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/bubbletrouble"
	"github.com/tidemark-replay/tidemark/engine/chimpchain"
	"github.com/tidemark-replay/tidemark/engine/marshfall"
	"github.com/tidemark-replay/tidemark/engine/rail"
)

// All returns the built-in games, in the order in which pages list them.
func All() []*engine.Definition {
	return []*engine.Definition{
		marshfall.Definition(),
		bubbletrouble.Definition(),
		chimpchain.Definition(),
		rail.Definition(),
	}
}
