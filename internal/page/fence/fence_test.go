package fence

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/tidemark-replay/tidemark/internal/page"
	"github.com/tidemark-replay/tidemark/internal/page/scripts"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/testkit/dbtest"
)

func open(t *testing.T) *store.Store {
	db, err := store.Open(t.Context(), dbtest.New(t))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	return db
}

func TestAPassHoldsOnlyAsItWasSignedAndOnlyForItsTerm(t *testing.T) {
	db, now := open(t), time.Date(2030, 1, 31, 12, 59, 0, 0, time.UTC)
	signed, err := Pass{Build: "one"}.Sign(t.Context(), db, now)
	if err != nil {
		t.Fatal(err)
	}
	if pass, err := ReadPass(t.Context(), db, signed, now.Add(passTerm)); err != nil || pass.Build != "one" {
		t.Errorf("within its term it reads as %+v: %v", pass, err)
	}
	other, _ := Pass{Build: "two"}.Sign(t.Context(), db, now)
	body, _, _ := strings.Cut(other, ".")
	_, signature, _ := strings.Cut(signed, ".")
	refused := func(name string, db *store.Store, signed string, at time.Time) {
		if _, err := ReadPass(t.Context(), db, signed, at); !errors.Is(err, ErrBadPass) {
			t.Errorf("%s: %v", name, err)
		}
	}
	refused("expired", db, signed, now.Add(passTerm+time.Hour))
	refused("for another build", db, body+"."+signature, now)
	refused("unsigned", db, body, now)
	refused("of another database", open(t), signed, now)
}

func TestFilesAreServedFitForTheFrame(t *testing.T) {
	// Here a file's digest is its content.
	files := page.Files{Digests: store.Manifest{
		"index.html": `<meta http-equiv="refresh" content="1"><img src="/game/a.png?v=2" loading="lazy"><a href="/elsewhere">`,
		"a.css":      `b { background: url(/game/a.png) }`, "a.png": "picture", page.ScriptName: "script",
	}, Content: func(_ context.Context, digest string) ([]byte, error) { return []byte(digest), nil }}
	for _, c := range []struct {
		name, destination string
		status            int
		want              string
	}{
		{"index.html", "iframe", 200, `<img src="/f/a.png?v=2" crossorigin="anonymous"><a href="/elsewhere">`},
		{"a.css", "style", 200, `b { background: url(/f/a.png) }`},
		{page.ScriptName, "script", 200, string(scripts.Player)},
		{"index.html", "document", 403, "A build's files open only in the viewer.\n"},
		{"b.png", "image", 404, "The build has no such file.\n"},
	} {
		w, r := httptest.NewRecorder(), httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/f/"+c.name, nil)
		r.Header.Set("Sec-Fetch-Dest", c.destination)
		Serve(w, r, files, "/f/", c.name)
		if w.Code != c.status || w.Body.String() != c.want || !strings.HasPrefix(w.Header().Get("Content-Security-Policy"), "sandbox allow-scripts;") {
			t.Errorf("%s as %s gives %d, %v and %.200s", c.name, c.destination, w.Code, w.Header(), w.Body)
		}
	}
}
