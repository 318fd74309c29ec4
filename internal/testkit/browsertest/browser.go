// Package browsertest owns the driving of real browsers in tests.
//
// A test binary shares one Chromium, and each test gets a profile of its own in
// it. A test fails if its page logs an error, throws, or breaks its content
// security policy. Every name that ends in ".test" leads to 127.0.0.1, which
// gives a page that is not a secure context; no other name but localhost leads
// anywhere.
//
// TIDEMARK_CHROMIUM names the browser if it is not on the PATH, and
// TIDEMARK_SCREENSHOTS a folder for [Page.Screenshot].
package browsertest

import (
	"context"
	"os"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
)

// timeout bounds every wait. It is long because machines that run tests are
// often busy, and costs time only when a test fails.
const timeout = 90 * time.Second

// unusedFeatures would start processes for each profile that no test looks at,
// which costs as much as a short test does.
const unusedFeatures = "Translate,InitialWebUI,PreloadTopChromeWebUI,WebUIReloadButton,WebUIOmniboxPopup," +
	"WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,SpareRendererForSitePerProcess"

var shared struct {
	once sync.Once
	ctx  context.Context
	stop func()
	err  error
}

// Main runs the tests and then closes the browser. Call it from TestMain.
func Main(m *testing.M) {
	m.Run()
	if shared.stop != nil {
		shared.stop()
	}
}

func skipIfShort(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("browser tests do not run with -short")
	}
}

// Program returns the path of Chromium.
func Program(t testing.TB) string {
	t.Helper()
	skipIfShort(t)
	if path := os.Getenv("TIDEMARK_CHROMIUM"); path != "" {
		return path
	}
	return testenv.Program(t, "chromium", "chromium-browser", "google-chrome")
}

func chromium(t testing.TB) context.Context {
	t.Helper()
	path := Program(t)
	shared.once.Do(func() { shared.ctx, shared.stop, shared.err = launch(path) })
	if shared.err != nil {
		t.Fatalf("start %s: %v", path, shared.err)
	}
	return shared.ctx
}

func launch(path string) (ctx context.Context, stop func(), err error) {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path),
		chromedp.DisableGPU,
		chromedp.Flag("disable-features", unusedFeatures),
		chromedp.Flag("disable-audio-output", true),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"),
		// Chromium refuses to start as root with its sandbox on.
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
	)
	allocator, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, stopBrowser := chromedp.NewContext(allocator)
	return ctx, func() {
		// A browser that is asked to close removes its temporary files, and one that is killed does not.
		closing, cancel := context.WithTimeout(ctx, timeout)
		defer cancel()
		_ = chromedp.Cancel(closing)
		stopBrowser()
		stopAllocator()
	}, chromedp.Do(ctx)
}

// Until waits for done to report true, and fails the test if it never does.
func Until(t testing.TB, what string, done func() bool) {
	t.Helper()
	pause := 5 * time.Millisecond
	for deadline := time.Now().Add(timeout); !done(); pause = min(2*pause, 100*time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
		time.Sleep(pause)
	}
}
