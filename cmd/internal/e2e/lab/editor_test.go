package lab

import (
	"net/http"
	"os/exec"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/tidemark-replay/tidemark/cmd/internal/servertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/exampletest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
)

func TestTheEditorsChangesToText(t *testing.T) {
	if out, err := exec.CommandContext(t.Context(), testenv.Program(t, "node"), "--test", "source.test.js").CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}

func wantField(t *testing.T, p *browsertest.Page, want string, path ...string) {
	t.Helper()
	value := draftOf(p)
	for _, name := range path {
		value = value.Get(name)
	}
	if value.String() != want {
		t.Errorf("%s is %s, want %s", strings.Join(path, "."), value, want)
	}
}

func cell(place string) string { return `[data-place="` + place + `"]` }

func cellAt(p *browsertest.Page, place string) browsertest.Point {
	p.Centre("#board")
	return browsertest.Eval[browsertest.Point](p, `(({x, y, width, height}) => ({x: x + width / 2, y: y + height / 2}))(document.querySelector(%s).getBoundingClientRect())`, cell(place))
}

func TestABoardIsPaintedByTouchAndByKeys(t *testing.T) {
	testenv.Slow(t)
	p := design(t, servertest.Start(t), browsertest.Phone, "game=marshfall")
	p.Click(`#tools [value=R]`)
	p.Tap(cellAt(p, "0,0"))
	if rows := draftOf(p).Get("rows").Items(); len(rows) != 7 || !strings.HasPrefix(rows[0].Text(), "R ") {
		t.Errorf("the first touch did not take over the dealt board: %s", rows)
	}
	p.Click(`[data-path=rows] button`)
	fill(p, "[name=columns]", "6")
	p.WaitText("#figures", "0 creatures")
	p.Wait(`!document.querySelector(%s)`, cell("0,6"))
	p.Click(`#tools [value="2"]`)
	from, to := cellAt(p, "0,1"), cellAt(p, "0,3")
	drag(p, from, to.X-from.X, 0)
	wantField(t, p, `["- 2 2 2 - -"]`, "rows")

	p.Tap(cellAt(p, "2,0"))
	p.WaitText("#message", "loose piece")
	p.Wait(`[...document.querySelectorAll("#overlay .at-fault")].map((ring) => ring.dataset.place).join() === "2,0"`)
	look(t, p, "editor-board-phone")
	p.Do(`document.querySelector("#board").focus()`)
	p.Keys(kb.ArrowUp + "4")
	p.WaitText("#message", "No errors")
	wantField(t, p, `["- 2 2 2 - -","4 - - - -","2 - - - - -"]`, "rows")

	fill(p, "[name=columns]", "8")
	p.Wait(`document.querySelector("#text").value.includes("- 2 2 2 - - - -")`)
	p.Click(`[data-path=queue] [aria-label^=Add]`)
	p.Click(`[data-path=queue] [aria-label^=Add]:last-child`)
	wantField(t, p, `[0,5]`, "queue")
	p.Click(`[data-path=queue] [aria-label^=Remove]`)
	wantField(t, p, `[5]`, "queue")

	for range 6 {
		p.Click("#undo")
	}
	wantField(t, p, `["- 2 2 2 - -"]`, "rows")
	p.Keys("z", chromedp.ModifierCtrl)
	wantField(t, p, `[]`, "rows")
	p.Click("#redo")
	wantField(t, p, `["- 2 2 2 - -"]`, "rows")
}

func TestATrackIsDrawnAndItsJSONKeepsItsComments(t *testing.T) {
	testenv.Slow(t)
	p := design(t, servertest.Start(t), browsertest.Desktop, "game=rail&level=serpent")
	p.Click("#json-tab")
	edit(p, `"kinds": 5`, `"Kinds": 4 /* was 5 */`)
	p.Click("#fields-tab")
	p.Wait(`document.querySelector("#fields [name=kinds]").value === "4"`)
	fill(p, "#fields [name=kinds]", "40")
	p.WaitText("[data-path=kinds] .field-error", "out of range")
	fill(p, "#fields [name=kinds]", "3")
	if !strings.Contains(text(p), `"Kinds": 3 /* was 5 */`) {
		t.Errorf("the text is\n%s", text(p))
	}
	p.Click("#revert")
	p.Wait(`!document.querySelector("#text").value.includes("was 5")`)

	p.Click(`[data-handle=shooter]`)
	p.Keys(kb.ArrowLeft + kb.ArrowLeft + kb.ArrowDown)
	wantField(t, p, "[236,362]", "shooter")
	drag(p, p.Centre(`[data-handle="before track.points[1]"]`), 0, 30)
	points := draftOf(p).Get("track").Get("points").Items()
	if y, _ := points[1].Items()[1].Int(); len(points) != 13 || y < 70 {
		t.Errorf("the points are %s", points)
	}
	p.Click("#undo")
	if n := len(draftOf(p).Get("track").Get("points").Items()); n != 12 {
		t.Errorf("one undo leaves %d points", n)
	}
	p.Click(`[data-handle="track.points[0]"]`)
	p.Keys("+" + kb.ArrowDown)
	p.Click(`[data-handle="track.points[12]"]`)
	for range 12 {
		p.Keys(kb.Delete)
	}
	wantField(t, p, "[[47,46],[247,48]]", "track", "points")

	p.Click("#json-tab")
	edit(p, "247", "99999")
	p.Wait(`[...document.querySelectorAll("#handles .at-fault")].map((handle) => handle.dataset.handle).join() === "track.points[1]"`)
	edit(p, "99999", "oops")
	p.Click("#fields-tab")
	p.WaitText("#fields", "locked until")
}

func TestASpiralBecomesPointsAndANewLevelIsFoundAgain(t *testing.T) {
	testenv.Slow(t)
	s := servertest.Start(t)
	publish(t, s, "rail", `{"name":"round","track":{"spiral":{"center":[345,335],"outer":320,"inner":110,"turns":2}},
		"shooter":[345,335],"kinds":4,"balls":60,"speed":28}`, 100)
	p := design(t, s, browsertest.Desktop, "game=rail&level=round")
	look(t, p, "editor-spiral")
	p.Click("#new")
	p.Type("#naming [name=level]", "Whirl 2")
	follow(p, "#naming .primary")
	p.WaitText("#origin", "A new level")
	p.WaitText("#message", "No errors")
	p.Click(`[data-path="track.points"] button`)
	p.Wait(`document.querySelectorAll("#handles .points").length > 20 && document.querySelector("#verdict.good")`)
	wantField(t, p, "null", "track", "spiral")
	p.WaitText("#kept", "Draft saved")
	drawn := text(p)

	colleague := design(t, s, browsertest.Phone, "game=rail&level=whirl+2")
	if colleague.WaitText("form.filters:has([name=level])", "Whirl 2 (only a draft)"); text(colleague) != drawn {
		t.Errorf("a colleague sees\n%s", text(colleague))
	}
	look(t, colleague, "editor-track-phone")
	colleague.Go(browsertest.Eval[string](p, `document.querySelector("#link").href`))
	colleague.Wait(`location.pathname.endsWith("/play/rail")`)
	waitTitle(colleague, "Whirl 2")
}

func TestAPuzzleOfAnEndlessGameIsTunedToAWinRate(t *testing.T) {
	testenv.Slow(t)
	p := design(t, servertest.Start(t), browsertest.Desktop, "game=bubbletrouble&level=kite")
	p.WaitText("#goal", "win rate")
	p.Do(`document.querySelector("#goal [name=field]").value = "shots_per_row"`)
	fill(p, "#goal [name=goal]", "100")
	p.Click("#tune")
	p.WaitText("#tuned", "won")
	look(t, p, "editor-puzzle")
}

func TestTwoPeopleEditingOneDraftAreToldAndLoseNothing(t *testing.T) {
	testenv.Slow(t)
	s := servertest.Start(t)
	const query = "game=chimpchain&level=heart"
	first, second := design(t, s, browsertest.Desktop, query), design(t, s, browsertest.Desktop, query)
	fill(first, "[name=speed]", "31")
	first.WaitText("#kept", "Draft saved")
	fill(second, "[name=balls]", "77")
	second.WaitVisible("#conflict")
	second.Reload()
	second.WaitVisible("#conflict")
	look(t, second, "editor-conflict")
	wantField(t, second, "77", "balls")
	second.Click("#keep-mine")
	second.WaitText("#kept", "Draft saved")

	fill(first, "[name=speed]", "32")
	first.Click("#take-theirs")
	first.WaitText("#kept", "Draft saved")
	wantField(t, first, "77", "balls")
	first.Click("#history-tab")
	first.WaitText("#history li:last-child", "speed 25 → 31")
	look(t, first, "editor-history")
	first.Click("#history li:last-child button")
	first.Wait(`document.querySelectorAll("#history li").length === 3`)
	wantField(t, first, "31", "speed")
}

func TestADraftThatAnEarlierReleaseKeptInTheBrowserReachesTheServer(t *testing.T) {
	testenv.Slow(t)
	s := servertest.Start(t)
	p := design(t, s, browsertest.Desktop, "game=rail")
	p.Do(`localStorage.setItem("tidemark.draft.marshfall.level.endless", '{"kinds": 3} // mine')`)
	p.Go(s.URL + "/dashboard/lab?game=marshfall")
	p.WaitText("#kept", "Draft saved")
	if got := opened(t, s, "game=marshfall"); got != `{"kinds": 3} // mine` {
		t.Errorf("the server has %q", got)
	}
	p.Wait(`localStorage.length === 0`)
}

func TestAnAddedGameGetsControlsFromItsDescription(t *testing.T) {
	testenv.Slow(t)
	s := servertest.Start(t)
	if got := s.Do(http.MethodPost, "/api/v1/builds", s.Token, string(exampletest.C(t))); got.Status >= 300 {
		t.Fatal(got)
	}
	p := design(t, s, browsertest.Desktop, "game=merge")
	p.Do(`((goal) => { goal.value = "256"; goal.dispatchEvent(new Event("input")); goal.dispatchEvent(new Event("change")); })(document.querySelector("#fields [name=goal]"))`)
	wantField(t, p, "256", "goal")
	look(t, p, "editor-added")
	p.Click("#publish")
	p.WaitVisible("#publishing")
	p.Click("[name=audience][value=everyone]")
	follow(p, "#publishing .primary")
	if got := offers(t, s, "merge"); len(got) != 1 || got[0].Level.Get("goal").String() != "256" {
		t.Errorf("%+v", got)
	}
}
