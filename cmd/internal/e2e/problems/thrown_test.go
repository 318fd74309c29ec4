package problems

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"

	"github.com/tidemark-replay/tidemark/cmd/internal/server"
	"github.com/tidemark-replay/tidemark/internal/problem"
	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
	"github.com/tidemark-replay/tidemark/replay"
	"github.com/tidemark-replay/tidemark/web"
)

// inExtension throws as an extension's script does.
const inExtension = `(0, eval)('setTimeout(function fill() { throw new Error("no form"); })\n//# sourceURL=chrome-extension://abcdefgh/fill.js');`

// studioPage plays an added game round a script. It sets done once the server has all of it.
const studioPage = `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,"><body><script type="module">
import { loadGame } from "%s/host/game.js";
const game = window.game = await loadGame("/engine.wasm", { game: "marshfall", seed: "1" });
const pause = () => new Promise((done) => setTimeout(done, 20));
// Each of these resolves once the page has been told of the error.
const next = (type) => new Promise((done) => addEventListener(type, done, { once: true }));
const raise = (fault) => (setTimeout(fault), next("error"));
const reject = (reason) => (Promise.reject(reason), next("unhandledrejection"));
%s
game.input("fire", 100);
game.quit();
while (game.recording.status !== "sent") await pause();
window.done = true;
</script>`

// studio starts a server and a site of another origin, and returns the address of a page
// there that runs a script. In the script, CDN stands for a third origin.
func studio(t *testing.T, script string) (*site, string) {
	t.Parallel()
	mux := http.NewServeMux()
	pages, cdn := httptest.NewServer(mux), httptest.NewServer(mux)
	t.Cleanup(pages.Close)
	t.Cleanup(cdn.Close)
	s := start(t, func(c *server.Config) { c.AllowOrigins = []string{pages.URL} })
	serve := func(pattern, kind, body string) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", kind)
			fmt.Fprint(w, body)
		})
	}
	serve("/{$}", "text/html", fmt.Sprintf(studioPage, s.URL, strings.ReplaceAll(script, "CDN", cdn.URL)))
	serve("/engine.wasm", "application/wasm", string(web.Module()))
	serve("/easing.js", "text/javascript", `throw new Error("no such curve")`)
	return s, pages.URL
}

// playIn opens a studio's page in a tab, and waits until its game has been delivered.
func playIn(p *browsertest.Page, address string) *browsertest.Page {
	p.AllowErrors(".")
	p.Go(address)
	p.Wait("window.done")
	return p
}

func desktop(t *testing.T) *browsertest.Page { return browsertest.Open(t, browsertest.Desktop) }

// example returns the newest example of the one problem that a search finds.
func (s *site) example(search string) problem.Example {
	s.t.Helper()
	found := s.problems(search)
	if len(found) != 1 {
		s.t.Fatalf("%q finds %+v", search, found)
	}
	examples, _, err := problem.NewInbox(s.Store).Examples(s.t.Context(), found[0].ID, "", 1)
	if err != nil {
		s.t.Fatal(err)
	}
	return examples[0]
}

func TestWhateverIsThrownIsStoredWholeAndReadable(t *testing.T) {
	s, address := studio(t, `
		await reject("only words");
		await reject({ code: 3, reason: "the vault is locked" });
		const loop = Object.assign(Object.create(null), { coins: 5n, owned: new Set(["hat"]) });
		await reject(Object.assign(loop, { loop }));
		await reject(undefined);
		await raise(() => { throw Symbol("odd"); });
		await reject(await new Promise((onerror) => Object.assign(new Image(), { onerror, src: "/hero.png" })));
		await reject(Object.assign(new Error("no shop", { cause: new RangeError("no currency") }), { shelf: "hats" }));
		await reject(new Error("x" + "🎲".repeat(1500) + " the end"));
		await reject(new Proxy({}, { get() { throw 1; } }));`)
	playIn(desktop(t), address)
	s.wantProblems("only words ×1", `{"code":3,"reason":"the vault is locked"} ×1`, `{"coins":"N","owned":["hat"],"loop":"…"} ×1`,
		"undefined ×1", "Symbol(odd) ×1", "error event on HTMLImageElement hero.png ×1", "no shop ×1",
		"x"+strings.Repeat("🎲", problem.MaxTitleRunes-2)+"… ×1", "an unreadable object was thrown ×1")
	if stack := s.example("no shop").Stack; !strings.Contains(stack, `{"shelf":"hats"}`) || !strings.Contains(stack, "Caused by: no currency") {
		t.Errorf("an error with a field and a cause has the stack\n%s", stack)
	}
	if long := s.example("x🎲"); long.Sentence != "x"+strings.Repeat("🎲", 999) || !strings.HasSuffix(long.Stack, strings.Repeat("🎲", 1500)+" the end") {
		t.Errorf("a long message is stored as %+v", long.Evidence)
	}
}

func TestRepeatsAreCountedAndALaterErrorArrives(t *testing.T) {
	s, address := studio(t, `
		const sparkle = () => { throw new Error("no glitter"); };
		for (let frame = 0; frame < 30; frame++) await raise(sparkle);
		for (let frame = 0; frame < 500; frame++) game.recording.error(0, "script", "frame " + frame + " is late");
		await raise(() => { throw new Error("the save is damaged"); });`)
	p := playIn(desktop(t), address)
	s.wantProblems("no glitter ×1", "frame N is late ×1", "the save is damaged ×1")
	if same, numbered := s.example("glitter").Errors, s.example("late").Errors; same != 30 || numbered != 500 {
		t.Errorf("they are counted %d and %d times", same, numbered)
	}
	if lines := browsertest.Eval[int](p, `game.recording.lines().filter(({ type, count }) => type === "error" && !count).length`); lines != 1+5+1 {
		t.Errorf("%d errors were stored", lines)
	}
}

func TestAnotherOriginsScriptMakesOneProblemThatSaysWhatToDo(t *testing.T) {
	s, address := studio(t, `
		for (const version of [1, 2]) {
			await new Promise((onload) => document.body.append(Object.assign(document.createElement("script"), { src: "CDN/easing.js?" + version, onload })));
		}`)
	playIn(desktop(t), address)
	if got := s.example("add crossorigin"); got.Errors != 2 || len(s.problems("")) != 1 {
		t.Errorf("got %+v among %+v", got.Evidence, s.problems(""))
	}
}

func TestExtensionsCrawlersAndTheBrowserOpenNoProblem(t *testing.T) {
	testenv.Slow(t)
	s, address := studio(t, inExtension+`
		await next("error");
		const box = document.body.appendChild(document.createElement("div"));
		const growing = new ResizeObserver(() => { box.style.height = box.offsetHeight + 1 + "px"; });
		growing.observe(box);
		await next("error");
		growing.disconnect();
		await raise(() => { throw new Error("our own"); });`)
	playIn(desktop(t), address)
	crawler := desktop(t)
	browsertest.Call(crawler, emulation.SetUserAgentOverride, emulation.SetUserAgentOverrideParams{UserAgent: crawlerAgent})
	playIn(crawler, address)
	s.wantProblems("our own ×1")
}

func TestAnExtensionsErrorDoesNotStopABuiltInGame(t *testing.T) {
	s, p := start(t), desktop(t)
	p.AllowErrors("no form|our own")
	p.OpenGame(s.URL + "/play/marshfall?seed=1")
	p.Do(`new Promise((done) => {
		addEventListener("error", () => done());
		const error = Object.assign(new Error("no form"), { stack: "fill@moz-extension://0a1b/fill.js:1:2" });
		dispatchEvent(new ErrorEvent("error", { message: "Script error." }));
		dispatchEvent(new ErrorEvent("error", { error }));
	})`)
	if browsertest.Eval[bool](p, `document.querySelector("#fault").open`) {
		t.Error("the game was stopped")
	}
	p.Do(`dispatchEvent(new ErrorEvent("error", { error: new Error("our own") }))`)
	p.WaitText("#fault", "Our own")
}

func TestChromiumAndFirefoxMakeTheSameProblems(t *testing.T) {
	testenv.Slow(t)
	s, address := studio(t, `
		const board = {};
		await raise(function paint() { board.cells.length; });
		await raise(function paint() { board.glow(); });
		await raise(function load() { JSON.parse("<html>"); });
		await raise(function flood() { flood(); });
		await reject(await fetch("CDN/easing.js").catch((error) => error));
		await reject(await import("/shop.js").catch((error) => error));
		await reject({ reason: "the vault is locked" });`)
	playIn(desktop(t), address)
	firefox := browsertest.OpenFirefox(t)
	firefox.Go(address)
	firefox.Wait("window.done")
	s.wantProblems("Cannot read or set “length” of undefined ×2", "board.glow is not a function ×2", "Text that is not JSON was parsed as JSON ×2",
		"Too much recursion ×2", "A download or request failed ×2", "A script of the page could not be downloaded ×2", `{"reason":"the vault is locked"} ×2`)
}

func TestBrowsersAndDevicesHaveTheirRightNames(t *testing.T) {
	const (
		mac     = "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/605.1.15 (KHTML, like Gecko) "
		iPhone  = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) "
		android = "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) "
	)
	tablet := browsertest.Screen{Width: 820, Height: 1180, PixelRatio: 1, Touch: true}
	s, p := start(t), desktop(t)
	p.AllowErrors("favicon")
	for _, c := range []struct {
		agent  string
		screen browsertest.Screen
		want   string
	}{
		{mac + "Version/18.5 Safari/605.1.15", browsertest.Desktop, "Safari 18, macOS, desktop"},
		{mac + "Version/18.5 Safari/605.1.15", tablet, "Safari 18, iOS, tablet"},
		{iPhone + "FxiOS/140.2 Mobile/15E148 Safari/605.1.15", browsertest.Phone, "Firefox 140, iOS, phone"},
		{iPhone + "Version/18.0 EdgiOS/138.0.3351.83 Mobile/15E148 Safari/604.1", browsertest.Phone, "Edge 138, iOS, phone"},
		{iPhone + "CriOS/139.0.7258.76 Mobile/15E148 Safari/604.1", browsertest.Phone, "Chrome 139, iOS, phone"},
		{android + "Chrome/138.0.0.0 Mobile Safari/537.36 EdgA/137.0.0.0", browsertest.Phone, "Edge 137, Android, phone"},
		{android + "SamsungBrowser/28.0 Chrome/130.0.0.0 Safari/537.36", tablet, "Samsung Internet 28, Android, tablet"},
	} {
		p.Resize(c.screen)
		browsertest.Call(p, emulation.SetUserAgentOverride, emulation.SetUserAgentOverrideParams{UserAgent: c.agent})
		p.Go(s.URL + "/version.json")
		client := browsertest.Eval[replay.Client](p, `import(%s).then(({ createRecorder }) => {
			Object.defineProperty(navigator, "maxTouchPoints", { value: navigator.maxTouchPoints && 5 });
			return createRecorder().start({ game: "rail", seed: "1" }).lines()[0].client;
		})`, s.URL+"/recorder.js")
		if got := client.Browser + ", " + client.OS + ", " + client.Device; got != c.want {
			t.Errorf("%s is %s, want %s", c.agent, got, c.want)
		}
	}
}
