package access

import (
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/team"
)

const sessionCookie = "tidemark"

// sessionCookies returns each cookie of our name, since a server under another path of the same
// host may have set one too.
func sessionCookies(r *http.Request) []*http.Cookie {
	const most = 4
	cookies := r.CookiesNamed(sessionCookie)
	return cookies[:min(len(cookies), most)]
}

func (g *Guard) resumeSession(r *http.Request) (team.Visitor, error) {
	for _, cookie := range sessionCookies(r) {
		if v, err := g.sessions.Resume(r.Context(), cookie.Value); !errors.Is(err, store.ErrNotFound) {
			return v, err
		}
	}
	return team.Visitor{}, store.ErrNotFound
}

func (g *Guard) endSessions(r *http.Request) error {
	for _, cookie := range sessionCookies(r) {
		if err := g.sessions.End(r.Context(), cookie.Value); err != nil && !errors.Is(err, store.ErrNotFound) {
			return err
		}
	}
	return nil
}

// setCookie removes the cookie if the value is empty.
func (g *Guard) setCookie(w http.ResponseWriter, r *http.Request, name, value string, life time.Duration) {
	cookie := &http.Cookie{
		Name: name, Value: value, Path: g.config.BasePath, MaxAge: int(life.Seconds()), HttpOnly: true, Secure: isHTTPS(r),
		// Strict would sign a visitor out on following a link from a bug tracker.
		SameSite: http.SameSiteLaxMode,
	}
	if value == "" {
		cookie.MaxAge = -1
	}
	http.SetCookie(w, cookie)
}

// isHTTPS trusts X-Forwarded-Proto, since whoever forges it changes only their own cookie and links.
// A chain of proxies may list several schemes, of which the browser's is the first.
func isHTTPS(r *http.Request) bool {
	return r.TLS != nil || strings.HasPrefix(strings.ToLower(r.Header.Get("X-Forwarded-Proto")), "https")
}

// SiteOf returns the address at which a request's sender sees the site, with no final slash.
func SiteOf(r *http.Request, basePath string) string {
	scheme := "http://"
	if isHTTPS(r) {
		scheme = "https://"
	}
	return scheme + r.Host + strings.TrimSuffix(basePath, "/")
}
