package pagegames

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/tidemark-replay/tidemark/cmd/internal/cli"
	"github.com/tidemark-replay/tidemark/cmd/internal/server"
	"github.com/tidemark-replay/tidemark/cmd/internal/servertest"
	"github.com/tidemark-replay/tidemark/internal/page/chromium"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/replay"
)

// asProgram makes the test binary act as tidemark, which saves linking another.
const asProgram = "RUN_AS_TIDEMARK"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		os.Exit(cli.Main(os.Args[1:]))
	}
	browsertest.Main(m)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// copyWith copies a game's folder, and replaces one text in its page.
func copyWith(t testing.TB, folder, old, replacement string) string {
	t.Helper()
	const file = "index.html"
	copied := t.TempDir()
	if err := os.CopyFS(copied, os.DirFS(folder)); err != nil {
		t.Fatal(err)
	}
	text := string(must(os.ReadFile(filepath.Join(copied, file))))
	if !strings.Contains(text, old) {
		t.Fatalf("%s has no %q", file, old)
	}
	if err := os.WriteFile(filepath.Join(copied, file), []byte(strings.Replace(text, old, replacement, 1)), 0o644); err != nil {
		t.Fatal(err)
	}
	return copied
}

// site is a studio's page game on an origin of its own, beside a Tidemark server.
type site struct {
	*servertest.Server
	t testing.TB
	// origin serves the instrumented folder, out, over plain HTTP. A test may add routes to it.
	origin *http.ServeMux
	// The page is a secure context only at secureAddress.
	address, secureAddress string
	game, out, build       string
}

// withChromium lets a server rerun page games.
func withChromium(t testing.TB) servertest.Option {
	config := &chromium.Config{Path: browsertest.Program(t), NoSandbox: os.Geteuid() == 0}
	return func(c *server.Config) { c.Chromium = config }
}

func newSite(t testing.TB, game string, options ...servertest.Option) *site {
	t.Helper()
	s := &site{t: t, game: game, origin: http.NewServeMux(), out: filepath.Join(t.TempDir(), "out")}
	s.origin.Handle("/", http.FileServer(http.Dir(s.out)))
	s.origin.HandleFunc("/favicon.ico", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	origin := httptest.NewServer(s.origin)
	t.Cleanup(origin.Close)
	s.secureAddress, s.address = origin.URL, strings.Replace(origin.URL, "127.0.0.1", "games.test", 1)
	s.Server = servertest.Start(t, append(options, func(c *server.Config) { c.AllowOrigins = []string{s.address, s.secureAddress} })...)
	return s
}

// publish starts a server with Chromium, and deploys a folder beside it.
func publish(t testing.TB, game, folder string, flags ...string) *site {
	t.Helper()
	s := newSite(t, game, withChromium(t))
	s.deploy(folder, flags...)
	return s
}

// deploy instruments a folder, serves it and stores it.
func (s *site) deploy(folder string, flags ...string) {
	s.t.Helper()
	s.run(0, append([]string{"instrument", folder, "--game", s.game, "--url", s.URL, "--out", s.out}, flags...)...)
	var added struct{ Build string }
	if err := json.Unmarshal([]byte(s.run(0, "engine", "add", s.out, "--server", s.URL, "--json")), &added); err != nil {
		s.t.Fatal(err)
	}
	s.build = added.Build
}

// environment is that of a tidemark command.
func (s *site) environment() []string {
	return append(os.Environ(), asProgram+"=1", "TIDEMARK_TOKEN="+s.Token,
		"TIDEMARK_CHROMIUM_NO_SANDBOX="+strconv.FormatBool(os.Geteuid() == 0))
}

// run runs tidemark, and returns its standard output, or with status 2 its standard error.
func (s *site) run(status int, args ...string) string {
	s.t.Helper()
	var out, errors bytes.Buffer
	cmd := exec.CommandContext(s.t.Context(), must(os.Executable()), args...)
	cmd.Env, cmd.Stdout, cmd.Stderr = s.environment(), &out, &errors
	if _ = cmd.Run(); cmd.ProcessState.ExitCode() != status {
		s.t.Fatalf("tidemark %s: status %d, not %d\n%s%s", strings.Join(args, " "), cmd.ProcessState.ExitCode(), status, &out, &errors)
	} else if status == 2 {
		return errors.String()
	}
	return out.String()
}

// play opens the game in a new profile.
func (s *site) play(screen browsertest.Screen, query string) *browsertest.Page {
	s.t.Helper()
	p := browsertest.Open(s.t, screen)
	p.Go(s.address + "/" + query)
	return p
}

// reported returns the recording of a report, once that has its verdict.
func (s *site) reported(reference string) store.Summary {
	s.t.Helper()
	var id string
	browsertest.Until(s.t, "the report to arrive", func() bool {
		for _, found := range must(s.Store.List(s.t.Context(), store.Filter{IDPrefix: reference, Reported: true}, "", 1)).Recordings {
			id = found.ID
		}
		return id != ""
	})
	return s.Summary(id)
}

// finish reports and closes a page, so that its recording grows no more, and returns that.
func (s *site) finish(p *browsertest.Page) store.Summary {
	s.t.Helper()
	reference := browsertest.Eval[string](p, `tidemark.report("it looks wrong")`)
	browsertest.Until(s.t, "the report to arrive", func() bool {
		return len(must(s.Store.List(s.t.Context(), store.Filter{IDPrefix: reference, Reported: true}, "", 1)).Recordings) > 0
	})
	p.Close()
	return s.reported(reference)
}

func (s *site) text(id string) string { return s.Get("/api/v1/recordings/" + id) }

func wantVerdict(t testing.TB, r store.Summary, verdict replay.Verdict, sentence string) {
	t.Helper()
	if r.Verdict != verdict || !strings.Contains(r.Sentence, sentence) {
		t.Fatalf("the game is %s (%s), not %s (%s)", r.Verdict, r.Sentence, verdict, sentence)
	}
}

func wantText(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("there is no %q in:\n%.3000s", part, text)
		}
	}
}

// view opens a page of the dashboard, signed in.
func (s *site) view(screen browsertest.Screen, path string) *browsertest.Page {
	s.t.Helper()
	p := browsertest.Open(s.t, screen)
	p.Go(s.SignInURL(s.Token))
	p.Go(s.URL + path)
	return p
}

// shownTick waits until the viewer shows the tick of its playhead, and returns that.
func shownTick(p *browsertest.Page) int64 {
	p.Wait(`document.querySelector("#viewer").ariaBusy === "false" && document.querySelector("#viewer").dataset.tick === document.querySelector("#scrubber").value`)
	return browsertest.Eval[int64](p, `Number(document.querySelector("#viewer").dataset.tick)`)
}

func seek(p *browsertest.Page, tick int64) int64 {
	p.Do(`Object.assign(document.querySelector("#scrubber"), {value: %s}).dispatchEvent(new Event("input"))`, tick)
	return shownTick(p)
}
