package play

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
)

func TestEachGameHasItsOwnHintAndHelp(t *testing.T) {
	testenv.Slow(t)
	w := newWorld(t, browsertest.Phone)
	gauges := map[string]string{"marshfall": "Tide in", "bubbletrouble": "New row in", "chimpchain": "To come", "rail": "To come"}
	for _, game := range allGames {
		p := w.open(game + "?seed=1")
		p.WaitVisible("#hint")
		p.WaitText("#hint", "Match three")
		p.Shoot(1)
		p.WaitText("#gauges", gauges[game])
		p.Keys(kb.Escape)
		p.Click(`[data-do="help"]`)
		p.WaitText("#help", gauges[game])
		p.WaitText("#help", "swap")
		w.open(game + "?seed=2").Wait(`document.querySelector("#hint").hidden`)
	}
}

func TestAnEarlierReleasesHintStaysSeenWhereThereIsAScore(t *testing.T) {
	testenv.Slow(t)
	w := newWorld(t, browsertest.Phone)
	w.page.Inject(`localStorage["tidemark.hinted"] = true; localStorage["tidemark.best.marshfall.endless"] = '{"score":60}'`)
	w.open("marshfall").Wait(`document.querySelector("#hint").hidden`)
	w.open("rail").WaitVisible("#hint")
}

// coveredLandmarks lists the places along the track, in per cent, of the stars and the end that a notice lies over.
const coveredLandmarks = `(async () => {
	const from = (path) => import(new URL(path, document.querySelector("script").src));
	const [{Renderer}, {Track}] = await Promise.all([from("../draw/renderer.js"), from("../draw/track.js")]);
	const {draw} = Renderer.prototype;
	let renderer, frame;
	Renderer.prototype.draw = function (given) { draw.call(renderer = this, frame = given); };
	await heldClock.advance(20, 20);
	Renderer.prototype.draw = draw;
	const track = new Track(frame.stage.lines[0].path), margin = 10;
	return [...frame.stars, 100].filter((place) => {
		const {x, y} = renderer.toClient(track.at(track.length * place / 100));
		return [...document.querySelectorAll("#hint, #banner")].map((notice) => notice.getBoundingClientRect())
			.some(({left, right, top, bottom}) => x > left - margin && x < right + margin && y > top - margin && y < bottom + margin);
	});
})()`

func TestTheOpeningNoticesHideNeitherTheStarsNorTheEndOfTheTrack(t *testing.T) {
	testenv.Slow(t)
	w := newWorld(t, browsertest.Phone)
	small := browsertest.Screen{Width: 320, Height: 568, PixelRatio: 1, Touch: true}
	for _, screen := range []browsertest.Screen{small, browsertest.Phone, browsertest.Landscape, browsertest.Desktop} {
		w.page.Resize(screen)
		for _, game := range allGames[2:] {
			for _, level := range levelNames(game)[:2] {
				name := fmt.Sprintf("%s-%s-%dx%d", game, level, screen.Width, screen.Height)
				if covered := browsertest.Eval[[]int](w.open(game+"?seed=1&level="+level), coveredLandmarks); len(covered) > 0 {
					t.Errorf("%s: what lies at %v%% is covered", name, covered)
				}
			}
		}
	}
}
