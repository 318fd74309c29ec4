package servertest

import (
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/tidemark-replay/tidemark/internal/design/bot"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/replay"
)

// Key is the recording key that [Server.Upload] sends.
const Key = "0123456789abcdef0123456789abcdef"

// Response is a whole answer.
type Response struct {
	Status int
	Header http.Header
	Body   string
}

// Do sends a request to a path such as "/dashboard". The token may be empty, and
// headers are pairs of name and value. A body counts as a form unless they say
// otherwise.
func (s *Server) Do(method, path, token, body string, headers ...string) Response {
	s.t.Helper()
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.URL+path, strings.NewReader(body))
	s.check(err)
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	if body != "" {
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	for i := 0; i+1 < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := s.Client.Do(request)
	s.check(err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	s.check(err)
	return Response{response.StatusCode, response.Header, string(text)}
}

// Get returns the body of a page that must answer 200 to the full token.
func (s *Server) Get(path string) string {
	s.t.Helper()
	response := s.Do(http.MethodGet, path, s.Token, "")
	if response.Status != http.StatusOK {
		s.t.Fatalf("GET %s: status %d: %.2000s", path, response.Status, response.Body)
	}
	return response.Body
}

// Post sends the text of an upload with a key.
func (s *Server) Post(key, text string, headers ...string) Response {
	s.t.Helper()
	return s.Do(http.MethodPost, "/api/v1/recordings", "", text,
		append([]string{"Content-Type", "application/x-ndjson", "X-Recording-Key", key}, headers...)...)
}

// Upload sends recordings as a player's page would. The server must take them.
func (s *Server) Upload(recordings ...*replay.Recording) {
	s.t.Helper()
	for _, recording := range recordings {
		if response := s.Post(Key, Text(recording)); response.Status != http.StatusOK {
			s.t.Fatalf("upload of %s: status %d: %s", recording.Start.ID, response.Status, response.Body)
		}
	}
}

// Text returns a recording's lines, each with its newline.
func Text(recording *replay.Recording) string {
	text := append(recording.Start.AppendJSON(nil), '\n')
	for i := range recording.Lines {
		text = append(recording.Lines[i].AppendJSON(text), '\n')
	}
	return string(text)
}

// WaitIdle waits until every recording has a verdict on all its lines.
func (s *Server) WaitIdle() {
	s.t.Helper()
	s.check(s.Drain(s.t.Context(), nil))
	// The backfill is left to the running server, as after a real upgrade.
	for giveUp := time.Now().Add(2 * time.Minute); ; time.Sleep(10 * time.Millisecond) {
		outdated, err := s.Store.CountOutdated(s.t.Context(), 1)
		s.check(err)
		if outdated == 0 {
			return
		} else if time.Now().After(giveUp) {
			s.t.Fatal("the outdated recordings were never rerun")
		}
	}
}

// Summary waits until the server is idle, and returns what is known of a recording.
func (s *Server) Summary(id string) store.Summary {
	s.t.Helper()
	s.WaitIdle()
	summary, err := s.Store.Summary(s.t.Context(), id)
	s.check(err)
	return summary
}

// Play returns the random bot's game on the server's build. It uploads nothing.
func (s *Server) Play(game string, seed uint64) *replay.Recording {
	s.t.Helper()
	current, err := s.Builds.Current(s.t.Context())
	s.check(err)
	start := replay.Start{Game: game, Seed: seed, Build: s.Builds.CurrentID()}
	recording, _, err := bot.Random.Play(s.t.Context(), current, start, bot.Options{})
	s.check(err)
	return recording
}

// Exec changes the server's database behind its back, as time would.
func (s *Server) Exec(statement string) {
	s.t.Helper()
	s.check(s.Store.Write(s.t.Context(), func(tx *store.Tx) error {
		_, err := tx.ExecContext(s.t.Context(), statement)
		return err
	}))
}
