package problem

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strconv"
	"time"

	"github.com/tidemark-replay/tidemark/internal/store"
)

const (
	pollEvery    = time.Second
	postTimeout  = 10 * time.Second
	claimTerm    = time.Minute
	firstPause   = 5 * time.Second
	longestPause = time.Hour
	// staleAfter ends the retries, and keeps a new webhook from hearing old news.
	staleAfter = 24 * time.Hour
)

// Webhook posts the outbox to an address. Any number of servers may run one on a
// database: each notice goes to one of them.
type Webhook struct {
	store           *store.Store
	address, public string
	client          http.Client
}

// NewWebhook returns a webhook that posts to an address. Its messages link back to
// the site at public, which has any base path and no final slash, unless that is empty.
func NewWebhook(s *store.Store, address, public string) *Webhook {
	return &Webhook{s, address, public, http.Client{
		Timeout: postTimeout,
		// Following a redirect would turn the POST into a GET and lose the notice.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// Run delivers notices until the context ends. It holds no transaction while it
// waits for an answer, so a slow receiver delays nothing but other notices.
func (w *Webhook) Run(ctx context.Context) {
	ticker := time.NewTicker(pollEvery)
	defer ticker.Stop()
	for {
		// The store logs an outage itself.
		if err := w.deliverDue(ctx, time.Now); err != nil && ctx.Err() == nil && !errors.Is(err, store.ErrUnavailable) {
			slog.ErrorContext(ctx, "the webhook's outbox cannot be used", "error", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
	}
}

func (w *Webhook) deliverDue(ctx context.Context, now func() time.Time) error {
	for ctx.Err() == nil {
		n, err := claimNotice(ctx, w.store, now(), claimTerm)
		if n == nil {
			return err
		}
		// A server that is stopping sees this one through, or it might be sent twice.
		if err := w.deliver(context.WithoutCancel(ctx), n, now); err != nil {
			return err
		}
	}
	return nil
}

func (w *Webhook) deliver(ctx context.Context, n *notice, now func() time.Time) error {
	if now().Sub(moment(n.created)) > staleAfter {
		if n.attempts > 1 {
			slog.ErrorContext(ctx, "the webhook failed for a day, so a notice was dropped", "problem", n.problem, "event", n.event)
		}
		return n.remove(ctx, w.store)
	}
	p, err := getProblem(ctx, w.store.Reader(), n.problem)
	if errors.Is(err, store.ErrNotFound) {
		return nil // it has just been dropped, and its notices with it
	} else if err != nil {
		return err
	}
	asked, err := w.post(ctx, messageFor(n, &p, w.public))
	if err == nil {
		return n.remove(ctx, w.store)
	}
	pause := min(max(firstPause<<min(n.attempts-1, 16), asked), longestPause)
	slog.WarnContext(ctx, "the webhook failed", "problem", n.problem, "attempt", n.attempts, "retry_in", pause, "error", err)
	return n.retryAt(ctx, w.store, now().Add(pause))
}

// post also returns the pause that a refusal asks for.
func (w *Webhook) post(ctx context.Context, m message) (time.Duration, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, w.address, bytes.NewBufferString(encode(m)))
	if err != nil {
		return 0, errors.Unwrap(err)
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "Tidemark")
	response, err := w.client.Do(request)
	if err != nil {
		return 0, errors.Unwrap(err) // a *url.Error holds the address, which is often a secret
	}
	defer response.Body.Close()
	if response.StatusCode/100 == 2 {
		return 0, nil
	}
	seconds, _ := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 31)
	return time.Duration(seconds) * time.Second, fmt.Errorf("it answered with status %d", response.StatusCode)
}
