package chromium

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/systeminfo"
	"github.com/chromedp/chromedp"

	"github.com/tidemark-replay/tidemark/internal/page"
)

const memoryInterval = 200 * time.Millisecond

// watchMemory calls stop if the browser goes over its budget before ctx ends. Only Linux tells what
// a process holds; elsewhere the limit on JavaScript's heap is the only one.
func (p *process) watchMemory(ctx context.Context, budgetMB uint16, stop context.CancelCauseFunc) {
	browser, cancel := context.WithCancel(p.ctx)
	defer cancel()
	defer context.AfterFunc(ctx, cancel)()
	for ticks := time.Tick(memoryInterval); ; {
		select {
		case <-ticks:
		case <-browser.Done():
			return
		}
		listed, err := chromedp.CallBrowser(browser, systeminfo.GetProcessInfo, cdp.Empty{})
		if err != nil {
			continue
		}
		var bytes int64
		for _, info := range listed.ProcessInfo {
			bytes += privateBytes(info.ID)
		}
		if bytes > int64(budgetMB)<<20 {
			stop(page.Unplayable("it took more than the %d MB that --chromium-memory allows", budgetMB))
			return
		}
	}
}

// privateBytes returns a process's resident memory without what it shares, or 0 if that is not known.
func privateBytes(pid int64) int64 {
	var size, resident, shared int64
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid))
	_, _ = fmt.Sscan(string(text), &size, &resident, &shared) // they stay 0
	return (resident - shared) * int64(os.Getpagesize())
}
