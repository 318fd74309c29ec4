package ingest

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"

	"github.com/tidemark-replay/tidemark/internal/store"
)

const (
	id    = "00112233445566778899aabbccddeeff"
	start = `{"type":"start","format":1,"id":"` + id + `","game":"toy","seed":"42","odd":[1]}` + "\n"
	one   = `{"type":"input","n":1,"tick":10,"action":"fire","args":[-3120]}` + "\n"
	two   = `{"type":"input","n":2,"tick":20,"action":"swap"}` + "\n"
	end   = `{"type":"end","n":3,"tick":30,"outcome":"quit","score":0,"hash":"0123456789abcdef"}` + "\n"
	after = `{"type":"report","n":4,"tick":30,"text":"<b>\u001b[2J'); DROP TABLE chunks; --"}` + "\n"
)

type site struct {
	*httptest.Server
	t  *testing.T
	db *store.Store
}

func newSite(t *testing.T, config Config) *site {
	db, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "test.db"))
	if err != nil {
		t.Fatal(err)
	}
	config.Store = db
	router := chi.NewRouter()
	router.Use(middleware.ClientIPFromRemoteAddr)
	Routes(router, config)
	s := &site{httptest.NewServer(router), t, db}
	t.Cleanup(func() { s.Close(); db.Close() })
	return s
}

// send takes headers as pairs of name and value.
func (s *site) send(method string, body io.Reader, headers ...string) (status int, header http.Header, a answer) {
	s.t.Helper()
	request, _ := http.NewRequestWithContext(s.t.Context(), method, s.URL+"/api/v1/recordings", body)
	request.Header.Set(keyHeader, "secret")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := s.Client().Do(request)
	if err != nil {
		s.t.Fatal(err)
	}
	defer response.Body.Close()
	if err := json.NewDecoder(response.Body).Decode(&a); err != nil && response.StatusCode != http.StatusNoContent {
		s.t.Fatalf("status %d with no JSON: %v", response.StatusCode, err)
	}
	return response.StatusCode, response.Header, a
}

func (s *site) stored() string {
	stored, err := s.db.Load(s.t.Context(), id)
	if errors.Is(err, store.ErrNotFound) {
		return ""
	} else if err != nil {
		s.t.Fatal(err)
	}
	text, _ := io.ReadAll(stored.Text())
	return string(text)
}

func gzipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = io.WriteString(w, text)
	w.Close()
	return out.String()
}

func TestFromRequestToStoredLines(t *testing.T) {
	const none = -1
	var (
		otherKey = []string{keyHeader, "another"}
		gz       = []string{"Content-Encoding", "gzip"}
		blank    = strings.Repeat("\n", maxBodyBytes)
		with     = func(field string) string { return strings.Replace(two, `"swap"`, `"swap",`+field, 1) }
	)
	s := newSite(t, Config{})
	// Each step builds on those before it. One with no "stored" must change nothing.
	var want string
	for _, step := range []struct {
		name, body   string
		headers      []string
		status, have int
		says, stored string
	}{
		{"no key", start, []string{keyHeader, ""}, 400, none, keyHeader, ""},
		{"an empty body", "", nil, 400, none, "line 1", ""},
		{"no start line", one, nil, 400, none, `line 1: "type"`, ""},
		{"no id", `{"type":"start","game":"toy","seed":"1"}`, nil, 400, none, `"id"`, ""},
		{"a date of the client's own", `{"type":"meta","received":"2020-01-01T00:00:00Z"}` + "\n" + start, nil, 400, none, "line 1", ""},
		{"part 3 first", start + end, nil, 409, 0, "send from n=1", ""},
		{"the start line alone", start, nil, 200, 0, "", start},
		{"part 1", start + one, nil, 200, 1, "", start + one},
		{"part 1 again", start + one, nil, 200, 1, "", ""},
		{"the same values, written otherwise", start + `{"args": [-3120], "action":"\u0066ire", "tick":10.0, "n":1, "type":"input"}`, nil, 200, 1, "", ""},
		{"another key", start + two, otherKey, 403, none, "another key", ""},
		{"another key and a gap", start + one + end, otherKey, 403, none, "another key", ""},
		{"a gap before", start + end, nil, 409, 1, "gap", ""},
		{"a gap within", start + one + end, nil, 409, 1, "gap", ""},
		{"a changed line", start + strings.Replace(one, "3120", "3121", 1) + two, nil, 409, 1, "n=1 has different content", ""},
		{"a changed start line", strings.Replace(start, "[1]", "[2]", 1) + two, nil, 409, 1, "start line has different content", ""},
		{"a malformed line", start + two + `{"type":"end","n":3,}`, nil, 400, none, "line 3: not JSON", ""},
		{"a cut-off line", start + two + end[:30], nil, 400, none, "line 3: the text is cut off", ""},
		{"a tick before the stored ones", start + strings.Replace(two, "20", "5", 1), nil, 400, none, "line 2", ""},
		{"two recordings", start + two + start, nil, 400, none, "line 3", ""},
		{"a large body", start + blank, nil, 413, none, "4 MB", ""},
		{"a large body, compressed", gzipped(start + blank), gz, 413, none, "decompressed", ""},
		{"a long line", start + with(`"x":"`+strings.Repeat("x", 300<<10)+`"`), nil, 413, none, "256 KB", ""},
		{"a deep line", start + with(`"x":`+strings.Repeat("[", 30)+strings.Repeat("]", 30)), nil, 413, none, "nested", ""},
		{"bad gzip", gzipped(start + two)[:50], gz, 400, none, "gzip", ""},
		{"another encoding", start + two, []string{"Content-Encoding", "br"}, 415, none, "gzip", ""},
		{"an overlap, compressed", gzipped(start + one + two + end), gz, 200, 3, "", start + one + two + end},
		{"a late copy of part 1", start + one, nil, 200, 3, "", ""},
		{"an input after the end", start + strings.Replace(two, `2,"tick":20`, `4,"tick":40`, 1), nil, 400, none, "end", ""},
		{"a report after the end", start + after, nil, 200, 4, "", start + one + two + end + after},
	} {
		status, _, got := s.send(http.MethodPost, strings.NewReader(step.body), step.headers...)
		have := none
		if got.Have != nil {
			have = *got.Have
		}
		if status != step.status || have != step.have || !strings.Contains(got.Error, step.says) {
			t.Errorf("%s: status %d, have %d, %q; want %d, %d, %q", step.name, status, have, got.Error, step.status, step.have, step.says)
		}
		if step.stored != "" {
			want = step.stored
		}
		if stored := s.stored(); stored != want {
			t.Fatalf("%s: stored\n%swant\n%s", step.name, stored, want)
		}
	}
}

func TestAClosedDatabaseAcknowledgesNothing(t *testing.T) {
	s := newSite(t, Config{})
	s.db.Close()
	if status, header, got := s.send(http.MethodPost, strings.NewReader(start)); status != 503 || header.Get("Retry-After") == "" || got.Have != nil {
		t.Errorf("status %d, %v, %+v", status, header, got)
	}
}
