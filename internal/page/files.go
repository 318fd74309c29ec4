package page

import (
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/tidemark-replay/tidemark/internal/store"
)

// IsSourceMap reports whether a file is a script's or a style sheet's source map. A game's own
// ".map" files are not.
func IsSourceMap(name string) bool {
	inner, isMap := strings.CutSuffix(strings.ToLower(name), ".map")
	return isMap && slices.Contains([]string{".js", ".mjs", ".cjs", ".css"}, path.Ext(inner))
}

// IsHTML reports whether a file's name is that of a page.
func IsHTML(name string) bool {
	extension := strings.ToLower(path.Ext(name))
	return extension == ".html" || extension == ".htm"
}

// Files is a folder that is deployed with a build.
type Files struct {
	Digests store.Manifest
	// Content returns the content that has a digest.
	Content func(ctx context.Context, digest string) ([]byte, error)
}

// Read returns a file's content, or [fs.ErrNotExist].
func (f Files) Read(ctx context.Context, name string) ([]byte, error) {
	digest, found := f.Digests[name]
	if !found {
		return nil, fs.ErrNotExist
	}
	return f.Content(ctx, digest)
}

// Find returns the file that an absolute path names, and the path at which the folder must then
// be deployed. A path that ends in a slash names a folder. The longest match wins.
func (f Files) Find(absolute string) (name, root string, found bool) {
	for at := range len(absolute) {
		if absolute[at] != '/' {
			continue
		}
		root, name = absolute[:at+1], absolute[at+1:]
		if f.Digests[name] != "" || strings.HasSuffix(absolute, "/") && f.hasFolder(name) {
			return name, root, true
		}
	}
	return "", "", false
}

func (f Files) hasFolder(prefix string) bool {
	for name := range f.Digests {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return false
}
