package frames

import (
	"bytes"
	"context"
	"io/fs"
	"regexp"

	"github.com/tidwall/gjson"

	"github.com/tidemark-replay/tidemark/internal/page"
)

var inlineMap = regexp.MustCompile(`(/[/*][#@] *sourceMappingURL=)data:[\w/;=.-]+;base64,[\w+/=]+`)

// withoutSourceMaps hides the maps that no name gives away: those inside a script or a
// style sheet, and files that are maps under any other name.
func withoutSourceMaps(files page.Files) page.Files {
	read := files.Content
	files.Content = func(ctx context.Context, digest string) ([]byte, error) {
		content, err := read(ctx, digest)
		switch {
		case isSourceMap(content):
			return nil, fs.ErrNotExist
		case bytes.Contains(content, []byte("sourceMappingURL=data:")):
			content = inlineMap.ReplaceAll(content, []byte("$1"))
		}
		return content, err
	}
	return files
}

func isSourceMap(content []byte) bool {
	// A map may begin with a byte-order mark, or with a line that keeps it from running as a script.
	text := bytes.TrimLeft(content, "\ufeff)]}' \t\r\n")
	return bytes.HasPrefix(text, []byte("{")) && gjson.GetBytes(text, "version").Int() == 3 &&
		(gjson.GetBytes(text, "mappings").Type == gjson.String || gjson.GetBytes(text, "sections.0.map").IsObject())
}
