package server_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/tidemark-replay/tidemark/cmd/internal/server"
	"github.com/tidemark-replay/tidemark/cmd/internal/servertest"
)

func TestTheDashboardNamesASiteThatMayNotUpload(t *testing.T) {
	s := servertest.Start(t, func(c *server.Config) { c.AllowOrigins = []string{"https://allowed.example"} })
	const notice = "tried to send recordings"
	for _, origin := range []string{"https://allowed.example", "*", "https://*.example", "https://a.example; rm x", "null", ""} {
		s.Do(http.MethodOptions, "/api/v1/recordings", "", "", "Origin", origin)
		if strings.Contains(s.Get("/dashboard/recordings"), notice) {
			t.Fatalf("the page tells of %q", origin)
		}
	}
	s.Do(http.MethodOptions, "/api/v1/recordings", "", "", "Origin", "http://localhost:8000")
	for _, path := range []string{"/dashboard", "/dashboard/recordings"} {
		if page := s.Get(path); !strings.Contains(page, notice) || !strings.Contains(page, "--allow-origin http://localhost:8000") {
			t.Errorf("%s does not tell of the site", path)
		}
	}
	if strings.Contains(s.Do(http.MethodGet, "/dashboard/recordings", s.ReadToken, "").Body, notice) {
		t.Error("a viewer is told, who can do nothing about it")
	}
}
