package play

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
	"github.com/tidemark-replay/tidemark/replay"
)

func TestTheInboxShowsAnErrorsFunctionFileAndLineInTheSource(t *testing.T) {
	testenv.Slow(t)
	w := newWorld(t, browsertest.Phone)
	p := w.open("marshfall?seed=2")
	p.Do(`document.querySelector("#announcer").remove()`)
	p.Keys("s")
	second(p)
	w.await(0, replay.ErrorLine)
	w.server.WaitIdle()

	source, err := os.ReadFile(filepath.Join(testenv.Root(t), "web", "static", "page", "page.js"))
	if err != nil {
		t.Fatal(err)
	}
	line := 1 + slices.IndexFunc(strings.Split(string(source), "\n"), func(line string) bool { return strings.Contains(line, "the page has no") })
	problem := w.server.Get("/dashboard/problems/1")
	for _, want := range []string{"find in page/page.js", fmt.Sprintf("/page/page.js:%d:", line), "at announce ("} {
		if !strings.Contains(problem, want) {
			t.Errorf("the problem's page lacks %q", want)
		}
	}
}
