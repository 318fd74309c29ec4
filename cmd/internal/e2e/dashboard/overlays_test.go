package dashboard

import (
	"slices"
	"strings"
	"testing"

	"github.com/tidemark-replay/tidemark/internal/design/bot"
	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
	"github.com/tidemark-replay/tidemark/replay"
)

// A chain moves between a shot and its last pop, so the spot of a pop holds another
// piece in the frame that stands for the turn.
func TestMarksOnAChainAreOnThePiecesThatPop(t *testing.T) {
	testenv.Slow(t)
	s := start(t)
	v := signIn(t, s, browsertest.Landscape)
	for _, game := range []string{"chimpchain", "rail"} {
		recording := botGame(t, s, bot.Greedy, replay.Start{Game: game, Seed: 4}, 60*second)
		s.Upload(recording)
		most := slices.MaxFunc(recording.Lines, func(a, b replay.Line) int { return a.Claim.Popped - b.Claim.Popped })
		v.open(pathOf(recording) + "?turn=" + itoa(most.Claim.Turn))
		under := func(role string) []int {
			return browsertest.Eval[[]int](v.Page, `panes[0].marks.filter(({role}) => role === %s).map(({x, y}) => {
				const {pieces, shots} = panes[0].frame.scene;
				return [...pieces, ...shots].find((piece) => piece.x === x && piece.y === y)?.id ?? -1;
			})`, role)
		}
		popped, head := under("popped"), under("head")
		for _, role := range []string{"path", "contact", "hit", "side", "landed", "rollback"} {
			expect(t, game+": marks for "+role, len(under(role)) > 0, true)
		}
		expect(t, game+": a combo's label", browsertest.Eval[bool](v.Page, `panes[0].marks.some(({label}) => label === "combo 1")`), true)
		expect(t, game+": pieces marked", len(slices.Compact(slices.Sorted(slices.Values(popped)))), most.Claim.Popped)

		v.seek(most.Tick)
		after := browsertest.Eval[[]int](v.Page, `panes[0].frame.scene.pieces.map(({id}) => id)`)
		if slices.ContainsFunc(popped, func(id int) bool { return id < 0 || slices.Contains(after, id) }) {
			t.Errorf("%s: the marks are on the pieces %v, and the turn leaves %v", game, popped, after)
		}
		expect(t, game+": the head's mark is on the head", slices.Equal(head, after[:1]), true)
	}
}

func TestOnAPhoneThePictureAndItsControlsShareTheScreen(t *testing.T) {
	testenv.Slow(t)
	s := start(t)
	recording := botGame(t, s, bot.Casual, replay.Start{Game: "marshfall", Seed: 1, Client: replay.Client{Width: 1440, Height: 900}}, 10*second)
	s.Upload(recording)
	v := signIn(t, s, browsertest.Phone)
	v.open(pathOf(recording) + "?turn=3")
	expect(t, "the play button is on the screen", browsertest.Eval[bool](v.Page, `document.querySelector("#play").getBoundingClientRect().bottom <= innerHeight`), true)

	const inPane = `((...points) => {
		const {left, right, top, bottom} = document.querySelector(".screen").getBoundingClientRect();
		return points.every(({x, y}) => left - 1 <= x && x <= right + 1 && top - 1 <= y && y <= bottom + 1);
	})`
	v.Click("[name=screen]")
	v.Wait(`panes[0].canvas.clientWidth === 1440 && [panes[0].canvas.getBoundingClientRect()].every((box) => ` + inPane + `(box, {x: box.right, y: box.bottom}))`)
	v.Click("[name=zoom]")
	for range 3 {
		v.Keys("]")
		v.tick()
		v.Wait(`panes[0].canvas.clientWidth > 2 * document.querySelector(".screen").clientWidth && ` +
			inPane + `(panes[0].renderer.toClient(panes[0].marks.find(({role}) => role === "landed")))`)
	}
}

func TestATurnIsPutIntoWords(t *testing.T) {
	s := start(t)
	for angle, want := range map[string]string{"-3120": ", 17.9° left: lands at row", "0": ", straight up: lands at row", "7854": ", 45.0° right: lands at row"} {
		page := post(s, "/dashboard/open?turn=1", `{"type":"start","game":"marshfall","seed":"1"}
			{"type":"input","tick":10,"action":"fire","args":[`+angle+`]}`).Body
		expect(t, angle+" reads as "+want, strings.Contains(page, want), true)
		expect(t, angle+" is among the facts", strings.Contains(page, "<dd>"+angle), true)
	}
}
