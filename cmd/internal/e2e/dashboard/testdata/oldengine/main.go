// Command oldengine is the games of package oldrules as an engine module.
package main

import (
	"github.com/tidemark-replay/tidemark/cmd/internal/e2e/dashboard/testdata/oldrules"
	"github.com/tidemark-replay/tidemark/engine/guest"
)

func init() { guest.Serve(oldrules.Games()...) }

func main() {}
