package cli

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/tidemark-replay/tidemark/cmd/internal/servertest"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/testkit/bundletest"
	"github.com/tidemark-replay/tidemark/internal/testkit/exampletest"
)

func writeFolder(t *testing.T, dir string, files bundletest.Files) {
	t.Helper()
	for name, content := range files {
		path := filepath.Join(dir, name)
		err := os.MkdirAll(filepath.Dir(path), 0o700)
		if err == nil {
			err = os.WriteFile(path, content, 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestEngineAddStoresAPagesFiles(t *testing.T) {
	s, module := servertest.Start(t), moduleFile(t, exampletest.Tally(t))
	t.Setenv("TIDEMARK_TOKEN", s.Token)
	for _, where := range []string{"database", "server"} {
		t.Run(where, func(t *testing.T) {
			dir := t.TempDir()
			add := []string{"engine", "add", module, "--files", dir, "--db", filepath.Join(dir, "tidemark.db")}
			if where == "server" {
				add = append(add, "--server", s.URL)
			}
			writeFolder(t, dir, bundletest.Minify(t, "js/game.js", "console.log(1)", api.SourceMapLinked))
			writeFolder(t, dir, bundletest.Files{"héros 1.png": nil, "copy.png": nil, ".env": nil, ".git/HEAD": nil, "node_modules/a.js": nil})
			expectCommand(t, 0, `\nIt now has 4 files \(3 newly stored\), with source maps for 1 script\n$`, add...)
			expectCommand(t, 0, `"new":false,"files":{"count":4,"stored":0,"source_maps":1,"changed":false}}`, append(add, "--json")...)

			writeFolder(t, dir, bundletest.Files{"js/game.js.map": []byte("<html>")})
			expectCommand(t, exitBadInput, `already has other contents for js/game.js.map; .*--release`, add...)
			expectCommand(t, 0, `^warning: js/game.js.map is not a usable source map: .*now has 4 files \(1 newly stored\), with source maps for 0 scripts`,
				append(add, "--release=2")...)
			expectCommand(t, 0, `now has 4 files \(0 newly stored\)`, append(add, "--replace")...)
			writeFolder(t, dir, bundletest.Files{"js/game.js.map": nil})
			expectCommand(t, 0, `^warning: js/game.js.map is empty`, append(add, "--replace")...)
		})
	}
}

func TestEngineAddFindsADrawingModule(t *testing.T) {
	dir := t.TempDir()
	add := []string{"engine", "add", moduleFile(t, exampletest.Tally(t)), "--files", dir, "--db", filepath.Join(dir, "tidemark.db")}
	writeFolder(t, dir, bundletest.Files{"js/tidemark-draw.js": nil})
	expectCommand(t, 0, `^warning: js/tidemark-draw.js will not draw the game: .* for 0 scripts\n$`, add...)
	writeFolder(t, dir, bundletest.Files{"tidemark-draw.js": nil})
	expectCommand(t, 0, `\nFound the drawing module tidemark-draw.js\. .*share links will reveal the files`, add...)
	expectCommand(t, 0, `"drawing_module":"tidemark-draw.js"`, append(add, "--json")...)
}

func TestEngineAddRefusesBadFolders(t *testing.T) {
	module, dir, db := moduleFile(t, exampletest.Tally(t)), t.TempDir(), filepath.Join(t.TempDir(), "new.db")
	add := []string{"engine", "add", module, "--db", db}
	expectCommand(t, exitBadInput, `need --files`, append(add, "--release=1")...)
	expectCommand(t, exitBadInput, `--files: .*nowhere`, append(add, "--files", filepath.Join(dir, "nowhere"))...)
	expectCommand(t, exitBadInput, `--files: .*game.wasm`, append(add, "--files", module)...)
	expectCommand(t, exitBadInput, `there are no files`, append(add, "--files", dir)...)
	writeFolder(t, dir, bundletest.Files{"film.mp4": nil})
	if err := os.Truncate(filepath.Join(dir, "film.mp4"), store.MaxFileBytes+1); err != nil {
		t.Fatal(err)
	}
	expectCommand(t, exitBadInput, `film.mp4: a build's file may have at most 32 MB`, append(add, "--files", dir)...)
	if _, err := os.Stat(db); err == nil {
		t.Error("a refused folder left a database behind")
	}
}

func TestEngineAddFollowsNoLinkOutOfTheFolder(t *testing.T) {
	module, dir := moduleFile(t, exampletest.Tally(t)), t.TempDir()
	writeFolder(t, dir, bundletest.Files{"game.js": []byte("1")})
	for link, target := range map[string]string{"outside": module, "inside.js": "game.js"} {
		if err := os.Symlink(target, filepath.Join(dir, link)); err != nil {
			t.Skip("this system makes no symbolic links:", err)
		}
	}
	expectCommand(t, 0, `^warning: outside is left out.*now has 2 files`, "engine", "add", module, "--files", dir, "--db", filepath.Join(t.TempDir(), "new.db"))
}
