package fence

import (
	"slices"

	"github.com/tidemark-replay/tidemark/internal/page"
)

// relocator rewrites the markup and styles of a folder that is served under another path than the
// one it was made for. The player does the same for the addresses that scripts use.
type relocator struct {
	files  page.Files
	folder string
}

func (r relocator) address(address string) string {
	if u := page.AbsolutePath(address); u != nil {
		if name, _, found := r.files.Find(u.Path); found {
			u.Path, u.RawPath = r.folder+name, ""
			return u.String()
		}
	}
	return address
}

func (r relocator) css(text string) string { return page.StyleAddresses(text, r.address) }

func (r relocator) html(content []byte) (changed []byte) {
	for t := range page.Tokens(content) {
		t.Addresses(r.address)
		switch {
		case t.Opens("meta") && slices.Contains([]string{"content-security-policy", "refresh"}, t.Value("http-equiv")):
			// The page's own policy is written for its own origin, and would stop the player.
			continue
		case t.Opens("img", "script", "link", "audio", "video"):
			// Without CORS an image would taint a canvas, and a script would hide its errors.
			t.Set("crossorigin", "anonymous")
			t.Remove("loading")
			t.Remove("autoplay")
			t.Remove("integrity")
		}
		changed = append(changed, t.Text...)
	}
	return changed
}
