// Package webhook owns the posting of one message to an address, in the shape that a chat service
// wants and so that no text of a client's becomes markup or a mention there.
package webhook

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// Message is what is posted at one time.
type Message struct {
	Items []Item
	// Fields are for a program to read. They go beside "text" in the formats that allow more.
	Fields map[string]any
}

// Item is a line of a message.
type Item struct {
	// Heading must hold no text of a client's, and Subject must be one line. The URL may be empty.
	Heading, Subject, URL string
}

// text writes the message as lines of chat. A subject is kept within backticks, where a chat
// service makes no markup of it.
func (m *Message) text(escape func(string) string) string {
	lines := make([]string, len(m.Items))
	for i, item := range m.Items {
		if item.Subject != "" {
			item.Heading += ": `" + strings.ReplaceAll(escape(item.Subject), "`", "'") + "`"
		}
		lines[i] = strings.TrimSpace(item.Heading + " " + item.URL)
	}
	return strings.Join(lines, "\n")
}

// Fits reports whether the message is short enough for every service. Discord allows the least.
func (m *Message) Fits() bool { return len(m.text(strings.Clone)) <= 2000 }

// IsWebAddress reports whether a text is a whole address that begins with https:// or http://.
func IsWebAddress(text string) bool {
	u, err := url.Parse(text)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != ""
}

// Receiver is an address that takes messages.
type Receiver struct {
	Format  Format
	address *url.URL
}

// NewReceiver returns the receiver at an address. An empty format is found from the address.
func NewReceiver(address *url.URL, format Format) *Receiver {
	r := &Receiver{cmp.Or(format, formatOf(address)), new(*address)}
	if query := address.Query(); r.Format == FormatDiscord && !query.Has("wait") {
		// Without this, Discord reports no error for a message that it does not save.
		query.Set("wait", "true")
		r.address.RawQuery = query.Encode()
	}
	return r
}

var client = http.Client{
	Timeout: 10 * time.Second,
	// Following a redirect would turn the POST into a GET and lose the message.
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// Post sends a message, and fails on any answer but 2xx. Its error is one short line that is
// free of the address, which is often a secret.
func (r *Receiver) Post(ctx context.Context, m *Message) error {
	body, err := json.Marshal(formats[r.Format].body(m))
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, r.address.String(), bytes.NewReader(body))
	if err != nil {
		return errors.Unwrap(err)
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "Tidemark")
	response, err := client.Do(request)
	if err != nil {
		// A *url.Error holds the address, and the error inside may quote an answer that was not HTTP.
		return errors.New(brief(withoutSecrets(errors.Unwrap(err).Error(), r.address)))
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return readRefusal(response, r.address, time.Now())
	}
	return nil
}
