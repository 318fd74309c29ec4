package team

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-chi/chi/v5"

	"github.com/tidemark-replay/tidemark/cmd/internal/servertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
)

var roles = []string{"nothing", "viewer", "designer", "developer", "admin"}

// A rule is one route of the table in the docs.
type rule struct {
	methods, needs string
	route          *regexp.Regexp
	used           bool
}

func documentedRules(t *testing.T) (rules []*rule) {
	_, table, _ := strings.Cut(string(must(os.ReadFile(filepath.Join(testenv.Root(t), "docs", "team.md")))), "| Method | Route | Needs |\n|---|---|---|\n")
	for row := range strings.Lines(table) {
		cells := strings.Split(row, "|")
		for _, route := range regexp.MustCompile("`(.*?)`").FindAllStringSubmatch(cells[2], -1) {
			pattern := "^" + strings.ReplaceAll(regexp.QuoteMeta(route[1]), `\*`, ".*") + "$"
			rules = append(rules, &rule{methods: cells[1], needs: strings.TrimSpace(cells[3]), route: regexp.MustCompile(pattern)})
		}
	}
	return rules
}

func TestEveryRouteGivesEachRoleWhatTheDocsSay(t *testing.T) {
	s, rules := start(t), documentedRules(t)
	// Each role comes as a person and as a named token, and two of them as a shared token.
	type visitor struct{ role, token, cookie string }
	visitors := []visitor{{"nothing", "", ""}, {"nothing", "", "tidemark=FORGED"}, {"viewer", s.ReadToken, ""}, {"admin", s.Token, ""}}
	for _, role := range roles[1:] {
		token := shownSecret.FindStringSubmatch(s.send("", 200, "/dashboard/tokens", "name", role, "role", role).Body)[1]
		visitors = append(visitors, visitor{role, token, ""}, visitor{role, "", s.join(role+"@example.com", role)})
	}
	recording := s.Play("marshfall", 1)
	s.Upload(recording)
	admin, parameter := visitors[len(visitors)-1].cookie, regexp.MustCompile(`{[^}]*}|\*`)

	_ = chi.Walk(s.Router, func(method, pattern string, _ http.Handler, _ ...func(http.Handler) http.Handler) error {
		route, path := method+" "+pattern, parameter.ReplaceAllString(pattern, recording.Start.ID)
		i := slices.IndexFunc(rules, func(r *rule) bool {
			return (strings.Contains(r.methods, "any") || strings.Contains(r.methods, strings.Replace(method, "HEAD", "GET", 1))) && r.route.MatchString(pattern)
		})
		switch {
		case method == http.MethodConnect || method == http.MethodTrace: // no proxy passes these on
			return nil
		case i < 0:
			t.Errorf("%s is not in the table", route)
			return nil
		}
		rules[i].used = true
		checkHeaders(t, route, s.Do(method, path, "", ""))
		if needs := rules[i].needs; needs == "nothing" {
			if got := s.Do(method, path, "", ""); got.Header.Get("WWW-Authenticate") != "" {
				t.Errorf("%s asks for a token", route)
			}
			return nil
		}
		for _, v := range visitors {
			got := s.Do(method, path, v.token, "", "Cookie", v.cookie).Status
			refusal := map[bool]int{true: 401, false: 403}[v.role == "nothing"]
			if may := slices.Index(roles, v.role) >= slices.Index(roles, rules[i].needs); may && (got == 401 || got == 403 || got >= 500) || !may && got != refusal {
				t.Errorf("%s needs %s, and gave %+v the status %d", route, rules[i].needs, v, got)
			}
		}
		if !slices.Contains([]string{http.MethodGet, http.MethodHead, http.MethodOptions}, method) {
			has(t, route+" from another site", s.Do(method, path, "", "", "Cookie", admin, "Sec-Fetch-Site", "same-site").Body, "another site")
		}
		return nil
	})
	for _, r := range rules {
		if !r.used {
			t.Errorf("no route is%s%s", r.methods, r.route)
		}
	}
}

func checkHeaders(t *testing.T, route string, got servertest.Response) {
	if policy := got.Header.Get("Content-Security-Policy"); !strings.Contains(policy, "default-src") || strings.Contains(policy, "unsafe-inline") ||
		got.Header.Get("X-Content-Type-Options") != "nosniff" || got.Header.Get("Referrer-Policy") == "" {
		t.Errorf("%s has the headers %v", route, got.Header)
	}
}
