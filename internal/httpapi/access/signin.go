package access

import (
	"errors"
	"net/http"
	"net/url"
	"path"
	"strings"

	"github.com/go-chi/chi/v5"

	"github.com/tidemark-replay/tidemark/internal/httpapi/reply"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/team"
)

const signInPath = "/dashboard/sign-in"

// SignInURL returns the link that exchanges a token for a cookie. The site's
// address includes its base path.
func SignInURL(site, token string) string {
	return strings.TrimSuffix(site, "/") + signInPath + "?token=" + url.QueryEscape(token)
}

// PersonalURL is [SignInURL] for the secret of a personal link.
func PersonalURL(site, secret string) string {
	return strings.TrimSuffix(site, "/") + signInPath + "?link=" + url.QueryEscape(secret)
}

// Form answers with the page that signs people in and says why, in whole sentences. It posts
// "token" or "link", and "next" for the page to go on to, to dashboard/sign-in.
type Form func(w http.ResponseWriter, r *http.Request, status int, message string)

// Routes adds signing in and out to a router whose root is the base path.
func (g *Guard) Routes(r chi.Router, form Form) {
	r = r.With(g.origins.Handler)
	with := func(handle func(http.ResponseWriter, *http.Request) error) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			// An address here may hold a secret.
			w.Header().Set("Cache-Control", "no-store")
			w.Header().Set("Referrer-Policy", "no-referrer")
			err := handle(w, r)
			if errors.Is(err, errGuessing) {
				form(w, r, http.StatusTooManyRequests, "Too many wrong tokens or links have come from your address. Try again in a minute.")
			} else if shown, ok := errors.AsType[*showForm](err); ok {
				form(w, r, shown.status, shown.message)
			} else if errors.Is(err, store.ErrUnavailable) {
				form(w, r, http.StatusServiceUnavailable, "The database is unavailable, and it keeps the sessions. Try again shortly.")
			} else if err != nil {
				reply.Fail(w, r, err)
			}
		}
	}
	r.Get(signInPath, with(g.signIn))
	r.Post(signInPath, with(g.signIn))
	r.Get(oidcPath, with(g.leaveForProvider))
	r.Get(callbackPath, with(g.returnFromProvider))
	r.Post("/dashboard/sign-out", with(g.signOut))
}

// showForm is an outcome that the [Form] explains.
type showForm struct {
	status  int
	message string
}

func (s *showForm) Error() string { return s.message }

func (g *Guard) signIn(w http.ResponseWriter, r *http.Request) (err error) {
	const maxFormBytes = 16 << 10
	r.Body = http.MaxBytesReader(w, r.Body, maxFormBytes)
	var v team.Visitor
	wrong := "That token is wrong, or it has been replaced."
	if token := strings.TrimSpace(r.FormValue("token")); token != "" {
		v, err = g.useToken(w, r, token)
	} else if link := strings.TrimSpace(r.PostFormValue("link")); link != "" {
		// Only a POST spends a link, since chat and mail services fetch those that pass through them.
		v, err = g.useLink(w, r, link)
		wrong = "That link has been used, has expired or is not whole. Ask an admin for a new one."
	} else {
		return &showForm{http.StatusOK, ""}
	}
	if errors.Is(err, store.ErrNotFound) {
		return &showForm{http.StatusUnauthorized, wrong}
	} else if err != nil {
		return err
	}
	return g.beginSession(w, r, v, r.FormValue("next"))
}

// useLink checks the limit first, so that no link is spent in vain.
func (g *Guard) useLink(w http.ResponseWriter, r *http.Request, link string) (team.Visitor, error) {
	if err := g.count(w, r, false); err != nil {
		return team.Visitor{}, err
	}
	v, err := g.team.UseLink(r.Context(), link)
	if errors.Is(err, store.ErrNotFound) {
		g.attempts.allow(r, true)
	}
	return v, err
}

// beginSession begins a session in place of any that the browser had. Its redirect takes the secret out of
// the address bar and the history.
func (g *Guard) beginSession(w http.ResponseWriter, r *http.Request, v team.Visitor, next string) error {
	secret, err := g.sessions.Begin(r.Context(), v)
	if err == nil {
		err = g.endSessions(r)
	}
	if err != nil {
		return err
	}
	g.setCookie(w, r, sessionCookie, secret, team.SessionLife)
	http.Redirect(w, r, g.landing(next), http.StatusSeeOther)
	return nil
}

func (g *Guard) signOut(w http.ResponseWriter, r *http.Request) error {
	g.setCookie(w, r, sessionCookie, "", 0)
	if err := g.endSessions(r); err != nil {
		return err
	}
	http.Redirect(w, r, g.config.BasePath+signInPath[1:], http.StatusSeeOther)
	return nil
}

// landing keeps "next", a path below the base path, within the dashboard.
func (g *Guard) landing(next string) string {
	if to, err := url.Parse(next); err == nil && !strings.Contains(to.Path, `\`) {
		if clean := path.Clean("/" + to.Path); strings.HasPrefix(clean+"/", "/dashboard/") {
			return (&url.URL{Path: g.config.BasePath + clean[1:], RawQuery: to.RawQuery}).String()
		}
	}
	return g.config.BasePath + "dashboard"
}
