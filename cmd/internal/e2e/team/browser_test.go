package team

import (
	"net/url"
	"testing"
	"time"

	"github.com/tidemark-replay/tidemark/cmd/internal/servertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
	"github.com/tidemark-replay/tidemark/replay"
)

// follow does something that leads to another page, and waits for that.
func follow(p *browsertest.Page, selector string) {
	p.Do(`window.left = true; window.confirm = () => true`)
	p.Click(selector)
	p.Wait(`!window.left && document.readyState === "complete"`)
}

// look keeps a picture of a page that is accessible and fits its window.
func look(t *testing.T, p *browsertest.Page, name string) {
	t.Helper()
	p.CheckAccessibility()
	equal(t, name+" fits", browsertest.Eval[bool](p, `document.documentElement.scrollWidth <= innerWidth`), true)
	p.Screenshot(name)
}

func TestInTheBrowserADesignerIsInvitedPublishesAndIsRemoved(t *testing.T) {
	testenv.Slow(t)
	s, admin, designer := start(t), browsertest.Open(t, browsertest.Desktop), browsertest.Open(t, browsertest.Phone)
	admin.Go(s.SignInURL(s.Token))
	follow(admin, `.account a[href$="/people"]`)
	admin.Type("#invite [name=email]", "designer@example.com")
	admin.Type("#invite [name=name]", "The designer")
	admin.Do(`document.querySelector("#invite [name=role]").value = "designer"`)
	follow(admin, "#invite button")
	link := admin.Text("#secret")
	look(t, admin, "people")
	admin.Reload()
	equal(t, "the link is shown after a reload", browsertest.Eval[bool](admin, `Boolean(document.querySelector("#secret"))`), false)

	designer.Go(link)
	look(t, designer, "link")
	follow(designer, ".sign-in button")
	designer.Go(s.URL + "/dashboard/lab?game=bubbletrouble")
	designer.WaitText("#message", "No errors")
	designer.Click("#publish")
	designer.WaitVisible("#publishing[open]")
	designer.Click("#publishing [name=audience][value=everyone]")
	follow(designer, "#publishing button.primary")
	designer.WaitText("main", "by The designer")
	look(t, designer, "published")

	designer.AllowErrors("40[13]")
	addBuild := `fetch(%s, {method: "POST", body: "x"}).then((answer) => answer.status)`
	equal(t, "adding a build", browsertest.Eval[int](designer, addBuild, s.URL+"/api/v1/builds"), 403)

	follow(admin, `[data-person="designer@example.com"] .danger`)
	designer.Reload()
	designer.WaitText("h1", "Sign in")
	designer.Go(link)
	follow(designer, ".sign-in button")
	designer.WaitText(".sign-in [role=alert]", "has been used")
}

func TestWithABrowserEachNewPageWorksAtBothSizes(t *testing.T) {
	testenv.Slow(t)
	for name, screen := range map[string]browsertest.Screen{"phone": browsertest.Phone, "desktop": browsertest.Desktop} {
		t.Run(name, func(t *testing.T) {
			provider := servertest.StartProvider(t)
			s, r, p := start(t, provider.Option), newReceiver(t), browsertest.Open(t, screen)
			s.release("1.4.0", 30*time.Hour, 80, 2, "Cannot read the saved game")
			s.release("1.4.0", 3*time.Hour, 20, 0, "")
			s.release("1.5.0", time.Hour, 60, 21, "The shop has no prices")
			s.add(s.game(replay.Start{User: "customer-1234", Release: "1.5.0"}, failure("The shop has no prices"), report("I paid and got nothing")),
				s.game(replay.Start{User: "customer-1234", Received: time.Now().Add(-50 * time.Hour)}), s.game(replay.Start{Environment: "staging"}, failure("Only on staging")))
			s.invite("The lead <member@example.com>", "admin")

			p.AllowErrors("40[01]")
			p.Go(s.URL + "/dashboard/releases")
			look(t, p, name+"-sign-in")
			provider.QueueUser(account{})
			follow(p, "#single-sign-on")
			p.WaitText(".release.worse", "1.5.0")
			look(t, p, name+"-releases")

			follow(p, ".release.worse li a")
			p.Do(`window.left = true; ((select) => { select.value = "1"; select.dispatchEvent(new Event("change", {bubbles: true})); })(document.querySelector("#assign select"))`)
			p.Wait(`!window.left && document.readyState === "complete"`)
			p.WaitText("#notes", "Assigned to The lead")
			look(t, p, name+"-problem")
			p.Go(s.URL + "/dashboard?assignee=me")
			p.WaitText(".assignee", "The lead")
			look(t, p, name+"-inbox")

			p.Go(s.URL + "/dashboard/search?q=" + url.QueryEscape("customer-1234"))
			p.WaitText(".history .report", "I paid")
			look(t, p, name+"-player")

			p.Go(s.URL + "/dashboard/alerts")
			p.Type("#new-alert [name=name]", "Team chat")
			follow(p, "#new-alert .primary")
			p.WaitText("#address-error", "https://")
			p.Type("#new-alert [name=address]", r.URL+"/hook")
			follow(p, "#new-alert .primary")
			follow(p, ".alert .test")
			p.WaitText(".alert .result", "delivered")
			has(t, "the test", r.take()[0].Text, "A test of an alert", "Team chat")
			look(t, p, name+"-alerts")

			p.Go(s.URL + "/dashboard/tokens")
			p.Type("#new-token [name=name]", "ci")
			follow(p, "#new-token button")
			p.WaitText("#secret", "tidemark_")
			look(t, p, name+"-tokens")
			for _, page := range []string{"people", "audit", "recordings"} {
				p.Go(s.URL + "/dashboard/" + page)
				look(t, p, name+"-"+page)
			}
		})
	}
}
