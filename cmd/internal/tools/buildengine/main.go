// Command buildengine builds the engine module for "go generate", stamped with
// the digest of its sources.
package main

import (
	"context"
	"flag"
	"log"
	"os"

	"github.com/tidemark-replay/tidemark"
	"github.com/tidemark-replay/tidemark/internal/catalog/modulefile"
)

func main() {
	out := flag.String("o", "engine.wasm", "the file to write")
	flag.Parse()
	log.SetFlags(0)
	module, err := modulefile.Build(context.Background(), ".", "github.com/tidemark-replay/tidemark/cmd/tidemark-engine")
	if err != nil {
		log.Fatal(err)
	}
	if err := os.WriteFile(*out, modulefile.Stamp(module, tidemark.EngineDigest()), 0o644); err != nil {
		log.Fatal(err)
	}
}
