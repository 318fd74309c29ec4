package play

import (
	"fmt"
	"math"
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"github.com/tidemark-replay/tidemark/cmd/internal/builtin"
	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
	"github.com/tidemark-replay/tidemark/replay"
)

func levelNames(game string) (names []string) {
	for _, level := range replay.Describe(builtin.Native(), game).Levels {
		names = append(names, level.Get("name").Text())
	}
	return names
}

// winWithBot has the page's bot play until the result is shown.
func winWithBot(p *browsertest.Page) {
	p.Do(`bot.play()`)
	p.Advance(1500*time.Millisecond, browsertest.LongFrame)
	p.WaitText("#over-title", "You win!")
}

func waitForStars(p *browsertest.Page, within string, stars int) {
	p.Wait(`document.querySelector(%s)?.ariaLabel === %s`, within+" .stars", fmt.Sprintf("%d of 3 stars", stars))
}

func TestAPuzzleIsWonForStarsAndEndlessStaysTheDefault(t *testing.T) {
	testenv.Slow(t)
	w := newWorld(t, browsertest.Phone)
	p := w.openWithBot("bubbletrouble", 1, "bunting")
	p.WaitText("#banner", "Puzzle 1: Bunting")
	p.WaitText("#banner", "3 shots for three stars")
	winWithBot(p)
	waitForStars(p, "#over[data-outcome=won]", 3)
	if outcome := end(w.verified(0)).Claim.Outcome; outcome != engine.Won {
		t.Errorf("the recording ends as %s", outcome)
	}
	p.Click(`[data-do="next"]`)
	p.WaitText("#banner", "Puzzle 2: Rainbow")

	p.Go(w.URL + "/")
	const card = `[data-game="bubbletrouble"] `
	p.WaitText(card+".progress", "1/20")
	p.WaitText(card+".best", "★ 3/60")
	waitForStars(p, card+"[data-level=bunting]", 3)
	p.Click(card + ".play")
	p.WaitText("#banner", "Endless")
}

func TestStarsFollowTheShotsAgainstPar(t *testing.T) {
	testenv.Slow(t)
	w := newWorld(t, browsertest.Phone)
	// Three pairs take three shots.
	for par, want := range map[int]struct {
		stars  int
		advice string
	}{3: {3, ""}, 2: {2, "Clear it in 2 shots for three stars"}, 1: {1, "Clear it in 2 shots for two stars"}} {
		p := w.openWithBot("bubbletrouble", 1, map[string]any{
			"goal": "clear", "par": par, "queue": []int{0, 1, 2}, "rows": []string{"0 0 - - 1 1 - - 2 2"},
		})
		winWithBot(p)
		waitForStars(p, "#over", want.stars)
		if shots, advice := p.Text("#over-shots"), p.Text("#over-advice"); shots != "3" || advice != want.advice {
			t.Errorf("par %d: %s shots, and the advice is %q", par, shots, advice)
		}
	}
}

func TestAStarIsLostWhenTheChainReachesIt(t *testing.T) {
	testenv.Slow(t)
	w := newWorld(t, browsertest.Phone)
	// The head stands still at 600 of 1,000 px, and one shot wins.
	for starAt, want := range map[int]int{70: 3, 60: 2, 10: 1} {
		p := w.openWithBot("rail", 1, map[string]any{
			"track": map[string]any{"points": [][]int{{0, 0}, {1000, 0}}}, "shooter": []int{600, 300},
			"kinds": 1, "speed": 0, "chain": []int{0, 0}, "tail": 568, "star_at": starAt,
		})
		winWithBot(p)
		waitForStars(p, "#over", want)
	}
}

func TestProgressFromTheFirstReleaseOpensAndIsKept(t *testing.T) {
	testenv.Slow(t)
	w := newWorld(t, browsertest.Phone)
	p := w.page
	p.Go(w.URL + "/")
	p.Do(`for (const [name, value] of Object.entries({
		"best.rail.spiral": {score: 99999, seed: "5", won: true},
		"best.rail.long-spiral": {score: 700, seed: "6", won: false},
		"level.rail": "long-spiral",
		"best.bubbletrouble.endless": {score: 4200, seed: "7", won: false},
	})) localStorage.setItem("tidemark." + name, JSON.stringify(value))`)
	p.Reload()
	p.WaitText(`[data-game="bubbletrouble"] .best`, "Best 4,200")
	p.WaitText(`[data-game="rail"] .progress`, "1/12")
	p.Wait(`document.querySelector("[data-game=rail] .play").search === "?level=long-spiral"`)
	waitForStars(p, "[data-level=spiral]", 1)
	waitForStars(p, "[data-level=long-spiral]", 0)

	// A better win with a lower score adds stars and leaves the score.
	winWithBot(w.openWithBot("rail", 1, "spiral"))
	stars := browsertest.Eval[int](p, `Number(document.querySelector("#over .stars").dataset.stars)`)
	p.Click("#over summary")
	p.Click(`#over [data-do="open-level"]`)
	waitForStars(p, "[data-level=spiral]", stars)
	if best := p.Text("[data-level=spiral] small"); best != "99,999" || stars < 2 {
		t.Errorf("the best is %s, with %d stars", best, stars)
	}
}

func TestOpenALevelListsTheLevelsAndAsksBeforeEndingAGame(t *testing.T) {
	testenv.Slow(t)
	w := newWorld(t, browsertest.Phone)
	p := w.open("rail?seed=1")
	p.Shoot(1)
	p.Keys(kb.Escape)
	p.Click(`#pause [data-do="open-level"]`)
	p.Click(`[data-level="bell"]`)
	p.Click(`#end [data-do="end"]`)
	p.WaitText("#banner", "Level 3: Bell")
	if outcome := end(w.verified(0)).Claim.Outcome; outcome != engine.Quit {
		t.Errorf("the first game ends as %s", outcome)
	}
}

func TestADailyGameIsCalledSoAndItsSeedIsInTheReport(t *testing.T) {
	testenv.Slow(t)
	w := newWorld(t, browsertest.Phone)
	w.page.Inject(`Date.prototype.toISOString = () => "2031-02-03T23:59:00.000Z"`)
	for seed, want := range map[string]string{
		"20310203": "Daily · Endless", "20310202": "Daily of 2 Feb 2031 · Endless", "20310231": "Endless", "42": "Endless",
	} {
		p := w.open("marshfall?seed=" + seed)
		if got := p.Text("#banner"); got != want {
			t.Errorf("seed %s is called %q, want %q", seed, got, want)
		}
		p.Click(`.hud [data-do="report"]`)
		p.WaitText("#report", "Seed "+seed)
	}
}

// pieceSizes gives the CSS pixels across a piece on each of the game's levels, from a renderer on the page's own canvas.
const pieceSizes = `(async () => {
	const from = (path) => import(new URL(path, document.querySelector("script").src));
	const [{loadMachine}, {createRenderer}] = await Promise.all([from("../engine/machine.js"), from("../draw/renderer.js")]);
	const {module, game} = document.body.dataset, machine = await loadMachine(module);
	const info = machine.games.find(({name}) => name === game);
	const renderer = await createRenderer(document.querySelector("#board"), info, {mayTurn: true});
	return info.levels.map(({name}) => {
		machine.start(game, "1", name);
		const scene = machine.scene({stage: true});
		return 2 * scene.shooter.radius / renderer.layoutOf({scene}).hair;
	});
})()`

func TestTrackPiecesAreAtLeast24PixelsOnAPhoneEitherWayUp(t *testing.T) {
	testenv.Slow(t)
	w := newWorld(t, browsertest.Phone)
	for _, screen := range []browsertest.Screen{browsertest.Phone, browsertest.Landscape} {
		w.page.Resize(screen)
		for _, game := range allGames[2:] {
			sizes := browsertest.Eval[[]float64](w.open(game), pieceSizes)
			t.Logf("%s at %dx%d: %.1f", game, screen.Width, screen.Height, sizes)
			for i, name := range levelNames(game) {
				if sizes[i] < 24 {
					t.Errorf("%s has pieces of %.1f px at %dx%d", name, sizes[i], screen.Width, screen.Height)
				}
			}
		}
	}
}

func TestATrackOnItsSideTakesTapsAndReportsWhereTheyAreShown(t *testing.T) {
	testenv.Slow(t)
	w := newWorld(t, browsertest.Landscape)
	// The shooter is in the middle, and the level's top is at the screen's left.
	const level = `{"track":{"points":[[0,600],[0,0],[300,0],[300,600]]},"shooter":[150,300],"kinds":3,"speed":0,"chain":[0,1]}`
	p := w.open("rail?seed=1&level=" + url.QueryEscape(level))
	p.Tap(p.OnBoard(0.3, 0.5))
	p.Tap(p.OnBoard(0.5, 0.1))
	p.Click(`.hud [data-do="report"]`)
	p.WaitVisible("#report-picture img")
	waitSettled(p)
	p.Tap(browsertest.Eval[browsertest.Point](p, `(({x, y, width, height}) => ({x: x + width / 4, y: y + height / 4}))(
		document.querySelector("#report-picture").getBoundingClientRect())`))
	p.Click(`#report [type="submit"]`)

	recording := w.await(0, replay.ReportLine)
	for i, want := range []float64{0, math.Pi / 2} {
		if fire := moves(recording)[i]; math.Abs(float64(fire.Input.Args[0])/10000-want) > 0.05 {
			t.Errorf("want an angle of %.2f, got %s", want, fire.Raw)
		}
	}
	report := linesOf(recording, replay.ReportLine)[0]
	if spot := report.Report().Spot; spot == nil || spot.X < 200*engine.Pixel || spot.Y > 200*engine.Pixel {
		t.Errorf("the picture's top left is the level's top right, but the report has %+v", spot)
	}
}

func TestAGameWithOneLevelOffersOnlyAFileUntilAnotherIsPublished(t *testing.T) {
	testenv.Slow(t)
	w := newWorld(t, browsertest.Phone)
	p := w.open("marshfall?seed=1")
	p.Keys(kb.Escape)
	p.WaitVisible(`#pause [data-do="open-file"]`)
	p.Wait(`document.querySelector("#pause [data-do=open-level]").hidden`)

	w.publish("marshfall", `{"name":"pond"}`)
	w.open("marshfall?seed=1&level=pond").Keys(kb.Escape)
	p.Click(`#pause [data-do="open-level"]`)
	p.WaitText(`[data-level="pond"] b`, "∞")
}

func TestAPublishedLevelIsNumberedIfItHasTheGamesGoalField(t *testing.T) {
	testenv.Slow(t)
	w := newWorld(t, browsertest.Phone)
	w.publish("bubbletrouble", `{"name":"pair","goal":"clear","rows":["0 0 - - - - - - - -"]}`)
	w.page.Go(w.URL + "/")
	w.page.WaitText(`[data-game="bubbletrouble"] .progress`, "0/21")
}

func (w *world) publish(game, level string) {
	w.server.Do(http.MethodPost, "/dashboard/levels/publish", w.server.Token, url.Values{"game": {game}, "level": {level}}.Encode())
}
