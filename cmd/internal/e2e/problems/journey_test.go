package problems

import (
	"bytes"
	"io"
	"mime"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/tidemark-replay/tidemark/internal/problem"
	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
)

func TestFromTheReportButtonToAGoTest(t *testing.T) {
	testenv.Slow(t)
	s := start(t)
	player := browsertest.Open(t, browsertest.Phone)
	player.OpenGame(s.URL + "/play/marshfall?seed=42")
	player.Shoot(3)
	player.Click(`[data-do="pause"]`)
	player.Click(`dialog[open] [data-do="report"]`)
	player.Type("#report-text", "these should have popped")
	player.Click(`#report-form [type="submit"]`)
	player.WaitText("#report-status", "Sent")
	reference := player.Text("#report-reference")
	player.Close()
	s.WaitIdle()
	report, err := problem.NewInbox(s.Store).Report(t.Context(), 1)
	if err != nil || report.Tick == 0 {
		t.Fatalf("got the report %+v and the error %v", report, err)
	}

	p := s.signIn(browsertest.Desktop, s.Token)
	p.WaitText("#reports", "these should have popped")
	p.WaitText("#reports", reference)
	p.Wait(`document.querySelector("#reports img").naturalWidth > 100`)
	p.Click("#reports .row-link")
	p.WaitText("h1", reference)
	p.WaitVisible(".still .piece")
	p.Screenshot("report-played")
	p.Click("#start button")
	p.WaitText("h1", "these should have popped")
	problemURL := browsertest.Eval[string](p, "location.href")

	p.Click("#open-viewer")
	p.Wait(`document.querySelector("#viewer").dataset.tick === %s`, strconv.FormatInt(report.Tick, 10))
	p.WaitVisible(".capture img")

	p.Go(problemURL)
	download := browsertest.Eval[[2]string](p,
		`fetch(document.querySelector("#go-test").href).then(async (r) => [r.headers.get("Content-Disposition"), await r.text()])`)
	_, disposition, err := mime.ParseMediaType(download[0])
	if err != nil || !strings.HasSuffix(disposition["filename"], "_test.go") || strings.Count(download[1], `"action":"fire"`) != 3 {
		t.Fatalf("want a test of three shots, got %q", download)
	}
	file := filepath.Join(t.TempDir(), disposition["filename"])
	if err := os.WriteFile(file, []byte(download[1]), 0o600); err != nil {
		t.Fatal(err)
	}
	goTest := exec.CommandContext(t.Context(), "go", "test", "-v", "-vet=off", file)
	goTest.Dir = testenv.Root(t)
	if output, err := goTest.CombinedOutput(); err != nil || !bytes.Contains(output, []byte("--- PASS")) {
		t.Errorf("the downloaded test: %v\n%s", err, output)
	}
}

// breakModule returns the address of the site behind a proxy that sends only a part of
// the engine module. It either drops the connection there or ends the answer properly.
func breakModule(t *testing.T, s *site, share float64, drop bool) string {
	target, err := url.Parse(s.URL)
	if err != nil {
		t.Fatal(err)
	}
	rest := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: target.Scheme, Host: target.Host})
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasSuffix(r.URL.Path, ".wasm") {
			rest.ServeHTTP(w, r)
			return
		}
		module := s.Builds.Module
		w.Header().Set("Content-Type", "application/wasm")
		if drop {
			w.Header().Set("Content-Length", strconv.Itoa(len(module)))
		}
		_, _ = io.CopyN(w, bytes.NewReader(module), int64(share*float64(len(module))))
	}))
	t.Cleanup(proxy.Close)
	return proxy.URL + target.Path
}

func TestACutOffModuleIsAProblemInTheInbox(t *testing.T) {
	testenv.Slow(t)
	const title = "The engine module’s download failed or was cut off"
	s := start(t)
	for game, address := range map[string]string{"marshfall": breakModule(t, s, 0.1, true), "rail": breakModule(t, s, 0.9, false)} {
		player := browsertest.Open(t, browsertest.Phone)
		player.AllowErrors(`\.wasm|WebAssembly`)
		player.Go(address + "/play/" + game)
		player.WaitText("#fault-title", "couldn’t load")
		browsertest.Until(t, "the failure is in the inbox", func() bool {
			return strings.Contains(s.Get("/dashboard?game="+game), "/dashboard/problems/")
		})
		player.Close()
	}
	p := s.signIn(browsertest.Desktop, s.Token)
	if got := browsertest.Eval[[]string](p, `[...document.querySelectorAll(".problems .row-link")].map((a) => a.textContent)`); len(got) != 1 || got[0] != title {
		t.Fatalf("want the one problem %q, got %q", title, got)
	}
	p.Click(".problems .row-link")
	p.WaitText(".subject", "Load failure")
	p.WaitText(".headline > :nth-child(2) dd", "2")
	p.Screenshot("problem-load")
}
