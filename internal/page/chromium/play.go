package chromium

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/tidemark-replay/tidemark/internal/page"
	"github.com/tidemark-replay/tidemark/internal/page/fence"
	"github.com/tidemark-replay/tidemark/replay"
)

// A Player is a bot that plays a page at random.
type Player struct {
	Seed uint64
	// Touch makes it a phone's player, and Latency is the most that one file is held back.
	Touch    bool
	Latency  time.Duration
	PlayTime time.Duration
}

// stayOnPage keeps a random click from leaving the page or opening a dialog that would stop it.
const stayOnPage = `addEventListener("click", (e) => e.target.closest?.("a[href]:not([href^='#'], [href^='javascript:'])") && e.preventDefault());
alert = () => {}; confirm = () => true; prompt = () => "bot"; open = () => null;`

// Play has a bot play one of a build's pages, which can reach nothing but its own files, and returns
// what the page recorded.
func (b *Browser) Play(ctx context.Context, build *page.Build, name string, player Player) ([]*replay.Recording, error) {
	server := &liveServer{build: build, latency: player.Latency, reported: make(chan struct{}, 1)}
	site := newSite(server.serve)
	err := b.inTab(ctx, site, func(tab context.Context) error {
		tab, cancel := context.WithTimeoutCause(tab, player.PlayTime+3*b.config.StallTime, page.Unplayable("the page stopped answering"))
		defer cancel()
		if err := play(tab, site.url("/"+name), player); tab.Err() == nil && err != nil {
			return err
		}
		select {
		case <-server.reported:
			return nil
		case <-tab.Done():
			return context.Cause(tab)
		}
	})
	server.mu.Lock()
	defer server.mu.Unlock()
	return slices.Clone(server.recordings), err
}

func play(tab context.Context, address string, player Player) error {
	width, height, screen := int64(1024), int64(720), []chromedp.EmulateViewportOption(nil)
	if player.Touch {
		width, height, screen = 390, 700, []chromedp.EmulateViewportOption{chromedp.EmulateMobile, chromedp.EmulateTouch}
	}
	if err := chromedp.Do(tab, chromedp.EmulateViewport(width, height, screen...)); err != nil {
		return err
	}
	if _, err := chromedp.Call(tab, cdppage.AddScriptToEvaluateOnNewDocument, cdppage.AddScriptToEvaluateOnNewDocumentParams{Source: stayOnPage}); err != nil {
		return err
	}
	if err := chromedp.Do(tab, chromedp.Navigate(address)); err != nil {
		return err
	}
	// With a page to go back to, a swipe could leave this one.
	if _, err := chromedp.Call(tab, cdppage.ResetNavigationHistory, cdp.Empty{}); err != nil {
		return err
	}
	random, resized := rand.New(rand.NewPCG(player.Seed, 0)), false
	for began := time.Now(); time.Since(began) < player.PlayTime; time.Sleep(time.Duration(random.IntN(60)) * time.Millisecond) {
		var err error
		switch {
		case !resized && time.Since(began) > player.PlayTime/2:
			resized, width, height = true, width-60, height-40
			err = chromedp.Do(tab, chromedp.EmulateViewport(width, height, screen...))
		case random.IntN(2) == 0:
			err = pressKey(tab, random)
		default:
			err = drag(tab, random, player.Touch, float64(width), float64(height))
		}
		if err != nil {
			return err
		}
	}
	// A report sends all that came before it.
	reference, err := chromedp.Run(tab, chromedp.Evaluate[string](`window.tidemark?.report("") ?? ""`))
	if err == nil && reference == "" {
		return page.Unplayable("the script is not running in it; the page may have gone to another address")
	}
	return err
}

var keys = []input.DispatchKeyEventParams{
	{Key: "ArrowLeft", Code: "ArrowLeft", WindowsVirtualKeyCode: 37}, {Key: "ArrowUp", Code: "ArrowUp", WindowsVirtualKeyCode: 38},
	{Key: "ArrowRight", Code: "ArrowRight", WindowsVirtualKeyCode: 39}, {Key: "ArrowDown", Code: "ArrowDown", WindowsVirtualKeyCode: 40},
	{Key: " ", Code: "Space", WindowsVirtualKeyCode: 32}, {Key: "Enter", Code: "Enter", WindowsVirtualKeyCode: 13},
	{Key: "w", Code: "KeyW", WindowsVirtualKeyCode: 87}, {Key: "a", Code: "KeyA", WindowsVirtualKeyCode: 65},
	{Key: "s", Code: "KeyS", WindowsVirtualKeyCode: 83}, {Key: "d", Code: "KeyD", WindowsVirtualKeyCode: 68},
}

func pressKey(tab context.Context, random *rand.Rand) error {
	key := keys[random.IntN(len(keys))]
	key.Type = input.DispatchKeyEventTypeKeyDown
	_, down := chromedp.Call(tab, input.DispatchKeyEvent, key)
	time.Sleep(time.Duration(random.IntN(120)) * time.Millisecond)
	key.Type = input.DispatchKeyEventTypeKeyUp
	_, up := chromedp.Call(tab, input.DispatchKeyEvent, key)
	return errors.Join(down, up)
}

// drag presses, moves and releases. Half of the time it does not move, which is a click.
func drag(tab context.Context, random *rand.Rand, touch bool, width, height float64) error {
	// Games keep their controls near the middle.
	anywhere := func(size float64) float64 { return size * (random.Float64() + random.Float64()) / 2 }
	x, y := anywhere(width), anywhere(height)
	stages := [][2]string{{"mousePressed", "touchStart"}, {"mouseMoved", "touchMove"}, {"mouseReleased", "touchEnd"}}
	if random.IntN(2) == 0 {
		stages = slices.Delete(stages, 1, 2)
	}
	for _, stage := range stages {
		if stage[0] == "mouseMoved" {
			x, y = anywhere(width), anywhere(height)
		}
		var err error
		if touch {
			_, err = chromedp.Call(tab, input.DispatchTouchEvent, input.DispatchTouchEventParams{
				Type: input.DispatchTouchEventType(stage[1]), TouchPoints: []*input.TouchPoint{{X: x, Y: y}}})
		} else {
			_, err = chromedp.Call(tab, input.DispatchMouseEvent, input.DispatchMouseEventParams{
				Type: input.DispatchMouseEventType(stage[0]), X: x, Y: y, Button: input.MouseButtonLeft, ClickCount: 1})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// liveServer stands for both the site of a game and the server that takes its recordings.
type liveServer struct {
	build    *page.Build
	latency  time.Duration
	reported chan struct{}

	mu         sync.Mutex
	recordings []*replay.Recording
}

func (s *liveServer) serve(w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodPost && r.URL.Path == "/api/v1/recordings" {
		s.take(w, r)
		return
	}
	name, _, _ := s.build.Find(r.URL.Path)
	content, err := s.build.Read(r.Context(), name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	if page.IsHTML(name) {
		// Of two attributes with one name, the first counts.
		content = bytes.ReplaceAll(content, []byte(`data-build=""`), []byte(`data-build="`+s.build.ID+`" data-url="/" data-button="off"`))
	}
	time.Sleep(rand.N(s.latency + 1))
	fence.Send(w, r, name, content)
}

func (s *liveServer) take(w http.ResponseWriter, r *http.Request) {
	upload, err := replay.ReadUpload(http.MaxBytesReader(w, r.Body, 4<<20))
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.IndexFunc(s.recordings, func(known *replay.Recording) bool { return known.Start.ID == upload.Start.ID })
	if i < 0 {
		i, s.recordings = len(s.recordings), append(s.recordings, &replay.Recording{Start: upload.Start})
	}
	recording := s.recordings[i]
	for _, line := range upload.Lines {
		if line.N == len(recording.Lines)+1 {
			recording.Lines = append(recording.Lines, line)
		}
		if line.Type == replay.ReportLine && len(s.reported) == 0 {
			s.reported <- struct{}{}
		}
	}
	fmt.Fprintf(w, `{"have":%d}`, len(recording.Lines))
}
