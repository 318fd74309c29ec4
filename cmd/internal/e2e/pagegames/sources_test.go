package pagegames

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/exampletest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
	"github.com/tidemark-replay/tidemark/replay"
)

// delayFiles has a site's scripts and media come at moments that no rerun would choose.
func (s *site) delayFiles() {
	for _, folder := range []string{"/js/", "/media/"} {
		s.origin.HandleFunc(folder, func(w http.ResponseWriter, r *http.Request) {
			time.Sleep(rand.N(120 * time.Millisecond))
			http.FileServer(http.Dir(s.out)).ServeHTTP(w, r)
		})
	}
}

func TestEverySourceOfChanceComesBackTheSame(t *testing.T) {
	s := publish(t, "sources", "testdata/sources")
	s.delayFiles()
	for name, screen := range map[string]browsertest.Screen{"mouse": browsertest.Desktop, "touch": {Width: 360, Height: 640, PixelRatio: 2.625, Touch: true}} {
		p := browsertest.Open(t, screen)
		p.AllowErrors("404")
		browsertest.Call(p, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: "America/St_Johns"})
		browsertest.Call(p, emulation.SetLocaleOverride, emulation.SetLocaleOverrideParams{Locale: "de-DE"})
		p.Go(s.secureAddress)
		p.Reload() // the second visit reads what the first saved
		at := p.Centre("#box")
		p.Down(at)
		p.Move(browsertest.Point{X: at.X + 30.3, Y: at.Y + 2.6})
		p.Up(browsertest.Point{X: at.X + 30.3, Y: at.Y + 2.6})
		p.Keys("aZ")
		for _, selector := range []string{"#label", "#range", "#submit", "#link"} {
			p.Click(selector)
		}
		at = p.Centre("#scroller")
		browsertest.Call(p, input.DispatchMouseEvent, input.DispatchMouseEventParams{Type: input.DispatchMouseEventTypeMouseWheel, X: at.X, Y: at.Y, DeltaX: 0.5, DeltaY: 33.3})
		p.Wait(`document.title === "done" && seen.some((entry) => entry.startsWith("scroll"))`)
		p.Resize(browsertest.Screen{Width: 500, Height: 700, PixelRatio: 1, Touch: screen.Touch})
		p.Wait(`seen.some((entry) => entry.startsWith("resize"))`)
		p.SetHidden(true)
		p.SetHidden(false)
		seen := browsertest.Eval[any](p, "seen")
		wantText(t, fmt.Sprint(seen), "early timer", "markup image", "async script", "added script", "module runs", "checkbox", "range", "submit", "link",
			"observer", "transitionend", "visibility", "America/St_Johns,1.234,5", map[string]string{"mouse": "mousemove", "touch": "touchmove"}[name])
		r := s.finish(p)
		if r.Verdict != replay.Verified {
			again := gjson.Get(s.run(1, "replay", r.ID, "--db", s.Config.DB, "--json"), "state.seen")
			t.Fatalf("%s, by %s\n%s", r.Sentence, name, cmp.Diff(seen, again.Value()))
		}
		s.writeFixture(r.ID)
	}
}

func TestAGameFromFirefoxVerifiesInChromium(t *testing.T) {
	testenv.Slow(t)
	firefox := browsertest.OpenFirefox(t, "TZ=Australia/Lord_Howe")
	for game, folder := range map[string]string{"sources": "testdata/sources", "starfall": exampletest.Folder(t, "starfall")} {
		s := publish(t, game, folder)
		s.delayFiles()
		firefox.Go(s.secureAddress)
		firefox.Tap(browsertest.Point{X: 100, Y: 50})
		firefox.Keys("\ue012a\ue014", 700*time.Millisecond) // left, a and right
		firefox.Wait(`document.title === "done" || document.title === "Starfall"`)
		firefox.Wait(`(window.wrappedJSObject ?? window).tidemark.report("")`)
		var reported []store.Summary
		browsertest.Until(t, "the report to arrive", func() bool {
			reported = must(s.Store.List(t.Context(), store.Filter{Reported: true}, "", 1)).Recordings
			return len(reported) > 0
		})
		firefox.Go("about:blank")
		r := s.Summary(reported[0].ID)
		wantVerdict(t, r, replay.Verified, "")
		if text := s.text(r.ID); !strings.HasPrefix(r.Browser, "Firefox") || r.Sentence != "" {
			t.Errorf("it was played in %s, and has the note %q", r.Browser, r.Sentence)
		} else {
			wantText(t, text, `"zone":"Australia/Lord_Howe"`, `"key":"ArrowLeft"`, `"type":"pointerdown"`)
		}
	}
}

func TestADivergenceNamesItsFieldAndWhatTheScriptDoesNotOwn(t *testing.T) {
	testenv.Slow(t)
	s := publish(t, "counter", copyWith(t, "testdata/counter", `tidemark.level("first");`,
		`new Worker(URL.createObjectURL(new Blob(["postMessage(Math.random())"]))).onmessage = ({ data }) => (game.bonus = -data);`))
	p := s.play(browsertest.Desktop, "")
	p.Wait(`game.bonus < 0`)
	r := s.finish(p)
	wantVerdict(t, r, replay.Diverged, "the rerun’s “bonus” is -0.")
	wantText(t, r.Sentence, "cannot repeat: Worker")
	wantText(t, s.Get("/dashboard"), "The rerun differs in bonus")
}

func TestAResizeWhileThePageLoadsIsRepeated(t *testing.T) {
	testenv.Slow(t)
	s := publish(t, "counter", copyWith(t, "testdata/counter", "</script>", `onresize = () => game.bonus--;</script><script src="slow.js"></script>`))
	asked, resized := make(chan struct{}), make(chan struct{})
	s.origin.HandleFunc("/slow.js", func(http.ResponseWriter, *http.Request) {
		close(asked)
		select {
		case <-resized:
		case <-t.Context().Done():
		}
	})
	p := browsertest.Open(t, browsertest.Desktop)
	p.Inject(`addEventListener("resize", () => (window.resized = true), true)`)
	p.Do(`setTimeout(() => (location.href = %s))`, s.address)
	<-asked
	p.Wait(`window.onresize !== null`)
	p.Resize(browsertest.Screen{Width: 500, Height: 700, PixelRatio: 1})
	p.Wait(`window.resized === true`)
	close(resized)
	p.Wait(`game.bonus < 0 && game.frames > 0`)
	wantVerdict(t, s.finish(p), replay.Verified, "")
}

func TestAGameWithNoStateIsCheckedInTheWeakerWay(t *testing.T) {
	testenv.Slow(t)
	s := publish(t, "counter", copyWith(t, "testdata/counter", "tidemark.state(() => game);", ""))
	wantVerdict(t, s.finish(s.play(browsertest.Desktop, "")), replay.Verified, "the weaker kind")
}

func TestTheGamePlaysOnIfTheScriptFails(t *testing.T) {
	s := publish(t, "counter", "testdata/counter")
	p := browsertest.Open(t, browsertest.Desktop)
	p.AllowErrors("Tidemark is not recording")
	// The script fails after it has replaced the clock.
	p.Inject(`window.realNow = Date.now; Object.defineProperty(Math, "random", {configurable: false, writable: false})`)
	p.Go(s.address)
	p.Keys("ab")
	p.Wait(`game.presses === 2 && game.frames > 3 && Date.now === realNow`)
}

func TestALargeSavedGameGoesInParts(t *testing.T) {
	testenv.Slow(t)
	s := publish(t, "counter", copyWith(t, "testdata/counter", "frames: 0", `frames: 0, saved: localStorage.saved`))
	p := s.play(browsertest.Desktop, "")
	p.Do(`localStorage.saved = '"\\😀\n'.repeat(100000)`)
	p.Reload()
	r := s.finish(p)
	wantVerdict(t, r, replay.Verified, "")
	wantText(t, s.text(r.ID), `"more":true`)
}
