package analytics

import (
	"html"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidemark-replay/tidemark/cmd/internal/server"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/internal/design/bot"
	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
	"github.com/tidemark-replay/tidemark/internal/testkit/toygame"
	"github.com/tidemark-replay/tidemark/replay"
)

var (
	links   = regexp.MustCompile(`<a [^>]*href="([^"]*)"`)
	figures = regexp.MustCompile(`(?s)<figure.*?</figure>`)
	values  = regexp.MustCompile(`=[^&]*`)
)

// pathOf turns a link in a page's HTML into a path below the base path.
func pathOf(link string) string { return strings.TrimPrefix(html.UnescapeString(link), basePath) }

// checkCharts returns how many a page has.
func checkCharts(t *testing.T, address, page string) int {
	t.Helper()
	found := figures.FindAllString(page, -1)
	for _, figure := range found {
		for _, part := range []string{"<h2>", "axis-title", `<a class="datum`, "<title>", "<table>"} {
			if !strings.Contains(figure, part) {
				t.Errorf("%s: a chart has no %s: %.200s", address, part, figure)
			}
		}
		for _, part := range []string{`<g class="datum`, "NaN", "Inf"} {
			if strings.Contains(figure, part) {
				t.Errorf("%s: a chart has %s: %.200s", address, part, figure)
			}
		}
	}
	return len(found)
}

// A mark's link is followed for each chart, and any other link for each set of
// parameters.
func TestEveryChartLeadsToAListAndEveryLinkWorks(t *testing.T) {
	s := start(t)
	for _, game := range []string{"marshfall", "chimpchain"} {
		s.fill(game, field.Value{}, "v1")
		tried := map[string]bool{}
		for _, tab := range tabs {
			address := section + tab + "game=" + game
			page := s.Get(address)
			if checkCharts(t, address, page) == 0 && slices.Contains(chartTabs, tab) {
				t.Errorf("%s has no chart", address)
			}
			for _, match := range links.FindAllStringSubmatch(page, -1) {
				link, inside := strings.CutPrefix(html.UnescapeString(match[1]), basePath+"/")
				kind := values.ReplaceAllString(link, "")
				if strings.HasPrefix(link, "#") || tried[kind] || strings.Contains(link, "recordings/") {
					continue
				}
				tried[kind] = true
				if status := s.Do(http.MethodGet, "/"+link, s.Token, "").Status; !inside || status >= http.StatusBadRequest {
					t.Errorf("%s links to %s, which answers %d", address, match[1], status)
				}
			}
			for _, figure := range figures.FindAllString(page, -1) {
				if link := pathOf(links.FindStringSubmatch(figure)[1]); !strings.Contains(s.Get(link), `class="matches"`) {
					t.Errorf("%s: a mark leads to %s, which is no list", address, link)
				}
			}
		}
	}
}

func TestAGameWithNoSceneOrFactsHasEveryPage(t *testing.T) {
	s := start(t, func(c *server.Config) {
		c.Builds = &replay.Builds{Module: []byte("toy"), Native: replay.Native(toygame.Definition(toygame.Sound))}
	})
	s.fill("toy", field.Value{}, "v1")
	for _, tab := range tabs {
		checkCharts(t, tab, s.Get(section+tab))
	}
	if page := s.Get(section + "/heatmaps"); !strings.Contains(page, "<h2>Landings</h2>") {
		t.Error("its landings are not drawn")
	}
}

func TestAnEmptyPageSaysHowToGetGames(t *testing.T) {
	s := start(t)
	for _, tab := range tabs {
		if page := s.Get(section + tab + "game=marshfall"); !strings.Contains(page, `id="first-recording"`) {
			t.Errorf("%s does not say how to get games", tab)
		}
	}

	cheat := s.play(bot.Random, "marshfall", field.Value{}, 1, 10)[0]
	end := &cheat.Lines[len(cheat.Lines)-1]
	end.Claim.Score, end.Raw = end.Claim.Score+1, ""
	s.Upload(cheat)
	s.WaitIdle()
	for _, tab := range []string{"", "/levels", "/turns"} {
		if page := s.Get(section + tab); !strings.Contains(page, "1 diverged") || !strings.Contains(page, "tidemark playtest --game marshfall") {
			t.Errorf("%q does not say that its one game diverged and is left out", tab)
		}
	}
}

func TestABadAddressGivesTheFormWithItsCause(t *testing.T) {
	s := start(t)
	for address, cause := range map[string]string{
		"?tz=Mars":           `id="tz-error"`,
		"/levels?from=today": `id="from-error"`,
		"/survival?from=2026-03-02&to=2026-03-01":  `id="from-error"`,
		"/compare?b.device=tv":                     `id="b.device-error"`,
		"/compare?from=2026-03-02&b.to=2026-03-01": `id="b.to-error"`,
		"/turns?turn=9..1":                         `id="turn-error"`,
		"/games?game_turns=10-19":                  `id="game_turns-error"`,
		"/turns?where=danger":                      "a fact and its values",
		"/turns?after=tomorrow":                    "a place in the list",
	} {
		r := s.Do(http.MethodGet, section+address, s.Token, "")
		if r.Status != http.StatusBadRequest || !strings.Contains(r.Body, cause) || !strings.Contains(r.Body, `<form class="filters"`) {
			t.Errorf("%s answers %d, want 400 and the form with %s", address, r.Status, cause)
		}
	}
}

const fitsTheScreen = `document.documentElement.scrollWidth <= document.documentElement.clientWidth`

func TestNamesStayText(t *testing.T) {
	testenv.Slow(t)
	name := `"><b id=evil>'&amp; --;</title></svg><script>evil()</script>WWWW`
	s := start(t)
	s.fill("rail", s.level("rail", 0).With("name", field.StringValue(name)), name)
	s.Upload(s.play(bot.Casual, "rail", field.Value{}, 1, 10)...)
	s.WaitIdle()
	p := s.open(browsertest.Phone, "/levels")
	follow(p, `tr:has(a[href*="evil"]) .row-link`)
	p.WaitText(".basis", "8 verified games by people")
	query := url.Values{"level": {name}, "release": {name}, "where": {name + ":"}, "measure": {name}}.Encode()
	for _, tab := range tabs {
		p.Go(s.URL + section + tab + query)
		if !browsertest.Eval[bool](p, `document.querySelector("main").textContent.includes("<b id=evil>") && !document.getElementById("evil") && `+fitsTheScreen) {
			t.Errorf("%s does not show the name as text within the screen", tab)
		}
	}
}

// The games share the pages between them, unless the checks are to be long.
func TestEveryPageIsAccessibleAndFitsTheScreen(t *testing.T) {
	testenv.Slow(t)
	s := start(t)
	for half, c := range []struct {
		game, scheme string
		screen       browsertest.Screen
	}{{"marshfall", "light", browsertest.Desktop}, {"chimpchain", "dark", browsertest.Phone}} {
		s.fill(c.game, field.Value{}, "v1")
		p := s.open(c.screen, "")
		p.Prefer("prefers-color-scheme", c.scheme)
		for i, tab := range append(tabs, "?device=tablet&") {
			if i%2 != half && !testenv.Long() {
				continue
			}
			p.Go(s.URL + section + tab + "game=" + c.game)
			// A sample of the marks is left, since axe-core is slow over a thousand links.
			p.Do(`for (const mark of document.querySelectorAll(".datum:nth-of-type(n+9), tbody tr:nth-child(n+9)")) mark.remove();
				for (const details of document.querySelectorAll(".selection, figure:first-child details")) details.open = true`)
			if !browsertest.Eval[bool](p, fitsTheScreen) {
				t.Errorf("%s of %s is wider than the screen", tab, c.game)
			}
			p.CheckAccessibility()
		}
	}
}
