package pagegames

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/debugger"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
)

// attachToFrame connects to the fenced frame of a site's viewer, as the browser's developer tools do.
func (s *site) attachToFrame(p *browsertest.Page) context.Context {
	return browsertest.Run(p, "attach to the frame", func(ctx context.Context, _ *chromedp.Target) (context.Context, error) {
		targets, err := chromedp.Targets(ctx)
		for _, target := range targets {
			if strings.HasPrefix(target.URL, s.URL+"/frames/") {
				frame, detach := chromedp.NewContext(context.WithoutCancel(ctx), chromedp.WithTargetID(target.TargetID))
				s.t.Cleanup(detach)
				return frame, chromedp.Do(frame)
			}
		}
		return nil, errors.Join(err, errors.New("there is no such target"))
	})
}

func TestABreakpointStopsTheReplayedCode(t *testing.T) {
	testenv.Slow(t)
	s := publish(t, "counter", "testdata/counter")
	player := s.play(browsertest.Desktop, "")
	player.Wait(`game.frames > 5`)
	player.Keys("a")
	p := s.view(browsertest.Desktop, "/dashboard/recordings/"+s.finish(player).ID+"?tick=0")
	shownTick(p)

	frame := s.attachToFrame(p)
	pauses := chromedp.Events(frame, debugger.Paused)
	const countsPress = 15 // the line in the game's page, from 0
	must(chromedp.Call(frame, debugger.Enable, debugger.EnableParams{}))
	must(chromedp.Call(frame, debugger.SetBreakpointByURL, debugger.SetBreakpointByURLParams{URLRegex: `index\.html`, LineNumber: countsPress}))
	p.Keys(kb.End)
	p.WaitText(".trouble", "stopped in the debugger")
	for pause, err := range pauses {
		if err != nil {
			t.Fatal(err)
		}
		seen := must(chromedp.Call(frame, debugger.EvaluateOnCallFrame,
			debugger.EvaluateOnCallFrameParams{CallFrameID: pause.CallFrames[0].CallFrameID, Expression: `key + game.presses`}))
		wantText(t, string(seen.Result.Value), "a0")
		break
	}
	must(chromedp.Call(frame, debugger.Resume, debugger.ResumeParams{}))
	shownTick(p)
	p.WaitText(".figures", "as recorded so far")
	p.Wait(`document.querySelector(".trouble").hidden`)
}
