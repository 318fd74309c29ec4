package play

import (
	"encoding/base64"
	"image/jpeg"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/tidemark-replay/tidemark/cmd/internal/builtin"
	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
	"github.com/tidemark-replay/tidemark/replay"
)

func TestAReportIsQueuedOfflineAndThenSent(t *testing.T) {
	const text = "<script>these</script> should have popped 🐸"
	w := newWorld(t, browsertest.Phone)
	p := w.open("marshfall?seed=9")
	p.AllowErrors(failedRequest)
	w.set(onUploads(offline))
	p.Shoot(3)
	p.Click(`.hud [data-do="report"]`)
	second(p)
	p.Type("#report-text", text)
	p.Keys(kb.Tab + kb.ArrowDown + kb.ArrowDown)
	p.Click("#report-picture")
	p.Click(`#report [type="submit"]`)
	p.WaitText("#report-status", "Queued")
	w.set(nil)
	p.WaitText("#report-status", "Sent")

	recording := w.await(0, replay.ReportLine)
	line := linesOf(recording, replay.ReportLine)[0]
	report := line.Report()
	if report.Text != text || report.Turn != 2 || line.Tick != 720 || p.Text("#report-reference") != recording.Start.ID[:8] {
		t.Errorf("report: %q on turn %d at tick %d", report.Text, report.Turn, line.Tick)
	}
	frame, err := replay.Seek(t.Context(), builtin.Native(), recording, line.Tick)
	if err != nil {
		t.Fatal(err)
	}
	if across := report.Spot.X / engine.Pixel; across < 167 || across > 173 {
		t.Errorf("the middle of a board 340 wide was taken as %v", report.Spot)
	}
	for _, f := range report.State.Fields() {
		if want := frame.State.Get(f.Name); !f.Value.Equal(want) {
			t.Errorf("the report's %s is %s, and the rerun's %s", f.Name, f.Value, want)
		}
	}
	data := base64.NewDecoder(base64.StdEncoding, strings.NewReader(strings.TrimPrefix(report.Capture, "data:image/jpeg;base64,")))
	picture, err := jpeg.DecodeConfig(data)
	if err != nil || picture.Height < 400 || len(report.Capture) > 64<<10 || len(report.State.Fields()) == 0 {
		t.Errorf("a capture of %d bytes, %+v, %v, with state %s", len(report.Capture), picture, err, report.State)
	}
}

func TestWithUploadsOffOnlyAReportedGameIsSent(t *testing.T) {
	testenv.Slow(t)
	w := newWorld(t, browsertest.Phone)
	p := w.page
	p.HoldClock()
	p.Go(w.URL + "/")
	p.WaitText(".notice", "No IP address is stored")
	p.Click("#uploads")
	p.Wait(`!document.querySelector("#uploads").checked`)

	w.open("rail?seed=1").Shoot(1)
	quit(p)
	p.Shoot(2)
	p.Click(`.hud [data-do="report"]`)
	p.WaitText("#report-form", "even if uploads are off")
	p.Click(`#report [type="submit"]`)
	p.WaitText("#report-status", "Sent")
	p.Click("#report-done button")
	p.Shoot(1)
	quit(p)

	// Once a later game has arrived, anything else that was going to has too.
	p.Keys(kb.Escape)
	p.Click("#uploads")
	resume(p, "#pause")
	p.Keys("s")
	w.finish(1)
	reported := w.await(0, replay.ReportLine)
	if last := reported.Lines[len(reported.Lines)-1]; last.Type != replay.ReportLine || len(moves(reported)) != 2 || len(w.uploaded()) != 2 {
		t.Errorf("%d recordings were sent; the reported one has %d moves and ends in %.80s", len(w.uploaded()), len(moves(reported)), last.Raw)
	}
}

// sabotage lets a test replace an export of the engine module.
const sabotage = `{
	const instantiate = WebAssembly.instantiate;
	window.sabotage = {};
	WebAssembly.instantiate = async (...args) => {
		const {exports} = await instantiate(...args);
		return {exports: new Proxy({}, {get: (_, name) => sabotage[name]?.bind(exports) ?? exports[name]})};
	};
}`

func TestFaultsInPlayReportThemselvesAndOfferARestart(t *testing.T) {
	testenv.Slow(t)
	w := newWorld(t, browsertest.Phone)
	p := w.page
	p.Inject(sabotage)
	p.AllowErrors("stray")
	w.open("marshfall?seed=2")
	for i, fault := range []struct {
		kind, message, shown, script string
		endTick                      int64
	}{
		{"script", "stray", "Stray.", `reportError(new Error("stray"))`, 240},
		{"panic", "unreachable", "unreachable", `sabotage.tidemark_advance = () => { throw new WebAssembly.RuntimeError("unreachable"); }`, 300},
		{"invariant", "loose-piece: it hangs", "It hangs.", `import(new URL("../engine/field.js", document.querySelector("script").src)).then(({encode}) => {
			sabotage.tidemark_check = function () {
				const body = encode({violations: [{invariant: "loose-piece", message: "it hangs"}]});
				const at = this.tidemark_buffer(8 + body.length);
				new Uint8Array(this.memory.buffer).set([body.length, 0, 0, 0, 0, 0, 0, 0, ...body], at);
				return at;
			};
		})`, 240},
	} {
		p.Shoot(1)
		p.Do(fault.script)
		p.Do(`document.querySelector("#announcer").textContent = ""`)
		p.Keys("s")
		second(p)
		p.WaitText("#fault-cause", fault.shown)
		if drawn := browsertest.Eval[bool](p, `!!document.querySelector("#announcer").textContent`); fault.kind == "invariant" && !drawn {
			t.Error("the swap that broke the invariant was not shown")
		}
		p.Do(`sabotage = {}`)
		p.Click(`#fault [data-do="anew"]`)
		p.Wait(`!document.querySelector("dialog[open]")`)

		recording := w.await(i, replay.EndLine)
		errors := linesOf(recording, replay.ErrorLine)
		if got := errors[0].ClientError(); len(errors) != 1 || got.Kind != fault.kind || !strings.Contains(got.Message, fault.message) || got.Stack == "" {
			t.Errorf("%d errors, the first %s", len(errors), errors[0].Raw)
		}
		if last := end(recording); last.Claim.Outcome != engine.Crashed || last.Tick != fault.endTick {
			t.Errorf("a %s fault ended in %s", fault.kind, last.Raw)
		}
	}
	p.Shoot(1)
	wantTurns(t, w.finish(3), 1)
}

func TestAFailureToLoadReportsItself(t *testing.T) {
	testenv.Slow(t)
	missing := func(w http.ResponseWriter, r *http.Request, _ http.Handler) { http.NotFound(w, r) }
	cutOff := func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		whole := httptest.NewRecorder()
		r.Header.Set("Accept-Encoding", "identity")
		server.ServeHTTP(whole, r)
		w.Header().Set("Content-Type", "application/wasm")
		_, _ = w.Write(whole.Body.Bytes()[:whole.Body.Len()/2])
		panic(http.ErrAbortHandler)
	}
	w := newWorld(t, browsertest.Phone)
	p := w.page
	p.AllowErrors(failedRequest)
	p.Inject(`if (location.search.includes("plain")) delete window.WebAssembly`)
	for i, failure := range []struct {
		address, cause string
		fault          networkFault
	}{
		{"rail?plain", "no WebAssembly", nil},
		{"rail", "status 404", only(".wasm", missing)},
		{"rail?seed=6", "cut off", only(".wasm", cutOff)},
		{"rail?seed=7", "", only("/controller.js", missing)},
	} {
		w.set(failure.fault)
		if i == 3 {
			clearHTTPCache(p)
		}
		w.open(failure.address).WaitText("#fault-title", "couldn’t load")
		if advice := p.Text("#fault-advice"); strings.Contains(advice, "connection") != (failure.fault != nil) {
			t.Errorf("for %q the advice is %q", failure.cause, advice)
		}
		recording := w.await(i, replay.ErrorLine)
		if got := recording.Lines[0].ClientError(); got.Kind != "load" || !strings.Contains(got.Message, failure.cause) {
			t.Errorf("want %q in %s", failure.cause, recording.Lines[0].Raw)
		}
		p.WaitText("#fault-reference", recording.Start.ID[:8])
	}
	w.set(nil)
	p.Click(`[data-do="reload"]`)
	waitForSeed(p, "7")
}
