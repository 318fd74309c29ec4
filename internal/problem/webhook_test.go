package problem

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/webhook"
)

// message is the JSON format as a receiver reads it.
type message struct {
	ID, Event, Text string
	Problem         messageProblem
}

// A receiver keeps what it is sent, and answers as it is told to.
type receiver struct {
	*httptest.Server
	mutex sync.Mutex
	got   []message
}

func newReceiver(t *testing.T, answer func(w http.ResponseWriter, attempt int)) *receiver {
	r := &receiver{}
	r.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		var m message
		if err := json.NewDecoder(request.Body).Decode(&m); err != nil || request.Header.Get("Content-Type") != "application/json" {
			t.Errorf("a %s request that is not JSON: %v", request.Method, err)
		}
		r.mutex.Lock()
		r.got = append(r.got, m)
		attempt := len(r.got)
		r.mutex.Unlock()
		answer(w, attempt)
	}))
	t.Cleanup(r.Close)
	return r
}

func (r *receiver) messages() []message {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.got
}

func webhookTo(s *store.Store, address, site string) *Webhook {
	return NewWebhook(s, WebhookConfig{Address: must(url.Parse(address)), Site: site, Count: func(string) {}})
}

func accept(http.ResponseWriter, int) {}

func after(d time.Duration) func() time.Time {
	moment := time.Now().Add(d)
	return func() time.Time { return moment }
}

func TestTheWebhookTellsOfANewProblem(t *testing.T) {
	w, r := newWorld(t), newReceiver(t, accept)
	game := withError(w.play(sound), "script", "`<!channel> & @all\x1b")
	w.add(game)
	check(webhookTo(w.store, r.URL, "https://a.test/games").deliverDue(t.Context(), time.Now))
	const link = "https://a.test/games/dashboard/problems/1"
	equal(t, "messages", r.messages(), []message{{
		ID: r.messages()[0].ID, Event: "problem.new", Text: "New problem 1 in Tidemark: `'&lt;!channel&gt; &amp; @all\ufffd` " + link,
		Problem: messageProblem{ID: 1, Kind: Script, Title: "`<!channel> & @all\ufffd", Recordings: 1, Players: 1, FirstSeen: game.Start.Received, URL: link},
	}})
	equal(t, "outbox", w.outbox(), nil)
}

func TestTheWebhookRetriesWithGrowingPauses(t *testing.T) {
	w := newWorld(t)
	r := newReceiver(t, func(w http.ResponseWriter, attempt int) {
		switch attempt {
		case 1:
			w.WriteHeader(http.StatusInternalServerError)
		case 2:
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(http.StatusFound)
		case 3:
			w.Header().Set("Retry-After", "100")
			w.WriteHeader(http.StatusTooManyRequests)
		}
	})
	w.add(w.play("leaky", 7))
	began := time.Now()
	for _, step := range []struct{ second, attempts int }{{0, 1}, {4, 1}, {5, 2}, {14, 2}, {15, 3}, {114, 3}, {115, 4}, {9999, 4}} {
		// Each step has a webhook of its own, as after a restart.
		check(webhookTo(w.store, r.URL, "").deliverDue(t.Context(), func() time.Time { return began.Add(time.Duration(step.second) * time.Second) }))
		if got := len(r.messages()); got != step.attempts {
			t.Fatalf("after %d s: want %d attempts, got %d", step.second, step.attempts, got)
		}
	}
	equal(t, "the last attempt", r.messages()[3], r.messages()[0])
}

func TestSeveralServersSendEachNoticeOnce(t *testing.T) {
	w, r := newWorld(t), newReceiver(t, accept)
	for i := range 3 {
		game := w.play(sound)
		for j := range maxCauses {
			withError(game, "script", word(i*20+j))
		}
		w.add(game)
	}
	var servers sync.WaitGroup
	now := after(0)
	for _, hook := range []*Webhook{webhookTo(w.store, r.URL, ""), webhookTo(w.open(), r.URL, ""), webhookTo(w.open(), r.URL, "")} {
		servers.Go(func() { check(hook.deliverDue(t.Context(), now)) })
	}
	servers.Wait()
	told := map[int64]bool{}
	for _, m := range r.messages() {
		told[m.Problem.ID] = true
	}
	equal(t, "messages and problems", []int{len(r.messages()), len(told)}, []int{3 * maxCauses, 3 * maxCauses})
}

func TestANoticeOutlivesTheServerThatClaimedIt(t *testing.T) {
	w, r := newWorld(t), newReceiver(t, accept)
	w.add(w.play("leaky", 7))
	now := after(0)
	must(claimNotice(t.Context(), w.store, "", now(), claimTerm))
	hook := webhookTo(w.store, r.URL, "")
	check(hook.deliverDue(t.Context(), now))
	equal(t, "while it is claimed", len(r.messages()), 0)
	check(hook.deliverDue(t.Context(), after(claimTerm)))
	equal(t, "afterwards", len(r.messages()), 1)
}

func TestAStuckReceiverHoldsUpNoRerun(t *testing.T) {
	w, arrived, release := newWorld(t), make(chan bool), make(chan bool)
	r := newReceiver(t, func(_ http.ResponseWriter, attempt int) {
		if attempt == 1 {
			close(arrived)
			<-release
		}
	})
	w.add(w.play("leaky", 7))
	var sending sync.WaitGroup
	sending.Go(func() { check(webhookTo(w.store, r.URL, "").deliverDue(t.Context(), time.Now)) })
	<-arrived
	w.add(w.play("panicky", 7))
	equal(t, "problems and messages", []int{len(w.problems()), len(r.messages())}, []int{2, 1})
	close(release)
	sending.Wait()
}

func TestAFailingWebhookGivesUpAndKeepsItsAddressOutOfTheLog(t *testing.T) {
	log := captureLog(t)
	w, r := newWorld(t), newReceiver(t, func(http.ResponseWriter, int) { panic(http.ErrAbortHandler) })
	w.add(w.play("leaky", 7))
	hook := webhookTo(w.store, r.URL+"/secret", "")
	check(hook.deliverDue(t.Context(), after(0)))
	check(hook.deliverDue(t.Context(), after(webhook.StaleAfter+time.Second)))
	equal(t, "attempts", len(r.messages()), 1)
	equal(t, "outbox", w.outbox(), nil)
	if text := log.String(); strings.Contains(text, "secret") || !strings.Contains(text, "retry_in=5s") || !strings.Contains(text, "dropped") {
		t.Errorf("the log is:\n%s", text)
	}
}

func captureLog(t *testing.T) *bytes.Buffer {
	var log bytes.Buffer
	before := slog.Default()
	t.Cleanup(func() { slog.SetDefault(before) })
	slog.SetDefault(slog.New(slog.NewTextHandler(&log, nil)))
	return &log
}

// addProblems opens so many problems, whose titles start at a word.
func (w *world) addProblems(first, count int) {
	game := w.play(sound)
	for i := range count {
		withError(game, "script", word(first+i))
	}
	w.add(game)
}

func TestARequestToWaitHoldsForTheWholeWebhook(t *testing.T) {
	// The receiver's clock is years behind.
	const date, inTwoMinutes = "Sun, 01 Mar 2020 12:00:00 GMT", "Sun, 01 Mar 2020 12:02:00 GMT"
	for _, c := range []struct {
		status     int
		retryAfter string
		pause      time.Duration
	}{
		{429, "120", 2 * time.Minute},
		{429, "30.5", 30500 * time.Millisecond},
		{429, "7200", 2 * time.Hour},
		{503, inTwoMinutes, 2 * time.Minute},
		{429, "", webhook.FirstPause},
		{429, "NaN", webhook.FirstPause},
	} {
		t.Run(fmt.Sprint(c.status, " ", c.retryAfter), func(t *testing.T) {
			w := newWorld(t)
			r := newReceiver(t, func(w http.ResponseWriter, attempt int) {
				if attempt == 2 {
					w.Header().Set("Date", date)
					w.Header().Set("Retry-After", c.retryAfter)
					w.WriteHeader(c.status)
				}
			})
			w.addProblems(0, 5)
			began := time.Now().Add(time.Minute)
			sentBy := func(d time.Duration) int {
				// Each step is another server's.
				check(webhookTo(w.open(), r.URL, "").deliverDue(t.Context(), func() time.Time { return began.Add(d) }))
				return len(r.messages())
			}
			equal(t, "up to the refusal", sentBy(0), 2)
			w.addProblems(5, 1)
			equal(t, "during the pause", sentBy(c.pause-time.Millisecond), 2)
			equal(t, "after it", sentBy(c.pause), 7)
		})
	}
}

func TestAPauseDoesNotHoldForAnotherAddress(t *testing.T) {
	w, other := newWorld(t), newReceiver(t, accept)
	busy := newReceiver(t, func(w http.ResponseWriter, _ int) { w.WriteHeader(http.StatusTooManyRequests) })
	w.addProblems(0, 2)
	now := after(0)
	check(webhookTo(w.store, busy.URL, "").deliverDue(t.Context(), now))
	check(webhookTo(w.store, other.URL, "").deliverDue(t.Context(), now))
	equal(t, "messages", []int{len(busy.messages()), len(other.messages())}, []int{1, 1})
}

func TestARefusalIsLoggedAndCountedAndHoldsUpNoOtherNotice(t *testing.T) {
	log, w := captureLog(t), newWorld(t)
	r := newReceiver(t, func(w http.ResponseWriter, attempt int) {
		if attempt == 1 {
			http.Error(w, "channel_is_archived\n\x1b[2JCannot POST /hooks/secret-path?token=secret%3Dkey (secret=key)"+strings.Repeat(" and more", 999), http.StatusGone)
		}
	})
	w.addProblems(0, 3)
	hook, results := webhookTo(w.store, r.URL+"/hooks/secret-path?token=secret%3Dkey", ""), []string{}
	hook.config.Count = func(result string) { results = append(results, result) }
	check(hook.deliverDue(t.Context(), after(0)))
	if text := log.String(); !strings.Contains(text, "status 410: channel_is_archived") || strings.Contains(text, "secret") || len(text) > 1000 {
		t.Errorf("the log is:\n%s", text)
	}
	check(hook.deliverDue(t.Context(), after(webhook.StaleAfter+time.Second)))
	equal(t, "results", results, []string{"failed", "delivered", "delivered", "dropped"})
}
