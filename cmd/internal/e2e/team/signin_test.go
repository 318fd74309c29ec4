package team

import (
	"encoding/json"
	"maps"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/oauth2-proxy/mockoidc"

	"github.com/tidemark-replay/tidemark/cmd/internal/server"
	"github.com/tidemark-replay/tidemark/cmd/internal/servertest"
)

// account is someone at the provider: what their ID token says beyond a sound one of
// member@example.com, and under "userinfo" what the provider tells when it is asked.
type account map[string]any

func (account) ID() string { return "1" }

func (a account) Userinfo([]string) ([]byte, error) { return json.Marshal(a["userinfo"]) }

func (a account) Claims(_ []string, base *mockoidc.IDTokenClaims) (jwt.Claims, error) {
	claims := jwt.MapClaims{"email": "member@example.com", "email_verified": true, "name": "A <b>member</b>"}
	err := json.Unmarshal(must(json.Marshal(base)), &claims)
	maps.Copy(claims, a)
	return claims, err
}

func signOn(s *site, p servertest.Provider, a account) servertest.Response {
	p.QueueUser(a)
	callback, cookie := s.VisitProvider("/dashboard/builds")
	return s.as(cookie, callback)
}

func TestSingleSignOnAdmitsAVerifiedAddressInADomain(t *testing.T) {
	p := servertest.StartProvider(t)
	s := start(t, p.Option)
	s.invite("Lead@Example.com", "developer")
	for name, a := range map[string]account{
		"a newcomer":              {},
		"the same, in other case": {"email": "MEMBER@example.COM"},
		"an invited one":          {"email": "lead@example.com", "name": "The lead"},
		"verified as a text":      {"email_verified": "true"},
		"a verified domain":       {"email_verified": nil, "xms_edov": true},
		"a thin token":            {"email": nil, "userinfo": account{"sub": "1", "email": "member@example.com", "email_verified": true}},
	} {
		got := signOn(s, p, a)
		equal(t, name, got.Header.Get("Location"), s.BasePath()+"dashboard/builds")
		equal(t, name+", afterwards", s.as(got.Cookie(), "/dashboard").Status, 200)
		equal(t, name+", as a developer", s.as(got.Cookie(), "/dashboard/alerts").Status == 200, name == "an invited one")
	}
	equal(t, "people", s.count(`SELECT COUNT(*) FROM people`), 2)
	if page := s.Get("/dashboard/people"); strings.Contains(page, "<b>member</b>") || !strings.Contains(page, "The lead") {
		t.Error("the names are not shown as text")
	}
	has(t, "the log", s.Get("/dashboard/audit"), "member@example.com</b> joined through single sign-on as viewer")
}

func TestSingleSignOnRefusesAllElseInTheSameWords(t *testing.T) {
	p := servertest.StartProvider(t)
	s := start(t, p.Option)
	s.invite("contractor@elsewhere.test", "admin")
	s.invite("leaver@example.com", "admin")
	s.invite("kim@example.com", "admin")
	s.send("", 303, "/dashboard/people/remove", "email", "leaver@example.com")
	pages := map[string]bool{}
	for name, a := range map[string]account{
		"a wrong nonce":           {"nonce": "another"},
		"no nonce":                {"nonce": nil},
		"a wrong audience":        {"aud": "another client"},
		"a wrong issuer":          {"iss": "https://elsewhere.test"},
		"an expired token":        {"exp": time.Now().Add(-time.Hour).Unix()},
		"a wrong domain":          {"email": "member@elsewhere.test"},
		"an invited outsider":     {"email": "contractor@elsewhere.test"},
		"a longer domain":         {"email": "member@notexample.com"},
		"a domain in the name":    {"email": "member@example.com@elsewhere.test"},
		"an unverified address":   {"email_verified": false, "xms_edov": true},
		"an unverified admin":     {"email": "kim@example.com", "email_verified": "false"},
		"no word on the address":  {"email_verified": nil, "userinfo": account{"sub": "1", "email": "member@example.com"}},
		"another subject's info":  {"email": nil, "userinfo": account{"sub": "2", "email": "member@example.com", "email_verified": true}},
		"someone who was removed": {"email": "leaver@example.com"},
	} {
		got := signOn(s, p, a)
		equal(t, name, []int{got.Status, s.as(got.Cookie(), "/dashboard").Status}, []int{401, 401})
		pages[got.Body] = true
	}
	equal(t, "different answers", len(pages), 1)
	equal(t, "people", s.count(`SELECT COUNT(*) FROM people`), 3)

	callback, cookie := s.VisitProvider("")
	_, otherCookie := s.VisitProvider("")
	equal(t, "a wrong state", s.as(cookie, regexp.MustCompile(`state=\w+`).ReplaceAllString(callback, "state=X")).Status, 401)
	equal(t, "no state", s.as("", regexp.MustCompile(`state=\w+`).ReplaceAllString(callback, "state=")).Status, 401)
	equal(t, "another browser's", s.as(otherCookie, callback).Status, 401)
	equal(t, "its own", s.as(cookie, callback).Status, 303)
	equal(t, "the same again", s.as(cookie, callback).Status, 401)
	equal(t, "a letter that only folds to an admin's", s.as(signOn(s, p, account{"email": "\u212aim@example.com"}).Cookie(), "/dashboard/people").Status, 403)
}

func TestAServerStartsWhileItsProviderIsDown(t *testing.T) {
	p := servertest.StartProvider(t)
	must(0, p.Server.Close())
	s := start(t, p.Option)
	got := s.as("", "/dashboard/sign-in/oidc")
	equal(t, "status", got.Status, 502)
	has(t, "the page", got.Body, "cannot be reached", `name="token"`)

	config := s.Config
	config.OIDC.Domains = nil
	if _, err := server.Open(t.Context(), config); err == nil || !strings.Contains(err.Error(), "--oidc-domain") {
		t.Errorf("with no domain: %v", err)
	}
}

func TestAPersonalLinkWorksOnceAndNotLate(t *testing.T) {
	s := start(t)
	link := s.invite(" A designer <Designer@example.com> ", "designer")
	opened := s.as("", "/dashboard/sign-in?link="+link)
	equal(t, "the page, beside a made-up link's", strings.ReplaceAll(opened.Body, link, "X"), s.as("", "/dashboard/sign-in?link=X").Body)
	equal(t, "the cookie from only opening it", opened.Cookie(), "")

	var admitted atomic.Int32
	var clicks sync.WaitGroup
	for range 4 {
		clicks.Go(func() {
			if got := s.useLink(link); got.Status == 303 && strings.Contains(s.as(got.Cookie(), "/dashboard").Body, "You are A designer") {
				admitted.Add(1)
			}
		})
	}
	clicks.Wait()
	equal(t, "sessions from four uses at once", admitted.Load(), 1)

	replaced, removed := s.invite("other@example.com", "viewer"), s.invite("leaver@example.com", "viewer")
	expired := s.invite("other@example.com", "viewer")
	s.send("", 303, "/dashboard/people/remove", "email", "leaver@example.com")
	s.Exec(`UPDATE people SET link_expires = link_expires - 604800000 WHERE link <> ''`)
	unknown := s.useLink("UNKNOWN")
	for name, link := range map[string]string{"reused": link, "replaced": replaced, "removed": removed, "expired": expired} {
		got := s.useLink(link)
		equal(t, name, []any{got.Status, got.Body, got.Cookie()}, []any{401, unknown.Body, ""})
	}

	sound := s.invite("other@example.com", "viewer")
	for range 12 {
		s.useLink("GUESS")
	}
	equal(t, "a sound link after 20 wrong ones", s.useLink(sound).Status, 429)
	s.Restart()
	equal(t, "that link later", s.useLink(sound).Status, 303)
}

func TestARoleAndARemovalHoldAtOnceOnEveryServer(t *testing.T) {
	s := start(t)
	other := start(t, func(c *server.Config) { c.DB = s.Config.DB })
	cookie := s.join("member@example.com", "viewer")
	equal(t, "as a viewer", other.as(cookie, "/dashboard/alerts").Status, 403)
	s.send("", 303, "/dashboard/people/role", "email", "member@example.com", "role", "developer")
	equal(t, "as a developer", other.as(cookie, "/dashboard/alerts").Status, 200)
	s.send("", 303, "/dashboard/people/remove", "email", "member@example.com")
	s.send("", 303, "/dashboard/people/remove", "email", "member@example.com")
	equal(t, "once removed", other.as(cookie, "/dashboard").Status, 401)
	s.invite("member@example.com", "admin")
	equal(t, "the old session after a new invitation", other.as(cookie, "/dashboard").Status, 401)
	has(t, "the log", s.Get("/dashboard/audit?topic=access"), "the full token</b> invited member@example.com as viewer",
		"changed member@example.com from viewer to developer", "removed member@example.com", "signed in with a personal link")
	has(t, "a wrong address", s.send("", 400, "/dashboard/people", "email", "nobody", "role", "viewer").Body, "is not an email address", `value="nobody"`)
}

func TestANamedTokenIsStoredHashedAndRevokedAlone(t *testing.T) {
	s := start(t)
	create := func(name string) string {
		return shownSecret.FindStringSubmatch(s.send("", 200, "/dashboard/tokens", "name", name, "role", "developer").Body)[1]
	}
	ci, other := create("ci"), create("other")
	has(t, "the same name", s.send("", 400, "/dashboard/tokens", "name", " CI ", "role", "admin").Body, "already")
	has(t, "the list", s.Get("/dashboard/tokens"), "last used: never", "!"+ci)
	equal(t, "rows that hold it", s.count(`SELECT COUNT(*) FROM tokens WHERE secret LIKE '%`+strings.TrimPrefix(ci, "tidemark_")+`%'`), 0)
	cookie := s.as("", "/dashboard/sign-in?token="+ci).Cookie()
	equal(t, "used tokens", s.count(`SELECT COUNT(*) FROM tokens WHERE used > 0`), 1)
	equal(t, "its session", s.as(cookie, "/metrics").Status, 200)

	s.send("", 303, "/dashboard/tokens/revoke", "name", "ci")
	create("ci")
	status := func(token string) int { return s.Do(http.MethodGet, "/metrics", token, "").Status }
	equal(t, "it, its session and another", []int{status(ci), s.as(cookie, "/metrics").Status, status(other)}, []int{401, 401, 200})
}
