package chromium

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/chromedp"
)

// removeSingleton removes the temporary folder through which a second Chromium on the same profile
// would find this one. There is never a second, and a browser that is killed leaves the folder behind.
func removeSingleton(ctx context.Context) {
	command, err := chromedp.CallBrowser(ctx, browser.GetBrowserCommandLine, cdp.Empty{})
	if err != nil {
		return
	}
	for _, argument := range command.Arguments {
		profile, found := strings.CutPrefix(argument, "--user-data-dir=")
		if !found {
			continue
		}
		// Windows has no such link, and no such folder.
		if socket, err := os.Readlink(filepath.Join(profile, "SingletonSocket")); err == nil {
			folder := filepath.Dir(socket)
			for _, path := range []string{socket, filepath.Join(folder, "SingletonCookie"), folder} {
				_ = os.Remove(path) // what stays does no harm
			}
		}
	}
}
