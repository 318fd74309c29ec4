package leaderboards

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/tidemark-replay/tidemark/cmd/internal/servertest"
	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/design/bot"
	"github.com/tidemark-replay/tidemark/internal/leaderboard"
	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/dbtest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
	"github.com/tidemark-replay/tidemark/replay"
)

func TestMain(m *testing.M) { browsertest.Main(m) }

func TestOnPostgreSQL(t *testing.T) {
	testenv.Slow(t)
	dbtest.RerunOnPostgreSQL(t, "^Test(A|E|R|T)")
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

const bubbles = "bubbletrouble"

type site struct {
	*servertest.Server
	t     *testing.T
	games int
}

func start(t *testing.T, options ...servertest.Option) *site {
	return &site{Server: servertest.Start(t, options...), t: t}
}

// own makes a game a new player's, unless it names one, and gives it a new id.
func (s *site) own(start replay.Start) replay.Start {
	s.games++
	start.ID, start.Bot, start.Raw = fmt.Sprintf("%08x%024x", s.games, 0), "", ""
	if start.Player == "" {
		start.Player = fmt.Sprintf("%032x", s.games)
	}
	if start.Game == "" {
		start.Game = bubbles
	}
	if start.Build == "" {
		start.Build = s.Builds.CurrentID()
	}
	return start
}

// play has a bot stand in for a person.
func (s *site) play(b bot.Bot, start replay.Start) *replay.Recording {
	start = s.own(start)
	recording, _, err := b.Play(s.t.Context(), must(s.Builds.Engine(s.t.Context(), start.Build)), start, bot.Options{})
	must(recording, err).Start = start
	return recording
}

// replayed is a new player's game of some inputs, which they play out by firing straight up.
func (s *site) replayed(start replay.Start, inputs []replay.Line) *replay.Recording {
	start.Player = ""
	r := must(replay.NewRecorder(s.t.Context(), must(s.Builds.Current(s.t.Context())), s.own(start), replay.Options{}))
	for i := 0; r.Status().Outcome == ""; i++ {
		next := replay.Line{Tick: r.Status().Tick + 2*engine.TicksPerSecond, Input: engine.Input{Action: "fire", Args: []int64{0}}}
		if i < len(inputs) {
			next = inputs[i]
		}
		if must(0, r.Advance(next.Tick)); r.Status().Outcome == "" {
			must(0, r.Input(next.Input))
		}
	}
	recording, _, err := r.Finish()
	return must(recording, err)
}

func scoreOf(r *replay.Recording) int64 { return r.Lines[len(r.Lines)-1].Claim.Score }

func (s *site) post(r *replay.Recording, key, name string) servertest.Response {
	body := must(json.Marshal(map[string]string{"recording": r.Start.ID, "name": name}))
	return s.Do(http.MethodPost, "/api/v1/leaderboards/"+r.Start.Game, "", string(body), "X-Recording-Key", key)
}

// enter uploads a game and enters it. It wants a refusal with some words, unless they are empty.
func (s *site) enter(r *replay.Recording, name, refusal string) {
	s.t.Helper()
	s.Upload(r)
	if got := s.post(r, servertest.Key, name); (got.Status == http.StatusOK) != (refusal == "") || !strings.Contains(got.Body, refusal) {
		s.t.Errorf("entering %s gave %d %s, want %q", name, got.Status, got.Body, refusal)
	}
}

func (s *site) board(path string) (standings leaderboard.Standings) {
	s.t.Helper()
	got := s.Do(http.MethodGet, "/api/v1/leaderboards/"+path, "", "")
	if err := json.Unmarshal([]byte(got.Body), &standings); err != nil || standings.Entries == nil {
		s.t.Fatalf("%s: %d %s", path, got.Status, got.Body)
	}
	return standings
}

// want checks the names on a board, in order.
func (s *site) want(path string, names ...string) {
	s.t.Helper()
	var got []string
	for _, e := range s.board(path).Entries {
		got = append(got, e.Name)
	}
	if fmt.Sprint(got) != fmt.Sprint(names) {
		s.t.Errorf("%s has %q, want %q", path, got, names)
	}
}
