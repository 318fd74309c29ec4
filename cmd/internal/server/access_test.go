package server_test

import (
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-chi/chi/v5"

	"github.com/tidemark-replay/tidemark/cmd/internal/server"
	"github.com/tidemark-replay/tidemark/cmd/internal/servertest"
	"github.com/tidemark-replay/tidemark/internal/httpapi/access"
)

// public is all that needs no token. A share link or a pass is its own secret.
var public = regexp.MustCompile(`^(GET|HEAD) /(|play/?|play/{game}/?|static/\*|(engine|host)/[^/]+|healthz|share/{token}.*|frames/{pass}/\*|` +
	`(version|offline)\.json|manifest\.webmanifest|(service-worker|recorder)\.js(\.map)?|recorder\.d\.ts)$` +
	`|^GET /api/v1/levels/{game}$|^(POST|OPTIONS) /api/v1/recordings$|^\w+ /dashboard/(static/\*|sign-in|sign-out)$`)

// changesNothing lists the routes that take a body only because it is too long for
// an address, and the one that stops a question's job.
var changesNothing = []string{"POST /dashboard/explore/job", "POST /dashboard/lab/check", "POST /dashboard/lab/playtest", "POST /dashboard/lab/tune", "POST /dashboard/open", "POST /dashboard/open/until", "POST /dashboard/open/test.go", "POST /dashboard/open/test.mjs"}

func signIn(t *testing.T, s *servertest.Server, token string) (cookie string) {
	t.Helper()
	response := s.Do(http.MethodGet, "/dashboard/sign-in?token="+url.QueryEscape(token), "", "")
	expect(t, "signing in", response, 303, "")
	cookie, _, _ = strings.Cut(response.Header.Get("Set-Cookie"), ";")
	return cookie
}

func TestEveryRouteIsGuarded(t *testing.T) {
	s := servertest.Start(t)
	recording := s.Play("marshfall", 1)
	s.Upload(recording)
	admin, reader := signIn(t, s, s.Token), signIn(t, s, s.ReadToken)
	parameter := regexp.MustCompile(`{[^}]*}|\*`)
	var guarded, changes int
	_ = chi.Walk(s.Router, func(method, pattern string, _ http.Handler, _ ...func(http.Handler) http.Handler) error {
		route, path := method+" "+pattern, parameter.ReplaceAllString(pattern, recording.Start.ID)
		if method == http.MethodConnect || method == http.MethodTrace { // no proxy passes these on
			return nil
		}
		anonymous := s.Do(method, path, "", "")
		if h := anonymous.Header; !strings.Contains(h.Get("Content-Security-Policy"), "default-src") || strings.Contains(h.Get("Content-Security-Policy"), "unsafe-inline") ||
			h.Get("X-Content-Type-Options") != "nosniff" || h.Get("Referrer-Policy") == "" {
			t.Errorf("%s has the headers %v", route, h)
		}
		if public.MatchString(route) {
			return nil
		}
		guarded++
		expect(t, route+" with no token", anonymous, 401, "")
		expect(t, route+" with a forged cookie", s.Do(method, path, "", "", "Cookie", "tidemark=9"+admin[len("tidemark="):]), 401, "")
		if method == http.MethodGet || method == http.MethodHead || slices.Contains(changesNothing, route) {
			if got := s.Do(method, path, s.ReadToken, "").Status; got == 401 || got == 403 || got >= 500 {
				t.Errorf("%s gave the read-only token %d", route, got)
			}
			return nil
		}
		changes++
		expect(t, route+" with the read-only token", s.Do(method, path, s.ReadToken, ""), 403, "read-only")
		expect(t, route+" with its cookie", s.Do(method, path, "", "", "Cookie", reader), 403, "read-only")
		if method != http.MethodOptions {
			expect(t, route+" from another site", s.Do(method, path, "", "", "Cookie", admin, "Sec-Fetch-Site", "same-site"), 403, "another site")
		}
		return nil
	})
	if t.Logf("%d guarded routes, of which %d are changes", guarded, changes); guarded < 40 || changes < 10 {
		t.Error("the walk missed a part of the router")
	}
}

func TestReplacingATokenEndsItsCookies(t *testing.T) {
	s := servertest.Start(t)
	admin, reader := signIn(t, s, s.Token), signIn(t, s, s.ReadToken)
	s.Restart()
	expect(t, "a cookie after a restart", s.Do(http.MethodGet, "/metrics", "", "", "Cookie", admin), 200, "")
	replaced := must(s.Tokens.Replace(t.Context(), access.Admin))
	expect(t, "the old token", s.Do(http.MethodGet, "/metrics", s.Token, ""), 401, "")
	expect(t, "its cookie", s.Do(http.MethodGet, "/metrics", "", "", "Cookie", admin), 401, "")
	expect(t, "the other token's cookie", s.Do(http.MethodGet, "/metrics", "", "", "Cookie", reader), 200, "")
	expect(t, "the new token", s.Do(http.MethodGet, "/metrics", replaced, ""), 200, "")

	s.Restart(func(c *server.Config) { c.Token = "a token & more" })
	expect(t, "a stored token when one is given", s.Do(http.MethodGet, "/metrics", replaced, ""), 401, "")
	signIn(t, s, "a token & more")
}

func TestTheCookieIsOutOfReach(t *testing.T) {
	s := servertest.Start(t)
	response := s.Do(http.MethodGet, "/dashboard/sign-in?token="+s.Token, "", "", "X-Forwarded-Proto", "https")
	cookie := must(http.ParseSetCookie(response.Header.Get("Set-Cookie")))
	if !cookie.HttpOnly || !cookie.Secure || cookie.SameSite != http.SameSiteLaxMode || strings.Contains(cookie.Value, s.Token) {
		t.Errorf("got %v", cookie)
	}
	refused := s.Do(http.MethodGet, "/dashboard/sign-in?token=mistyped", "", "")
	if response.Header.Get("Referrer-Policy") != "no-referrer" || refused.Header.Get("Referrer-Policy") != "strict-origin" {
		t.Error("a token may be passed on as a referrer")
	}
	expect(t, "signing out from another site", s.Do(http.MethodPost, "/dashboard/sign-out", "", "", "Sec-Fetch-Site", "cross-site"), 403, "")
	if out := s.Do(http.MethodPost, "/dashboard/sign-out", "", ""); must(http.ParseSetCookie(out.Header.Get("Set-Cookie"))).MaxAge >= 0 {
		t.Errorf("signing out gave %v", out.Header)
	}
}

func TestSigningInLeadsOnlyToTheDashboard(t *testing.T) {
	s := servertest.Start(t)
	for next, want := range map[string]string{
		"/dashboard/recordings?seed=1": "/dashboard/recordings?seed=1",
		"https://example.com/":         "/dashboard",
		"//example.com/dashboard/x":    "/dashboard/x",
		`/dashboard/../\example.com`:   "/dashboard",
		"/dashboard/%2e%2e//metrics":   "/dashboard",
	} {
		form := url.Values{"token": {s.Token}, "next": {next}}.Encode()
		if got := s.Do(http.MethodPost, "/dashboard/sign-in", "", form).Header.Get("Location"); got != s.BasePath()+want[1:] {
			t.Errorf("%s led to %s, want %s", next, got, want)
		}
	}
}

func TestWrongTokensAreLimitedForEachClient(t *testing.T) {
	s := servertest.Start(t, func(c *server.Config) { c.TrustedProxies = []string{"127.0.0.1"} })
	cookie := signIn(t, s, s.Token)
	from := func(client, path, token string, headers ...string) servertest.Response {
		return s.Do(http.MethodGet, path, token, "", append(headers, "X-Forwarded-For", client)...)
	}
	const guesser, colleague = "192.0.2.1", "192.0.2.2"
	for range 10 {
		expect(t, "the right token", from(guesser, "/api/v1/recordings/0", s.Token), 404, "")
		expect(t, "a wrong link", from(guesser, "/dashboard/sign-in?token=wrong", ""), 401, "token is wrong")
		expect(t, "a wrong token", from(guesser, "/metrics", "wrong"), 401, "")
	}
	for _, got := range []servertest.Response{from(guesser, "/metrics", s.Token), from(guesser, "/dashboard/sign-in?token="+s.Token, "")} {
		if expect(t, "past the limit", got, 429, "wrong tokens"); got.Header.Get("Retry-After") == "" {
			t.Error("no Retry-After")
		}
	}
	expect(t, "a cookie from the same address", from(guesser, "/metrics", "", "Cookie", cookie), 200, "")
	expect(t, "another client", from(colleague, "/metrics", s.Token), 200, "")
}
