package play

import (
	"testing"

	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
)

func TestBackClosesAReplayAndOnlyThenLeaves(t *testing.T) {
	testenv.Slow(t)
	w := newWorld(t, browsertest.Phone)
	w.page.Go(w.URL + "/")
	p := w.openWithBot("bubbletrouble", 1, "bunting")
	winWithBot(p)
	for _, leave := range []string{`history.back()`, `document.querySelector("[data-do=stop-watching]").click()`} {
		p.Click(`[data-do="watch"]`)
		p.WaitVisible("#rewatch")
		p.Do(leave)
		p.WaitVisible("#over")
	}
	p.Click(`[data-do="watch"]`)
	p.WaitVisible("#rewatch")
	p.Keys("r")
	p.Wait(`document.body.dataset.mode === "play" && new URLSearchParams(location.search).get("seed") !== "1"`)

	// No replay has left an entry in the history.
	p.Do(`history.back()`)
	p.WaitVisible(".cards")
}

// watchOverlays collects the names of the debugger's overlays that the page asks its renderer for.
const watchOverlays = `import(new URL("../draw/renderer.js", document.querySelector("script").src)).then(({Renderer}) => {
	const {draw} = Renderer.prototype;
	Object.assign(window, {drawn: 0, overlays: new Set()});
	Renderer.prototype.draw = function (frame) {
		drawn++;
		for (const name of ["marks", "courses", "coordinates"]) if (frame[name]) overlays.add(name);
		draw.call(this, frame);
	};
})`

func TestAPlayersReplayHasNoneOfTheDebuggersMarks(t *testing.T) {
	testenv.Slow(t)
	w := newWorld(t, browsertest.Phone)
	p := w.openWithBot("bubbletrouble", 1, "bunting")
	winWithBot(p)
	p.Click(`[data-do="watch"]`)
	p.WaitVisible("#rewatch")
	p.Do(watchOverlays)
	for range 3 {
		second(p)
	}
	p.Wait(`drawn > 0 && document.querySelector("#score").textContent !== "0"`)
	if overlays := browsertest.Eval[[]string](p, `[...overlays]`); len(overlays) > 0 {
		t.Errorf("the replay is drawn with %q", overlays)
	}
}
