package explore

import (
	"encoding/csv"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tidemark-replay/tidemark/cmd/internal/server"
	"github.com/tidemark-replay/tidemark/cmd/internal/servertest"
	"github.com/tidemark-replay/tidemark/internal/design/bot"
	"github.com/tidemark-replay/tidemark/internal/page"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
	"github.com/tidemark-replay/tidemark/internal/testkit/toygame"
	"github.com/tidemark-replay/tidemark/replay"
)

func (s *site) expect(got servertest.Response, status int, parts ...string) {
	s.t.Helper()
	for _, part := range parts {
		if got.Status != status || !strings.Contains(got.Body, part) {
			s.t.Errorf("want %d and %q, got %d: %s", status, part, got.Status, got.Body)
		}
	}
}

func TestAFieldThatAnOlderBuildLacksIsUnknown(t *testing.T) {
	testenv.Slow(t)
	s := start(t)
	older := s.addBuild(releasedModule(t))
	old, current := s.play(bot.Casual, replay.Start{Game: "marshfall", Build: older}, 20), s.play(bot.Casual, replay.Start{Game: "marshfall"}, 20)
	s.store(old, current)
	turns := s.Summary(old.Start.ID).Turns
	for _, where := range []string{`facts.shot == "plain"`, `facts.shot != "plain"`} {
		s.expect(s.Do(http.MethodGet, "/dashboard/explore?"+params("where", where).Encode(), s.ReadToken, ""), http.StatusOK,
			fmt.Sprintf("The condition is unknown for %d turns, since facts.shot is missing (as on build %.8s)", turns, older),
			fmt.Sprintf(" of %d turns meet the condition", s.Summary(current.Start.ID).Turns))
	}
}

func TestAQuestionKnowsTheFieldsOfEveryBuild(t *testing.T) {
	s := start(t, withToy(toygame.Sound))
	// With no game to learn from, any field of the state will do.
	if got := s.ask("game", "toy", "where", "state.anything > 0"); got.Coverage.Games != 0 {
		t.Error(got)
	}
	s.store(s.toy(1, 1, daysAgo(1), 1))
	s.expect(s.Do(http.MethodGet, "/api/v1/query?game=toy&where=state.anything>0", s.Token, ""), http.StatusBadRequest,
		`there is no field state.anything; there are dropped, fill, luck, score, tick, weight; if only rare games have it, write state[\"anything\"]`)
	// The build is no longer at hand after a deploy, so its state is unknown.
	s.Restart(withToy(toygame.ExtraField))
	s.store(s.toy(2, 1, daysAgo(0), 1))
	if got := s.ask("game", "toy", "where", "!state.leaked").Chart; got.Matches.Count != 1 || got.Unknown.Count != 1 {
		t.Errorf("%+v", got)
	}
}

func TestAPageGameHasFactsAndEventsButNoState(t *testing.T) {
	s := start(t)
	digest := store.FileDigest([]byte("2"))
	manifest := &page.Manifest{Game: "dodge", Files: store.Manifest{"index.html": digest, page.ScriptName: digest}}
	s.Do(http.MethodPut, "/api/v1/files/"+digest, s.Token, "2")
	s.addBuild(manifest.Encode())
	s.expect(s.Post(servertest.Key, `{"type":"start","format":1,"id":"`+hexID(1)+`","game":"dodge","seed":"1","build":"`+manifest.ID()+`","page":{"version":1,"began":0,"path":"index.html"}}
{"type":"turn","n":1,"tick":5,"turn":1,"score":3,"hash":"0000000000000001","facts":{"enemy kind":"bat"}}
{"type":"event","n":2,"tick":6,"name":"shop"}
{"type":"turn","n":3,"tick":9,"turn":2,"score":8,"hash":"0000000000000002","facts":{"enemy kind":"owl","lives":2}}
`), http.StatusOK, "")
	s.WaitIdle()
	got := s.ask("game", "dodge", "where", `"shop" in game.events && facts.lives == 2`, "group_by", `facts["enemy kind"]`, "measure", "turn.points")
	if groups := got.Chart.Groups; len(groups) != 1 || groups[0].Key != "owl" || groups[0].Figure.Value != 5 || got.Chart.Unknown.Count != 1 || got.Coverage.Unchecked != 1 {
		t.Errorf("%+v, %+v", got.Chart, got.Coverage)
	}
	if verified := s.ask("game", "dodge", "checked", "yes").Coverage; verified.Games != 0 || verified.LeftOut != 1 {
		t.Errorf("%+v", verified)
	}
	get := func(where string) servertest.Response {
		return s.Do(http.MethodGet, "/dashboard/explore?"+params("game", "dodge", "where", where).Encode(), s.Token, "")
	}
	s.expect(get("turn.popped > 0"), http.StatusOK, "No rerun has checked 1 game", "turn.popped is missing", `"name":"facts[\"enemy kind\"]"`)
	s.expect(get("state.lives > 0"), http.StatusBadRequest, "The state of a page game is only in a browser")
}

func TestTheFirstReleasesGamesCanBeAskedAbout(t *testing.T) {
	path := releasedDatabase(t)
	s := start(t, func(c *server.Config) { c.DB = path })
	s.WaitIdle()
	verified := must(store.Select(t.Context(), s.Store.Reader(), store.Filter{Game: "marshfall", Verdict: replay.Verified}))
	var turns int64
	for _, r := range verified {
		if r.Sandbox == "" {
			turns += int64(r.Turns)
		}
	}
	if got := s.ask("game", "marshfall", "players", "all", "where", "state.score - before.score == turn.points"); turns == 0 || got.Chart.Matches.Count != turns {
		t.Errorf("%d of %d turns match: %+v", got.Chart.Matches.Count, turns, got.Gaps)
	}
}

func TestBeforeIsTheStateJustBeforeTheInputThatBeganATurn(t *testing.T) {
	s := start(t)
	// Each swaps, fires and swaps again in one tick. In Rail the second shot is fired while the first is in the air.
	for i, game := range []string{"marshfall", "rail"} {
		var script strings.Builder
		for _, tick := range []int{600, 680, 1400} {
			for _, action := range []string{`"swap"`, `"fire","args":[100]`, `"swap"`}[:3-i] {
				fmt.Fprintf(&script, `{"type":"input","tick":%d,"action":%s}`+"\n", tick, action)
			}
		}
		inputs := must(replay.Read(strings.NewReader(`{"type":"start","game":"` + game + `","seed":"5"}` + "\n" + script.String())))
		inputs.Start.ID, inputs.Start.Build, inputs.Start.Raw = hexID(i+1), s.Builds.CurrentID(), ""
		played := must(replay.NewRecorder(t.Context(), must(s.Builds.Current(t.Context())), inputs.Start, replay.Options{}))
		must(0, played.Play(inputs.Lines))
		must(0, played.Advance(2400))
		recording, _, err := played.Finish()
		s.store(must(recording, err))
		shooter := []string{"before.", "before.shooter."}[i]
		got := s.ask("game", game, "where", shooter+"loaded == turn.piece && before.tick == turn.began && state.tick == turn.tick").Chart
		if differs := s.ask("game", game, "where", shooter+"loaded != "+shooter+"next").Chart; got.Matches.Count < 2 || got.Share.Value != 1 || differs.Matches.Count == 0 {
			t.Errorf("%s: %+v, %+v", game, got, differs)
		}
	}
}

func TestClientsTextStaysTextInPagesAndDownloads(t *testing.T) {
	s := start(t, withToy(toygame.Sound))
	const name = `=cmd|"<script>x</script>",1`
	game := s.toy(1, 1, daysAgo(1), 3)
	addEvent(game, 50, name, `{"coins":-2.5}`)
	addEvent(game, 60, "plain", `{"coins":"many"}`)
	s.store(game)
	query := params("game", "toy", "group_by", "event.name", "measure", "sum(event.properties.coins)").Encode()
	page := s.Get("/dashboard/explore?" + query)
	if strings.Contains(page, "<script>x") || !strings.Contains(page, "&lt;script&gt;x") || !strings.Contains(page, "the client’s word") ||
		!strings.Contains(page, "The measure is unknown for 1 event, since its value is not a number") {
		t.Error(page)
	}
	download := func(file string) [][]string {
		return must(csv.NewReader(strings.NewReader(strings.TrimPrefix(s.Get("/dashboard/explore/"+file+"?"+query), "\ufeff"))).ReadAll())
	}
	shared := []string{hexID(1), daysAgo(1).Format("2006-01-02T15:04:05Z"), "bucket", "quit", "", ""}
	if diff := cmp.Diff([][]string{
		{"recording", "received", "level", "outcome", "bot", "turn", "tick", "event", "group", "value"},
		slices.Concat(shared, []string{"50", "'" + name, "'" + name, "-2.5"}), slices.Concat(shared, []string{"60", "plain", "plain", ""}),
		{"group", "events", "sum", "of", "low", "high"}, {"'" + name, "1", "-2.5", "1", "", ""}, {"plain", "1", "", "0", "", ""},
	}, append(download("rows.csv"), download("figures.csv")...)); diff != "" {
		t.Error(diff)
	}
}

func TestAWrongQuestionComesBackWithItsCause(t *testing.T) {
	s := start(t, withToy(toygame.Sound))
	s.store(s.toy(1, 1, daysAgo(1), 3))
	for _, c := range []struct {
		query url.Values
		want  string
	}{
		{params("where", "turn.points > 1 && turn.scor < 5"), `turn.points &gt; 1 &amp;&amp; <mark>turn.scor</mark> &lt; 5`},
		{params("measure", " median( game.scor )"), `median( <mark>game.scor</mark> )`},
		{params("kind", "funnel", "step", "turn.turn > 1", "step", "", "step", "turn.turn = 2"), `step=turn.turn+%3E+1&amp;step=turn.turn+%3D%3D+2`},
		{params("kind", "funnel", "step", ""), "A funnel needs a step"},
		{params("where", "turn.turn > 1", "group_by", "event.name"), "cannot be about both turns and events"},
		{params("where", "turn.turn > 1", "count", "events"), "It must be turns or games"},
		{params("where", strings.Repeat("turn.turn > 1 && ", 200)), "may have 2000 characters"},
		{params("where", "\xff\x00"), "cannot stand here"},
		{params("where", "true", "from", "yesterday"), "“yesterday” will not do"},
		{params("kind", "pie"), "chart, funnel or cohorts"},
		{params("game", "chess"), "“chess” is not one of the choices"},
	} {
		s.expect(s.Do(http.MethodGet, "/dashboard/explore?"+c.query.Encode(), s.ReadToken, ""), http.StatusBadRequest, c.want)
		s.expect(s.Do(http.MethodGet, "/dashboard/explore/rows.csv?"+c.query.Encode(), s.ReadToken, ""), http.StatusBadRequest, "")
	}
	endless := params("game", "toy", "where", "all(1..9999, all(1..9999, true))").Encode()
	s.expect(s.Do(http.MethodGet, "/api/v1/query?"+endless, s.Token, ""), http.StatusBadRequest, "an expression was stopped")
	s.expect(s.Do(http.MethodGet, "/dashboard/explore/rows.csv?"+endless, s.Token, ""), http.StatusBadRequest, "an expression was stopped")
}

func TestSavedQuestionsHaveANameAndAnAddress(t *testing.T) {
	s := start(t, withToy(toygame.Sound))
	s.store(s.toy(1, 1, daysAgo(1), 3, 8))
	heavy := []string{"game", "toy", "where", "turn.piece > 5"}
	page := s.save("name=+Heavy%0A<b>drops</b>&pinned=on", heavy...)
	if again := s.save("name=Heavy+<b>drops</b>&pinned=on", heavy...); again != page {
		t.Errorf("a form sent twice made %s and %s", page, again)
	}
	get := func(path string, status int, parts ...string) {
		t.Helper()
		s.expect(s.Do(http.MethodGet, path, s.ReadToken, ""), status, parts...)
	}
	for _, path := range []string{page, "/dashboard/explore/pins/1"} {
		get(path, http.StatusOK, "Heavy &lt;b&gt;drops&lt;/b&gt;", "1 of 2 turns meet")
	}
	get("/dashboard/analytics", http.StatusOK, "Heavy &lt;b&gt;drops&lt;/b&gt;")

	post := func(form string, pairs ...string) servertest.Response {
		return s.Do(http.MethodPost, "/dashboard/explore/saved?"+params(pairs...).Encode(), s.Token, form)
	}
	s.expect(post("name=Heavy+<b>drops</b>", "game", "toy", "where", "turn.piece > 6"), http.StatusBadRequest, "choose another name", "turn.piece &gt; 6")
	s.expect(post("name=+", heavy...), http.StatusBadRequest, "The name is empty")
	s.expect(post("name="+strings.Repeat("x", 121), heavy...), http.StatusBadRequest, "may have 120")
	s.expect(post("name=All&watched=on", "game", "toy"), http.StatusBadRequest, "Only a chart with a condition")
	s.expect(post("name=Wrong", "game", "toy", "where", "turn.peace > 1"), http.StatusBadRequest, "There is no field turn.peace")
	for i := range 11 {
		s.save(fmt.Sprint("pinned=on&name=", i), heavy...)
	}
	s.expect(post("name=More&pinned=on", heavy...), http.StatusBadRequest, "unpin one first")

	lighter := []string{"game", "toy", "where", "turn.piece > 1", "saved", "1"}
	if copied := s.save("name=Copy&copy=1", lighter...); copied == page || s.save("name=Any+drops", lighter...) != page {
		t.Errorf("the copy is at %s", copied)
	}
	get(page, http.StatusOK, "Any drops", "2 of 2 turns meet")
	if strings.Contains(s.Get("/dashboard/analytics"), "Any drops") {
		t.Error("it is still pinned")
	}
	for range 2 {
		s.expect(s.Do(http.MethodPost, page+"/delete", s.Token, ""), http.StatusSeeOther, "")
	}
	get(page, http.StatusNotFound, "no such saved question")
	get("/dashboard/explore/saved", http.StatusOK, "Copy")
}

func TestMeasuresByTheirCommonNames(t *testing.T) {
	s := start(t, withToy(toygame.Sound))
	s.store(s.toy(1, 1, daysAgo(1), 2, 9), s.toy(2, 2, daysAgo(1), 1))
	for measure, want := range map[string]float64{"min(turn.piece)": 1, "MAX(turn.piece)": 9, "avg(turn.piece)": 4, "count(turn.piece > 1)": 2, "max(turn.piece, 3)": 5} {
		if got := s.ask("game", "toy", "measure", measure).Chart.Total.Figure; got.Value != want || got.Of != 3 {
			t.Errorf("%s is %+v, want %v", measure, got, want)
		}
	}
	a := s.ask("game", "toy", "group_by", `map(1..9000, "a long text")`)
	if group, _ := a.Listed.Rows[0].Group.(string); len([]rune(group)) != 201 {
		t.Errorf("a row keeps %d bytes of its group", len(group))
	}
}
