package operations

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidemark-replay/tidemark/cmd/internal/demo"
	"github.com/tidemark-replay/tidemark/cmd/internal/server"
	"github.com/tidemark-replay/tidemark/cmd/internal/servertest"
	"github.com/tidemark-replay/tidemark/internal/problem"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/dbtest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
)

func TestOnPostgreSQL(t *testing.T) {
	testenv.Slow(t)
	dbtest.RerunOnPostgreSQL(t, "^TestDeliveryOverABadNetwork$")
}

func TestThroughPgBouncer(t *testing.T) {
	testenv.Slow(t)
	dbtest.RerunThroughPgBouncer(t, "transaction", "^TestDeliveryOverABadNetwork$")
}

// balancer gives each request to the next server, and if that fails to the one after,
// as a client's retries would.
type balancer struct {
	hosts [3]atomic.Pointer[string]
	turn  atomic.Uint64
	// statuses counts the answers, with 0 for none.
	statuses [600]atomic.Int64
	http.Transport
}

func (b *balancer) RoundTrip(r *http.Request) (*http.Response, error) {
	for r.Context().Err() == nil {
		try := r.Clone(r.Context())
		try.URL.Host, try.Body = *b.hosts[b.turn.Add(1)%3].Load(), must(r.GetBody())
		response, err := b.Transport.RoundTrip(try)
		if err != nil {
			b.statuses[0].Add(1)
		} else if b.statuses[response.StatusCode].Add(1); response.StatusCode != http.StatusServiceUnavailable {
			return response, nil
		} else {
			response.Body.Close()
			time.Sleep(20 * time.Millisecond)
		}
	}
	return nil, r.Context().Err()
}

func TestThreeServersOutliveAKillAndARestartOfPostgreSQL(t *testing.T) {
	testenv.Slow(t)
	rounds := 1
	if testenv.Long() {
		rounds = 20
	}
	in, database := install(t), dbtest.StartPostgreSQL(t)
	in.env = append(in.env, "TIDEMARK_DB="+database.Address())
	var front balancer
	var servers [3]*process
	start := func(i int) {
		servers[i] = in.serve("--log-level", "debug")
		front.hosts[i].Store(&must(url.Parse(servers[i].url)).Host)
	}
	atOnce(func() { start(0) }, func() { start(1) }, func() { start(2) }) // on a database with no tables
	everyServer := newSite(t, servers[0].url, token)
	everyServer.client.Transport = &front
	t.Cleanup(front.CloseIdleConnections)
	db := must(store.OpenExisting(t.Context(), database.Address()))
	defer db.Close()
	await := func(status int) {
		before := front.statuses[status].Load()
		browsertest.Until(t, fmt.Sprint("the status ", status), func() bool { return front.statuses[status].Load() > before+10 })
	}

	var players crowd
	var logs string
	leave := players.join(everyServer)
	for round := range rounds {
		if round > 0 {
			start((round - 1) % 3)
		}
		players.await(everyServer, 150)
		check(db.MakeAllDue(t.Context())) // so that games are counted in part, and reruns are under way
		victim := servers[round%3]
		victim.stop(os.Kill)
		logs += victim.stderr.String()
		await(0)
		players.await(everyServer, 100)

		database.Crash()
		await(http.StatusServiceUnavailable)
		if a := servers[(round+1)%3].get("/healthz"); a.Status != http.StatusServiceUnavailable {
			t.Errorf("with no database, /healthz gives %+v", a)
		}
		database.Start()
		players.await(everyServer, 100)
	}
	if failures := leave(); len(failures) > 0 {
		t.Fatalf("uploads got %+v", failures)
	}

	// The last victim stays dead, so the others must take over its reruns.
	everyServer.checkAcknowledged(players.games)
	everyServer.finish(players.games...)
	browsertest.Until(t, "the verdicts", func() bool {
		backlog, err := db.Backlog(t.Context(), 0)
		return err == nil && backlog.All == 0
	})
	if got := must(db.Count(t.Context(), store.Filter{Verdict: "verified"})); got != int64(len(players.games)) {
		t.Errorf("%d of %d games are verified", got, len(players.games))
	}
	counted := everyServer.figures(players.games)
	in.run(0, fmt.Sprintf(": %d verified", len(players.games)), "reindex")
	if everyServer.figures(players.games) != counted {
		t.Error("the analytics differ from a reindex")
	}

	one, other := servers[rounds%3], servers[(rounds+1)%3]
	one.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	cookie, _, _ := strings.Cut(one.do(http.MethodGet, strings.TrimPrefix(one.signInURL, one.url), "").Header.Get("Set-Cookie"), ";")
	if a := other.do(http.MethodGet, "/api/v1/analytics", "", "Cookie", cookie); a.Status != http.StatusOK {
		t.Errorf("another server's cookie got %+v", a)
	}
	if logs += one.stderr.String() + other.stderr.String(); strings.Contains(logs, dbtest.Password) || !strings.Contains(logs, "takes writes again") {
		t.Error("the log holds the password, or does not tell of the recovery")
	}
	t.Logf("%d rounds, %d games, %d acknowledged parts, %d answers of 503", rounds, len(players.games), players.parts.Load(), front.statuses[503].Load())
}

func TestAMovedDemoIsTheSame(t *testing.T) {
	testenv.Slow(t)
	in, address := install(t), dbtest.StartPostgreSQL(t).Address()
	onDatabase := func(db string) servertest.Option { return func(c *server.Config) { c.DB = db } }
	s := servertest.Start(t, onDatabase(in.path("tidemark.db")))
	options := demo.Options{Now: time.Now().Add(-time.Hour), Budget: time.Nanosecond}
	if testenv.Long() {
		options.Budget = 0
	}
	games := must(demo.Fill(t.Context(), s.Backend, options))
	s.WaitIdle()
	check(problem.NewInbox(s.Store).SetStatus(t.Context(), problem.Ignored, 1))
	first := must(s.Store.LoadSeq(t.Context(), 1))
	check(s.Store.Write(t.Context(), func(tx *store.Tx) error {
		_, err := tx.ExecContext(t.Context(), `INSERT INTO shares (token, recording, created) VALUES ('ABC', 1, 1)`)
		return err
	}))
	seen := func() map[string]string {
		inbox := problem.NewInbox(s.Store)
		all := map[string]string{
			"tokens":   s.Token + s.ReadToken,
			"problems": fmt.Sprint(must(inbox.List(t.Context(), problem.Filter{}, problem.LastSeen, 0, 100)), must(inbox.Notes(t.Context(), 1))),
			"builds":   s.Get("/api/v1/builds"),
			"share":    fmt.Sprint(len(s.Get("/share/ABC")) > 0),
		}
		for _, game := range s.Games {
			all[game.Name] = s.Get("/api/v1/analytics?players=all&game=" + game.Name)
		}
		return all
	}
	before := seen()
	s.Stop()

	in.run(0, fmt.Sprintf("has %d recordings", games), "move", address)
	s.Restart(onDatabase(address))
	for what, got := range seen() {
		if got != before[what] {
			t.Errorf("%s was\n%.2000s\nand is\n%.2000s", what, before[what], got)
		}
	}
	in.run(0, "", "export", "--out", "before.jsonl")
	in.run(0, "", "export", "--out", "after.jsonl", "--db", address)
	if after := string(must(os.ReadFile(in.path("after.jsonl")))); after != string(must(os.ReadFile(in.path("before.jsonl")))) || !strings.Contains(after, first.ID) {
		t.Error("the recordings differ")
	}

	t.Run("every command takes the address and hides its password", func(t *testing.T) {
		in.t = t
		check(os.WriteFile(in.path("engine.wasm"), s.Builds.Module, 0o600))
		check(os.WriteFile(in.path("new.jsonl"), []byte(play(7).text()), 0o600))
		var running sync.WaitGroup
		run := func(status int, says string, args ...string) {
			running.Go(func() {
				if out := in.run(status, says, args...); strings.Contains(out, dbtest.Password) {
					t.Errorf("tidemark %s printed the password: %s", args[0], out)
				}
			})
		}
		run(0, "1 new", "import", "new.jsonl", "--db", address)
		run(0, "already had build", "engine", "add", "engine.wasm", "--db", address)
		run(0, s.Builds.CurrentID()[:12], "engine", "list", "--db", address)
		run(0, "verified", "replay", first.ID, "--db", address)
		run(0, s.ReadToken, "token", "--read-only", "--db", address)
		run(0, "VACUUM FULL", "delete-player", player(0), "--db", address)
		run(2, "pg_dump", "backup", "backup.db", "--db", address)
		run(2, "password authentication failed", "serve", "--addr", "127.0.0.1:0", "--db", strings.Replace(address, "@", "2@", 1))
		run(2, "a move goes from", "move", address, "--db", address)
		run(2, "postgres://tidemark@", "serve", address)
		run(2, "goes after --db", "verify", address)
		running.Wait()
	})
}
