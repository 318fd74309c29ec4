package pagegames

import (
	"bytes"
	"compress/gzip"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/profiler"
	"github.com/chromedp/cdproto/runtime"

	"github.com/tidemark-replay/tidemark/internal/page"
	"github.com/tidemark-replay/tidemark/internal/page/chromium"
	"github.com/tidemark-replay/tidemark/internal/page/scripts"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/exampletest"
	"github.com/tidemark-replay/tidemark/replay"
)

const (
	maxScriptBytes = 20_000
	frameLength    = time.Second / 60
)

func gzipped(text string) float64 {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	must(w.Write([]byte(text)))
	w.Close()
	return float64(packed.Len())
}

func TestTheScriptIsSmall(t *testing.T) {
	if size := gzipped(string(scripts.Recording)); size > maxScriptBytes {
		t.Errorf("it is %.0f bytes gzipped", size)
	}
}

// sweep moves the mouse 60 times a second along a path that never repeats, and starts a new game
// when one is over. It returns how many moves it made.
func sweep(p *browsertest.Page, length time.Duration) (moves int) {
	ticks := time.NewTicker(frameLength)
	defer ticks.Stop()
	for began := time.Now(); time.Since(began) < length; moves++ {
		s := (<-ticks.C).Sub(began).Seconds()
		p.Move(browsertest.Point{X: 720 + 400*math.Sin(2.1*s) + 150*math.Sin(5.3*s), Y: 600 + 120*math.Sin(1.7*s) + 40*math.Sin(7.9*s)})
		if moves%60 == 0 {
			p.Hold("Enter", 13, 0)
		}
	}
	return moves
}

// visit returns all that a page has recorded.
func (s *site) visit(p *browsertest.Page) *page.Visit {
	last := must(page.InStore(s.Store)(s.t.Context(), s.finish(p).ID))
	return must(page.LoadVisit(s.t.Context(), last, page.InStore(s.Store)))
}

// BenchmarkBytes records a minute of Starfall with the script and, at the same time, with rrweb. That
// takes 4 pictures of the canvas a second, as WebP of quality 0.4. It runs in a world of its own, so
// that neither records the other.
func BenchmarkBytes(b *testing.B) {
	s := newSite(b, "starfall")
	s.deploy(exampletest.Folder(b, "starfall"))
	for b.Loop() {
		p := s.play(browsertest.Desktop, "")
		frame := browsertest.Call(p, cdppage.GetFrameTree, cdp.Empty{}).FrameTree.Frame.ID
		world := browsertest.Call(p, cdppage.CreateIsolatedWorld, cdppage.CreateIsolatedWorldParams{FrameID: frame}).ExecutionContextID
		inWorld := func(code string) string {
			answer := browsertest.Call(p, runtime.Evaluate, runtime.EvaluateParams{Expression: code, ContextID: world})
			if answer.ExceptionDetails != nil {
				b.Fatal(answer.ExceptionDetails.Exception.Description)
			}
			return string(answer.Result.Value)
		}
		inWorld(string(must(os.ReadFile(filepath.Join(nodeModule(b, "rrweb"), "umd/rrweb.min.js")))) + `
			;var events = [];
			void rrweb.record({emit: (event) => events.push(event), recordCanvas: true, sampling: {canvas: 4}, dataURLOptions: {type: "image/webp", quality: 0.4}})`)
		moves := sweep(p, time.Minute)
		theirs := strings.ReplaceAll(inWorld(`JSON.stringify(events)`), `\"`, `"`)
		var ours strings.Builder
		visit := s.visit(p)
		must(visit.WriteTo(&ours))
		b.ReportMetric(float64(ours.Len())/1000, "plain-KB")
		b.ReportMetric(gzipped(ours.String())/1000, "gzip-KB")
		b.ReportMetric(gzipped(theirs)/1000, "rrweb-KB")
		b.ReportMetric(float64(strings.Count(theirs, "image/webp")), "rrweb-pictures")
		b.ReportMetric(float64(moves), "moves")
		b.ReportMetric(float64(visit.Steps()), "steps")
		b.ReportMetric(float64(len(visit.Recordings)), "games")
	}
	b.ReportMetric(gzipped(string(scripts.Recording))/1000, "script-KB")
}

// BenchmarkFrame gives the share of each 16.7 ms that the script takes in Starfall, in or between
// frames, at full speed and with the processor slowed four times.
func BenchmarkFrame(b *testing.B) {
	const length = 15 * time.Second
	s := newSite(b, "starfall")
	s.deploy(exampletest.Folder(b, "starfall"))
	for b.Loop() {
		p := s.play(browsertest.Desktop, "")
		browsertest.Call(p, profiler.Enable, cdp.Empty{})
		sweep(p, length)
		for unit, rate := range map[string]float64{"%": 1, "slowed-%": 4} {
			browsertest.Call(p, emulation.SetCPUThrottlingRate, emulation.SetCPUThrottlingRateParams{Rate: rate})
			browsertest.Call(p, profiler.Start, cdp.Empty{})
			sweep(p, length)
			b.ReportMetric(100*scriptShare(browsertest.Call(p, profiler.Stop, cdp.Empty{}).Profile), unit)
		}
		p.Close()
	}
}

// scriptShare returns the share of a profile's time in the script, and in the browser's functions that it calls.
func scriptShare(profile *profiler.Profile) float64 {
	isOurs := map[int64]bool{}
	for _, node := range profile.Nodes {
		if node.CallFrame.URL != "" {
			isOurs[node.ID] = strings.HasSuffix(node.CallFrame.URL, page.ScriptName)
		}
		for _, child := range node.Children {
			isOurs[child] = isOurs[node.ID]
		}
	}
	var microseconds int64
	for i, id := range profile.Samples {
		if isOurs[id] {
			microseconds += profile.TimeDeltas[i]
		}
	}
	return float64(microseconds) / (profile.EndTime - profile.StartTime)
}

// BenchmarkRerun gives how many times faster than a minute's play its rerun is, with the start of the browser.
// Bricks is played by the bot of "engine check", whose browser has WebGL.
func BenchmarkRerun(b *testing.B) {
	config := chromium.Config{Path: browsertest.Program(b), NoSandbox: os.Geteuid() == 0}
	for game, folder := range map[string]string{"starfall": exampletest.Folder(b, "starfall"), "bricks": buildBricks(b)} {
		s := newSite(b, game)
		s.deploy(folder)
		build, browser := must(page.Stored(b.Context(), s.Store, s.build)), must(chromium.Find(config))
		var visit *page.Visit
		if game == "starfall" {
			p := s.play(browsertest.Desktop, "")
			sweep(p, time.Minute)
			visit = s.visit(p)
		} else {
			games := must(browser.Play(b.Context(), build, "index.html", chromium.Player{PlayTime: time.Minute}))
			visit = must(page.LoadVisit(b.Context(), games[len(games)-1], page.InList(games)))
			wantText(b, visit.Recordings[0].Lines[0].Raw, `.webgl",0,true]`)
		}
		b.Run(game, func(b *testing.B) {
			for b.Loop() {
				browser.Close()
				result := must(browser.Rerun(b.Context(), build, visit, replay.MaxTick))
				wantVerdict(b, store.Summary{Judgement: store.Judgement{Verdict: result.Verdict, Sentence: result.Sentence}}, replay.Verified, "")
			}
			b.ReportMetric(visit.Length().Seconds()*float64(b.N)/b.Elapsed().Seconds(), "times")
			b.ReportMetric(float64(visit.Steps()), "steps")
		})
		browser.Close()
	}
}
