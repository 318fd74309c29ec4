package play

import (
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/tidemark-replay/tidemark/cmd/internal/servertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
)

const maxFirstLoadBytes = 950_000

// traffic is what the server sent during a visit.
type traffic struct {
	// bytes counts headers and bodies.
	bytes int
	// bodies lists the requests that were answered with one.
	bodies []string
}

// measureVisit opens Marshfall, and waits until the site is kept for offline play if it
// can be.
func (w *world) measureVisit() traffic {
	var mu sync.Mutex
	var sent traffic
	w.set(func(rw http.ResponseWriter, r *http.Request, server http.Handler) {
		answer := httptest.NewRecorder()
		server.ServeHTTP(answer, r)
		var head strings.Builder
		_ = answer.Header().Write(&head)

		mu.Lock()
		sent.bytes += len("HTTP/1.1 200 OK\r\n\r\n") + head.Len() + answer.Body.Len()
		// The list of published levels is no file, and is asked for at each visit.
		if answer.Body.Len() > 0 && !strings.Contains(r.URL.Path, "/api/") {
			sent.bodies = append(sent.bodies, r.URL.Path)
		}
		mu.Unlock()
		maps.Copy(rw.Header(), answer.Header())
		rw.WriteHeader(answer.Code)
		_, _ = answer.Body.WriteTo(rw)
	})
	if p := w.open("marshfall"); browsertest.Eval[bool](p, `isSecureContext`) {
		waitCached(p)
	}
	mu.Lock()
	defer mu.Unlock()
	return sent
}

// encoding returns the form in which a browser that takes brotli would get a file.
func (w *world) encoding(path string) string {
	request, answer := httptest.NewRequest(http.MethodHead, path, nil), httptest.NewRecorder()
	request.Header.Set("Accept-Encoding", "gzip, br")
	w.ServeHTTP(answer, request)
	return answer.Header().Get("Content-Encoding")
}

func TestTheFirstLoadIsSmallAndTheSecondFetchesNothingAgain(t *testing.T) {
	w := newWorld(t, browsertest.Phone)
	first := w.measureVisit()
	t.Logf("%d bytes in %d files", first.bytes, len(first.bodies))
	if first.bytes > maxFirstLoadBytes {
		t.Errorf("the first load is over %d bytes: %q", maxFirstLoadBytes, first.bodies)
	}
	if again := w.measureVisit().bodies; len(again) > 0 {
		t.Errorf("the second visit fetched %q", again)
	}
}

// BenchmarkFirstLoad weighs all that a new browser is sent for one game,
// and then a second visit. Browsers take gzip over plain HTTP. Brotli needs a
// secure context, where the weight includes the offline copy of the other games.
func BenchmarkFirstLoad(b *testing.B) {
	w := around(b, servertest.Start(b))
	secure := w.URL
	first := func(address string) traffic {
		w.URL, w.page = address, browsertest.Open(b, browsertest.Phone)
		return w.measureVisit()
	}
	var gzip, brotli, second traffic
	for b.Loop() {
		gzip = first(insecure(secure))
		// The server makes each brotli form in the background, once asked for it.
		for _, path := range first(secure).bodies {
			browsertest.Until(b, path+" to be ready in brotli", func() bool { return w.encoding(path) != "gzip" })
		}
		brotli = first(secure)
		second = w.measureVisit()
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(gzip.bytes)/1000, "gzip-KB")
	b.ReportMetric(float64(brotli.bytes)/1000, "brotli-KB")
	b.ReportMetric(float64(second.bytes)/1000, "second-KB")
	b.ReportMetric(float64(len(second.bodies)), "second-files")
}
