package play

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/tidemark-replay/tidemark/cmd/internal/server"
	"github.com/tidemark-replay/tidemark/cmd/internal/servertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
	"github.com/tidemark-replay/tidemark/replay"
	"github.com/tidemark-replay/tidemark/web"
)

// otherOrigin is a world whose tab shows an empty page of another origin, which
// uses the recorder alone.
type otherOrigin struct {
	*world
	origin string
}

func newOtherOrigin(t *testing.T) *otherOrigin {
	t.Parallel()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<!doctype html>") }))
	t.Cleanup(site.Close)
	e := &otherOrigin{world: around(t, serverFor(t, site.URL)), origin: site.URL}
	e.page = browsertest.Open(t, browsertest.Phone)
	e.page.AllowErrors(failedRequest + "|CORS")
	e.page.Inject(shortenWaits)
	e.visit()
	return e
}

func serverFor(t *testing.T, origin string) *servertest.Server {
	return servertest.Start(t, func(c *server.Config) { c.AllowOrigins = []string{origin} })
}

// visit loads the page. Its function record makes a recording of so many swaps.
func (e *otherOrigin) visit() {
	e.page.Go(e.origin)
	e.page.Do(`import(%s).then(({createRecorder}) => {
		window.recorder = createRecorder();
		window.record = (swaps, fields) => {
			const recording = recorder.start({game: "bubbletrouble", seed: "1", build: %s});
			for (let tick = 0; tick < swaps; tick++) recording.input(tick, "swap", [], fields);
			return recording;
		};
	})`, e.URL+"/recorder.js", replay.BuildID(web.Module()))
}

// wantLines waits until the server has so many lines of a recording in the page.
func (e *otherOrigin) wantLines(id string, want int) {
	e.t.Helper()
	browsertest.Until(e.t, fmt.Sprint(want, " lines"), func() bool {
		recording := e.recording(id)
		return recording != nil && len(recording.Lines) == want
	})
}

func TestWhatIsWaitingWhenTheTabClosesArrivesOnTheNextVisit(t *testing.T) {
	e := newOtherOrigin(t)
	e.set(onUploads(offline))
	id := browsertest.Eval[string](e.page, `record(1000, {note: "x".repeat(200)}).id`)
	waitStored(e.page, `"n":1000,`)
	e.page.Close()
	e.set(nil)
	e.page = e.page.NewTab()
	e.visit()
	e.wantLines(id, 1000)
}

func TestLeavingTheTabSendsAtOnce(t *testing.T) {
	e := newOtherOrigin(t)
	// With no timer left to send them, only the flush can.
	e.page.Do(`window.setTimeout = () => 1`)
	id := browsertest.Eval[string](e.page, `record(3).id`)
	waitStored(e.page, `"n":3,`)
	e.page.SetHidden(true)
	e.wantLines(id, 3)
}

func TestAServerThatHasLostLinesIsSentThemAgain(t *testing.T) {
	e := newOtherOrigin(t)
	id := browsertest.Eval[string](e.page, `(window.game = record(5)).id`)
	e.page.Wait(`game.status === "sent"`)
	e.server = serverFor(t, e.origin)
	e.proxyTo(t, e.server.URL)
	e.page.Do(`game.input(9, "swap")`)
	e.wantLines(id, 6)
}

func TestADeviceThatHasLostLinesForksTheRecording(t *testing.T) {
	e := newOtherOrigin(t)
	id := browsertest.Eval[string](e.page, `(window.game = record(2)).id`)
	e.page.Wait(`game.status === "sent"`)
	e.page.Do(`IDBObjectStore.prototype.put = () => { throw new DOMException("full", "QuotaExceededError"); }; game.input(5, "swap")`)
	e.wantLines(id, 3)
	e.visit()
	e.page.Do(`recorder.resume(() => true).then((game) => game.input(6, "fire", [0]))`)
	if fork := e.await(1, replay.InputLine); fork.Start.Parent != id || len(fork.Lines) != 3 || fork.Lines[2].Input.Action != "fire" {
		t.Errorf("%s has the lines %v", fork.Start.Raw, fork.Lines)
	}
}

func TestOneBadRecordingBlocksNoOther(t *testing.T) {
	testenv.Slow(t)
	e := newOtherOrigin(t)
	e.set(onUploads(offline))
	ids := browsertest.Eval[[]string](e.page, `(window.games = [record(7), record(2), record(3)]).map(({id}) => id)`)
	e.page.Do(`games[0].input(9, "fire", [0]); games[0].input(9, "swap")`)
	e.page.AllowErrors(refusalLogged)
	e.set(onUploads(func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		if uploadID(r) == ids[1] {
			panic(http.ErrAbortHandler)
		}
		refusing(holding(`"fire"`), badRequest)(w, r, server)
	}))
	e.page.Wait(`games.map(({status}) => status).join() === "refused,queued,sent"`)
	e.wantLines(ids[0], 7)
	e.wantLines(ids[2], 3)
}

func TestRetryAfterIsHonouredAndACaptivePortalIsNotBelieved(t *testing.T) {
	e := newOtherOrigin(t)
	var attempts atomic.Int32
	e.set(onUploads(func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		if r.Method != http.MethodPost || attempts.Add(1) > 2 {
			server.ServeHTTP(w, r)
			return
		}
		w.Header().Set("Access-Control-Allow-Origin", "*")
		w.Header().Set("Access-Control-Expose-Headers", "Retry-After")
		if attempts.Load() == 2 {
			w.Header().Set("Retry-After", "40")
			w.WriteHeader(http.StatusTooManyRequests)
		}
		fmt.Fprint(w, "<h1>Sign in to use this network</h1>")
	}))
	e.wantLines(browsertest.Eval[string](e.page, `record(2).id`), 2)
	if waits := browsertest.Eval[[]float64](e.page, `waits.filter((ms) => ms > 30000 && ms <= 40000)`); len(waits) == 0 {
		t.Error("the recorder never waited the 40 s that it was asked to")
	}
}

func TestTheOutboxIsBounded(t *testing.T) {
	testenv.Slow(t)
	e := newOtherOrigin(t)
	e.set(onUploads(offline))
	e.page.Do(`window.stored = () => new Promise((resolve) => {
		indexedDB.open("tidemark " + %s, 2).onsuccess = ({target}) => {
			target.result.transaction("heads").objectStore("heads").getAll().onsuccess = ({target}) => resolve(target.result);
		};
	})`, e.URL+"/api/v1/recordings")
	for i := range 5 {
		e.page.Do(`Date.now = () => %s; window.newest = record(25, {note: "x".repeat(2e5)})`, i)
		e.page.Wait(`stored().then((heads) => heads.some(({id, count}) => id === newest.id && count === 26))`)
	}
	e.page.Do(`record(0)`)
	e.page.Wait(`stored().then((heads) => heads.map(({at}) => at).sort().join() === "2,3,4")`)
}

func TestPosesWaitForTheNextSave(t *testing.T) {
	e := newOtherOrigin(t)
	e.set(onUploads(offline))
	e.page.Do(`window.puts = [];
		const {put} = IDBObjectStore.prototype;
		IDBObjectStore.prototype.put = function (value, key) {
			if (this.name === "lines") puts.push(value.split("\n").length);
			return put.call(this, value, key);
		};
		window.timer = setTimeout;
		window.setTimeout = () => 1;
		window.game = record(1);
		window.aim = async (times) => {
			for (let i = 0; i < times; i++) await new Promise((go) => { game.pose(0, "aim", [i]); timer(go, 5); });
		}`)
	waitStored(e.page, `"n":1,`)
	e.page.Do(`aim(4).then(() => game.turn({tick: 0, score: 0}, "0123456789abcdef"))`)
	waitStored(e.page, `"n":6,`)
	e.page.Do(`aim(2)`)
	e.page.SetHidden(true)
	waitStored(e.page, `"n":8,`)
	if puts := browsertest.Eval[[]int](e.page, `puts`); !slices.Equal(puts, []int{2, 5, 2}) {
		t.Errorf("the lines were stored in runs of %v, want 2, 5 and 2", puts)
	}
	played := browsertest.Eval[string](e.page, `JSON.stringify(game.lines())`)
	e.page.SetHidden(false)
	e.set(nil)
	e.visit()
	if resumed := browsertest.Eval[string](e.page, `recorder.resume(() => true).then((game) => JSON.stringify((window.game = game).lines()))`); resumed != played {
		t.Errorf("resumed\n%s, want\n%s", resumed, played)
	}
	// With nothing after it, an aim is stored and sent on the timer.
	e.wantLines(browsertest.Eval[string](e.page, `game.pose(1, "aim", [7]), game.id`), 9)
}

func TestLazyTurnsWaitForTheNextSave(t *testing.T) {
	e := newOtherOrigin(t)
	e.set(onUploads(offline))
	e.page.Do(`import(%s).then(({createRecorder}) => {
		window.timer = setTimeout;
		window.setTimeout = () => 1;
		window.recorder = createRecorder({lazyTurns: true});
		window.game = record(1);
	})`, e.URL+"/recorder.js")
	waitStored(e.page, `"n":1,`)
	e.page.Do(`game.turn({tick: 0, score: 0}, "0123456789abcdef");
		new Promise((go) => timer(go, 50)).then(() => game.input(1, "swap"))`)
	waitStored(e.page, `"0123456789abcdef"}`+"\n"+`{"type":"input","n":3,`)
}

func TestAChoiceOfUploadsInAnotherTabIsFollowed(t *testing.T) {
	e := newOtherOrigin(t)
	first := e.page
	e.page = first.NewTab()
	e.visit()
	e.page.Do(`recorder.uploads = false`)
	first.Wait(`!recorder.uploads`)
	if status := browsertest.Eval[string](first, `record(1).status`); status != "held" {
		t.Errorf("a game in the first tab is %s, want held", status)
	}
}
