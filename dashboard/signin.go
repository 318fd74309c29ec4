package dashboard

import (
	"net/http"

	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
)

// SignInForm answers with the page that asks for a token, under a message that may
// be empty. The form posts "token" and "next" to /dashboard/sign-in.
func (d *Dashboard) SignInForm(w http.ResponseWriter, r *http.Request, status int, message string) {
	protect(d.withSite(ui.Handler(func(w http.ResponseWriter, r *http.Request) error {
		// The page's own address may hold a token.
		w.Header().Set("Referrer-Policy", "strict-origin")
		return ui.RenderStatus(w, r, status, signInPage(message, r.FormValue("next")))
	}))).ServeHTTP(w, r)
}

// askForToken has the visitor come back to this page after signing in.
func askForToken(w http.ResponseWriter, r *http.Request) error {
	next := ""
	if r.Method == http.MethodGet {
		next = r.URL.RequestURI()
	}
	w.Header().Set("WWW-Authenticate", `Bearer realm="tidemark"`)
	return ui.RenderStatus(w, r, http.StatusUnauthorized, signInPage("", next))
}
