package ui

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// A wayBack is where an error page leads.
type wayBack struct {
	// page is the address of the dashboard's page that sent the request, or "".
	page string
	// section leads to the one that the request's path belongs to.
	section Option
}

func wayBackFrom(r *http.Request) wayBack {
	ctx, site := r.Context(), SiteOf(r.Context())
	if !site.SignedIn() {
		return wayBack{}
	}
	path := strings.TrimPrefix(strings.TrimPrefix(r.URL.Path, site.Base), "/")
	game := cmp.Or(r.PostForm.Get("game"), site.Game)
	way := wayBack{referringPage(r, path), Option{Label: menu[0].label, Value: URL(ctx, string(Problems))}}
	for _, item := range menu {
		for _, section := range item.sections {
			if section == Problems || !strings.HasPrefix(path+"/", string(section)+"/") {
				continue
			}
			if offered := item.sectionsFor(ctx, game); !slices.Contains(offered, section) {
				section = offered[0]
			}
			way.section = Option{Label: item.label, Value: sectionURL(ctx, section, game)}
		}
	}
	return way
}

// referringPage returns "" if the request came from outside the dashboard, or from the very page that has failed.
func referringPage(r *http.Request, path string) string {
	site := SiteOf(r.Context())
	from, err := url.Parse(r.Referer())
	if err != nil || from.Host != r.Host && !strings.HasPrefix(r.Referer(), site.Address+"/") {
		return ""
	}
	isSame := r.Method == http.MethodGet && from.Path == site.Base+path && from.RawQuery == r.URL.RawQuery
	if isSame || !strings.HasPrefix(from.Path+"/", site.Base+string(Problems)+"/") {
		return ""
	}
	return from.RequestURI()
}
