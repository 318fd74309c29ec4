package play

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tidemark-replay/tidemark/cmd/internal/servertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/replay"
)

func TestMain(m *testing.M) { browsertest.Main(m) }

var allGames = []string{"marshfall", "bubbletrouble", "chimpchain", "rail"}

// failedRequest matches what a page logs when the network lets it down.
const failedRequest = `Failed to load resource`

// world is a server, a network and a player's browser.
type world struct {
	t      testing.TB
	server *servertest.Server
	*network
	page *browsertest.Page
}

// newWorld serves pages that are not a secure context, as when a phone reaches a
// laptop. That also spares each test the service worker's copy of the site.
func newWorld(t *testing.T, screen browsertest.Screen) *world {
	w := newSecureWorld(t, screen)
	w.URL = insecure(w.URL)
	return w
}

func insecure(address string) string { return strings.Replace(address, "127.0.0.1", "laptop.test", 1) }

func newSecureWorld(t *testing.T, screen browsertest.Screen) *world {
	t.Parallel()
	w := around(t, servertest.Start(t))
	w.page = browsertest.Open(t, screen)
	return w
}

// around returns a world that has no browser yet.
func around(t testing.TB, server *servertest.Server) *world {
	return &world{t: t, server: server, network: newNetwork(t, server.URL)}
}

// recording returns what the server has of a recording, or nil.
func (w *world) recording(id string) *replay.Recording {
	w.t.Helper()
	response := w.server.Do(http.MethodGet, "/api/v1/recordings/"+id, w.server.Token, "")
	if response.Status == http.StatusNotFound {
		return nil
	}
	recording, err := replay.Read(strings.NewReader(response.Body))
	if err != nil {
		w.t.Fatalf("status %d: %v", response.Status, err)
	}
	return recording
}

func (w *world) verdict(id string) replay.Verdict { return w.server.Summary(id).Verdict }

// open starts a game, given the address after /play/.
func (w *world) open(game string) *browsertest.Page {
	w.t.Helper()
	w.page.OpenGame(w.URL + "/play/" + game)
	return w.page
}

//go:embed testdata/bot.js
var botScript string

// openWithBot starts a game that the page's global bot is ready to play. The
// level is nil, a name or a whole level.
func (w *world) openWithBot(game string, seed int, level any) *browsertest.Page {
	w.t.Helper()
	query := url.Values{"seed": {strconv.Itoa(seed)}}
	if level != nil {
		query.Set("level", strings.Trim(asJSON(w.t, level), `"`))
	}
	w.page.Inject(botScript)
	w.open(game+"?"+query.Encode()).Do(`bot.join(%s, %s)`, query.Get("seed"), level)
	return w.page
}

// quit ends a tab's game with the key for a new one, and agrees if it is asked.
func quit(p *browsertest.Page) {
	before := browsertest.Eval[string](p, `location.href`)
	p.Keys("r")
	agreeToEnd(p, `location.href !== %s`, before)
}

// agreeToEnd waits until a new game has begun, as an expression tells, and says yes if the page asks first.
func agreeToEnd(p *browsertest.Page, begun string, args ...any) {
	p.Wait(`(document.querySelector('#end[open] [data-do="end"]')?.click(), `+begun+`)`, args...)
}

// resume closes a menu, and waits until the next tap is no part of a double tap.
func resume(p *browsertest.Page, menu string) {
	p.Click(menu + ` [data-do="close"]`)
	waitSettled(p)
}

// waitForSeed waits until a game with that seed has begun.
func waitForSeed(p *browsertest.Page, seed string) {
	p.Wait(`document.querySelector("#pause .seed")?.textContent === %s`, "Seed "+seed)
}

func waitSettled(p *browsertest.Page) { p.Wait(`!document.body.dataset.settling`) }

// await waits until the server has the index'th recording that the browser
// uploaded, with a line of the given type, and returns it.
func (w *world) await(index int, last replay.LineType) (recording *replay.Recording) {
	w.t.Helper()
	browsertest.Until(w.t, fmt.Sprintf("recording %d to have a line of type %s", index, last), func() bool {
		if ids := w.uploaded(); len(ids) > index {
			recording = w.recording(ids[index])
		}
		return recording != nil && len(linesOf(recording, last)) > 0
	})
	return recording
}

// verified waits for a recording's end and requires the server to verify it.
func (w *world) verified(index int) *replay.Recording {
	w.t.Helper()
	recording := w.await(index, replay.EndLine)
	if verdict := w.verdict(recording.Start.ID); verdict != replay.Verified {
		w.t.Fatalf("recording %d is %s", index, verdict)
	}
	return recording
}

// finish quits the game in play and returns its verified recording.
func (w *world) finish(index int) *replay.Recording {
	w.t.Helper()
	quit(w.page)
	return w.verified(index)
}

func linesOf(recording *replay.Recording, kind replay.LineType) []replay.Line {
	return slices.DeleteFunc(slices.Clone(recording.Lines), func(l replay.Line) bool { return l.Type != kind })
}

// moves returns the input lines other than samples of the aim.
func moves(recording *replay.Recording) []replay.Line {
	return slices.DeleteFunc(linesOf(recording, replay.InputLine), func(l replay.Line) bool { return l.Input.Action == "aim" })
}

func end(recording *replay.Recording) replay.Line { return linesOf(recording, replay.EndLine)[0] }

func wantTurns(t *testing.T, recording *replay.Recording, want int) {
	t.Helper()
	if got := len(linesOf(recording, replay.TurnLine)); got != want {
		t.Errorf("the recording has %d turns, want %d", got, want)
	}
}

func asJSON(t testing.TB, value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// waitStored waits until the outbox on the device holds a line with part in it.
// It reads the stored shape that docs/recorder.md promises.
func waitStored(p *browsertest.Page, part string) {
	p.Wait(`(async () => {
		const done = (request) => new Promise((resolve) => { request.onsuccess = () => resolve(request.result); });
		const [{name}] = await indexedDB.databases();
		const db = await done(indexedDB.open(name));
		const lines = await done(db.transaction("lines").objectStore("lines").getAll());
		db.close();
		return lines.some((line) => line.includes(%s));
	})()`, part)
}
