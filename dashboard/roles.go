package dashboard

import (
	"net/http"

	"github.com/go-chi/chi/v5"

	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/internal/team"
)

// roles has the least role of each route that differs from the rule, which is that a viewer may
// GET and a developer may POST. docs/team.md has the same in full, and a test holds them together.
var roles = map[string]team.Role{
	// These store nothing. Most are posted to only because a level or a file is too long for an address.
	"POST /dashboard/lab/check":     team.Viewer,
	"POST /dashboard/lab/playtest":  team.Viewer,
	"POST /dashboard/lab/tune":      team.Viewer,
	"POST /dashboard/explore/job":   team.Viewer,
	"POST /dashboard/open":          team.Viewer,
	"POST /dashboard/open/until":    team.Viewer,
	"POST /dashboard/open/test.go":  team.Viewer,
	"POST /dashboard/open/test.mjs": team.Viewer,

	"POST /dashboard/lab/draft":                 team.Designer,
	"POST /dashboard/levels/publish":            team.Designer,
	"POST /dashboard/levels/rollback":           team.Designer,
	"POST /dashboard/explore/saved":             team.Designer,
	"POST /dashboard/explore/saved/{id}/delete": team.Designer,
	"POST /dashboard/recordings/{id}/notes":     team.Designer,

	"GET /dashboard/alerts": team.Developer,

	"POST /dashboard/alerts":              team.Admin,
	"POST /dashboard/alerts/{id}/address": team.Admin,
	"POST /dashboard/alerts/{id}/delete":  team.Admin,
	"GET /dashboard/people":               team.Admin,
	"POST /dashboard/people":              team.Admin,
	"POST /dashboard/people/role":         team.Admin,
	"POST /dashboard/people/remove":       team.Admin,
	"GET /dashboard/tokens":               team.Admin,
	"POST /dashboard/tokens":              team.Admin,
	"POST /dashboard/tokens/revoke":       team.Admin,
	"GET /dashboard/audit":                team.Admin,
}

func neededRole(r *http.Request) team.Role {
	matched := chi.RouteContext(r.Context()).RoutePatterns
	if role, listed := roles[r.Method+" "+matched[len(matched)-1]]; listed {
		return role
	} else if r.Method == http.MethodGet || r.Method == http.MethodHead {
		return team.Viewer
	}
	return team.Developer
}

// requireRole also refuses a change that comes from another site's page.
func (d *Dashboard) requireRole(next http.Handler) http.Handler {
	origins := http.NewCrossOriginProtection()
	return ui.Handler(func(w http.ResponseWriter, r *http.Request) error {
		switch site, needed := ui.SiteOf(r.Context()), neededRole(r); {
		case !site.SignedIn():
			return d.askToSignIn(w, r)
		case !site.May(needed):
			return ui.Refuse(http.StatusForbidden, "%s", ui.Sentence(site.Visitor.Role.Lacks(needed)))
		case origins.Check(r) != nil:
			return ui.Refuse(http.StatusForbidden, "That request came from another site, so nothing was changed.")
		}
		next.ServeHTTP(w, r)
		return nil
	})
}
