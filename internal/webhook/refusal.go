package webhook

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/tidemark-replay/tidemark/internal/text/terminal"
)

const (
	// FirstPause follows a first failure. Each later pause is twice the last.
	FirstPause   = 5 * time.Second
	longestPause = time.Hour
	// StaleAfter ends the retries of a message.
	StaleAfter = 24 * time.Hour

	maxRefusalBytes = 16 << 10
	maxRefusalRunes = 120
	// minSecretBytes spares the parts of an address that are ordinary words, such as "api".
	minSecretBytes = 6
)

// A refusal is an answer of the webhook other than 2xx.
type refusal struct {
	status int
	// text is the start of the body, with no secret of the address.
	text string
	// retryAfter is 0 or less if the answer asks for no pause.
	retryAfter time.Duration
}

func (r *refusal) Error() string {
	return strings.TrimSuffix(fmt.Sprintf("it answered with status %d: %s", r.status, r.text), ": ")
}

// Backoff returns how long to wait after a failure, which is the latest of so many in a row. It
// reports whether the receiver has asked to be sent nothing at all meanwhile.
func Backoff(failure error, failures int) (pause time.Duration, asked bool) {
	pause = min(FirstPause<<min(failures-1, 16), longestPause)
	if r, ok := errors.AsType[*refusal](failure); ok && (r.status == http.StatusTooManyRequests || r.retryAfter > 0) {
		return max(pause, r.retryAfter), true
	}
	return pause, false
}

// brief returns the start of a receiver's words, on one line and with no control character.
func brief(text string) string {
	runes := []rune(terminal.Safe(strings.Join(strings.Fields(text), " ")))
	return string(runes[:min(len(runes), maxRefusalRunes)])
}

func readRefusal(response *http.Response, address *url.URL, now time.Time) *refusal {
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxRefusalBytes)) // the status says enough without it
	return &refusal{
		status:     response.StatusCode,
		text:       brief(withoutSecrets(string(body), address)),
		retryAfter: retryAfter(response.Header, now),
	}
}

// retryAfter reads seconds, which some services give with a fraction, or a date.
func retryAfter(header http.Header, now time.Time) time.Duration {
	text := header.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(text, 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, StaleAfter.Seconds()) * float64(time.Second))
	}
	ends, err := http.ParseTime(text)
	if err != nil {
		return 0
	}
	// The date is by the receiver's clock.
	if sent, err := http.ParseTime(header.Get("Date")); err == nil {
		now = sent
	}
	return min(ends.Sub(now), StaleAfter)
}

// withoutSecrets takes out the parts of an address, which an error page often repeats.
func withoutSecrets(text string, address *url.URL) string {
	password, _ := address.User.Password()
	parts := strings.FieldsFunc(address.RequestURI(), func(r rune) bool { return strings.ContainsRune("/?&=", r) })
	for _, part := range append(parts, password) {
		decoded, _ := url.PathUnescape(part)
		for _, secret := range []string{part, decoded} {
			if len(secret) >= minSecretBytes {
				text = strings.ReplaceAll(text, secret, "…")
			}
		}
	}
	return text
}
