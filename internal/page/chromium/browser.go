// Package chromium owns the reruns of page games in a headless Chromium.
//
// Every request of the browser's goes to a proxy in this process, which has the build's files and
// refuses all else. Each rerun has a profile of its own, and a time and memory budget.
package chromium

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"sync"
	"time"

	"github.com/chromedp/chromedp"
)

// DefaultMemoryMB is the default of [Config.MemoryMB].
const DefaultMemoryMB = 1024

// idleTime is how long the browser stays open for another rerun.
const idleTime = time.Minute

// Config says which Chromium to use and how.
type Config struct {
	// Path names the program, or is "off". If it is empty, the PATH is searched.
	Path string
	// NoSandbox turns off Chromium's own sandbox, without which it runs as root.
	NoSandbox bool
	// MemoryMB is how much the browser's processes may hold together.
	MemoryMB uint16
	// StallTime replaces the 15 s for which a page may give no sign of life.
	StallTime time.Duration
}

// ErrNone is matched by the error that says why no Chromium is at hand.
var ErrNone = errors.New("page games are rerun in Chromium")

// Browser is a Chromium that starts when it is needed. It does one thing at a time.
type Browser struct {
	config Config

	// lock is held by whoever uses the fields below.
	lock    chan struct{}
	process *process
	idle    *time.Timer
}

// Find returns the browser of a configuration, which the caller must close. It starts nothing.
func Find(config Config) (*Browser, error) {
	if config.Path == "off" {
		return nil, fmt.Errorf("%w, which --chromium has turned off", ErrNone)
	}
	path, err := findProgram(config.Path)
	if err != nil {
		return nil, err
	} else if os.Geteuid() == 0 && !config.NoSandbox {
		return nil, fmt.Errorf("%w, whose sandbox does not start as root; run as another user, or add --chromium-no-sandbox", ErrNone)
	}
	config.Path, config.MemoryMB, config.StallTime = path, cmp.Or(config.MemoryMB, DefaultMemoryMB), cmp.Or(config.StallTime, 15*time.Second)
	return &Browser{config: config, lock: make(chan struct{}, 1)}, nil
}

func findProgram(named string) (string, error) {
	if named != "" {
		path, err := exec.LookPath(named)
		if err != nil {
			return "", fmt.Errorf("--chromium: %w", err)
		}
		return path, nil
	}
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome",
		"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome", `C:\Program Files\Google\Chrome\Application\chrome.exe`} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%w, and none is on the PATH; install it, or name it with --chromium", ErrNone)
}

// Close stops the browser, once what it is doing has ended.
func (b *Browser) Close() {
	b.lock <- struct{}{}
	defer func() { <-b.lock }()
	b.stop()
}

func (b *Browser) stop() {
	if b.process != nil {
		b.process.stop()
		b.process = nil
	}
}

// inTab gives work a tab in a new profile, whose requests go to a site. After any failure the
// browser is stopped, since that is the one sure way to end a page that hangs.
func (b *Browser) inTab(ctx context.Context, site site, work func(tab context.Context) error) (err error) {
	select {
	case b.lock <- struct{}{}:
		defer func() { <-b.lock }()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	if b.idle != nil {
		b.idle.Stop()
	}
	if b.process == nil || b.process.ctx.Err() != nil {
		b.stop()
		if b.process, err = launch(ctx, &b.config); err != nil {
			return fmt.Errorf("%s did not start: %w", b.config.Path, err)
		}
	}
	p := b.process
	p.proxy.site.Store(&site)
	ctx, cancel := context.WithCancelCause(ctx)
	var watching sync.WaitGroup
	watching.Go(func() { p.watchMemory(ctx, b.config.MemoryMB, cancel) })
	keep := context.AfterFunc(ctx, p.kill)

	tab, closeTab := chromedp.NewContext(p.ctx, chromedp.WithNewBrowserContext())
	err = work(tab)
	if !keep() {
		err = context.Cause(ctx)
	}
	cancel(nil)
	watching.Wait()
	if err != nil {
		p.kill()
	}
	closeTab()
	if err != nil {
		b.stop()
	} else {
		b.idle = time.AfterFunc(idleTime, b.Close)
	}
	return err
}

// process is a running Chromium with its proxy.
type process struct {
	ctx   context.Context
	proxy *proxy
	// kill ends the browser at once, and stop also waits for it and frees the rest.
	kill, stop func()
}

func launch(ctx context.Context, config *Config) (*process, error) {
	proxy, err := startProxy()
	if err != nil {
		return nil, err
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(config.Path),
		chromedp.Flag("no-sandbox", config.NoSandbox),
		// The server's own variables hold its secrets.
		chromedp.NoInheritEnv,
		chromedp.Env(inheritedEnv()...),
		chromedp.ProxyServer("http://"+proxy.address),
		chromedp.Flag("proxy-bypass-list", "<-loopback>"),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.Flag("webrtc-ip-handling-policy", "disable_non_proxied_udp"),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-audio-output", true),
		// A server has no GPU, so WebGL is done in software.
		chromedp.Flag("use-angle", "swiftshader"),
		chromedp.Flag("enable-unsafe-swiftshader", true),
		chromedp.Flag("disable-accelerated-2d-canvas", true),
		chromedp.Flag("disable-gpu-compositing", true),
		chromedp.Flag("js-flags", "--max-old-space-size="+strconv.Itoa(int(config.MemoryMB))),
		// This replaces a default that turns off site isolation. These features only start idle processes.
		chromedp.Flag("disable-features", "Translate,InitialWebUI,PreloadTopChromeWebUI,WebUIReloadButton,WebUIOmniboxPopup,"+
			"WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,SpareRendererForSitePerProcess"),
	)
	allocator, kill := context.WithCancel(context.Background())
	allocator, stopAllocator := chromedp.NewExecAllocator(allocator, options...)
	// A page that ends in mid-message is no fault of the server's.
	browser, stopBrowser := chromedp.NewContext(allocator, chromedp.WithErrorf(func(string, ...any) {}))
	p := &process{ctx: browser, proxy: proxy, kill: kill, stop: func() {
		stopBrowser()
		stopAllocator()
		kill()
		proxy.close()
	}}
	defer context.AfterFunc(ctx, kill)()
	if err := chromedp.Do(browser); err != nil {
		p.stop()
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	removeSingleton(browser)
	return p, nil
}

func inheritedEnv() (variables []string) {
	for _, name := range []string{"PATH", "HOME", "TMPDIR", "LANG", "LD_LIBRARY_PATH", "FONTCONFIG_PATH", "SYSTEMROOT", "TEMP", "LOCALAPPDATA"} {
		if value, set := os.LookupEnv(name); set {
			variables = append(variables, name+"="+value)
		}
	}
	return variables
}
