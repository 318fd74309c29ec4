package problems

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/tidemark-replay/tidemark/cmd/internal/server"
	"github.com/tidemark-replay/tidemark/internal/httpapi/buildapi"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/bundletest"
	"github.com/tidemark-replay/tidemark/internal/testkit/exampletest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
	"github.com/tidemark-replay/tidemark/replay"
)

const (
	bundleName = "assets/index-Dq3x_LmZ.js"
	// The first line makes the bundle's one line long, with characters that JavaScript counts twice.
	boardSource = `console.debug("%s");
type Row = { cells?: number[] };

function drawRow(row: Row) {
  // </pre><img src=x onerror=alert(1)> stays text, on a line that is wider than the screen of a phone.
  return row.cells!.length;
}
export const drawBoard = (rows: Row[]) => {
  for (const row of rows) drawRow(row);
};`
	bundlePage = `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,"><script type="module">
import { loadGame } from "%s/host/game.js";
import { drawBoard } from "./` + bundleName + `";
const game = await loadGame("tally.wasm", { seed: "1", release: "1.4.0" });
setTimeout(() => drawBoard([{}]));
await new Promise((done) => addEventListener("error", done));
game.input("add", 1);
game.quit();
while (game.recording.status !== "sent") await new Promise((done) => setTimeout(done, 20));
window.done = true;
</script>`
)

// minifiedStudio serves an added game whose page is minified. Its files are not stored until
// addFiles is called.
func minifiedStudio(t *testing.T) (s *site, address string, addFiles func()) {
	mux, module := http.NewServeMux(), exampletest.Tally(t)
	pages := httptest.NewServer(mux)
	t.Cleanup(pages.Close)
	s = start(t, func(c *server.Config) { c.AllowOrigins = []string{pages.URL} })
	s.Do(http.MethodPost, "/api/v1/builds", s.Token, string(module))
	files := bundletest.Minify(t, bundleName, fmt.Sprintf(boardSource, strings.Repeat("🎲", 100)), api.SourceMapExternal)
	for name, content := range (bundletest.Files{"{$}": fmt.Appendf(nil, bundlePage, s.URL), "tally.wasm": module, bundleName: files[bundleName]}) {
		mux.HandleFunc("/games/"+name, func(w http.ResponseWriter, r *http.Request) {
			http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
		})
	}
	return s, pages.URL + "/games/", func() {
		request := buildapi.Files{Release: "1.4.0", Files: store.Manifest{}}
		for name, content := range files {
			request.Files[name] = store.FileDigest(content)
			s.Do(http.MethodPut, "/api/v1/files/"+request.Files[name], s.Token, string(content))
		}
		if answer, err := request.Add(t.Context(), s.Store, replay.BuildID(module)); !answer.Changed || err != nil {
			t.Fatalf("adding the files gives %+v, %v", answer, err)
		}
		s.WaitIdle()
	}
}

func TestSourceMapsShowAMinifiedErrorInItsSource(t *testing.T) {
	testenv.Slow(t)
	s, address, addFiles := minifiedStudio(t)
	playIn(desktop(t), address)
	s.WaitIdle()
	p := s.signIn(browsertest.Desktop, s.Token)
	p.Click(".problems .row-link")
	p.WaitText("#lacks-map", "No source map is stored for /games/"+bundleName)
	p.Screenshot("problem-unmapped")

	addFiles()
	p.Go(s.URL + "/dashboard/problems/1")
	p.WaitText("main", "drawRow in src/board.ts")
	p.WaitText("#mapped-stack", "at drawRow (src/board.ts:6:21)\nat drawBoard (src/board.ts:9:27)")
	p.WaitText(`.source-code [aria-current="true"][data-line="6"]`, "return row.cells!.length;")
	p.WaitText(".source-code", "</pre><img src=x")
	for scheme, screen := range map[string]browsertest.Screen{"light": browsertest.Desktop, "dark": browsertest.Phone} {
		p.Resize(screen)
		p.Prefer("prefers-color-scheme", scheme)
		p.Do(`document.querySelector("#example").scrollIntoView()`)
		p.Screenshot("problem-mapped-" + scheme)
		p.CheckAccessibility()
		if browsertest.Eval[bool](p, "document.documentElement.scrollWidth > document.documentElement.clientWidth") {
			t.Errorf("the page is wider than %d pixels", screen.Width)
		}
	}
}

func TestSourceMapsGiveChromiumAndFirefoxOneProblem(t *testing.T) {
	testenv.Slow(t)
	s, address, addFiles := minifiedStudio(t)
	addFiles()
	firefox := browsertest.OpenFirefox(t)
	firefox.Go(address)
	firefox.Wait("window.done")
	s.WaitIdle()
	s.shows("/dashboard/problems/1", "at drawRow (src/board.ts:6:", "at drawBoard (src/board.ts:9:")
	playIn(desktop(t), address)
	s.wantProblems("Cannot read or set “length” of undefined ×2")
}
