// Command bundlepage bundles the scripts of page games for "go generate".
//
//	bundlepage SOURCES OUT
package main

import (
	"log"
	"os"
	"path/filepath"

	"github.com/evanw/esbuild/pkg/api"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: bundlepage SOURCES OUT")
	}
	sources, out := os.Args[1], os.Args[2]
	// A page may have no charset, so the output is ASCII, which is esbuild's default.
	for name, options := range map[string]api.BuildOptions{
		"tidemark.js": {
			EntryPoints: []string{filepath.Join(sources, "record/main.js")},
			Inject:      []string{filepath.Join(sources, "record/recorder-globals.js")},
			Banner:      map[string]string{"js": "/*! Tidemark's page script. MIT licence. */"},
		},
		"player.js": {EntryPoints: []string{filepath.Join(sources, "replay/main.js")}},
		"host.js":   {EntryPoints: []string{filepath.Join(sources, "replay/host.js")}},
	} {
		options.Outfile, options.Write = filepath.Join(out, name), true
		options.Bundle, options.Format = true, api.FormatIIFE
		options.MinifyWhitespace, options.MinifyIdentifiers, options.MinifySyntax = true, true, true
		// The script always names its server, so the recorder's default address is not used.
		options.Define = map[string]string{"import.meta.url": `""`}
		options.LogLevel = api.LogLevelWarning
		if result := api.Build(options); len(result.Errors)+len(result.Warnings) > 0 {
			os.Exit(1)
		}
	}
}
