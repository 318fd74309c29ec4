package dashboard

import (
	"net/http"

	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
)

// SignInForm answers with the page that signs people in, under a message that may
// be empty. The form posts "token" and "next" to /dashboard/sign-in.
func (d *Dashboard) SignInForm(w http.ResponseWriter, r *http.Request, status int, message string) {
	protect(d.withSite(ui.Handler(func(w http.ResponseWriter, r *http.Request) error {
		// The page's own address may hold a token.
		w.Header().Set("Referrer-Policy", "strict-origin")
		return ui.RenderStatus(w, r, status, signInPage(signIn{message, r.FormValue("next"), r.URL.Query().Get("link"), d.config.SingleSignOn}))
	}))).ServeHTTP(w, r)
}

// askToSignIn has the visitor come back to this page after signing in.
func (d *Dashboard) askToSignIn(w http.ResponseWriter, r *http.Request) error {
	next := ""
	if r.Method == http.MethodGet {
		next = r.URL.RequestURI()
	}
	w.Header().Set("WWW-Authenticate", `Bearer realm="tidemark"`)
	return ui.RenderStatus(w, r, http.StatusUnauthorized, signInPage(signIn{next: next, singleSignOn: d.config.SingleSignOn}))
}
