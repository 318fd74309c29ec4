// Package guest owns the module's side of the engine ABI. A program becomes an
// engine module by calling [Serve] and being built as a WASI reactor:
//
//	GOOS=wasip1 GOARCH=wasm go build -buildmode=c-shared -o engine.wasm
package guest

import "github.com/tidemark-replay/tidemark/engine"

// Serve makes the module export the given games. Call it from main, and
// then return. Outside a WASI build it does nothing.
func Serve(games ...*engine.Definition) { serve(games) }
