// Package builtin owns the engine that ships in the program, in its two forms:
// the compiled-in rules and the module that players load.
package builtin

import (
	"sync"

	"github.com/tidemark-replay/tidemark"
	"github.com/tidemark-replay/tidemark/engine/games"
	"github.com/tidemark-replay/tidemark/internal/catalog/modulefile"
	"github.com/tidemark-replay/tidemark/replay"
	"github.com/tidemark-replay/tidemark/web"
)

// StaleWarning is what to tell a developer when [Stale] is true.
const StaleWarning = "the engine's sources have changed since its module was built, so games run on the old rules " +
	`in the module; run "go generate ./..." and start again`

// Native returns the compiled-in rules.
var Native = sync.OnceValue(func() replay.Engine { return replay.Native(games.All()...) })

// Stale reports whether the module came from other sources than the compiled-in
// rules, as after an edit to the rules without "go generate".
func Stale() bool { return !modulefile.StampedWith(web.Module(), tidemark.EngineDigest()) }

// Builds returns the module as the current build, with the compiled-in rules
// standing in for it unless it is stale.
func Builds() *replay.Builds {
	builds := &replay.Builds{Module: web.Module()}
	if !Stale() {
		builds.Native = Native()
	}
	return builds
}
