package explore

import (
	"cmp"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/tidemark-replay/tidemark/cmd/internal/server"
	"github.com/tidemark-replay/tidemark/cmd/internal/servertest"
	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/design/bot"
	"github.com/tidemark-replay/tidemark/internal/explore"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/dbtest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
	"github.com/tidemark-replay/tidemark/internal/testkit/toygame"
	"github.com/tidemark-replay/tidemark/replay"
)

func TestMain(m *testing.M) { browsertest.Main(m) }

func TestOnPostgreSQL(t *testing.T) {
	testenv.Slow(t)
	dbtest.RerunOnPostgreSQL(t, "Questions|Watch|Funnel|Cohorts")
}

// site is a server under a base path, so that every test also tries that.
type site struct {
	*servertest.Server
	t *testing.T
}

func start(t *testing.T, options ...servertest.Option) *site {
	t.Helper()
	return &site{servertest.Start(t, append(options, func(c *server.Config) { c.BasePath = "/games" })...), t}
}

// withToy makes the toy game the current build.
func withToy(fault toygame.Fault) servertest.Option {
	return func(c *server.Config) {
		c.Builds = &replay.Builds{Module: []byte("toy " + fault), Native: replay.Native(toygame.Definition(fault))}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// addBuild stores a module, and returns its name.
func (s *site) addBuild(module []byte) string {
	s.t.Helper()
	if got := s.Do(http.MethodPost, "/api/v1/builds", s.Token, string(module)); got.Status >= 300 {
		s.t.Fatal(got.Body)
	}
	return replay.BuildID(module)
}

// releasedDatabase returns a copy of the first release's.
func releasedDatabase(t *testing.T) string {
	file := must(os.Open(filepath.Join(testenv.Root(t), "cmd/internal/compat/testdata/releases/v2/tidemark.db.gz")))
	defer file.Close()
	path := filepath.Join(t.TempDir(), "released.db")
	must(0, os.WriteFile(path, must(io.ReadAll(must(gzip.NewReader(file)))), 0o600))
	return path
}

// releasedModule returns the first release's build, whose Marshfall lacks the fact "shot".
func releasedModule(t *testing.T) []byte {
	db := must(store.Open(t.Context(), releasedDatabase(t)))
	defer db.Close()
	return must(db.Module(t.Context(), must(db.Builds(t.Context()))[0].ID))
}

// play returns a bot's game of at most so many seconds on a build, by default the current one.
func (s *site) play(b bot.Bot, start replay.Start, seconds int64) *replay.Recording {
	start.Build = cmp.Or(start.Build, s.Builds.CurrentID())
	recording, _, err := b.Play(s.t.Context(), must(s.Builds.Engine(s.t.Context(), start.Build)), start,
		bot.Options{LimitTicks: seconds * engine.TicksPerSecond, Options: replay.Options{SkipInvariants: true}})
	return must(recording, err)
}

func hexID(n int) string { return fmt.Sprintf("%032x", n) }

// toy returns a player's game of the toy, with an id made of a number. Each of its moves is a weight
// to drop or the name of an event, and they come 100 ticks apart.
func (s *site) toy(id, player int, received time.Time, moves ...any) *replay.Recording {
	start := replay.Start{ID: hexID(id), Player: hexID(player), Game: "toy", Seed: uint64(id), Build: s.Builds.CurrentID(), Received: received}
	game := must(replay.NewRecorder(s.t.Context(), s.Builds.Native, start, replay.Options{}))
	events := map[int64]string{}
	for i, move := range moves {
		tick := int64(100 * i)
		must(0, game.Advance(tick))
		if weight, ok := move.(int); ok {
			must(0, game.Input(engine.Input{Action: "drop", Args: []int64{int64(weight)}}))
		} else {
			events[tick] = move.(string)
		}
	}
	must(0, game.Advance(int64(100*len(moves))))
	recording, _, err := game.Finish()
	for tick, name := range events {
		addEvent(recording, tick, name, "null")
	}
	return must(recording, err)
}

// addEvent puts an event line before the first line of a later tick, or the end.
func addEvent(r *replay.Recording, tick int64, name, properties string) {
	at := slices.IndexFunc(r.Lines, func(l replay.Line) bool { return l.Tick > tick || l.Type == replay.EndLine })
	text := fmt.Sprintf(`"type":"event","tick":%d,"name":%s,"properties":%s}`, tick, must(json.Marshal(name)), properties)
	r.Lines = slices.Insert(r.Lines, at, replay.Line{Type: replay.EventLine, Tick: tick, Raw: `{"n":0,` + text})
	for i := range r.Lines {
		line := &r.Lines[i]
		if line.Raw != "" {
			line.Raw = fmt.Sprintf(`{"n":%d%s`, i+1, line.Raw[len(fmt.Sprintf(`{"n":%d`, line.N)):])
		}
		line.N = i + 1
	}
}

// store adds recordings as an import does, which keeps their dates, and waits for their verdicts.
func (s *site) store(recordings ...*replay.Recording) {
	s.t.Helper()
	var uploads []store.Upload
	for _, r := range recordings {
		uploads = append(uploads, store.Upload{Recording: r})
	}
	for _, receipt := range must(s.Store.Append(s.t.Context(), uploads...)) {
		must(0, receipt.Refusal)
	}
	s.WaitIdle()
}

// params makes a query of pairs of name and value.
func params(pairs ...string) url.Values {
	query := url.Values{}
	for pair := range slices.Chunk(pairs, 2) {
		query.Add(pair[0], pair[1])
	}
	return query
}

// answer is what the JSON route gives.
type answer struct {
	explore.Answer
	Listed explore.List `json:"list"`
}

func (s *site) ask(pairs ...string) (a answer) {
	s.t.Helper()
	must(0, json.Unmarshal([]byte(s.Get("/api/v1/query?"+params(pairs...).Encode())), &a))
	return a
}

// places names rows as "recording/turn", with the recording's number for an id.
func places(rows []explore.Row) (names []string) {
	for _, row := range rows {
		var n int
		must(fmt.Sscanf(row.Recording, "%x", &n))
		names = append(names, fmt.Sprintf("%d/%d", n, row.Turn))
	}
	return names
}

// save keeps a question, and returns the path of its page.
func (s *site) save(form string, pairs ...string) string {
	s.t.Helper()
	got := s.Do(http.MethodPost, "/dashboard/explore/saved?"+params(pairs...).Encode(), s.Token, form)
	if got.Status != http.StatusSeeOther {
		s.t.Fatalf("saving gave %d: %s", got.Status, got.Body)
	}
	return got.Header.Get("Location")[len("/games"):]
}

func daysAgo(days int) time.Time {
	return time.Now().UTC().Truncate(24*time.Hour).AddDate(0, 0, -days).Add(time.Millisecond)
}
