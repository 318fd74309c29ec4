package lab

import (
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidemark-replay/tidemark/cmd/internal/server"
	"github.com/tidemark-replay/tidemark/cmd/internal/servertest"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/internal/analytics"
	"github.com/tidemark-replay/tidemark/internal/design/bot"
	"github.com/tidemark-replay/tidemark/internal/design/levels"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/testkit/dbtest"
	"github.com/tidemark-replay/tidemark/internal/testkit/exampletest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
	"github.com/tidemark-replay/tidemark/replay"
)

const bubbles = "bubbletrouble"

func withKinds(n int) string { return fmt.Sprintf(`{"name":"endless","kinds":%d}`, n) }

// dealt has a digit for each of 200 players: the kinds in the level that they are given, or 0 for the build's own.
func dealt(t *testing.T, s *servertest.Server) (digits string) {
	t.Helper()
	for n := range 200 {
		digit := "0"
		for _, offer := range offers(t, s, bubbles, "player", playerID(n)) {
			digit = offer.Level.Get("kinds").String()
		}
		digits += digit
	}
	return digits
}

func wantPage(t *testing.T, s *servertest.Server, path string, parts ...string) {
	t.Helper()
	page := html.UnescapeString(s.Get(path))
	for _, part := range parts {
		if absent, negated := strings.CutPrefix(part, "!"); strings.Contains(page, absent) == negated {
			t.Errorf("%s: want %q", path, part)
		}
	}
}

func TestWideningATrialKeepsItsPlayersAndEachRollbackGoesOneStep(t *testing.T) {
	s := servertest.Start(t)
	everyoneGets := func(digit string) {
		t.Helper()
		if got := dealt(t, s); got != strings.Repeat(digit, 200) {
			t.Fatalf("players get %s, want all %s", got, digit)
		}
	}
	publish(t, s, bubbles, withKinds(2), 100)
	publish(t, s, bubbles, withKinds(3), 20)
	narrow := dealt(t, s)
	publish(t, s, bubbles, `{"kinds": 3.0, "name": "endless"} // the same`, 60)
	wide := dealt(t, s)
	for i := range narrow {
		if narrow[i] == '3' && wide[i] != '3' {
			t.Fatalf("player %d has left the trial", i)
		}
	}
	if few, many := strings.Count(narrow, "3"), strings.Count(wide, "3"); few < 25 || few > 55 || many < 100 || many > 140 || strings.Contains(wide, "0") {
		t.Errorf("%d and then %d of 200 are in the trial: %s", few, many, wide)
	}
	if anonymous := offers(t, s, bubbles); len(anonymous) != 1 || anonymous[0].Trial {
		t.Errorf("with no player it gives %+v", anonymous)
	}

	publish(t, s, bubbles, withKinds(3), 100)
	everyoneGets("3")
	publish(t, s, bubbles, withKinds(3), 100)
	if publish(t, s, bubbles, withKinds(3), 60); dealt(t, s) != wide {
		t.Error("a live revision that goes back on trial has other players")
	}
	rollBack(t, s, " ENDLESS")
	everyoneGets("3")
	rollBack(t, s, "endless")
	everyoneGets("2")
	publish(t, s, bubbles, withKinds(4), 100)
	rollBack(t, s, "endless")
	everyoneGets("2")
	rollBack(t, s, "endless")
	everyoneGets("0")
}

func TestADoubleClickMakesOneRollbackAndAStalePageMakesNone(t *testing.T) {
	s := servertest.Start(t)
	publish(t, s, bubbles, withKinds(2), 100)
	publish(t, s, bubbles, withKinds(3), 100)
	seen := fmt.Sprint(must(levels.Read(t.Context(), s.Store.Reader(), bubbles)).Level("endless").Version())
	send := func() int {
		return s.Do(http.MethodPost, "/dashboard/levels/rollback", s.Token, form("game", bubbles, "name", "endless", "seen", seen)).Status
	}
	if first, second := send(), send(); first != http.StatusSeeOther || second != first || dealt(t, s)[0] != '2' {
		t.Errorf("it answered %d and %d", first, second)
	}
	if publish(t, s, bubbles, withKinds(4), 100); send() != http.StatusConflict || dealt(t, s)[0] != '4' {
		t.Error("a stale page rolled back what it had not seen")
	}
}

func TestWhatCannotBePublishedIsExplained(t *testing.T) {
	s := servertest.Start(t)
	for _, c := range []struct {
		token, path, body string
		status            int
		says              string
	}{
		{s.ReadToken, "publish", form("game", bubbles, "level", withKinds(3)), 403, "read-only"},
		{s.ReadToken, "rollback", form("game", bubbles, "name", "endless"), 403, "read-only"},
		{s.Token, "publish", form("game", bubbles, "level", withKinds(30)), 422, "cannot load it"},
		{s.Token, "publish", form("game", bubbles, "level", `{"kinds":3}`), 422, `needs a "name"`},
		{s.Token, "publish", form("game", bubbles, "level", `{"name":"a\u0000b"}`), 422, "one line of text"},
		{s.Token, "publish", form("game", "marshfall", "level", `{"name":"a","id":9007199254740993}`), 422, "more digits"},
		{s.Token, "publish", form("game", bubbles, "level", `{"name"`), 400, "not a level"},
		{s.Token, "publish", form("game", bubbles, "level", withKinds(3), "share", "0"), 400, "from 1 to 100"},
		{s.Token, "publish", form("game", bubbles, "level", withKinds(3), "share", ""), 400, "from 1 to 100"},
		{s.Token, "publish", form("game", bubbles, "revision", "\x00"), 404, "No revision"},
		{s.Token, "publish", form("game", "\xff\x00", "level", withKinds(3)), 404, "No stored build"},
		{s.Token, "rollback", form("game", bubbles, "name", "endless"), 422, "no published level"},
	} {
		if got := s.Do(http.MethodPost, "/dashboard/levels/"+c.path, c.token, c.body); got.Status != c.status || !strings.Contains(html.UnescapeString(got.Body), c.says) {
			t.Errorf("%s: %d\n%s", c.body, got.Status, got.Body)
		}
	}
	if got := offers(t, s, bubbles); len(got) > 0 {
		t.Errorf("%+v", got)
	}
}

func TestAPublishedLevelIsNotOfferedToABuildThatCannotLoadIt(t *testing.T) {
	s := servertest.Start(t)
	add := func(module []byte) string {
		if got := s.Do(http.MethodPost, "/api/v1/builds", s.Token, string(module)); got.Status >= 300 {
			t.Fatal(got)
		}
		return replay.BuildID(module)
	}
	// This build refuses a goal of 256.
	strict := add(exampletest.EditedC(t, "if (goal_power > TOP_POWER) {", "if (goal_power > 7) {"))
	lenient := add(exampletest.C(t))
	publish(t, s, "merge", `{"name":"quick","goal":64}`, 100)
	publish(t, s, "merge", `{"name":"quick","goal":256}`, 99)
	publish(t, s, "merge", `{"name":"new","goal":256}`, 100)
	for build, want := range map[string]string{"": "256 256 ", lenient: "256 256 ", strict: "64 ", s.Builds.CurrentID(): "", strings.Repeat("1", 64): ""} {
		got := ""
		for _, offer := range offers(t, s, "merge", "player", playerID(1), "build", build) {
			got += offer.Level.Get("goal").String() + " "
		}
		if got != want {
			t.Errorf("build %.8s gets %q, want %q", build, got, want)
		}
	}
}

func TestAPublishedLevelHasItsOwnPlaceInAnalyticsWhenOthersHaveTakenAll(t *testing.T) {
	s := servertest.Start(t)
	e := must(s.Builds.Current(t.Context()))
	var uploads []store.Upload
	for n := range analytics.MaxCustomLevels + 1 {
		level := must(field.ParseJSON(fmt.Sprintf(`{"name":"stranger %d"}`, n)))
		recording, _, err := bot.Random.Play(t.Context(), e, replay.Start{Game: bubbles, Level: level, Build: s.Builds.CurrentID()}, bot.Options{LimitTicks: 600})
		uploads = append(uploads, store.Upload{Recording: must(recording, err)})
	}
	must(s.Store.Append(t.Context(), uploads...))
	s.WaitIdle()
	publish(t, s, bubbles, `{"name":"ours"}`, 100)
	playAsPeople(t, s, bot.Random, bubbles, "ours", 0, 2)
	wantPage(t, s, "/dashboard/analytics/levels?game="+bubbles, "(other levels)", ">ours<")
}

func TestATrialsPageComparesLengthsInAnEndlessGameAndWarnsOfAnUnevenSplit(t *testing.T) {
	s := servertest.Start(t)
	const page = "/dashboard/levels/trial?level=endless&game=" + bubbles
	publish(t, s, bubbles, `{"name":"endless","opening_rows":1}`, 50)
	playAsPeople(t, s, bot.Random, bubbles, "endless", 0, 10)
	wantPage(t, s, page, "Too early to say", "Too few players", "!Won the level")
	playAsPeople(t, s, bot.Random, bubbles, "endless", 10, 150)
	wantPage(t, s, page, "Players on the new revision last longer.", `!id="uneven"`, `!id="crossed"`)

	// The new side's games stop arriving.
	for n := 150; n < 400; n++ {
		if len(offers(t, s, bubbles, "player", playerID(n))) == 0 {
			playAsPeople(t, s, bot.Random, bubbles, "endless", n, n+1)
		}
	}
	wantPage(t, s, page, "The split is uneven", "!last longer")

	publish(t, s, bubbles, `{"name":"extra"}`, 50)
	playAsPeople(t, s, bot.Random, bubbles, "endless", 400, 410)
	wantPage(t, s, "/dashboard/levels/trial?level=extra&game="+bubbles, "Without the level", "Games played")
	rollBack(t, s, "extra")
	wantPage(t, s, "/dashboard/levels/trial?level=extra&game="+bubbles, "It ended too early", `!id="promote"`)
}

func saveDraft(t *testing.T, s *servertest.Server, query, text string) (answer struct {
	Draft    levels.Version
	Conflict bool
},
) {
	t.Helper()
	got := s.Do(http.MethodPost, "/dashboard/lab/draft?"+query, s.Token, text)
	if err := json.Unmarshal([]byte(got.Body), &answer); err != nil {
		t.Fatalf("%d %s", got.Status, got.Body)
	}
	return answer
}

func TestDraftsAreFoundByEveryRouteToTheirLevel(t *testing.T) {
	s := servertest.Start(t)
	recording := s.Play("rail", 1)
	s.Upload(recording)
	s.WaitIdle()
	const text = "{ // unfinished </textarea>"
	saveDraft(t, s, "recording="+recording.Start.ID, text)
	if got := opened(t, s, "recording="+recording.Start.ID); got != text {
		t.Errorf("a recording of the live revision opens %q", got)
	}
	publish(t, s, "rail", strings.Replace(opened(t, s, "game=rail&level=serpent"), "serpent", "Spiral", 1), 100)
	revision := offers(t, s, "rail")[0].Revision
	for _, query := range []string{"game=rail", "game=rail&level=+SPIRAL", "recording=" + recording.Start.ID + "&draft=1", "game=rail&draft=1&revision=" + revision} {
		if got := opened(t, s, query); got != text {
			t.Errorf("%s opens %q", query, got)
		}
	}
	for _, query := range []string{"game=rail&level=serpent", "recording=" + recording.Start.ID + "&tick=900", "recording=" + recording.Start.ID, "game=rail&revision=" + revision} {
		if opened(t, s, query) == text {
			t.Errorf("%s opens the draft", query)
		}
	}
	if got := s.Do(http.MethodGet, "/dashboard/lab/play?game=rail&level=spiral", s.ReadToken, ""); got.Status != http.StatusUnprocessableEntity {
		t.Errorf("playing a draft with an error gave %d", got.Status)
	}
}

func TestDraftsKeepABoundedHistoryAndRefuseAStaleEdit(t *testing.T) {
	s := servertest.Start(t)
	const query = "game=" + bubbles
	history := func() []levels.Version {
		return must(levels.Drafts{Store: s.Store, Game: bubbles}.History(t.Context(), "endless"))
	}
	saveDraft(t, s, query+"&tab=a", "1")
	saveDraft(t, s, query+"&tab=a&base=1", "2")
	if stale := saveDraft(t, s, query+"&tab=b&base=1", "3"); !stale.Conflict || stale.Draft.Text != "2" || len(history()) != 1 {
		t.Errorf("%+v, with %+v", stale, history())
	}
	for n := 2; n < levels.MaxVersions+10; n++ {
		saveDraft(t, s, fmt.Sprintf("%s&tab=b&step=1&base=%d", query, n), fmt.Sprint(n+1))
	}
	if all := history(); len(all) != levels.MaxVersions || all[0].Text != fmt.Sprint(levels.MaxVersions+10) {
		t.Errorf("there are %d versions, and the newest is %+v", len(all), all[0])
	}
}

func TestLevelsSurviveARestartABackupAndAMoveAndServersAgree(t *testing.T) {
	testenv.Slow(t)
	s := servertest.Start(t)
	publish(t, s, bubbles, withKinds(2), 100)
	publish(t, s, bubbles, withKinds(3), 50)
	saveDraft(t, s, "game="+bubbles, withKinds(4))
	playAsPeople(t, s, bot.Random, bubbles, "endless", 0, 1)
	want := dealt(t, s)
	at := func(db string) servertest.Option { return func(c *server.Config) { c.DB = db } }
	backup, postgres := filepath.Join(t.TempDir(), "backup.db"), dbtest.StartPostgreSQL(t).Address()
	must(store.Backup(t.Context(), s.Config.DB, backup))
	must(store.Move(t.Context(), backup, postgres, func(string, int64, int64) {}))
	for _, db := range []string{s.Config.DB, backup, postgres} {
		if s.Restart(at(db)); dealt(t, s) != want || opened(t, s, "game="+bubbles) != withKinds(4) {
			t.Errorf("%s has lost something", db)
		}
		wantPage(t, s, "/dashboard/levels/trial?level=endless&game="+bubbles, "1 player<", "50% of players")
	}

	other := servertest.Start(t, at(postgres))
	if dealt(t, other) != want {
		t.Error("a second server deals other sides")
	}
	if rollBack(t, s, "endless"); dealt(t, other) != strings.Repeat("2", 200) {
		t.Error("the second server missed a rollback")
	}
	s.Stop()
}
