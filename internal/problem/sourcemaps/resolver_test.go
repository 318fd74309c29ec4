package sourcemaps

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
)

func TestNoHostScriptIsTakenForOneOfTheBuilds(t *testing.T) {
	static := os.DirFS(filepath.Join(testenv.Root(t), "web", "static"))
	for _, folder := range []string{"host", "engine"} {
		scripts, err := fs.Glob(static, folder+"/*.js")
		if err != nil || len(scripts) == 0 {
			t.Fatalf("web/static/%s has no scripts: %v", folder, err)
		}
		for _, script := range scripts {
			if slices.Contains(endsOf("/games/"+script), path.Base(script)) {
				t.Errorf("%s would get the source map of a build's %s; add it to hostScript", script, path.Base(script))
			}
		}
	}
}
