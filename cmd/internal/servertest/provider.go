package servertest

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/oauth2-proxy/mockoidc"

	"github.com/tidemark-replay/tidemark/cmd/internal/server"
	"github.com/tidemark-replay/tidemark/internal/httpapi/access"
)

// Provider is an OpenID Connect provider. It signs in whoever is next in its queue, or else
// someone with a verified address at example.com.
type Provider struct{ *mockoidc.MockOIDC }

// StartProvider starts one on a free port, which stops with the test.
func StartProvider(t testing.TB) Provider {
	t.Helper()
	provider, err := mockoidc.Run()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { provider.Server.Close() })
	return Provider{provider}
}

// Option lets the provider's people at example.com into a server.
func (p Provider) Option(c *server.Config) {
	c.OIDC = access.OIDCConfig{Issuer: p.Issuer(), ClientID: p.ClientID, ClientSecret: p.ClientSecret, Domains: []string{"@Example.com"}}
}

// VisitProvider begins a single sign-on as a browser would. It returns the path that the provider
// sends it back to, and the cookie that it would bring.
func (s *Server) VisitProvider(next string) (callback, cookie string) {
	s.t.Helper()
	left := s.Do(http.MethodGet, "/dashboard/sign-in/oidc?next="+url.QueryEscape(next), "", "")
	request, err := http.NewRequestWithContext(s.t.Context(), http.MethodGet, left.Header.Get("Location"), nil)
	s.check(err)
	back, err := s.Client.Do(request)
	s.check(err)
	defer back.Body.Close()
	return strings.TrimPrefix(back.Header.Get("Location"), s.URL), left.Cookie()
}

// Cookie returns the last cookie that an answer sets, as a request would send it.
func (r Response) Cookie() (cookie string) {
	for _, header := range r.Header.Values("Set-Cookie") {
		cookie, _, _ = strings.Cut(header, ";")
	}
	return cookie
}
