// Package chattest stands in for the chat services that a webhook posts to.
package chattest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"slices"
	"sync"
	"testing"
	"unicode/utf16"

	"github.com/tidemark-replay/tidemark/internal/webhook"
)

// Formats lists those of the services.
var Formats = []webhook.Format{webhook.FormatSlack, webhook.FormatDiscord, webhook.FormatTeams, webhook.FormatGoogleChat}

// Shown is what a chat service makes of a message.
type Shown struct {
	// Text is all that a reader sees, and Links holds the addresses of its buttons and links.
	Text, Links string
	// Active holds the mentions and the markup.
	Active []string
}

var (
	codeSpan = regexp.MustCompile("`[^`]+`")
	markdown = regexp.MustCompile(`\*\w+\*|_\w+_|~\w+~|\[\w+\]\(|\|\|\w+\|\||` + "`")
)

// add takes in text in which a pattern finds mentions, even within a code span.
func (s *Shown) add(text, mentions string, isMarkdown bool) {
	s.Text += text + "\n"
	s.Active = append(s.Active, regexp.MustCompile(mentions).FindAllString(text, -1)...)
	if isMarkdown {
		s.Active = append(s.Active, markdown.FindAllString(codeSpan.ReplaceAllString(text, ""), -1)...)
	}
}

func length(text string) int { return len(utf16.Encode([]rune(text))) }

// services refuse what each service documents that it refuses, in its own words.
var services = map[webhook.Format]func(body []byte) (Shown, error){
	webhook.FormatSlack: slack, webhook.FormatDiscord: discord, webhook.FormatTeams: teams, webhook.FormatGoogleChat: googleChat,
}

func slack(body []byte) (s Shown, _ error) {
	var m struct {
		Text   string
		Blocks []struct {
			Type string
			Text struct {
				Type, Text string
				Emoji      *bool
			}
		}
	}
	if json.Unmarshal(body, &m) != nil {
		return s, errors.New("invalid_payload")
	} else if m.Text == "" && len(m.Blocks) == 0 {
		return s, errors.New("no_text")
	}
	const mentions = `<[!@#][^>]*>|<[^>]*elsewhere[^>]*>`
	s.add(m.Text, mentions+`|@everyone|@here`, true)
	for _, b := range m.Blocks {
		plain := b.Text.Type == "plain_text"
		if len(m.Blocks) > 50 || b.Type != "section" || b.Text.Text == "" || length(b.Text.Text) > 3000 ||
			!plain && (b.Text.Type != "mrkdwn" || b.Text.Emoji != nil) {
			return s, errors.New("invalid_blocks")
		}
		s.add(b.Text.Text, mentions, !plain)
	}
	s.Links = s.Text
	return s, nil
}

func discord(body []byte) (s Shown, _ error) {
	var m struct {
		Content  string
		Embeds   []any
		Flags    int
		Mentions *struct{ Parse []string } `json:"allowed_mentions"`
	}
	switch {
	case json.Unmarshal(body, &m) != nil, length(m.Content) > 2000, m.Flags&^(1<<2|1<<12|1<<15) != 0:
		return s, errors.New(`{"message": "Invalid Form Body", "code": 50035}`)
	case m.Content == "" && len(m.Embeds) == 0:
		return s, errors.New(`{"message": "Cannot send an empty message", "code": 50006}`)
	}
	mentions := `@everyone|@here|<@[&!]?\d+>`
	if m.Mentions != nil && len(m.Mentions.Parse) == 0 {
		mentions = `^\b$` // nothing
	}
	s.add(m.Content, mentions, true)
	s.Links = s.Text
	return s, nil
}

func teams(body []byte) (s Shown, _ error) {
	type element struct {
		Type, Text, URL string
		Inlines         []element
	}
	var m struct {
		Type        string
		Attachments []struct {
			ContentType string
			Content     struct {
				Type, Version string
				Body, Actions []element
			}
		}
	}
	if len(body) > 28<<10 {
		return s, errors.New("request entity too large")
	} else if json.Unmarshal(body, &m) != nil || m.Type != "message" || m.Attachments == nil {
		return s, errors.New("'attachments' is of type 'Null'. The result must be a valid array")
	}
	const mentions = `<at>|\{\{(DATE|TIME)\(`
	for _, a := range m.Attachments {
		card := a.Content
		if a.ContentType != "application/vnd.microsoft.card.adaptive" || card.Type != "AdaptiveCard" || card.Version == "" || card.Version > "1.5" {
			return s, errors.New("the adaptive card request is missing or invalid")
		}
		for _, e := range slices.Concat(card.Body, card.Actions) {
			switch {
			case e.Type == "TextBlock":
				s.add(e.Text, mentions, true)
			case e.Type == "RichTextBlock" && card.Version >= "1.2":
				for _, run := range e.Inlines {
					s.add(run.Text, mentions, false)
				}
			case e.Type == "Action.OpenUrl" && e.URL != "":
				s.Links += e.URL
			default:
				return s, fmt.Errorf("the element %q is invalid", e.Type)
			}
		}
	}
	return s, nil
}

func googleChat(body []byte) (s Shown, _ error) {
	var m struct {
		Text            string
		CardsV2, Thread any
	}
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&m); err != nil {
		return s, fmt.Errorf("INVALID_ARGUMENT: Invalid JSON payload received: %w", err)
	} else if m.Text == "" && m.CardsV2 == nil || len(body) > 32000 {
		return s, errors.New("INVALID_ARGUMENT: the message is empty or too large")
	}
	s.add(m.Text, `<users/[^>]*>|<chat-user|<https?:[^>]*>`, true)
	s.Links = s.Text
	return s, nil
}

// Room is a local server that stands in for a chat service.
type Room struct {
	*httptest.Server
	mutex    sync.Mutex
	Messages []Shown
	Query    url.Values
}

// NewRoom starts one, which stops with the test.
func NewRoom(t *testing.T, service webhook.Format) *Room {
	room := &Room{}
	room.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // a part of it would be refused
		s, err := services[service](body)
		if err != nil || r.Header.Get("Content-Type") != "application/json" {
			http.Error(w, fmt.Sprint(err), http.StatusBadRequest)
			return
		}
		room.mutex.Lock()
		defer room.mutex.Unlock()
		room.Messages, room.Query = append(room.Messages, s), r.URL.Query()
	}))
	t.Cleanup(room.Close)
	return room
}
