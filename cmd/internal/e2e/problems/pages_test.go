package problems

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"html"
	"image"
	"image/png"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/tidemark-replay/tidemark/cmd/internal/server"
	"github.com/tidemark-replay/tidemark/internal/problem"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/testkit/toygame"
	"github.com/tidemark-replay/tidemark/replay"
	"github.com/tidemark-replay/tidemark/web"
)

func (s *site) release(name string) {
	origin := store.Origin{Revision: "0123456789abcdef0123456789abcdef01234567", Committed: time.Date(2026, 5, 4, 12, 0, 0, 0, time.UTC)}
	if err := s.Store.AddRelease(s.t.Context(), name, s.Builds.CurrentID(), origin); err != nil {
		s.t.Fatal(err)
	}
}

func TestUsersTextStaysText(t *testing.T) {
	const markup = `"><b onclick=x>'); DROP TABLE problems; --`
	const typed = markup + "\x1b[2J\u202e\x00"
	shown := html.EscapeString(markup)
	s := start(t)
	r := with(with(s.game(), replay.ErrorLine, "kind", "script", "message", typed, "stack", typed), replay.ErrorLine, "kind", "invariant", "message", typed)
	r.Start.Release, r.Start.Client = typed, replay.Client{Browser: typed, Device: typed}
	s.add(with(r, replay.ReportLine, "text", typed, "capture", typed))
	s.post("/dashboard/problems/1/notes", url.Values{"text": {typed}})
	s.shows("/dashboard/reports", shown)
	s.shows("/dashboard", shown)
	pages := s.Get("/dashboard") + s.Get("/dashboard/reports") + s.Get("/dashboard/reports/1")
	s.post("/dashboard/reports/1/start", url.Values{"title": {typed}})
	for _, path := range []string{"", "?q=" + url.QueryEscape(markup), "/problems/1", "/problems/2", "/problems/3", "/reports/1", "/reports?state=handled"} {
		s.shows("/dashboard"+path, shown)
		pages += s.Get("/dashboard" + path)
	}
	for _, raw := range []string{"<b onclick", "\x1b", "\u202e", "\x00"} {
		if at := strings.Index(pages, raw); at >= 0 {
			t.Errorf("a page holds %q: %q", raw, pages[max(at-100, 0):at+20])
		}
	}
}

func TestPicturesAreServedAsWhatTheyAre(t *testing.T) {
	var picture bytes.Buffer
	if err := png.Encode(&picture, image.NewGray(image.Rect(0, 0, 4, 4))); err != nil {
		t.Fatal(err)
	}
	s := start(t)
	for _, data := range [][]byte{picture.Bytes(), []byte("<svg onload=x/>")} {
		s.add(with(s.game(), replay.ReportLine, "capture", "data:image/svg+xml;base64,"+base64.StdEncoding.EncodeToString(data)))
	}
	got := s.Do(http.MethodGet, "/dashboard/reports/1/picture", s.ReadToken, "")
	if got.Body != picture.String() || got.Header.Get("Content-Type") != "image/png" || got.Header.Get("X-Content-Type-Options") != "nosniff" {
		t.Errorf("got %d, %v", got.Status, got.Header)
	}
	if got := s.Do(http.MethodGet, "/dashboard/reports/2/picture", s.Token, ""); got.Status != http.StatusNotFound {
		t.Errorf("a picture that is none has the status %d", got.Status)
	}
}

func TestAReadOnlyVisitorSeesNoControls(t *testing.T) {
	s := start(t)
	s.add(with(with(s.diverged(), replay.ReportLine, "text", "one"), replay.ReportLine, "text", "two"), with(s.game(), replay.ReportLine, "text", "three"))
	s.post("/dashboard/problems/1/notes", url.Values{"text": {"a note"}})
	s.post("/dashboard/reports/1/join", url.Values{"problem": {"1"}})
	control := regexp.MustCompile(`<textarea|type="checkbox"|<button[^>]* name=|id="(start|join)"`)
	for _, path := range []string{"", "/problems/1", "/reports", "/reports/1", "/reports/2", "/reports/3"} {
		if !control.MatchString(s.Get("/dashboard" + path)) {
			t.Errorf("%q has no control for the full token", path)
		}
		if got := s.Do(http.MethodGet, "/dashboard"+path, s.ReadToken, ""); got.Status != http.StatusOK || control.MatchString(got.Body) {
			t.Errorf("%q: status %d, and the control %q", path, got.Status, control.FindString(got.Body))
		}
	}
}

func TestBadRequestsSayWhatIsWrong(t *testing.T) {
	s := start(t)
	s.add(with(s.diverged(), replay.ReportLine))
	for _, c := range []struct {
		path, form string
		status     int
		says       string
	}{
		{"?status=closed", "", 400, "open, resolved or ignored"},
		{"?page=0", "", 400, "whole number"},
		{"?page=99", "", 200, "No open problems match these filters"},
		{"/problems/x", "", 404, "no such problem"},
		{"/problems/1?examples=x", "", 400, "not a place"},
		{"/reports?state=x", "", 400, "unread, read or handled"},
		{"/reports/9", "", 404, "no such problem, report"},
		{"/problems", "status=resolved", 400, "Nothing was chosen"},
		{"/problems/1/status", "release=x", 400, "No release is named"},
		{"/problems/9/notes", "text=x", 404, "no such problem"},
		{"/problems/1/notes", "text=" + strings.Repeat("x", 300<<10), 400, "over 256 KB"},
		{"/reports/1/join", "problem=", 404, "no such problem"},
		{"/reports/1/start", "title=+", 400, "The title is empty"},
	} {
		method := map[bool]string{true: http.MethodGet, false: http.MethodPost}[c.form == ""]
		if got := s.Do(method, "/dashboard"+c.path, s.Token, c.form); got.Status != c.status || !strings.Contains(got.Body, c.says) {
			t.Errorf("%s %.40s: want %d and %q, got %d: %s", c.path, c.form, c.status, c.says, got.Status, got.Body)
		}
	}
}

func TestAFloodIsPagedAndEndsInTheOverflow(t *testing.T) {
	s := start(t)
	for i := range problem.MaxOpen/10 + 1 {
		r := s.game()
		for j := range 10 {
			with(r, replay.ErrorLine, "message", string([]rune{'g' + rune(i%20), 'g' + rune(i/20), 'g' + rune(j)}))
		}
		s.add(r)
	}
	seen := map[string]bool{}
	for path := "/dashboard"; path != ""; {
		page := s.Get(path)
		for _, link := range regexp.MustCompile(`/dashboard/problems/\d+`).FindAllString(page, -1) {
			seen[link] = true
		}
		path = regexp.MustCompile(`/dashboard\?page=\d+`).FindString(regexp.MustCompile(`rel="next" href="[^"]*`).FindString(page))
	}
	if len(seen) != problem.MaxOpen+1 {
		t.Errorf("the pages list %d problems", len(seen))
	}
	s.shows("/dashboard?kind=overflow", "More causes than the inbox has room for")
	s.shows("/dashboard/problems/201", "The inbox holds 200 open problems")
}

func TestReleasesOnTheProblemAndBuildsPages(t *testing.T) {
	s := start(t)
	s.add(s.diverged())
	s.release("second")
	s.shows("/dashboard/problems/1", "Resolve: fixed in second")
	s.post("/dashboard/problems/1/status", url.Values{"release": {"second"}})
	s.shows("/dashboard/problems/1", "Fixed in release <code>second</code>")

	s.add(s.diverged(), with(s.game(), replay.ErrorLine, "message", "oops"))
	s.shows("/dashboard", "came back")
	s.shows("/dashboard/problems/1", "It came back in release second.")
	text := strings.Join(strings.Fields(regexp.MustCompile(`<[^>]*>`).ReplaceAllString(s.Get("/dashboard/builds"), " ")), " ")
	build := s.Builds.CurrentID()[:8]
	for _, want := range []string{"second " + build + " 01234567 4 May 2026 .*? newest 1 new 2 problems .*? 1 new 1 problem ", build + " current .*Marshfall.* 2 problems"} {
		if !regexp.MustCompile(want).MatchString(text) {
			t.Errorf("the builds page lacks %q: %s", want, text)
		}
	}
}

func TestAReportLeadsToATestThatFails(t *testing.T) {
	s := start(t, func(c *server.Config) {
		c.Builds = &replay.Builds{Module: web.Module(), Native: replay.Native(toygame.Definition(toygame.BreaksInvariant))}
	})
	short := s.Play("toy", 3)
	short.Lines = short.Lines[:1]
	s.add(with(s.Play("toy", 2), replay.ReportLine, "text", "it leaks"), with(short, replay.ReportLine))

	s.shows("/dashboard/reports", ">broken</span>")
	s.shows("/dashboard/reports/1", "/test.go?shrink=1", "Shrink it to the inputs that matter")
	s.shows("/dashboard/problems/1", "The player wrote: ", `/dashboard/reports/1">it leaks</a>`)
	s.shows("/dashboard/reports/2", "No check fails in this game", "--shrink --turn N --landed PLACE")
}

func TestDemoProblemsAreLabelled(t *testing.T) {
	const label = ">demo</span>"
	s := start(t)
	r := s.diverged()
	r.Start.Release = problem.DemoRelease
	s.add(r)
	s.shows("/dashboard", label)
	if s.add(s.diverged()); strings.Contains(s.Get("/dashboard"), label) {
		t.Error("a problem that a player has had is still labelled as the demo's")
	}
}

func TestAServerTellsItsWebhook(t *testing.T) {
	links := make(chan string, 1)
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var message struct{ Problem struct{ URL string } }
		if err := json.NewDecoder(r.Body).Decode(&message); err != nil {
			t.Error(err)
		}
		links <- message.Problem.URL
	}))
	defer receiver.Close()
	s := start(t)
	s.add(s.diverged())
	s.Restart(func(c *server.Config) {
		c.Webhook, c.PublicURL, c.BasePath = receiver.URL, "https://a.test/", "/games/"
	})
	if got, want := <-links, "https://a.test/games/dashboard/problems/1"; got != want {
		t.Errorf("the link is %q, and should be %q", got, want)
	}
	s.Stop()

	s.Config.Webhook = "a.test/secret"
	if _, err := server.Open(t.Context(), s.Config); err == nil || !strings.Contains(err.Error(), "--webhook") || strings.Contains(err.Error(), "secret") {
		t.Errorf("a bad address gives the error %v", err)
	}
}
