package lab

import (
	"strings"
	"testing"

	"github.com/tidemark-replay/tidemark/cmd/internal/servertest"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/internal/design/bot"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
	"github.com/tidemark-replay/tidemark/internal/turntable"
	"github.com/tidemark-replay/tidemark/replay"
)

// A visitor is a player's browser.
type visitor struct {
	*browsertest.Page
	t    *testing.T
	s    *servertest.Server
	id   string
	seen map[string]bool
}

func visit(t *testing.T, s *servertest.Server, id string) *visitor {
	p := browsertest.Open(t, browsertest.Phone)
	p.Inject(`localStorage.setItem("tidemark.player", "` + id + `")`)
	p.HoldClock()
	return &visitor{p, t, s, id, map[string]bool{}}
}

// play begins a game at an address, and returns its start line once the server has verified a turn of it.
func (v *visitor) play(address string) replay.Start {
	v.t.Helper()
	v.OpenGame(v.s.URL + "/play/" + address)
	return v.shoot()
}

func (v *visitor) shoot() replay.Start {
	v.t.Helper()
	v.Shoot(3)
	v.SetHidden(true)
	defer v.SetHidden(false)
	var id string
	browsertest.Until(v.t, "the game to arrive", func() bool {
		for _, r := range must(store.Select(v.t.Context(), v.s.Store.Reader(), store.Filter{Player: v.id})) {
			if !v.seen[r.ID] && r.Lines > 0 {
				id = r.ID
			}
		}
		return id != ""
	})
	if v.seen[id] = true; v.s.Summary(id).Verdict != replay.Verified {
		v.t.Fatalf("%+v", v.s.Summary(id))
	}
	return must(must(v.s.Store.Load(v.t.Context(), id)).Recording()).Start
}

func TestADesignerFindsTheHardestLevelMendsItAndSeesThatItHelped(t *testing.T) {
	testenv.Slow(t)
	const game, hardest = "chimpchain", "labyrinth"
	s := servertest.Start(t)
	for i, level := range []string{"horseshoe", "temple", hardest} {
		playAsPeople(t, s, bot.Casual, game, level, 30*i, 30*i+30)
	}
	p := design(t, s, browsertest.Desktop, "")

	p.Go(s.URL + "/dashboard/analytics/levels?game=" + game)
	p.WaitText(".notice:has(:is(.flagged, .hardest))", hardest)
	follow(p, `a[href*="/lab?"][href*="`+hardest+`"]`)
	p.WaitText("#message", "No errors")
	original := draftOf(p)
	p.Do(`((layer) => { layer.value = layer.options[1].value; layer.dispatchEvent(new Event("change")); })(document.querySelector("#layer"))`)
	p.WaitText("#heat-basis", "From 30 games by people on the original")
	p.Wait(`document.querySelectorAll("#heat circle").length > 20`)

	drag(p, p.Centre(`[data-handle="track.points[13]"]`), 40, 0)
	if moved, was := draftOf(p).Get("track").Get("points").Items()[13], original.Get("track").Get("points").Items()[13]; moved.Equal(was) {
		t.Errorf("the point is still at %s", moved)
	}
	p.WaitText("#kept", "Draft saved")
	look(t, p, "round-editor")

	fill(p, "[name=goal]", "75")
	p.Click("#tune")
	p.WaitText("#tuned", "meets the goal")
	p.WaitText("#tuned", "This bot beside people")
	p.WaitText("#tuned", "the goal of 75% won")
	p.Click("#publish")
	p.WaitText("#unused", "is not in the draft")
	p.WaitVisible("#unused")
	look(t, p, "round-unused")
	p.Click("#publishing [data-closes]")
	p.Click("#use")
	look(t, p, "round-tuned")
	tuned := draftOf(p)
	if tuned.Get("speed").Equal(original.Get("speed")) {
		t.Fatal("the speed is as it was")
	}

	p.Click("#publish")
	p.WaitText("#standing", "a new revision of “labyrinth”")
	p.Wait(`document.querySelector("#unused").hidden`)
	look(t, p, "round-publish")
	follow(p, "#publishing .primary")
	p.WaitText("#verdict", "Too early to say")
	p.WaitText("#verdict", "more players")

	sides := map[bool]*visitor{}
	for n := 1000; len(sides) < 2; n++ {
		if isNew := len(offers(t, s, game, "player", playerID(n))) > 0; sides[isNew] == nil {
			sides[isNew] = visit(t, s, playerID(n))
		}
	}
	gets := func(isNew bool, seed string, want field.Value) {
		t.Helper()
		if got := sides[isNew].play(game + "?level=" + hardest + "&seed=" + seed).Level; !got.Equal(want) {
			t.Errorf("a player (on the new side: %v) got %s", isNew, got)
		}
		waitTitle(sides[isNew], "Level 12: Labyrinth")
	}
	gets(true, "1", tuned)
	gets(false, "1", field.StringValue(hardest))

	// The tuned level differs from run to run, so there are far more players than its effect usually needs.
	playAsPeople(t, s, bot.Casual, game, hardest, 2000, 2800)
	p.Reload()
	p.WaitText("#verdict", "Players on the new revision win the level more often")
	look(t, p, "round-trial")
	p.Resize(browsertest.Phone)
	look(t, p, "round-trial-phone")
	p.Resize(browsertest.Desktop)

	follow(p, "#promote")
	p.WaitText(`[data-level=labyrinth] .live`, "live")
	look(t, p, "round-published")
	gets(false, "2", tuned)
	oldIsLive, newIsLive := "labyrinth, revision "+turntable.Revision(nil, original)+" (live)", "labyrinth, revision "+turntable.Revision(nil, tuned)+" (live)"
	wantPage(t, s, "/dashboard/analytics/levels?game="+game, newIsLive, "!"+oldIsLive)

	follow(p, `[data-level=labyrinth] .roll-back`)
	p.WaitText(`[data-level=labyrinth] .live`, "The build’s own")
	p.Resize(browsertest.Phone)
	look(t, p, "round-published-phone")
	gets(true, "3", field.StringValue(hardest))
	wantPage(t, s, "/dashboard/analytics/levels?game="+game, oldIsLive, "!"+newIsLive)
}

func TestAGameKeepsItsPublishedLevelAndTheNextGetsTheNewest(t *testing.T) {
	testenv.Slow(t)
	s := servertest.Start(t)
	first, second := `{"name":"<b>Mine","kinds":3}`, `{"name":"<b>Mine","kinds":4}`
	publish(t, s, "bubbletrouble", first, 100)
	v := visit(t, s, playerID(1))
	v.Go(s.URL + "/")
	v.Click("[data-game=bubbletrouble] .pick")
	v.WaitText("#levels-bubbletrouble", "<b>Mine")
	v.Screenshot("published-home")
	v.Click("#levels-bubbletrouble .published a")
	v.Wait(`location.pathname.endsWith("/bubbletrouble")`)
	v.WaitForGame()
	began := v.shoot()
	if began.Level.String() != first {
		t.Errorf("the level is %s", began.Level)
	}

	publish(t, s, "bubbletrouble", second, 100)
	v.Reload()
	v.WaitForGame()
	v.Click("#resume .primary")
	waitTitle(v, "Mine")
	turns := s.Summary(began.ID).Turns
	v.Shoot(3)
	v.SetHidden(true)
	browsertest.Until(t, "more turns of the same game", func() bool { return s.Summary(began.ID).Turns > turns+1 })
	if r := s.Summary(began.ID); r.Verdict != replay.Verified {
		t.Errorf("the resumed game is %+v", r)
	}
	v.SetHidden(false)
	if got := v.play("bubbletrouble?level=%3Cb%3Emine&seed=2").Level; got.String() != second {
		t.Errorf("the next game has %s", got)
	}

	// With the route out of reach, the last copy is played.
	v.AllowErrors("Failed to")
	v.Inject(`window.fetch = ((real) => (url, ...rest) => String(url).includes("/levels/") ? Promise.reject(new TypeError()) : real(url, ...rest))(fetch)`)
	rollBack(t, s, "<b>mine")
	if got := v.play("bubbletrouble?level=%3Cb%3Emine&seed=3").Level; got.String() != second {
		t.Errorf("offline it has %s", got)
	}
	if page := s.Get("/dashboard/recordings/" + began.ID); !strings.Contains(page, "(live)") {
		t.Error("the viewer does not say that the first game's revision is live again")
	}
}

func TestAnAddedGamesHostPlaysPublishedLevels(t *testing.T) {
	testenv.Slow(t)
	s := servertest.Start(t)
	publish(t, s, "bubbletrouble", `{"name":"Endless","kinds":3}`, 100)
	publish(t, s, "bubbletrouble", `{"name":"extra","kinds":2}`, 100)
	p := browsertest.Open(t, browsertest.Phone)
	p.AllowErrors("favicon")
	p.Go(s.URL + "/healthz")
	p.Do(`import(%s).then(async ({loadGame}) => { window.game = await loadGame(%s, {game: "bubbletrouble"}); })`,
		s.URL+"/host/game.js", s.URL+"/engine/"+s.Builds.CurrentID()+".wasm")
	const kinds = `game.recording.lines()[0].level?.kinds`
	p.Wait(kinds + ` === 3 && game.levels.filter(({goal}) => !goal).map(({name}) => name).join() === "endless,extra"`)
	p.Do(`window.save = game.save()`)

	rollBack(t, s, "endless")
	rollBack(t, s, "extra")
	p.Wait(`(game.start({game: "bubbletrouble", level: "extra"}), ` + kinds + `) === undefined && game.levels.length === 21`)
	p.Wait(`(game.start(save), ` + kinds + `) === 3`)
}
