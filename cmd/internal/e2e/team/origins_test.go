package team

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/tidemark-replay/tidemark/cmd/internal/cli"
	"github.com/tidemark-replay/tidemark/cmd/internal/server"
	"github.com/tidemark-replay/tidemark/cmd/internal/servertest"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/replay"
)

func (s *site) charted(query string) int {
	var answer struct{ Games int }
	must(0, json.Unmarshal([]byte(s.Get("/api/v1/analytics?game=bubbletrouble&"+query)), &answer))
	return answer.Games
}

func TestEnvironmentsAreKeptApart(t *testing.T) {
	s := start(t)
	staging := replay.Start{Environment: " Staging "}
	s.add(s.game(replay.Start{}, failure("in both")), s.game(replay.Start{Environment: "prod"}, report("from a player")))
	s.add(s.game(staging, failure("in both")), s.game(staging, failure("in both")), s.game(staging, failure("only there"), report("from a tester")))
	check := func() {
		t.Helper()
		equal(t, "charted", []int{s.charted(""), s.charted("environment=production"), s.charted("environment=STAGING"), s.charted("environment=all")}, []int{2, 2, 3, 5})
		equal(t, "production's problems", s.list("problems", ""), []listed{{ID: 1.0, Title: "in both", Environment: "production", Status: "open", Recordings: 1}})
		there := s.list("problems", "environment=staging&sort=recordings&limit=1")
		equal(t, "staging's", []any{len(there), there[0].Title, there[0].Recordings}, []any{2, "in both", 2})
		equal(t, "recordings", []int{len(s.list("recordings", "limit=2")), len(s.list("recordings", "environment=staging&limit=2")), len(s.list("recordings", "environment=production"))}, []int{5, 3, 2})
	}
	check()
	has(t, "the inbox", s.Get("/dashboard"), "from a player", "!only there", "!from a tester", `<option value="staging"`)
	has(t, "staging's", s.Get("/dashboard?environment=staging"), "only there", "from a tester", "!from a player")
	has(t, "its reports", s.Get("/dashboard/reports?environment=staging"), "from a tester", "!from a player")
	equal(t, "rows of a download", strings.Count(s.Get("/dashboard/export/games.csv"), "\n"), 3)
	has(t, "a question", s.Get("/api/v1/query?game=bubbletrouble&count=games&group_by=game.environment&environment=all&wait=9"), "staging", "production")
	has(t, "a question by default", s.Get("/api/v1/query?game=bubbletrouble&count=games&group_by=game.environment&wait=9"), "!staging")
	equal(t, "notices for the webhook", s.count(`SELECT COUNT(*) FROM webhook_outbox`), 1)

	must(0, s.Maintenance.Reindex(t.Context()))
	s.WaitIdle()
	check()

	has(t, "resolving", s.Do(http.MethodPatch, "/api/v1/problems/1", s.Token, `{"status":"resolved"}`).Body, `"status":"resolved"`)
	s.add(s.game(replay.Start{Environment: "staging", Release: "2.0"}, failure("in both")))
	equal(t, "open after staging has had it again", s.list("problems", ""), nil)
}

func TestInventedNamesGrowNothingWithoutBound(t *testing.T) {
	s := start(t, func(c *server.Config) { c.RateLimit, c.TrustedProxies = 100_000, []string{"127.0.0.1"} })
	upload := func(client int, start replay.Start) {
		equal(t, "status", s.Post(servertest.Key, servertest.Text(s.game(start, failure("the same"))), "X-Forwarded-For", fmt.Sprint("192.0.2.", client)).Status, 200)
	}
	flood := func(from, clients int) map[string]int {
		for i := from; i < from+110; i++ {
			upload(1+i%clients, replay.Start{Environment: fmt.Sprint("e", i), User: fmt.Sprint("u", i), Release: fmt.Sprint("r", i)})
		}
		s.WaitIdle()
		sizes := map[string]int{"environments": len(must(s.Store.Environments(t.Context())))}
		for _, table := range []string{"analytics_series", "problems", "hosted_releases"} {
			sizes[table] = s.count(`SELECT COUNT(*) FROM ` + table)
		}
		sizes["releases of a problem"] = s.count(`SELECT MAX(n) FROM (SELECT COUNT(*) AS n FROM problem_tallies WHERE facet = 'release' GROUP BY problem) AS each`)
		return sizes
	}
	equal(t, "one client's environments, with the other one", flood(0, 1)["environments"], store.MaxEnvironments/2+1)
	full := flood(1000, 50)
	equal(t, "after a further flood", flood(2000, 50), full)
	equal(t, "environments", full["environments"], store.MaxEnvironments+1)

	upload(99, replay.Start{Environment: "staging"})
	upload(99, replay.Start{Environment: "all"})
	equal(t, "staging's", len(s.list("recordings", "environment=staging")), 1)
	must(s.Maintenance.Delete(t.Context(), store.Filter{Environment: "e0"}, nil))
	upload(99, replay.Start{Environment: "QA / EU"})
	equal(t, "in a place that a deletion has freed", s.list("recordings", "limit=1&environment=qa-eu")[0].Environment, "qa-eu")
}

func TestAnyValueOfUserOrEnvironmentIsStillAccepted(t *testing.T) {
	s := start(t)
	for fields, want := range map[string]listed{
		`"user":12345678901234567890,"environment":7`:                  {User: "12345678901234567890", Environment: "7"},
		`"user":{"id":1},"environment":["x"]`:                          {Environment: "production"},
		`"user":"a","User":" b ","environment":"x","environment":"\""`: {User: "b", Environment: "production"},
		`"user":"` + strings.Repeat("é", 500) + `"`:                    {User: strings.Repeat("é", 128), Environment: "production"},
		`"user":"a\u0000b"`:                                            {User: "a\ufffdb", Environment: "production"},
	} {
		game := s.game(replay.Start{})
		equal(t, fields, s.Post(servertest.Key, strings.Replace(servertest.Text(game), `"format"`, fields+`,"format"`, 1)).Status, 200)
		got := s.Summary(game.Start.ID)
		equal(t, fields, listed{User: got.User, Environment: got.Environment}, want)
	}
}

func TestTheStudiosIDFindsAPlayerAndIsNeverShared(t *testing.T) {
	const user = `=<b>Zoë</b> & co/7`
	s, browser := start(t), strings.Repeat("ab", 16)
	hoursAgo := func(n time.Duration) time.Time { return time.Now().Add(-n * time.Hour) }
	named := s.game(replay.Start{User: user, Player: browser, Received: hoursAgo(2)}, failure("it broke"), report("please help"))
	later := s.game(replay.Start{}, `"type":"identify","user":null`, `"type":"identify","user":`+quote(user), `"type":"identify","user":"guest-1"`)
	s.add(s.game(replay.Start{Player: browser, Received: hoursAgo(3)}), named, s.game(replay.Start{User: "someone else"}))
	// The identify line comes in an upload of its own.
	s.Upload(&replay.Recording{Start: later.Start, Lines: later.Lines[:3]}, later)
	s.WaitIdle()

	equal(t, "their recordings", len(s.list("recordings", form("user", user))), 2)
	address := s.Do(http.MethodGet, "/dashboard/search?q="+url.QueryEscape(" "+user), s.Token, "").Header.Get("Location")
	page := s.Get("/" + strings.TrimPrefix(address, s.BasePath()))
	has(t, "their page", page, user, "it broke", "please help", named.Start.ID, later.Start.ID, browser, "!someone else")
	if strings.Contains(page, "<b>Zo") || strings.LastIndex(page, later.Start.ID) > strings.LastIndex(page, named.Start.ID) {
		t.Error("the id is not text, or the newest game is not first")
	}
	has(t, "their browser's page", s.Get("/dashboard/player?player="+browser), user, "Games</dt><dd>2")
	has(t, "the viewer", s.Get("/dashboard/recordings/"+later.Start.ID), user)
	has(t, "an export", s.Get("/dashboard/export/games.csv"), ",environment,user", ",production,'"+user)
	has(t, "a ticket", s.Get("/dashboard/problems/1/ticket.md"), "it broke", "!Zoë", "!"+browser)

	for _, game := range []*replay.Recording{named, later} {
		s.send("", 303, "/dashboard/recordings/"+game.Start.ID+"/share")
		link := regexp.MustCompile(`/share/\w+`).FindString(s.Get("/dashboard/recordings/" + game.Start.ID))
		has(t, "a share link", s.Get(link)+s.Get(link+"/recording.jsonl"), game.Start.ID, "!Zoë", "!guest-1")
	}

	equal(t, "a part of an id", cli.Main([]string{"delete-player", "--db", s.Config.DB, user[:5]}), 2)
	equal(t, "the whole", cli.Main([]string{"delete-player", "--db", s.Config.DB, user}), 0)
	equal(t, "theirs and all that are left", []int{len(s.list("recordings", form("user", user))), len(s.list("recordings", ""))}, []int{0, 2})
	has(t, "the log", s.Get("/dashboard/audit"), "the command line</b> deleted 2 recordings of one player", "made a public link", "!Zoë")
}

func TestAPageGameWhoseStepsHoldTheUserIsNotShared(t *testing.T) {
	s := start(t)
	begin := func(id, read string) string {
		text := `{"type":"start","format":1,"id":"` + id + `","game":"dodge","seed":"1","page":{"version":1,"began":0,"path":"index.html"}}
{"type":"steps","n":1,"tick":0,"until":9,"from":0,"count":0,"reads":[[0,"storage uid",0,"` + read + `"]]}
`
		equal(t, "the upload", s.Post(servertest.Key, text).Status, 200)
		s.send("", 303, "/dashboard/recordings/"+id+"/share")
		equal(t, "signing in", s.Post(servertest.Key, text+`{"type":"identify","n":2,"tick":9,"user":"customer-1234"}`).Status, 200)
		return must(store.Collect(t.Context(), s.Store.Reader(), store.ScanOne[string], `SELECT token FROM shares ORDER BY recording DESC`))[0]
	}
	plain, revealing := strings.Repeat("a", 32), strings.Repeat("b", 32)
	has(t, "one that has not read it", s.Get("/share/"+begin(plain, "dark")+"/recording.jsonl"), "dark", "!customer")
	equal(t, "one that has", s.as("", "/share/"+begin(revealing, "customer-1234")+"/recording.jsonl").Status, 404)
	has(t, "a new link", s.send("", 409, "/dashboard/recordings/"+revealing+"/share").Body, "would reveal it")
}

func TestStagingDoesNotOrderProductionsReleases(t *testing.T) {
	s := start(t)
	at := func(release, environment string, minutes time.Duration, lines ...string) {
		s.add(s.game(replay.Start{Release: release, Environment: environment, Received: time.Now().Add(minutes * time.Minute)}, lines...))
	}
	at("1.4.0", "", -60, failure("it broke"))
	at("2.0.0", "staging", -30)
	s.send("", 303, "/dashboard/problems/1/status", "status", "resolved")
	at("1.4.1", "", 1, failure("it broke"))
	equal(t, "open after a mend that failed", len(s.list("problems", "")), 1)
	at("2.0.0", "", 2)
	equal(t, "newest first", regexp.MustCompile(`data-release="[^"]*`).FindAllString(s.Get("/dashboard/releases"), -1),
		[]string{`data-release="2.0.0`, `data-release="1.4.1`, `data-release="1.4.0`})
}
