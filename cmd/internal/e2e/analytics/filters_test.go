package analytics

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/internal/design/bot"
	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
)

// twoGames has 8 games of Rail by people and 2 by a bot, and 3 of Marshfall by a bot.
func twoGames(t *testing.T) *site {
	testenv.Slow(t)
	s := start(t)
	s.Upload(s.play(bot.Random, "marshfall", field.Value{}, 3, 10)...)
	s.fill("rail", field.Value{}, "v1")
	return s
}

func expectQuery(t *testing.T, p *browsertest.Page, want string) {
	t.Helper()
	if got := browsertest.Eval[string](p, `[...new URLSearchParams(location.search)].map((pair) => pair.join("=")).sort().join("&")`); got != want {
		t.Errorf("the query is %s, want %s", got, want)
	}
}

func openTab(p *browsertest.Page, path string) { follow(p, `.tabs a[href*="`+path+`?"]`) }

func TestTheFiltersAreTheAddress(t *testing.T) {
	p := twoGames(t).open(browsertest.Desktop, "/facts?game=marshfall&measure=points")
	expect := func(query, basis string) {
		t.Helper()
		expectQuery(t, p, query)
		p.WaitText(".basis", basis)
	}
	choose(p, "level", "endless")
	expect("game=marshfall&level=endless&measure=points", "3 verified games by bots")
	choose(p, "game", "rail")
	expect("game=rail", "8 verified games by people")
	follow(p, `.basis a[href*="players=all"]`)
	expect("game=rail&players=all", "10 verified games by people and bots")
	choose(p, "device", "phone")
	expect("device=phone&game=rail&players=all", "8 verified games")

	p.Click(".downloads summary")
	p.WaitVisible(".downloads a")

	choose(p, "device", "tablet")
	p.WaitText(".empty", "No games match these filters")
}

func TestFiltersLastFromPageToPage(t *testing.T) {
	s := twoGames(t)
	p := s.open(browsertest.Desktop, "/survival?game=marshfall&level=endless")
	openTab(p, "/levels")
	openTab(p, "/heatmaps")
	expectQuery(t, p, "game=marshfall&level=endless")
	follow(p, ".filters a.quiet")
	expectQuery(t, p, "game=marshfall")

	p.Go(s.URL + section + "/compare?game=rail&b.players=bots")
	openTab(p, "/survival")
	choose(p, "tz", "Asia/Tokyo")
	openTab(p, "/compare")
	p.WaitText("main", "B: bots")

	p.Go(s.URL + section + "/turns?game=rail&only=scoring&turn=1..5&where=danger:0..")
	matches := p.Text(".matches")
	choose(p, "device", "tablet")
	p.WaitText(".empty", "No games match these filters")
	choose(p, "device", "")
	expectQuery(t, p, "game=rail&only=scoring&turn=1..5&where=danger:0..")
	p.WaitText(".matches", matches)
}

func TestBackShowsTheFiltersOfTheFiguresThatItShows(t *testing.T) {
	s := twoGames(t)
	// The browser is asked for each step, and then until the page shows its outcome.
	walk := func(wait func(expression string), back func()) {
		shows := func(players, device, games string) {
			wait(fmt.Sprintf(`document.readyState === "complete" && document.querySelector("[name=players]").value === %q &&
				document.querySelector("[name=device]").value === %q && document.querySelector("[name=from]").value === "" &&
				document.querySelector(".basis").textContent.startsWith("%s verified")`, players, device, games))
		}
		set := func(name, value string) {
			wait(fmt.Sprintf(`((field) => { field.value = %q; return field.dispatchEvent(new Event("change", { bubbles: true })); })
				(document.querySelector("[name=%s]"))`, value, name))
		}
		shows("people", "", "8")
		set("players", "bots")
		shows("bots", "", "2")
		set("from", "2001-02-03")
		set("device", "tablet")
		wait(`document.readyState === "complete" && location.search.includes("from=2001-02-03")`)
		back()
		shows("bots", "", "2")
		back()
		shows("people", "", "8")
		set("device", "phone")
		shows("people", "phone", "8")
	}
	const page = "/survival?game=rail"
	t.Run("Chromium", func(t *testing.T) {
		p := (&site{Server: s.Server, t: t}).open(browsertest.Desktop, page)
		walk(func(expression string) { p.Wait(expression) }, func() { p.Do(`setTimeout(() => history.back())`) })
	})
	t.Run("Firefox", func(t *testing.T) {
		f := browsertest.OpenFirefox(t)
		f.Go(s.SignInURL(s.ReadToken))
		f.Go(s.URL + section + page)
		walk(f.Wait, f.Back)
	})
}

func TestAWrongFilterIsShownAtItsFieldAndCanBeMended(t *testing.T) {
	p := twoGames(t).open(browsertest.Phone, "/turns?game=rail&only=scoring#filters")
	p.AllowErrors("400")
	p.Type("[name=turn]", "10-19")
	follow(p, ".filters button")
	p.WaitVisible("#turn-error")
	p.WaitText("#turn-error", "a range such as 10..19")
	p.Wait(`document.activeElement.value === "10-19" && document.querySelector("[name=only]").value === "scoring"`)
	p.CheckAccessibility()
	p.Screenshot("wrong-filter")
	p.Do(`document.activeElement.value = "10..19"`)
	follow(p, ".filters button")
	expectQuery(t, p, "game=rail&only=scoring&turn=10..19")
	p.WaitText(".matches", "match")
}

func TestAPhoneKeepsTheFiltersOpenAndShowsTheLinksOfLevels(t *testing.T) {
	p := twoGames(t).open(browsertest.Phone, "/levels?game=rail")
	const linksFit = `[...document.querySelectorAll(".links a")].map((a) => a.getBoundingClientRect()).map((box) => box.width > 0 && box.right <= innerWidth)`
	if fit := fmt.Sprint(browsertest.Eval[[]bool](p, linksFit)); !strings.Contains(fit, "true") || strings.Contains(fit, "false") {
		t.Errorf("the links are on the screen: %s", fit)
	}
	p.Screenshot("levels")
	p.Click(".selection summary")
	choose(p, "device", "phone")
	p.WaitVisible("[name=device]")
	choose(p, "tz", "Asia/Tokyo")
	p.WaitVisible("[name=device]")
	p.Screenshot("filters-open")
	follow(p, ".filters button")
	p.Wait(`!document.querySelector(".selection").open`)
}

func TestTheFiltersSummaryAndTheOutcomesUseTheWordsOfOtherPages(t *testing.T) {
	s := start(t)
	unfinished := s.play(bot.Random, "marshfall", field.Value{}, 1, 10)[0]
	unfinished.Lines = unfinished.Lines[:len(unfinished.Lines)-1]
	s.Upload(unfinished)
	s.WaitIdle()
	for path, parts := range map[string][]string{
		"/games?game=marshfall":                {"Marshfall · people and bots<", " selected>People and bots<", ">unfinished (playing)</td>"},
		"/games?game=marshfall&players=random": {"Marshfall · random bot<", " selected>Random bot<"},
		"?game=marshfall":                      {"1 unfinished (playing)"},
	} {
		page := s.Get(section + path)
		for _, part := range parts {
			if !strings.Contains(page, part) {
				t.Errorf("%s lacks %q", path, part)
			}
		}
	}
}
