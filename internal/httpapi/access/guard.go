// Package access owns how a request shows who it is from: bearer tokens, the session's cookie,
// signing in and out, and the limit on guessing. Package team has the people and the roles.
package access

import (
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/tidemark-replay/tidemark/internal/httpapi/reply"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/team"
)

// Config says whom a [Guard] lets in.
type Config struct {
	Tokens *team.SharedTokens
	// BasePath has a slash at each end. Site is the public address, with no final slash; if it is
	// empty, each request's own is used.
	BasePath, Site string
	OIDC           OIDCConfig
}

// Guard tells who each request comes from.
type Guard struct {
	config   Config
	team     team.Team
	sessions team.Sessions
	provider provider
	attempts attempts
	origins  http.CrossOriginProtection
}

// NewGuard returns a guard.
func NewGuard(config Config) *Guard {
	people := team.Team{Store: config.Tokens.Store}
	return &Guard{config: config, team: people, sessions: team.Sessions{Team: people, Shared: config.Tokens}}
}

// Identify is middleware that finds the [team.Visitor] from a bearer token or a cookie. It lets
// everyone through but a client that has guessed too often.
func (g *Guard) Identify(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var v team.Visitor
		var err error
		// Another scheme is left to whatever proxy asked for it.
		if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
			v, err = g.useToken(w, r, strings.TrimSpace(token))
		} else {
			v, err = g.resumeSession(r)
		}
		switch {
		case errors.Is(err, errGuessing):
			reply.Refuse(w, http.StatusTooManyRequests, err.Error())
		case errors.Is(err, store.ErrNotFound):
			next.ServeHTTP(w, r)
		case err != nil:
			reply.Fail(w, r, err)
		default:
			next.ServeHTTP(w, r.WithContext(team.WithVisitor(r.Context(), v)))
		}
	})
}

var errGuessing = fmt.Errorf("this client is over the limit of %d wrong tokens a minute; try again later", maxWrongTokens)

// count counts an attempt, and returns errGuessing if the client was over its limit.
func (g *Guard) count(w http.ResponseWriter, r *http.Request, wrong bool) error {
	if g.attempts.allow(r, wrong) {
		return nil
	}
	w.Header().Set("Retry-After", "60")
	return errGuessing
}

// useToken refuses even a valid token from a client that is over its limit, since accepting it
// would let the guessing go on.
func (g *Guard) useToken(w http.ResponseWriter, r *http.Request, token string) (team.Visitor, error) {
	v, err := g.config.Tokens.Use(r.Context(), token)
	if errors.Is(err, store.ErrNotFound) {
		v, err = g.team.UseToken(r.Context(), token)
	}
	if over := g.count(w, r, errors.Is(err, store.ErrNotFound)); over != nil {
		return team.Visitor{}, over
	}
	return v, err
}

// Require returns middleware for the API, after [Guard.Identify]. Any role may read. A change needs
// the given one, and must not come from another site's page.
func (g *Guard) Require(toChange team.Role) func(http.Handler) http.Handler {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			role := team.VisitorOf(r.Context()).Role
			switch reads := r.Method == http.MethodGet || r.Method == http.MethodHead; {
			case role == team.Nobody:
				w.Header().Set("WWW-Authenticate", `Bearer realm="tidemark"`)
				reply.Refuse(w, http.StatusUnauthorized, `the token is missing or wrong; send "Authorization: Bearer TOKEN"`)
			case !reads && role < toChange:
				reply.Refuse(w, http.StatusForbidden, role.Lacks(toChange))
			case g.origins.Check(r) != nil:
				reply.Refuse(w, http.StatusForbidden, "the request came from another site's page, so nothing was changed")
			default:
				next.ServeHTTP(w, r)
			}
		})
	}
}
