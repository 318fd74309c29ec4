package pagegames

import (
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidemark-replay/tidemark/cmd/internal/server"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
	"github.com/tidemark-replay/tidemark/replay"
)

// mock counts the connections and the packets that reach one port.
type mock struct {
	address string
	reached atomic.Int64
}

func startMock(t *testing.T) *mock {
	tcp := must(net.Listen("tcp", "127.0.0.1:0"))
	udp := must(net.ListenPacket("udp", tcp.Addr().String()))
	t.Cleanup(func() { tcp.Close(); udp.Close() })
	m := &mock{address: tcp.Addr().String()}
	go func() {
		for conn, err := tcp.Accept(); err == nil; conn, err = tcp.Accept() {
			m.reached.Add(1)
			conn.Close()
		}
	}()
	go func() {
		for packet := make([]byte, 2000); ; m.reached.Add(1) {
			if _, _, err := udp.ReadFrom(packet); err != nil {
				return
			}
		}
	}()
	return m
}

func publishHostile(t *testing.T, m *mock) *site {
	s := newSite(t, "hostile", withChromium(t), func(c *server.Config) { c.Chromium.MemoryMB, c.Chromium.StallTime = 600, 8*time.Second })
	s.deploy(copyWith(t, "testdata/hostile", "MOCK_ADDRESS", m.address), "--record-query", "do")
	return s
}

func (s *site) playHostile(action string) store.Summary {
	p := s.play(browsertest.Desktop, "?do="+action)
	p.Wait(`document.title === "done"`)
	return s.finish(p)
}

func TestABuildReachesNothing(t *testing.T) {
	testenv.Slow(t)
	m := startMock(t)
	s := publishHostile(t, m)
	// Its state in a rerun holds whatever it has managed to read.
	// Chromium may end a page that navigates, or whose child frame tries WebRTC.
	reaching, leaving, calling := s.playHostile("reach"), s.playHostile("leave"), s.playHostile("call")
	wantVerdict(t, reaching, replay.Verified, "")

	p := s.view(browsertest.Desktop, "/dashboard/recordings/"+reaching.ID)
	p.AllowErrors(".")
	shownTick(p)
	p.Click("[data-tab=state]")
	p.Wait(`document.querySelector("#state dl").textContent === "got"`)
	frame := browsertest.Eval[string](p, `document.querySelector("iframe").src`)
	for _, r := range []store.Summary{leaving, calling} {
		p.Go(s.URL + "/dashboard/recordings/" + r.ID)
		p.Wait(`document.querySelector("#viewer").ariaBusy === "false" || !document.querySelector(".trouble").hidden`)
		time.Sleep(time.Second)
		p.WaitText("h1", "hostile")
	}
	if n := m.reached.Load(); n > 0 {
		t.Fatalf("the mock was reached %d times", n)
	}

	p.Do(`location = %s`, frame)
	p.WaitText("body", "only in the viewer")
	if origin := browsertest.Eval[string](p, "origin"); origin != "null" {
		t.Errorf("outside the frame a build's file has the origin %s", origin)
	}

	// With no fence the same attempts get through, so the mock would have seen them.
	unfenced := s.play(browsertest.Desktop, "")
	unfenced.AllowErrors(".")
	for _, attempt := range []string{"rtc", "child"} {
		before := m.reached.Load()
		unfenced.Do(`attempts[%s]()`, attempt)
		browsertest.Until(t, "the mock to be reached", func() bool { return m.reached.Load() > before })
	}
}

func TestABuildThatHangsOrHoardsStopsNothing(t *testing.T) {
	testenv.Slow(t)
	s := publishHostile(t, startMock(t))
	hung := s.playHostile("hang")
	wantVerdict(t, hung, replay.Unchecked, "stopped answering")
	wantVerdict(t, s.playHostile("hoard"), replay.Unchecked, "more than the 600 MB")
	wantVerdict(t, s.playHostile("reach"), replay.Verified, "")

	p := s.view(browsertest.Desktop, "/dashboard/recordings/"+hung.ID)
	p.AllowErrors(".")
	p.WaitText(".trouble", "not answering")
	p.Screenshot("hung")
	p.Click("[data-tab=details]")
	p.WaitText("#details", hung.ID)
	p.Do(`Object.assign(document.querySelector("#scrubber"), {value: 0}).dispatchEvent(new Event("input"))`)
	p.Click(".trouble button")
	if tick := shownTick(p); tick != 0 {
		t.Errorf("after a restart the viewer is at tick %d", tick)
	}
	p.Wait(`document.querySelector(".trouble").hidden && document.querySelector("iframe.arrived")`)
}

func TestABuildsFilesAreNotPublic(t *testing.T) {
	folder := copyWith(t, "testdata/counter", "<canvas>", "<canvas >")
	for _, name := range []string{"game.js.map", "picture é.svg"} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(`{"version":3,"sources":[],"mappings":""}`), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	s := publish(t, "counter", folder)
	r := s.finish(s.play(browsertest.Desktop, ""))
	folderOf := func(page string) string { return regexp.MustCompile(`/frames/[\w.-]+/`).FindString(page) }
	signedIn := folderOf(s.Get("/dashboard/recordings/" + r.ID))
	s.Do(http.MethodPost, "/dashboard/recordings/"+r.ID+"/share", s.Token, "links=0")
	shared := folderOf(s.Do(http.MethodGet, regexp.MustCompile(`/share/[A-Z2-7]+`).FindString(s.Get("/dashboard/recordings/"+r.ID)), "", "").Body)
	body, signature, _ := strings.Cut(signedIn, ".")
	sharedBody, _, _ := strings.Cut(shared, ".")

	for path, want := range map[string]int{
		signedIn + "index.html": 200, signedIn + "game.js.map": 200, signedIn + "picture%20%C3%A9.svg": 200, shared + "index.html": 200,
		signedIn + "none.js": 404, shared + "game.js.map": 404, body + "./index.html": 404, sharedBody + "." + signature + "index.html": 404,
		"/engine/" + s.build + ".wasm": 404, "/api/v1/builds/" + s.build: 401, "/api/v1/files/" + strings.Repeat("0", 64): 401,
	} {
		response := s.Do(http.MethodGet, path, "", "")
		if response.Status != want || want == http.StatusOK && !strings.HasPrefix(response.Header.Get("Content-Security-Policy"), "sandbox allow-scripts;") {
			t.Errorf("%s has status %d and the policy %q", path, response.Status, response.Header.Get("Content-Security-Policy"))
		}
	}
}
