package cli

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/tidemark-replay/tidemark/cmd/internal/servertest"
)

func TestANamedTokenWorksOnARunningServerUntilItIsRevoked(t *testing.T) {
	s := servertest.Start(t)
	var printed strings.Builder
	root := newRoot()
	root.SetOut(&printed)
	root.SetArgs([]string{"token", "create", "ci", "--role", "viewer", "--db", s.Config.DB})
	if err := root.ExecuteContext(t.Context()); err != nil {
		t.Fatal(err)
	}
	want := func(status int) {
		t.Helper()
		if got := s.Do(http.MethodGet, "/api/v1/recordings", strings.TrimSpace(printed.String()), ""); got.Status != status {
			t.Errorf("got %d %s, want %d", got.Status, got.Body, status)
		}
	}
	expectCommand(t, 0, `ci +viewer +never`, "token", "list", "--db", s.Config.DB)
	want(http.StatusOK)
	expectCommand(t, exitBadInput, `--role: .*designer`, "token", "create", "other", "--role", "boss", "--db", s.Config.DB)
	expectCommand(t, 0, `"revoked":true`, "token", "revoke", "ci", "--json", "--db", s.Config.DB)
	want(http.StatusUnauthorized)
	expectCommand(t, exitBadInput, `no token is named "ci"`, "token", "revoke", "ci", "--db", s.Config.DB)
}

func TestPersonInvitesListsAndRemoves(t *testing.T) {
	s := servertest.Start(t)
	person := func(status int, pattern string, args ...string) {
		t.Helper()
		expectCommand(t, status, pattern, slices.Concat([]string{"person"}, args, []string{"--db", s.Config.DB})...)
	}
	person(exitBadInput, `role`, "invite", "designer@example.com")
	person(0, `^https://example.com/games/dashboard/sign-in\?link=\S+\n$`, "invite", "Designer@Example.com", "--role", "designer", "--public-url", "https://example.com/games/")
	person(0, `"role":"designer"`, "invite", "designer@example.com", "--json")
	person(0, `^email[^\n]+\ndesigner@example.com [^\n]* designer +never\n$`, "list")
	person(0, `removed`, "remove", "DESIGNER@example.com")
	person(exitBadInput, `has no access`, "remove", "designer@example.com")
}
