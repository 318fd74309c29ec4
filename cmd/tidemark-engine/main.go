// Command tidemark-engine is the built-in games as an engine module. Run
// "go generate ./..." to build it.
package main

import (
	"github.com/tidemark-replay/tidemark/engine/games"
	"github.com/tidemark-replay/tidemark/engine/guest"
)

func main() { guest.Serve(games.All()...) }
