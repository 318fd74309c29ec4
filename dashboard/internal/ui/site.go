// Package ui owns what every dashboard page shares: the frame and its
// navigation, the small components, addresses under the base path, and the way
// figures and errors are shown. dashboard/static/dashboard.css styles it.
package ui

import (
	"context"
	"net/url"
	"strconv"
	"strings"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/team"
)

// Site is what a page knows of the server that it is on, and of its visitor. It
// travels in the request's context.
type Site struct {
	// Base is the base path, with a slash at each end.
	Base string
	// Asset returns the address of a file in dashboard/static, and WebAsset that
	// of one in web/static.
	Asset, WebAsset func(name string) string
	// Games are those of the current build.
	Games []engine.Info
	// AddedGames returns the games that only other builds have.
	AddedGames func() []AddedGame
	// IsEmpty reports whether the server has no recording at all.
	IsEmpty func() bool
	// RefusedOrigin is a site whose page has lately not been allowed to upload, or "".
	RefusedOrigin string
	// Game and Environment are what the request's address chooses, unchecked. The navigation keeps them.
	Game, Environment string
	// Address is that of the whole site as its visitor sees it, with no final slash.
	Address string
	Visitor team.Visitor
}

// May reports whether the visitor has a role or a higher one.
func (s Site) May(role team.Role) bool { return s.Visitor.Role >= role }

// SignedIn reports whether the visitor has any role.
func (s Site) SignedIn() bool { return s.May(team.Viewer) }

// Absolute returns the whole of an address that [URL] made.
func Absolute(ctx context.Context, address string) string {
	site := SiteOf(ctx)
	return site.Address + "/" + strings.TrimPrefix(address, site.Base)
}

type siteKey struct{}

// WithSite returns a context in which pages can be rendered.
func WithSite(ctx context.Context, site Site) context.Context {
	return context.WithValue(ctx, siteKey{}, site)
}

// SiteOf returns what [WithSite] was given.
func SiteOf(ctx context.Context) Site {
	site, _ := ctx.Value(siteKey{}).(Site)
	return site
}

// URL returns the address of a path such as "dashboard/builds". The query is
// pairs of name and value; a pair with an empty value is left out.
func URL(ctx context.Context, path string, query ...string) string {
	return Amend(ctx, path, nil, query...)
}

// Amend is [URL] for a query that starts from a request's own. A pair with an
// empty value removes that name.
func Amend(ctx context.Context, path string, from url.Values, changes ...string) string {
	query := url.Values{}
	for name, values := range from {
		if len(values) > 0 && values[0] != "" {
			query[name] = values
		}
	}
	for i := 0; i+1 < len(changes); i += 2 {
		query.Del(changes[i])
		if changes[i+1] != "" {
			query.Set(changes[i], changes[i+1])
		}
	}
	address := url.URL{Path: SiteOf(ctx).Base + path, RawQuery: query.Encode()}
	return address.String()
}

// RecordingURL returns the address of a recording in the viewer. With no query
// it opens just before its fault, if it has one.
func RecordingURL(ctx context.Context, id string, query ...string) string {
	return URL(ctx, "dashboard/recordings/"+id, query...)
}

// TickURL returns the address of a recording's frame.
func TickURL(ctx context.Context, id string, tick int64) string {
	return RecordingURL(ctx, id, "tick", strconv.FormatInt(tick, 10))
}

// TurnURL returns the address of the frame just before a turn settles, with that
// turn's overlays.
func TurnURL(ctx context.Context, id string, turn int) string {
	return RecordingURL(ctx, id, "turn", strconv.Itoa(turn))
}

// ProblemURL returns the address of a problem's page.
func ProblemURL(ctx context.Context, id int64) string {
	return URL(ctx, "dashboard/problems/"+strconv.FormatInt(id, 10))
}

// ReportURL returns the address of a report's page.
func ReportURL(ctx context.Context, id int64) string {
	return URL(ctx, "dashboard/reports/"+strconv.FormatInt(id, 10))
}

// PlayerPath is that of a player's page.
const PlayerPath = "dashboard/player"

// PlayerURL returns the address of the page of whoever played a recording, or "" if it names nobody.
func PlayerURL(ctx context.Context, r *store.Summary) string {
	switch {
	case r.User != "":
		return URL(ctx, PlayerPath, "user", r.User)
	case r.Player != "":
		return URL(ctx, PlayerPath, "player", r.Player)
	}
	return ""
}

// QuestionURL returns the address of a saved question.
func QuestionURL(ctx context.Context, id int64, query ...string) string {
	return URL(ctx, string(Explore)+"/saved/"+strconv.FormatInt(id, 10), query...)
}

// The paths of the pages about published levels, and of the forms that they take.
const (
	PublishedPath = "dashboard/levels"
	TrialPath     = PublishedPath + "/trial"
	PublishPath   = PublishedPath + "/publish"
	RollBackPath  = PublishedPath + "/rollback"
)

// TrialURL returns the address of a game's trial. The query has its "id", or a "level" for that level's latest.
func TrialURL(ctx context.Context, game string, query ...string) string {
	return URL(ctx, TrialPath, append(query, "game", game)...)
}
