package team

import (
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/tidemark-replay/tidemark/cmd/internal/servertest"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/dbtest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
	"github.com/tidemark-replay/tidemark/replay"
)

func TestMain(m *testing.M) { browsertest.Main(m) }

func TestOnPostgreSQL(t *testing.T) {
	testenv.Slow(t)
	dbtest.RerunOnPostgreSQL(t, "^Test(A|E|Invented|S|T)")
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// has wants a text to hold each part, or to lack one that begins with "!".
func has(t *testing.T, what, text string, parts ...string) {
	t.Helper()
	text = strings.Join(strings.Fields(html.UnescapeString(text)), " ")
	for _, part := range parts {
		if absent, negated := strings.CutPrefix(part, "!"); strings.Contains(text, absent) == negated {
			t.Errorf("%s: want %q in %.3000s", what, part, text[max(strings.Index(text, "<main"), 0):])
		}
	}
}

func form(pairs ...string) string {
	values := url.Values{}
	for pair := range slices.Chunk(pairs, 2) {
		values.Add(pair[0], pair[1])
	}
	return values.Encode()
}

type site struct {
	*servertest.Server
	t     *testing.T
	games int
	// played has a game of each name, of which the tests' are copies.
	played map[string]*replay.Recording
}

func start(t *testing.T, options ...servertest.Option) *site {
	return &site{Server: servertest.Start(t, options...), t: t, played: map[string]*replay.Recording{}}
}

// send posts a form with a cookie, or else with the full token, and wants a status.
func (s *site) send(cookie string, status int, path string, pairs ...string) servertest.Response {
	s.t.Helper()
	token := s.Token
	if cookie != "" {
		token = ""
	}
	got := s.Do(http.MethodPost, path, token, form(pairs...), "Cookie", cookie)
	if got.Status != status {
		s.t.Fatalf("POST %s: status %d, want %d: %.3000s", path, got.Status, status, got.Body[max(strings.Index(got.Body, "<main"), 0):])
	}
	return got
}

func (s *site) as(cookie, path string) servertest.Response {
	return s.Do(http.MethodGet, path, "", "", "Cookie", cookie)
}

var shownSecret = regexp.MustCompile(`<code id="secret">(?:[^<]*link=)?([^<]+)`)

// invite returns the secret of a personal link.
func (s *site) invite(email, role string) string {
	s.t.Helper()
	return shownSecret.FindStringSubmatch(s.send("", 200, "/dashboard/people", "email", email, "role", role).Body)[1]
}

func (s *site) useLink(link string) servertest.Response {
	return s.Do(http.MethodPost, "/dashboard/sign-in", "", form("link", link))
}

// join returns the cookie of a new person.
func (s *site) join(email, role string) string { return s.useLink(s.invite(email, role)).Cookie() }

// game returns a new player's finished game, with more lines such as `"type":"report"`.
func (s *site) game(start replay.Start, lines ...string) *replay.Recording {
	const name = "bubbletrouble"
	if s.played[name] == nil {
		s.played[name] = s.Play(name, 1)
	}
	s.games++
	r := &replay.Recording{Start: s.played[name].Start, Lines: slices.Clone(s.played[name].Lines)}
	r.Start.ID, r.Start.Player, r.Start.Bot = fmt.Sprintf("%08x%024x", s.games, 0), fmt.Sprintf("%032x", s.games), ""
	r.Start.User, r.Start.Environment, r.Start.Release, r.Start.Received = start.User, start.Environment, start.Release, start.Received
	if start.Player != "" {
		r.Start.Player = start.Player
	}
	text := servertest.Text(r)
	for i, line := range lines {
		text += fmt.Sprintf(`{%s,"n":%d,"tick":%d}`+"\n", line, len(r.Lines)+1+i, r.Lines[len(r.Lines)-1].Tick)
	}
	r = must(replay.Read(strings.NewReader(text)))
	r.Start.Received = start.Received
	return r
}

func failure(message string) string {
	return `"type":"error","kind":"script","message":` + quote(message)
}
func report(text string) string { return `"type":"report","text":` + quote(text) }
func quote(text string) string  { return string(must(json.Marshal(text))) }

// add imports games, which keeps their dates, and waits for all that follows.
func (s *site) add(games ...*replay.Recording) {
	var uploads []store.Upload
	for _, game := range games {
		uploads = append(uploads, store.Upload{Recording: game})
	}
	for _, receipt := range must(s.Store.Append(s.t.Context(), uploads...)) {
		must(0, receipt.Refusal)
	}
	s.WaitIdle()
}

// release adds a game each of so many players, begun some time ago, of which the first few have an error.
func (s *site) release(name string, ago time.Duration, players, crashes int, message string) {
	var games []*replay.Recording
	for i := range players {
		start := replay.Start{Release: name, Received: time.Now().Add(-ago)}
		if i < crashes {
			games = append(games, s.game(start, failure(message)))
		} else {
			games = append(games, s.game(start))
		}
	}
	s.add(games...)
}

type listed struct {
	ID                               any
	Title, User, Environment, Status string
	Recordings                       int
	Assignee                         *struct{ Name string }
}

// list follows a JSON list through all its pages.
func (s *site) list(name, query string) (all []listed) {
	for next := new("?" + query); next != nil; {
		var page struct {
			Recordings, Problems []listed
			Next                 *string
		}
		must(0, json.Unmarshal([]byte(s.Get("/api/v1/"+name+*next)), &page))
		all, next = slices.Concat(all, page.Recordings, page.Problems), page.Next
	}
	return all
}

func (s *site) count(query string) int {
	return must(store.Collect(s.t.Context(), s.Store.Reader(), store.ScanOne[int], query))[0]
}
