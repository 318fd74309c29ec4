package lab

import (
	"html"
	"net/http"
	"strings"
	"testing"

	"github.com/tidemark-replay/tidemark/cmd/internal/servertest"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/internal/design/bot"
	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
	"github.com/tidemark-replay/tidemark/internal/turntable"
)

// lookAtBothSizes is look on a phone and then on a desktop.
func lookAtBothSizes(t *testing.T, p *browsertest.Page, name string) {
	t.Helper()
	p.Resize(browsertest.Phone)
	look(t, p, name+"-phone")
	p.Resize(browsertest.Desktop)
	look(t, p, name)
}

// withSpeed returns a level of Chimp Chain as players get it, at another speed.
func withSpeed(t *testing.T, s *servertest.Server, name string, speed int64) (text, revision string) {
	t.Helper()
	level := must(field.ParseJSON(opened(t, s, "game=chimpchain&level="+name))).With("speed", field.IntValue(speed))
	return level.String(), turntable.Revision(nil, level)
}

func TestTheDialogAndTheTrialSayWhatIsPublishedAndAStaleTabLeadsBack(t *testing.T) {
	testenv.Slow(t)
	s := servertest.Start(t)
	p := design(t, s, browsertest.Desktop, "game=chimpchain&level=heart")
	p.Click("#publish")
	p.WaitText("#differences", "Nothing differs")
	p.Click("#publishing [data-closes]")
	fill(p, "[name=speed]", "31")
	drag(p, p.Centre(`[data-handle="track.points[3]"]`), 8, 0)
	p.Click("#publish")
	p.WaitText("#differences", "25 px/s")
	p.WaitText("#differences", "31 px/s")
	lookAtBothSizes(t, p, "differences-dialog")
	follow(p, "#publishing .primary")
	p.WaitText(".differences", "31 px/s")
	p.WaitText(".differences", ", no. 4")
	lookAtBothSizes(t, p, "differences-trial")

	other, _ := withSpeed(t, s, "heart", 40)
	publish(t, s, "chimpchain", other, 100)
	p.AllowErrors("409")
	follow(p, ".roll-back")
	lookAtBothSizes(t, p, "stale")
	follow(p, "#back")
	p.WaitText("#verdict", "It ended too early")
}

func TestATrialOfTheSameContentSaysThatNothingDiffers(t *testing.T) {
	s := servertest.Start(t)
	const page = "/dashboard/levels/trial?game=rail&level=serpent"
	publish(t, s, "rail", strings.Replace(opened(t, s, "game=rail&level=serpent"), `"kinds"`, `"Kinds"`, 1), 50)
	wantPage(t, s, page, "Nothing differs")
}

func TestAnErrorPageLeadsToWhereItsRequestCameFrom(t *testing.T) {
	s := servertest.Start(t)
	const trial, missing = "/dashboard/levels/trial?game=rail&id=7", "/dashboard/recordings/none"
	for _, c := range []struct{ method, path, referer, back, section string }{
		{http.MethodPost, "/dashboard/levels/rollback", s.URL + trial, trial, "/dashboard/levels?game=rail"},
		{http.MethodPost, "/dashboard/levels/rollback", "https://elsewhere.example" + trial, "", "/dashboard/levels?game=rail"},
		{http.MethodGet, trial, s.URL + trial, "", "/dashboard/levels?game=rail"},
		{http.MethodGet, missing, "", "", "/dashboard/recordings"},
		{http.MethodGet, "/dashboard/nothing", s.URL + "//elsewhere.example/dashboard", "", "/dashboard"},
	} {
		page := html.UnescapeString(s.Do(c.method, c.path, s.Token, form("game", "rail", "name", "spiral"), "Referer", c.referer).Body)
		if strings.Contains(page, `id="back"`) != (c.back != "") || !strings.Contains(page, c.back+`">`) || !strings.Contains(page, c.section+`">Go to`) {
			t.Errorf("%+v:\n%s", c, page)
		}
	}
}

func TestPublishingWaitsUntilAConflictIsResolved(t *testing.T) {
	testenv.Slow(t)
	s := servertest.Start(t)
	const query = "game=chimpchain&level=heart"
	p := design(t, s, browsertest.Desktop, query)
	theirs, _ := withSpeed(t, s, "heart", 40)
	saveDraft(t, s, query, theirs)
	fill(p, "[name=speed]", "31")
	p.Click("#publish")
	p.WaitVisible("#choose-first")
	if browsertest.Eval[bool](p, `document.querySelector("#publishing").open`) {
		t.Fatal("the dialog is open")
	}
	lookAtBothSizes(t, p, "conflict-publish")
	p.Click("#take-theirs")
	p.Click("#publish")
	p.WaitText("#differences", "40 px/s")
}

func TestAPublishedRevisionOpensAsItselfAndLeavesTheDraftAlone(t *testing.T) {
	testenv.Slow(t)
	s := servertest.Start(t)
	const query = "game=chimpchain&level=heart"
	published, _ := withSpeed(t, s, "heart", 30)
	draft, _ := withSpeed(t, s, "heart", 40)
	publish(t, s, "chimpchain", published, 100)
	saveDraft(t, s, query, draft)
	p := design(t, s, browsertest.Desktop, query)
	p.Go(s.URL + "/dashboard/levels?game=chimpchain")
	follow(p, `a[href*="revision="]`)
	p.WaitText("#message", "No errors")
	wantField(t, p, "30", "speed")
	lookAtBothSizes(t, p, "revision-opened")

	fill(p, "[name=speed]", "31")
	p.WaitText("#conflict", "has a draft already")
	p.WaitVisible("#conflict")
	if got := opened(t, s, query); got != draft {
		t.Errorf("the draft has become %s", got)
	}
	p.Click("#keep-mine")
	p.WaitText("#kept", "Draft saved")
	p.Wait(`!document.querySelector("#aside")`)
	p.Reload()
	p.WaitText("#message", "No errors")
	wantField(t, p, "31", "speed")
}

func TestAnalyticsNamesARunningTrialAndAReplacedRevision(t *testing.T) {
	testenv.Slow(t)
	const game, page = "chimpchain", "/dashboard/analytics/levels?game=chimpchain"
	s := servertest.Start(t)
	playAsPeople(t, s, bot.Casual, game, "horseshoe", 0, 10)
	playAsPeople(t, s, bot.Random, game, "labyrinth", 10, 20)
	wantPage(t, s, page, "is the hardest level", "goal. <a", "not by a fixed goal", "!has been replaced", "!See the trial")
	old := turntable.Revision(nil, must(field.ParseJSON(opened(t, s, "game=chimpchain&level=labyrinth"))))
	level, revision := withSpeed(t, s, "labyrinth", 12)
	publish(t, s, game, level, 50)
	wantPage(t, s, page, revision+"</code> on trial for 50%", "See the trial", ">Trial<", "!has been replaced")
	compare := "/dashboard/analytics/compare?" + form("game", game, "level", "labyrinth", "revision", old, "b.revision", revision)
	wantPage(t, s, compare, "A: labyrinth, revision "+old+" (live).", "B: labyrinth, revision "+revision+".")
	wantPage(t, s, "/dashboard/analytics/compare?game=chimpchain&b.environment=all", "A: environment production.", "B: environment all.")

	publish(t, s, game, level, 100)
	wantPage(t, s, page, "has been replaced</strong> by <code>"+revision, "!See the trial")
	playAsPeople(t, s, bot.Random, game, "labyrinth", 20, 22)
	other, _ := withSpeed(t, s, "horseshoe", 40)
	publish(t, s, game, other, 20)
	p := design(t, s, browsertest.Desktop, "")
	p.Go(s.URL + page)
	p.WaitText(".hardest", "labyrinth, revision "+old)
	lookAtBothSizes(t, p, "levels-replaced")
	p.Go(s.URL + compare)
	lookAtBothSizes(t, p, "levels-compared")
}

func TestTuneOffersOnlyTheFieldsThatTheDraftHas(t *testing.T) {
	testenv.Slow(t)
	s := servertest.Start(t)
	const offersSpiral = `!!document.querySelector('#goal option[value^="track.spiral"]')`
	wantPage(t, s, "/dashboard/lab?game=rail&level=serpent", `!<option value="track.spiral`, `<option value="speed" selected`)
	publish(t, s, "rail", `{"name":"round","track":{"spiral":{"center":[345,335],"outer":320,"inner":110,"turns":2}},
		"shooter":[345,335],"kinds":4,"balls":60,"speed":28}`, 100)
	p := design(t, s, browsertest.Desktop, "game=rail&level=round")
	p.Wait(offersSpiral)
	p.Do(`document.querySelector("#goal [name=field]").value = "track.spiral.turns"`)
	p.Click(`[data-path="track.points"] button`)
	p.Wait(`!` + offersSpiral + ` && document.querySelector("#goal [name=field]").value === "speed"`)
	p.Click("#undo")
	p.Wait(offersSpiral)
}

func TestTheLabWorksInABrowserThatRefusesStorage(t *testing.T) {
	testenv.Slow(t)
	s := servertest.Start(t)
	p := design(t, s, browsertest.Desktop, "game=rail")
	p.Inject(`for (const name of ["localStorage", "sessionStorage"])
		Object.defineProperty(window, name, {get() { throw new DOMException("refused", "SecurityError"); }})`)
	p.Reload()
	p.WaitVisible("#fields")
	p.Do(`((files) => {
		files.items.add(new File(['{"name": "other"}'], "other.json"));
		document.dispatchEvent(new DragEvent("drop", {dataTransfer: files}));
	})(new DataTransfer())`)
	p.WaitText("#trouble", "Open or begin that level")
}
