package server

import (
	"testing"
)

func TestThePublicURLGetsTheBasePathOnce(t *testing.T) {
	for _, c := range []struct{ publicURL, basePath, want string }{
		{"", "/games/", ""},
		{"https://a.test/", "/", "https://a.test"},
		{"https://a.test", "/games/", "https://a.test/games"},
		{"https://a.test/games/", "/games/", "https://a.test/games"},
		{"http://games", "/games/", "http://games/games"},
		{"http://games/games", "/games/", "http://games/games"},
	} {
		if got := (&Config{PublicURL: c.publicURL, BasePath: c.basePath}).site(); got != c.want {
			t.Errorf("%q under %q gives %q, and should give %q", c.publicURL, c.basePath, got, c.want)
		}
	}
}
