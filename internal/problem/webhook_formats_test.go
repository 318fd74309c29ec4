package problem

import (
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/tidemark-replay/tidemark/internal/news"
	"github.com/tidemark-replay/tidemark/internal/testkit/chattest"
	"github.com/tidemark-replay/tidemark/internal/webhook"
)

func webhookIn(room *chattest.Room, w *world, format webhook.Format, site string) *Webhook {
	return NewWebhook(w.store, WebhookConfig{Address: must(url.Parse(room.URL + "?thread_id=7")), Format: format, Site: site, Count: func(string) {}})
}

func TestEachChatServiceTakesItsFormatAndMakesNothingOfAClientsText(t *testing.T) {
	titles := []string{
		"Café is undefined",
		"` <!channel> <@U024BE7LH> <#C024BE7LR> @everyone @here <@&1234> <users/all> <at>Ann</at> <chat-user data-user=all> `",
		"``` *bold* _slanted_ ~struck~ ||hidden|| [click](https://elsewhere.test) <https://elsewhere.test|click> \\",
		"{{DATE(2026-03-01T12:00:00Z, SHORT)}} {{{TIME(2026-03-01T12:00:00Z)}}}",
		strings.Repeat("&", MaxTitleRunes),
		strings.Repeat("😀", MaxTitleRunes),
	}
	for _, format := range chattest.Formats {
		for _, site := range []string{"", "https://a.test/games"} {
			t.Run(fmt.Sprint(format, " ", site), func(t *testing.T) {
				log, w, room := captureLog(t), newWorld(t), chattest.NewRoom(t, format)
				w.addProblems(0, len(titles))
				for i, title := range titles {
					w.exec(`UPDATE problems SET title = $1, game = $1 WHERE id = $2`, title, i+1)
				}
				hook, began := webhookIn(room, w, format, site), time.Now()
				for i := range titles {
					check(hook.deliverDue(t.Context(), func() time.Time { return began.Add(time.Duration(i) * chatInterval) }))
					if len(room.Messages) != i+1 {
						t.Fatalf("after %d s there are %d messages; the log is:\n%s", i, len(room.Messages), log)
					}
					got, link := room.Messages[i], fmt.Sprintf("%s/dashboard/problems/%d", site, i+1)
					equal(t, "mentions and markup in "+got.Text, got.Active, nil)
					if !strings.Contains(got.Text, fmt.Sprintf("New problem %d", i+1)) || strings.Contains(got.Links, link) != (site != "") {
						t.Errorf("got %+v", got)
					}
				}
				if !strings.Contains(room.Messages[0].Text, titles[0]) || room.Query.Get("thread_id") != "7" || room.Query.Has("wait") != (format == webhook.FormatDiscord) {
					t.Errorf("got %+v at ?%v", room.Messages[0], room.Query)
				}
			})
		}
	}
}

func TestAServiceThatGetsTheWrongFormatSaysWhyInTheLog(t *testing.T) {
	for _, c := range []struct {
		service, sent webhook.Format
		want          string
	}{
		{webhook.FormatSlack, webhook.FormatDiscord, "no_text"},
		{webhook.FormatDiscord, webhook.FormatJSON, "Cannot send an empty message"},
		{webhook.FormatTeams, webhook.FormatJSON, "must be a valid array"},
		{webhook.FormatGoogleChat, webhook.FormatJSON, "unknown field"},
	} {
		log, w, room := captureLog(t), newWorld(t), chattest.NewRoom(t, c.service)
		w.addProblems(0, 1)
		check(webhookIn(room, w, c.sent, "").deliverDue(t.Context(), time.Now))
		if text := log.String(); len(room.Messages) > 0 || !strings.Contains(text, c.want) || !strings.Contains(text, "format="+string(c.sent)) {
			t.Errorf("%s: the log is:\n%s", c.service, text)
		}
	}
}

func TestAFlowThatReadsThePlainMessageStillFindsIt(t *testing.T) {
	w, r := newWorld(t), newReceiver(t, accept)
	w.addProblems(0, 1)
	p := w.onlyProblem()
	for _, format := range []webhook.Format{webhook.FormatJSON, webhook.FormatTeams} {
		check(webhook.NewReceiver(must(url.Parse(r.URL)), format).Post(t.Context(), messageFor(&notice{problem: 1, event: news.NewProblem}, &p, "https://a.test")))
	}
	equal(t, "message", r.messages()[1], r.messages()[0])
	equal(t, "its problem", r.messages()[1].Problem.Title, p.Title)
}
