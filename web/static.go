package web

import (
	"embed"
	"path"
	"runtime"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/tidemark-replay/tidemark/internal/httpapi/assets"
	"github.com/tidemark-replay/tidemark/web/internal/minify"
)

//go:embed static
var staticFolder embed.FS

// The recorder is written as modules and served as one file.
const (
	recorderEntry  = "recorder.js"
	recorderFolder = "recorder/"
)

// playStylesFolder has the parts of play/play.css, which are served only within it.
const playStylesFolder = "play/styles/"

// staticTree is the static folder as it is served.
var staticTree = sync.OnceValue(func() *assets.Tree {
	files, err := minifyAll(assets.ReadFolder(staticFolder, "static"))
	if err != nil {
		panic("web: " + err.Error())
	}
	return assets.NewTree(files)
})

// minifyAll returns the files to serve, with a source map beside each script. A server
// cannot start until it is done, so it uses every core.
func minifyAll(sources map[string][]byte) (map[string][]byte, error) {
	files := map[string][]byte{}
	var mu sync.Mutex
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for name := range sources {
		if strings.HasPrefix(name, recorderFolder) || strings.HasPrefix(name, playStylesFolder) {
			continue
		}
		group.Go(func() error {
			content, sourceMap, err := minifyFile(name, sources)
			mu.Lock()
			defer mu.Unlock()
			files[name] = content
			if sourceMap != nil {
				files[name+".map"] = sourceMap
			}
			return err
		})
	}
	return files, group.Wait()
}

func minifyFile(name string, sources map[string][]byte) (content, sourceMap []byte, err error) {
	switch {
	case name == recorderEntry:
		return minify.Bundle(name, sources)
	case path.Ext(name) == ".js":
		return minify.Script(name, sources[name])
	case path.Ext(name) == ".css":
		content, err = minify.Style(name, sources)
		return content, nil, err
	}
	return sources[name], nil, nil
}
