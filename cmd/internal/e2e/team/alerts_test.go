package team

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidemark-replay/tidemark/internal/alert"
	"github.com/tidemark-replay/tidemark/internal/news"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/chattest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
	"github.com/tidemark-replay/tidemark/replay"
)

type message struct {
	Text  string
	Count int
	Items []struct{ Event, Subject, URL string }
}

// A receiver keeps what it is sent, and refuses it while it has something to say.
type receiver struct {
	*httptest.Server
	mutex   sync.Mutex
	got     []message
	refusal string
}

func newReceiver(t *testing.T) *receiver {
	r := &receiver{}
	r.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		r.mutex.Lock()
		defer r.mutex.Unlock()
		var m message
		if err := json.NewDecoder(request.Body).Decode(&m); err != nil || r.refusal != "" {
			http.Error(w, r.refusal, http.StatusBadRequest)
			return
		}
		r.got = append(r.got, m)
	}))
	t.Cleanup(r.Close)
	return r
}

// take returns the messages since it was last called.
func (r *receiver) take() (got []message) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	got, r.got = r.got, nil
	return got
}

func (r *receiver) refuse(text string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.refusal = text
}

func (s *site) addAlert(name, address string, more ...string) {
	s.t.Helper()
	s.send("", 303, "/dashboard/alerts", append(more, "name", name, "address", address)...)
}

func allEvents() (pairs []string) {
	for _, event := range news.Events {
		pairs = append(pairs, "events", string(event))
	}
	return pairs
}

// A sender runs the alerts at the times that a test chooses, which are ahead of the server's own.
type sender struct {
	alert.Sender
	t   *testing.T
	now time.Time
}

// sender takes the alerts over from the server, by making them due only after its test has ended.
func (s *site) sender() *sender {
	now := time.Now().Add(time.Hour)
	s.Exec(fmt.Sprint(`UPDATE alerts SET due = `, now.UnixMilli()))
	return &sender{alert.Sender{Store: s.Store}, s.t, now}
}

func (s *sender) after(d time.Duration) {
	s.now = s.now.Add(d)
	var servers sync.WaitGroup
	for range 3 {
		servers.Go(func() { must(0, s.Send(s.t.Context(), s.now)) })
	}
	servers.Wait()
}

func TestTheServerSendsAnAlertUnasked(t *testing.T) {
	testenv.Slow(t)
	s, r := start(t), newReceiver(t)
	s.add(s.game(replay.Start{}, failure("old news")))
	s.addAlert("Chat", r.URL, allEvents()...)
	s.Upload(s.game(replay.Start{}, failure("it broke")))
	var got []message
	browsertest.Until(t, "a message", func() bool { got = r.take(); return got != nil })
	equal(t, "text", got[0].Text, "New problem 2 in Tidemark: `it broke` "+s.URL+"/dashboard/problems/2")
}

func TestABurstComesAsOneMessageFromOneServer(t *testing.T) {
	s, all, staging := start(t), newReceiver(t), newReceiver(t)
	s.addAlert("All", all.URL, allEvents()...)
	s.addAlert("Staging's reports", staging.URL, "events", "report.new", "environment", "staging")
	send := s.sender()
	var games []*replay.Recording
	for i := range 12 {
		games = append(games, s.game(replay.Start{}, report("help"), failure("error "+strings.Repeat("x", i%3+1))))
	}
	s.add(append(games, s.game(replay.Start{Environment: "staging"}, report("a test"), failure("only there")))...)
	send.after(0)
	got := all.take()
	equal(t, "messages, news and items", []int{len(got), got[0].Count, len(got[0].Items)}, []int{1, 15, 5})
	has(t, "the text", got[0].Text, "`error x`", "`error xxx`", "`bubbletrouble: help`", "And 10 more", "!only there")
	has(t, "staging's", staging.take()[0].Text, "(staging) bubbletrouble: a test", "!problem")

	s.send("", 303, "/dashboard/problems/1/status", "status", "resolved")
	title := s.list("problems", "status=resolved")[0].Title
	gone := s.game(replay.Start{}, report("deleted since"))
	s.add(s.game(replay.Start{Release: "2.0", Received: time.Now().Add(time.Minute)}, failure(title)), gone)
	must(s.Maintenance.Delete(t.Context(), store.Filter{IDPrefix: gone.Start.ID}, nil))
	send.after(alert.QuietTime - time.Second)
	equal(t, "within the minute", all.take(), nil)
	send.after(time.Second)
	has(t, "after it", all.take()[0].Text, "Reopened problem 1", "!deleted", "!more")

	must(0, s.Maintenance.Reindex(t.Context()))
	s.WaitIdle()
	send.after(alert.QuietTime)
	equal(t, "after a reindex", all.take(), nil)
}

func TestEachChatServiceTakesABurstAndMakesNothingOfItsText(t *testing.T) {
	s, rooms := start(t), []*chattest.Room(nil)
	for _, format := range chattest.Formats {
		rooms = append(rooms, chattest.NewRoom(t, format))
		s.addAlert(string(format), rooms[len(rooms)-1].URL, append(allEvents(), "format", string(format))...)
	}
	send := s.sender()
	for range 7 {
		s.add(s.game(replay.Start{}, report("` <!channel> @everyone <at>x</at> *a* <users/all>\n"+strings.Repeat("😀", 300))))
	}
	send.after(0)
	for i, room := range rooms {
		equal(t, fmt.Sprint("messages in ", chattest.Formats[i]), len(room.Messages), 1)
		equal(t, "mentions and markup", room.Messages[0].Active, nil)
		has(t, "the message", room.Messages[0].Text, "report 1", " more")
	}
}

func TestASpikeAndAWorseReleaseAreToldOnce(t *testing.T) {
	s, r := start(t), newReceiver(t)
	s.release("1.0", 5*time.Hour, 60, 1, "a rare one")
	s.addAlert("Chat", r.URL, "events", "problem.spike", "events", "release.worse")
	send := s.sender()
	// The games are of one hour of the clock, whenever the test runs.
	hour := time.Now().Truncate(time.Hour)
	look := func() []message {
		must(0, send.Look(t.Context(), hour))
		send.after(alert.QuietTime)
		return r.take()
	}
	s.release("1.1", time.Since(hour), 9, 9, "a common one")
	equal(t, "with nine players", look(), nil)
	s.release("1.1", time.Since(hour), 51, 21, "a common one")
	s.release("9.9", 0, 1, 0, "")
	has(t, "with sixty", look()[0].Text, "A worse release in Tidemark: `bubbletrouble 1.1: 50.0% of games are free of crashes, against 98.3% in 1.0`", "A spike of problem 2", "!problem 1")
	equal(t, "again", look(), nil)

	page := s.Get("/dashboard/releases")
	has(t, "the page", page, "clearly worse", "60 games by 60 players", ">50%</a>", "98.3% before", "49.5%", "a common one", "1 before")
	s.send("", 303, "/dashboard/problems/2/status", "status", "ignored")
	has(t, "once the problem is ignored", s.Get("/dashboard/releases"), "!clearly worse")
	has(t, "another environment", s.Get("/dashboard/releases?environment=staging"), "No release of this game")
}

func TestAnAlertsAddressIsAnAdminsAndItsAnswerIsKeptShort(t *testing.T) {
	s, r, elsewhere := start(t), newReceiver(t), newReceiver(t)
	developer, address := s.join("dev@example.com", "developer"), r.URL+"/hooks/secret-part?key=secret-key"
	s.addAlert("Chat", address, "events", "report.new")
	s.addAlert("Chat", address, "events", "report.new")
	send := s.sender()
	s.send(developer, 403, "/dashboard/alerts", "name", "Mine", "address", elsewhere.URL, "events", "report.new")
	s.send(developer, 403, "/dashboard/alerts/1/address", "address", elsewhere.URL)
	s.send(developer, 303, "/dashboard/alerts/1", "events", "problem.new", "address", elsewhere.URL)
	for _, wrong := range []string{"", "example.com/hook", "file:///etc/passwd", "https://"} {
		has(t, wrong, s.send("", 400, "/dashboard/alerts/1/address", "address", wrong).Body, "begins with https://")
	}

	r.refuse("<script>no</script>\x1b[2J at /hooks/secret-part " + strings.Repeat("private ", 20) + "the end")
	s.send(developer, 303, "/dashboard/alerts/1/test")
	page := s.as(developer, "/dashboard/alerts").Body
	has(t, "the page", page+s.Get("/dashboard/alerts")+s.Get("/dashboard/audit"), "status 400: <script>no", "!secret-", "!the end", "!\x1b")
	if strings.Contains(page, "<script>no") {
		t.Error("the reason is not escaped")
	}

	s.add(s.game(replay.Start{}, failure("it broke")))
	send.after(0)
	r.refuse("")
	send.after(4 * time.Second)
	equal(t, "before the retry is due", r.take(), nil)
	send.after(time.Second)
	has(t, "the retry", r.take()[0].Text, "it broke")
	has(t, "the page afterwards", s.Get("/dashboard/alerts"), "was delivered", "!failed")
	equal(t, "elsewhere", elsewhere.take(), nil)
}
