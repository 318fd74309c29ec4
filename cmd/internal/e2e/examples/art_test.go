package examples

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/tidemark-replay/tidemark/internal/design/bot"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/exampletest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
	"github.com/tidemark-replay/tidemark/replay"
)

type files map[string]string

// addFiles makes some files the whole set of a build and a release.
func (s *site) addFiles(module []byte, release string, given files) {
	s.t.Helper()
	manifest := store.Manifest{}
	for name, content := range given {
		manifest[name] = store.FileDigest([]byte(content))
		if err := s.Store.AddFileContent(s.t.Context(), []byte(content)); err != nil {
			s.t.Fatal(err)
		}
	}
	must(s.Store.AddFiles(s.t.Context(), replay.BuildID(module), release, manifest, true))
}

// mergeWith stores a game of Merge whose release has some files, and returns its id.
func mergeWith(t *testing.T, given files) (s *site, module []byte, id string) {
	module = exampletest.C(t)
	s = publish(t, "merge", exampletest.Folder(t, "merge"), module)
	s.addFiles(module, secretRelease, given)
	recording := s.play(module, bot.Greedy, 1, nil)
	recording.Start.Release, recording.Start.Client = secretRelease, replay.Client{Width: 1111, Height: 1777}
	s.Upload(recording)
	s.WaitIdle()
	return s, module, recording.Start.ID
}

const secretRelease = "winter-beta"

func (s *site) signIn() *browsertest.Page {
	p := browsertest.Open(s.t, browsertest.Desktop)
	p.Go(s.SignInURL(s.Token))
	return p
}

// view opens a viewer, and gives its scripts' panes to the test's.
func (s *site) view(p *browsertest.Page, path string) {
	s.t.Helper()
	p.Go(s.URL + path)
	p.Wait(`document.querySelector("#viewer").dataset.tick`)
	p.Do(`import(document.querySelector("script[src$='viewer/main.js']").src).then((main) => { window.panes = main.panes; })`)
	p.Wait(`window.panes`)
}

func (s *site) postForm(path, form string) {
	s.Do(http.MethodPost, path, s.Token, form, "Content-Type", "application/x-www-form-urlencoded")
}

// share makes a link to a recording, and returns its path.
func (s *site) share(id string) string {
	s.postForm("/dashboard/recordings/"+id+"/share", "")
	return regexp.MustCompile(`/share/[\w-]+`).FindString(s.Get("/dashboard/recordings/" + id))
}

// squareArt fills the square from 100 to 200 with an image of one colour, by way of another module.
func squareArt(t *testing.T, fill color.RGBA) files {
	pixel, encoded := image.NewRGBA(image.Rect(0, 0, 1, 1)), new(bytes.Buffer)
	pixel.Set(0, 0, fill)
	if err := png.Encode(encoded, pixel); err != nil {
		t.Fatal(err)
	}
	return files{
		"art/fill.png": encoded.String(),
		"art/fill.js":  `export const fill = await createImageBitmap(await (await fetch(new URL("fill.png", import.meta.url))).blob());`,
		store.DrawingModule: `import { fill } from "./art/fill.js";
			export function draw(ctx, {scene, state, status, view}) {
				if (state.tick !== status.tick || !state.ids || scene.stage.cells.length !== 16) throw new Error("a wrong picture");
				ctx.fillStyle = "#000";
				ctx.fillRect(view.left, view.top, view.right - view.left, view.bottom - view.top);
				ctx.drawImage(fill, 100, 100, 100, 100);
				ctx.translate(7, 7);
			}`,
	}
}

var red, green = color.RGBA{R: 255, A: 255}, color.RGBA{G: 255, A: 255}

// colourAt is a script's function that gives a pane's colour at a point of the scene, so many device pixels along.
const colourAt = `((pane, x, y, along = 0) => {
	const {canvas, renderer} = panes[pane], at = renderer.toClient({x, y}), box = canvas.getBoundingClientRect();
	const pixel = (from, length, pixels) => Math.floor(from / length * pixels) + along;
	return canvas.getContext("2d").getImageData(pixel(at.x - box.x, box.width, canvas.width), pixel(at.y - box.y, box.height, canvas.height), 1, 1).data.slice(0, 3).join();
})`

// waitForSquare waits until a pane has a sharp [squareArt], within two pixels of where the overlays would put it.
func waitForSquare(p *browsertest.Page, pane int, fill color.RGBA) {
	p.Wait(`((at, i) => panes[i].painting?.image.width === panes[i].canvas.width && panes[i].painting.image.height === panes[i].canvas.height &&
		[at(i, 100, 100, -2), at(i, 100, 100, 2), at(i, 200, 200, -2), at(i, 200, 200, 2)].join(" ") === %s)(`+colourAt+`, %s)`,
		fmt.Sprintf("0,0,0 %[1]s %[1]s 0,0,0", fmt.Sprintf("%d,%d,%d", fill.R, fill.G, fill.B)), pane)
}

// otherBuild stores the same rules as another build, by adding an empty custom section.
func (s *site) otherBuild(module []byte) []byte {
	other := append(bytes.Clone(module), 0, 2, 1, 'x')
	s.add(other)
	return other
}

func TestOwnArtLiesUnderTheOverlays(t *testing.T) {
	testenv.Slow(t)
	s, module, id := mergeWith(t, squareArt(t, red))
	other := s.otherBuild(module)
	s.addFiles(other, "spring", squareArt(t, green))
	p := s.signIn()
	s.view(p, "/dashboard/recordings/"+id+"?tick=0&build="+replay.BuildID(other))
	both := func() {
		waitForSquare(p, 0, red)
		waitForSquare(p, 1, green)
	}
	for _, screen := range []browsertest.Screen{browsertest.Phone, browsertest.Desktop} {
		p.Resize(screen)
		both()
		for _, option := range []string{"zoom", "zoom", "screen", "screen"} {
			width := browsertest.Eval[int](p, `panes[0].canvas.width`)
			p.Click("[name=" + option + "]")
			p.Wait(`panes[0].canvas.width !== %s`, width)
			both()
		}
	}

	const picture = `panes[0].canvas.toDataURL()`
	bare := browsertest.Eval[string](p, picture)
	p.Click("[name=coordinates]")
	p.Wait(picture+` !== %s`, bare)
	both()

	p.Click("[name=art]")
	p.Wait(`!document.querySelector("iframe") && panes.every((pane) => !pane.painting) && ` + colourAt + `(0, 120, 120) !== "255,0,0"`)
	p.Click("[name=art]")
	both()
}

func TestMergeIsDrawnByItsOwnModule(t *testing.T) {
	source := must(os.ReadFile(filepath.Join(exampletest.Folder(t, "merge"), store.DrawingModule)))
	s, _, id := mergeWith(t, files{store.DrawingModule: string(source)})
	p := s.signIn()
	s.view(p, "/dashboard/recordings/"+id+"?turn=31")
	p.Click("[name=coordinates]")
	p.Wait(`panes[0].painting && panes[0].marks.length > 0 && ` + colourAt + `(0, 100, 100) === "14,10,32"`)
	s.look(p, "art")
	p.Click("#play")
	p.Wait(`document.querySelector("#viewer").dataset.turn > 31 && panes[0].painting`)
	p.CheckAccessibility()
}

func TestAFaultyDrawingModuleGivesWayToThePlainPicture(t *testing.T) {
	testenv.Slow(t)
	s, module, id := mergeWith(t, files{"index.html": ""})
	if page := s.Get("/dashboard/recordings/" + id); strings.Contains(page, "own art") || strings.Contains(page, "/frames/") {
		t.Error("the viewer offers the art or the files of a build that has no drawing module")
	}
	other := s.otherBuild(module)
	s.addFiles(other, "", squareArt(t, green))
	p := s.signIn()
	p.AllowErrors(`404|/frames/`)
	faults := map[string]string{
		`export function draw() { throw new Error("<b>oops</b>"); }`:                 "Error: <b>oops</b>",
		`export function draw() { setTimeout(() => { throw new Error("late"); }); }`: "Error: late",
		`export function draw() { for (;;); }`:                                       "it drew nothing for 3 seconds",
		`for (;;);`:                                                                  "it did not load within 15 seconds",
		`export function draw( {`:                                                    "SyntaxError",
		`import "./lost.js";`:                                                        "module: tidemark-draw.js",
		`export default () => {};`:                                                   "it exports no function named draw",
	}
	for source, want := range faults {
		s.addFiles(module, secretRelease, files{store.DrawingModule: source})
		s.view(p, "/dashboard/recordings/"+id+"?tick=0&build="+replay.BuildID(other))
		p.WaitText(".trouble", "The drawing module failed, so this is the plain picture")
		s.expect("the message", p.Text(".trouble"), want)
		p.Keys(kb.End)
		p.Wait(`panes[0].frame.status.tick === panes[0].last && !panes[0].painting && ` + colourAt + `(0, 100, 100) === "14,10,32"`)
		waitForSquare(p, 1, green)
	}
	s.look(p, "art-failed")
}

func TestADrawingModuleIsFencedIn(t *testing.T) {
	var reached atomic.Int64
	mock := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		reached.Add(1)
		w.Header().Set("Access-Control-Allow-Origin", "*")
	}))
	defer mock.Close()
	s, module, id := mergeWith(t, files{"own.txt": "own"})
	s.addFiles(module, secretRelease, files{"own.txt": "own", store.DrawingModule: fmt.Sprintf(`
		const [dashboard, mock] = [%q, %q];
		const opened = (source) => new Promise((resolve, reject) => Object.assign(source, {onopen: resolve, onerror: reject}));
		const tries = {
			ownFile: () => fetch(new URL("own.txt", import.meta.url)),
			cookie: () => document.cookie,
			cookieStore: () => cookieStore.getAll(),
			storage: () => indexedDB.open("x"),
			parent: () => parent.document,
			page: () => fetch(dashboard, {credentials: "include"}),
			opaquePage: () => fetch(dashboard, {credentials: "include", mode: "no-cors"}),
			fetch: () => fetch(mock, {mode: "no-cors"}),
			import: () => import(mock),
			script: () => importScripts(mock),
			socket: () => opened(new WebSocket(mock.replace("http", "ws"))),
			events: () => opened(new EventSource(mock)),
		};
		const allowed = [];
		for (const name in tries) try { await tries[name](); allowed.push(name); } catch {}
		throw "origin " + origin + ", allowed " + allowed + ".";`, s.URL+"/dashboard/recordings", mock.URL)})
	p := s.signIn()
	p.AllowErrors(`Content Security Policy|/frames/|blob:`)
	s.view(p, "/dashboard/recordings/"+id)
	p.WaitText(".trouble", "origin")
	s.expect("the module's findings", p.Text(".trouble"), "origin null, allowed ownFile.")
	if n := reached.Load(); n > 0 {
		t.Errorf("the mock server got %d requests", n)
	}
	p.Go(mock.URL)
	if reached.Load() == 0 {
		t.Error("the browser cannot reach the mock server even without the fence")
	}
}

func TestASharedGameHasItsArtAndNoSourceMaps(t *testing.T) {
	testenv.Slow(t)
	const sourceMap = `{"version":3,"sources":["secret.ts"],"mappings":""}`
	inline := base64.StdEncoding.EncodeToString([]byte(sourceMap))
	given := squareArt(t, red)
	given["art/fill.js.map"], given["maps/other.json"] = sourceMap, sourceMap
	given["art/fill.js"] += "\n//# sourceMappingURL=data:application/json;charset=utf-8;base64," + inline
	s, _, id := mergeWith(t, given)
	s.expect("the share dialog", textOf(s.Get("/dashboard/recordings/"+id)), "reveals all of the build’s files, except source maps")

	link, stranger := s.share(id), browsertest.Open(t, browsertest.Phone)
	s.view(stranger, link+"?tick=0")
	waitForSquare(stranger, 0, red)
	found := regexp.MustCompile(`/frames/([\w-]+)\.[\w-]+/`).FindStringSubmatch(s.Get(link))
	folder, pass := found[0], string(must(base64.RawURLEncoding.DecodeString(found[1])))
	if strings.Contains(pass+s.Get(link), secretRelease) {
		t.Error("the link reveals the release")
	}
	expectStatus := func(name string, want int) {
		t.Helper()
		if got := s.Do(http.MethodGet, folder+name, "", ""); got.Status != want || strings.Contains(got.Body, inline) {
			t.Errorf("%s answers %d, want %d: %s", name, got.Status, want, got.Body)
		}
	}
	expectStatus("art/fill.js", http.StatusOK)
	expectStatus("art/fill.js.map", http.StatusNotFound)
	expectStatus("maps/other.json", http.StatusNotFound)
	s.postForm("/dashboard/recordings/"+id+"/share", "revoke="+strings.TrimPrefix(link, "/share/"))
	expectStatus("art/fill.js", http.StatusNotFound)
}

func TestOwnArtInFirefox(t *testing.T) {
	testenv.Slow(t)
	s, _, id := mergeWith(t, squareArt(t, red))
	f := browsertest.OpenFirefox(t)
	f.Go(s.URL + s.share(id) + "?tick=0")
	f.Wait(`((canvas) => canvas.getContext("2d").getImageData(canvas.width / 2 - 20, canvas.height / 2 - 20, 1, 1).data.join())(
		document.querySelector(".pane canvas")) === "255,0,0,255"`)
}
