package server_test

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/tidemark-replay/tidemark/cmd/internal/server"
	"github.com/tidemark-replay/tidemark/cmd/internal/servertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
	"github.com/tidemark-replay/tidemark/replay"
)

const startLine = `{"type":"start","format":1,"id":"00112233445566778899aabbccddeeff","game":"marshfall","seed":"1"}`

func dial(t *testing.T, s *servertest.Server) net.Conn {
	conn := must(net.Dial("tcp", must(url.Parse(s.URL)).Host))
	t.Cleanup(func() { conn.Close() })
	_ = conn.SetDeadline(time.Now().Add(time.Minute))
	return conn
}

// beginUpload returns once the server is waiting for the body.
func beginUpload(t *testing.T, s *servertest.Server, length int) (net.Conn, func() servertest.Response) {
	conn := dial(t, s)
	answers := bufio.NewReader(conn)
	answer := func() servertest.Response {
		response := must(http.ReadResponse(answers, nil)) //nolint:bodyclose // the connection is closed
		return servertest.Response{Status: response.StatusCode, Body: string(must(io.ReadAll(response.Body)))}
	}
	fmt.Fprintf(conn, "POST %sapi/v1/recordings HTTP/1.1\r\nHost: test\r\nX-Recording-Key: k\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n", s.BasePath(), length)
	expect(t, "the headers", answer(), 100, "")
	return conn, answer
}

func TestASlowClientIsCutOff(t *testing.T) {
	s := servertest.Start(t, func(c *server.Config) { c.ReadTimeout = time.Second })
	halfHeaders := dial(t, s)
	fmt.Fprint(halfHeaders, "GET / HTTP/1.1\r\nHost: te")
	halfBody, answer := beginUpload(t, s, len(startLine)+1)
	fmt.Fprint(halfBody, startLine)

	expect(t, "half a body", answer(), 408, "too slowly")
	if _, err := io.ReadAll(halfHeaders); err != nil {
		t.Errorf("half the headers: %v", err)
	}
	if _, err := s.Store.Summary(t.Context(), "00112233445566778899aabbccddeeff"); err == nil {
		t.Error("half a body was stored")
	}
}

func TestAClientThatStopsReadingIsCutOff(t *testing.T) {
	testenv.Slow(t)
	s := servertest.Start(t, func(c *server.Config) { c.ReadTimeout = time.Second })
	conn := dial(t, s)
	// These ask for far more than the network's buffers hold.
	request := fmt.Sprintf("GET %sengine/%s.wasm HTTP/1.1\r\nHost: test\r\n\r\n", s.BasePath(), s.Builds.CurrentID())
	fmt.Fprint(conn, strings.Repeat(request, 20))
	browsertest.Until(t, "the server to hang up", func() bool {
		_, err := fmt.Fprint(conn, "\r\n")
		return err != nil
	})
}

// nginx asks for each connection to be closed, and answers 502 if it cannot send the body.
func TestARefusalReachesAClientThatIsStillSending(t *testing.T) {
	s := servertest.Start(t)
	const length = 8 << 20
	for path, status := range map[string]int{"api/v1/recordings": 413, "api/v1/builds": 401, "nowhere": 404} {
		conn := dial(t, s)
		if _, err := fmt.Fprintf(conn, "POST %s%s HTTP/1.1\r\nHost: test\r\nX-Recording-Key: k\r\nConnection: close\r\nContent-Length: %d\r\n\r\n%s",
			s.BasePath(), path, length, make([]byte, length)); err != nil {
			t.Errorf("sending to %s: %v", path, err)
		}
		if answer, err := io.ReadAll(conn); err != nil || !strings.HasPrefix(string(answer), fmt.Sprint("HTTP/1.1 ", status)) {
			t.Errorf("%s: want %d, got %.40q, %v", path, status, answer, err)
		}
	}
}

func TestStoppingFinishesTheUploadsUnderWay(t *testing.T) {
	s := servertest.Start(t)
	recording := s.Play("marshfall", 1)
	text := servertest.Text(recording)
	unused := dial(t, s)
	conn, answer := beginUpload(t, s, len(text))

	answered := make(chan servertest.Response)
	go func() {
		// The server shows that it is stopping by closing the unused connection.
		if _, err := unused.Read(make([]byte, 1)); !errors.Is(err, io.EOF) {
			t.Errorf("the unused connection: %v", err)
		}
		fmt.Fprint(conn, text)
		answered <- answer()
	}()
	s.Stop()
	expect(t, "the upload", <-answered, 200, fmt.Sprintf(`{"have":%d}`, len(recording.Lines)))

	// The verdict that was still owed is given unasked.
	s.Restart()
	browsertest.Until(t, "the verdict", func() bool { return must(s.Store.Summary(t.Context(), recording.Start.ID)).Verdict == replay.Verified })
}

func TestTheRateLimitBelievesOnlyTrustedProxies(t *testing.T) {
	s := servertest.Start(t, func(c *server.Config) { c.RateLimit = 2 })
	statuses := func(clients ...string) (got []int) {
		for _, client := range clients {
			got = append(got, s.Post("k", startLine, "X-Forwarded-For", client).Status)
		}
		return got
	}
	if got := statuses("192.0.2.1", "192.0.2.2", "192.0.2.3", "192.0.2.4"); got[1] != 200 || got[3] != 429 {
		t.Errorf("with no trusted proxy: %v", got)
	}
	s.Restart(func(c *server.Config) { c.TrustedProxies = []string{"127.0.0.0/8"} })
	// A client can put anything before the address that the proxy adds.
	if got := statuses("192.0.2.1", "192.0.2.7, 192.0.2.1", "192.0.2.8, 192.0.2.1", "192.0.2.9, 192.0.2.1", "192.0.2.2"); got[3] != 429 || got[4] != 200 {
		t.Errorf("behind a trusted proxy: %v", got)
	}
	expect(t, "a page", s.Do(http.MethodGet, "/", "", "", "X-Forwarded-For", "192.0.2.1"), 200, "")
}

func TestMetricsHoldNothingThatAClientInvents(t *testing.T) {
	s := servertest.Start(t)
	s.Do("INVENTED", "/invented", "", "")
	s.Do(http.MethodGet, "/play/invented", "", "")
	s.Post("k", strings.Replace(startLine, "marshfall", "invented", 1))
	s.WaitIdle()
	var metrics string
	browsertest.Until(t, "the rerun to be counted", func() bool {
		metrics = s.Get("/metrics")
		return strings.Contains(metrics, `tidemark_reruns_total{verdict="unchecked"} 1`)
	})
	if strings.Contains(strings.ToLower(metrics), "invented") || !strings.Contains(metrics, `tidemark_requests_total{route="/api/v1/recordings",status="200"} 1`) {
		t.Errorf("got\n%s", metrics)
	}
}

func TestAPanicIsAnsweredAndTheServerGoesOn(t *testing.T) {
	s := servertest.Start(t)
	s.Router.Get("/panic", func(http.ResponseWriter, *http.Request) { panic("on purpose") })
	expect(t, "the panic", s.Do(http.MethodGet, "/panic", "", ""), 500, "its log has the cause")
	expect(t, "the health check", s.Do(http.MethodGet, "/healthz", "", ""), 200, "ok")
}
