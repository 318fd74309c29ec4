package server_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/tidemark-replay/tidemark/cmd/internal/server"
	"github.com/tidemark-replay/tidemark/cmd/internal/servertest"
	"github.com/tidemark-replay/tidemark/internal/team"
)

func signIn(t *testing.T, s *servertest.Server, token string) (cookie string) {
	t.Helper()
	response := s.Do(http.MethodGet, "/dashboard/sign-in?token="+url.QueryEscape(token), "", "")
	expect(t, "signing in", response, 303, "")
	cookie, _, _ = strings.Cut(response.Header.Get("Set-Cookie"), ";")
	return cookie
}

func TestReplacingATokenEndsItsCookies(t *testing.T) {
	s := servertest.Start(t)
	admin, reader := signIn(t, s, s.Token), signIn(t, s, s.ReadToken)
	s.Restart()
	expect(t, "a cookie after a restart", s.Do(http.MethodGet, "/metrics", "", "", "Cookie", admin), 200, "")
	replaced := must(s.Tokens.Replace(t.Context(), team.Admin))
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
	if from(guesser, "/metrics", s.Token).Body != from(guesser, "/metrics", "wrong").Body {
		t.Error("past the limit, the answer tells a right token from a wrong one")
	}
	expect(t, "a cookie from the same address", from(guesser, "/metrics", "", "Cookie", cookie), 200, "")
	expect(t, "another client", from(colleague, "/metrics", s.Token), 200, "")
}

func TestSigningOutEndsEveryCopyOfTheCookie(t *testing.T) {
	s := servertest.Start(t)
	cookie, other := signIn(t, s, s.Token), signIn(t, s, s.Token)
	expect(t, "signing out", s.Do(http.MethodPost, "/dashboard/sign-out", "", "", "Cookie", cookie), 303, "")
	expect(t, "a copy", s.Do(http.MethodGet, "/metrics", "", "", "Cookie", cookie), 401, "")
	expect(t, "another browser", s.Do(http.MethodGet, "/metrics", "", "", "Cookie", other), 200, "")
	s.Exec(`UPDATE sessions SET expires = expires - 2592000000`)
	expect(t, "after 30 days", s.Do(http.MethodGet, "/metrics", "", "", "Cookie", other), 401, "")
}
