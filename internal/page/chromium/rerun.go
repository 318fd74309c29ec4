package chromium

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/tidwall/gjson"

	"github.com/tidemark-replay/tidemark/internal/page"
	"github.com/tidemark-replay/tidemark/internal/page/fence"
	"github.com/tidemark-replay/tidemark/internal/page/scripts"
)

var _ page.Rerunner = (*Browser)(nil)

const buildFolder = "/build/"

// timeLimit lets a rerun take a minute, and half as long as the visit did.
func timeLimit(visit *page.Visit) time.Duration { return time.Minute + visit.Length()/2 }

// Rerun is [page.Rerunner.Rerun].
func (b *Browser) Rerun(ctx context.Context, build *page.Build, visit *page.Visit, until int64) (*page.Result, error) {
	if build.Digests[visit.Page()] == "" {
		return nil, page.Unplayable("build %.12s has no page %.80q", build.ID, visit.Page())
	}
	// A file that could not be read would pass for a difference in the game.
	var unread atomic.Pointer[error]
	files := page.Files{Digests: build.Digests, Content: func(ctx context.Context, digest string) ([]byte, error) {
		content, err := build.Content(ctx, digest)
		if err != nil && ctx.Err() == nil {
			unread.Store(&err)
		}
		return content, err
	}}
	site := newSite(func(w http.ResponseWriter, r *http.Request) {
		if name, inBuild := strings.CutPrefix(r.URL.Path, buildFolder); inBuild {
			fence.Serve(w, r, files, buildFolder, name)
			return
		}
		w.Header().Set("Content-Security-Policy", "frame-ancestors 'none', "+fence.ParentPolicy(buildFolder))
		fence.Send(w, r, "host.html", fmt.Appendf(nil, "<!doctype html><body><script>%s</script>", scripts.Host))
	})
	width, height := visit.Window()
	task, err := json.Marshal(map[string]any{
		"address": buildFolder + visit.Address(), "width": width, "height": height, "stallMs": b.config.StallTime.Milliseconds(),
		"task": map[string]any{"visit": visit.ForPlayer(build.ID), "check": map[string]any{"until": until}},
	})
	if err != nil {
		return nil, page.Unplayable("%v", err)
	}

	var result *page.Result
	err = b.inTab(ctx, site, func(tab context.Context) error {
		limit := timeLimit(visit)
		tab, cancel := context.WithTimeoutCause(tab, limit, page.Unplayable("it is over the time limit of %v", limit.Round(time.Second)))
		defer cancel()
		answer, err := rerunIn(tab, site.url("/"), task)
		switch {
		case tab.Err() != nil:
			return context.Cause(tab)
		case err != nil:
			return err
		case unread.Load() != nil:
			return fmt.Errorf("a file of build %.12s cannot be read: %w", build.ID, *unread.Load())
		case gjson.Get(answer, "type").Str != "found":
			return page.Unplayable("%.200s", gjson.Get(answer, "message").Str)
		}
		if result, err = page.ReadResult(visit, []byte(answer)); err == nil {
			result.Build = build.ID
		}
		return err
	})
	return result, err
}

func rerunIn(tab context.Context, host string, task []byte) (answer string, _ error) {
	if err := chromedp.Do(tab, chromedp.Navigate(host)); err != nil {
		return "", err
	}
	// As one string the task is data, however it is nested and whatever its keys are.
	quoted, _ := json.Marshal(string(task))
	return chromedp.Run(tab, chromedp.Evaluate[string]("rerun(JSON.parse("+string(quoted)+")).then(JSON.stringify)", chromedp.EvalAwaitPromise))
}
