package explore

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"github.com/tidemark-replay/tidemark/cmd/internal/demo"
	"github.com/tidemark-replay/tidemark/internal/design/bot"
	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
	"github.com/tidemark-replay/tidemark/internal/testkit/toygame"
	"github.com/tidemark-replay/tidemark/replay"
)

var screens = map[string]browsertest.Screen{"phone": browsertest.Phone, "desktop": browsertest.Desktop}

func (s *site) open(screen browsertest.Screen, token, path string) *browsertest.Page {
	s.t.Helper()
	p := browsertest.Open(s.t, screen)
	p.Go(s.SignInURL(token))
	p.Go(s.URL + path)
	return p
}

// follow clicks a link or a button, and waits for the whole of the page that it leads to.
func follow(p *browsertest.Page, selector string) { leave(p, func() { p.Click(selector) }) }

func leave(p *browsertest.Page, act func()) {
	p.Do(`window.left = true`)
	act()
	p.Wait(`!window.left && document.readyState === "complete"`)
}

// choose picks an option of a list that is in view by the words that it shows, since a test cannot click in the list itself.
func choose(p *browsertest.Page, selector, words string) {
	p.Centre(selector)
	p.Do(`((select, words) => {
		[...select.options].find(({ text }) => text === words).selected = true;
		select.dispatchEvent(new Event("change", { bubbles: true }));
	})(document.querySelector(%s), %s)`, selector, words)
}

func labelled(label string) string { return fmt.Sprintf("[aria-label=%q]", label) }

func texts(p *browsertest.Page, selector string) []string {
	return browsertest.Eval[[]string](p, `[...document.querySelectorAll(%s)].map((element) => element.textContent.trim())`, selector)
}

func waitCondition(p *browsertest.Page, want string) {
	p.Wait(`document.getElementsByName("where")[0].value === %s`, want)
}

// inspect checks a page as a whole, and saves its picture.
func inspect(p *browsertest.Page, name string) {
	p.Wait(`document.documentElement.scrollWidth <= innerWidth`)
	p.CheckAccessibility()
	p.Screenshot(name)
}

func TestADesignerAsksSavesAndOpensATurnWithClicksAlone(t *testing.T) {
	testenv.Slow(t)
	for name, screen := range screens {
		t.Run(name, func(t *testing.T) {
			s := start(t)
			want := map[int64]int{}
			for seed := range uint64(8) {
				game := s.play(bot.Casual, replay.Start{Game: "marshfall", Seed: seed}, 90)
				must(replay.Rerun(t.Context(), must(s.Builds.Current(t.Context())), game, replay.Options{OnTurn: func(turn *replay.Turn) {
					if bounces, _ := turn.Fact("bounces"); turn.Fallen >= 5 {
						want[bounces.Value]++
					}
				}}))
				s.store(game)
			}
			p := s.open(screen, s.Token, "/dashboard")
			follow(p, `.sections a[href$="/explore"]`)
			inspect(p, "explore-empty")
			choose(p, labelled("Add a condition"), "Dropped creatures")
			choose(p, labelled("Comparison"), "is at least")
			choose(p, labelled("Value"), "5")
			waitCondition(p, "turn.fallen >= 5")
			choose(p, labelled("Field to group by"), "Bounces off a wall")
			inspect(p, "explore-built")
			follow(p, "#ask")
			p.WaitVisible("#download-rows")
			inspect(p, "explore-answer")
			for bounces, turns := range want {
				if row := fmt.Sprint(bounces, turns); !slices.Contains(texts(p, ".chart tbody tr"), row) {
					t.Errorf("the table lacks %q: %q", row, texts(p, ".chart tbody tr"))
				}
			}

			p.Click("#to-saving")
			p.Click("[name=pinned]")
			leave(p, func() {
				at := p.Centre("#save")
				p.Tap(at)
				p.Tap(at)
			})
			p.Wait(`location.pathname.endsWith("/saved/1")`)
			p.WaitText("h1", "Turns where turn.fallen >= 5, by bounces")
			inspect(p, "explore-saved")
			// A finger's first tap reads a mark.
			if screen.Touch {
				p.Click(".datum")
				p.WaitText(".tooltip", "Tap again")
			}
			follow(p, ".datum")
			p.WaitText("#rows h2", fmt.Sprintf("Bounces off a wall: 0 (%d)", want[0]))
			p.Screenshot("explore-mark")
			turn := regexp.MustCompile(`\d+`).FindString(p.Text("#rows .row-link"))
			follow(p, "#rows .row-link")
			p.Wait(`new URLSearchParams(location.search).get("turn") === %s || location.search.includes("tick=")`, turn)
			p.WaitVisible("canvas")
			p.Screenshot("explore-viewer")

			p.Do(`history.back()`)
			p.WaitText("#rows h2", "Bounces off a wall: 0")
			p.Wait(`document.querySelector(%s).value === "5"`, labelled("Value"))
			follow(p, `.tabs a[href*="/saved"]`)
			if saved := texts(p, ".row-link"); len(saved) != 1 {
				t.Errorf("a double click saved %q", saved)
			}
		})
	}
}

func TestTypingHasCompletionAndItsErrorsCanBeMended(t *testing.T) {
	testenv.Slow(t)
	s := start(t)
	s.store(s.play(bot.Casual, replay.Start{Game: "marshfall"}, 90))
	for _, screen := range screens {
		p := s.open(screen, s.ReadToken, "/dashboard/explore")
		p.AllowErrors("status of 400")
		p.Type("[name=where]", "templ")
		p.WaitText(".completions:not([hidden])", "facts.template Spawn template hit")
		inspect(p, "explore-completion")
		p.Keys(kb.Enter + ` != "star`)
		p.Click(".completions:not([hidden]) li")
		p.Keys(" && state.tide.rizes > 0")
		waitCondition(p, `facts.template != "opening" && state.tide.rizes > 0`)
		leave(p, func() { p.Keys(kb.Enter) })
		p.WaitText(".fault mark", "state.tide.rizes")
		p.Wait(`getSelection().toString() === "state.tide.rizes"`)
		inspect(p, "explore-error")
		follow(p, "#suggestion")
		p.WaitText("#headline", "meet the condition")

		// What was typed is in the lists, and stays through a change made with them.
		choose(p, `.clause:nth-child(2) `+labelled("Value"), "what it was before")
		choose(p, labelled("How they combine"), "Any may hold")
		waitCondition(p, `facts.template != "opening" || state.tide.rises > before.tide.rises`)
		p.Do(`document.getElementsByName("where")[0].focus()`)
		p.Keys(kb.End + " && len(state.rows) > 3 ")
		choose(p, labelled("Add a condition"), "Outcome")
		waitCondition(p, `(facts.template != "opening" || state.tide.rises > before.tide.rises && len(state.rows) > 3) && game.outcome == "quit"`)
		choose(p, labelled("Statistic"), "Median")
		choose(p, labelled("Field to measure"), "Popped creatures")
		follow(p, "#ask")
		p.WaitText(".chart h2", "Median of popped creatures")
		inspect(p, "explore-mixed")
		follow(p, "#ask")
		p.WaitVisible("#download-rows")
	}
}

func TestAFunnelIsBuiltFromLists(t *testing.T) {
	testenv.Slow(t)
	s := start(t, withToy(toygame.Sound))
	s.store(s.toy(1, 1, daysAgo(2), "tutorial", 5, "shop"), s.toy(2, 2, daysAgo(1), "tutorial", 5), s.toy(3, 3, daysAgo(1), "tutorial"))
	p := s.open(browsertest.Phone, s.ReadToken, "/dashboard/explore?kind=funnel")
	step := func(n int, label string) string { return fmt.Sprintf(".steps > :nth-child(%d) %s", n, labelled(label)) }
	for range 2 {
		p.Click(labelled("Add a step"))
	}
	for i, field := range []string{"Event", "Outcome", "Turn number", "Event"} {
		choose(p, step(i+1, "Add a condition"), field)
	}
	choose(p, step(1, "Value"), "tutorial")
	p.Click(step(2, "Remove this step"))
	inspect(p, "funnel-built")
	follow(p, "#ask")
	p.WaitText(labelled("Steps"), `3. event.name == "shop"`)
	if got := texts(p, labelled("Steps")+" a"); !slices.Equal(got, []string{"3", "2", "1 (33%)", "1", "1 (50%)"}) {
		t.Errorf("the steps have %q", got)
	}
	follow(p, labelled("Steps")+" tr:last-child td:nth-child(3) a")
	p.WaitText("#rows", "00000000")
	if link := browsertest.Eval[string](p, `document.querySelector("#rows .row-link").pathname`); !strings.HasSuffix(link, hexID(2)) {
		t.Errorf("the one who dropped out is at %s", link)
	}
}

func TestAPinnedAnswerStaysCurrent(t *testing.T) {
	testenv.Slow(t)
	s := start(t, withToy(toygame.Sound))
	s.store(s.toy(1, 1, daysAgo(1), 3, 8))
	s.save("name=Filling&pinned=on", "game", "toy", "where", "state.fill - before.fill > 5", "group_by", "turn.piece")
	p := s.open(browsertest.Desktop, s.ReadToken, "/dashboard/analytics")
	p.WaitText(".pin", "1 of 2 turns meet")
	s.Upload(s.toy(2, 2, time.Time{}, 9))
	p.WaitText(".pin", "2 of 3 turns meet")
	follow(p, ".pin .open")
	p.WaitText("h1", "Filling")
}

func TestTheDemoHasQuestionsAFunnelAndCohorts(t *testing.T) {
	testenv.Slow(t)
	s := start(t)
	must(demo.Fill(t.Context(), s.Backend, demo.Options{Now: time.Now()}))
	s.WaitIdle()
	for name, screen := range screens {
		p := s.open(screen, s.Token, "/dashboard/analytics?game=marshfall")
		p.Wait(`document.querySelectorAll(".pin .datum").length > 8`)
		p.Centre(".pin h2")
		inspect(p, "demo-pins")
		p.Go(s.URL + "/dashboard/explore/saved")
		p.WaitText("main", "No game has broken it")
		inspect(p, "demo-saved")
		links := browsertest.Eval[[]string](p, `[...document.querySelectorAll(".row-link")].map(({ href }) => href)`)
		for _, kind := range []string{"chart", "funnel", "cohorts"} {
			p.Go(s.URL + "/dashboard/explore?game=marshfall&kind=" + kind)
			links = append(links, browsertest.Eval[[]string](p, `[...document.querySelectorAll(".examples a")].map(({ href }) => href)`)...)
		}
		if name == "phone" {
			links = links[:6]
		}
		for i, link := range links {
			p.Go(link)
			p.WaitVisible("#download-figures")
			if isWatch := strings.Contains(p.Text("h1"), "never"); !isWatch {
				p.Wait(`document.querySelectorAll(".datum").length > 1`)
			}
			inspect(p, fmt.Sprint("demo-question-", i))
		}
	}
}
