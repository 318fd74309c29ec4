package problem

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"log/slog"
	"net/url"
	"time"

	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/webhook"
)

const (
	pollEvery = time.Second
	claimTerm = time.Minute
	// chatInterval keeps to the one message a second that Slack and Google Chat allow.
	chatInterval = time.Second
)

// What can come of taking a notice from the outbox.
const (
	noticeDelivered = "delivered"
	noticeFailed    = "failed"
	noticeDropped   = "dropped"
)

// WebhookResults lists the values that [WebhookConfig.Count] is called with.
func WebhookResults() []string { return []string{noticeDelivered, noticeFailed, noticeDropped} }

// WebhookConfig says where and how a [Webhook] posts.
type WebhookConfig struct {
	Address *url.URL
	// Format is found from the address if it is empty.
	Format webhook.Format
	// Site is what messages link back to, with any base path and no final slash. It may be empty.
	Site string
	// Count is told what came of each attempt.
	Count func(result string)
}

// Webhook posts the outbox to an address. Any number of servers may run one on a
// database: each notice goes to one of them.
type Webhook struct {
	store  *store.Store
	config WebhookConfig
	// id stands for the address in the database.
	id       string
	receiver *webhook.Receiver
}

// NewWebhook returns a webhook for a database's notices.
func NewWebhook(s *store.Store, config WebhookConfig) *Webhook {
	digest := sha256.Sum256([]byte(config.Address.String()))
	return &Webhook{s, config, hex.EncodeToString(digest[:8]), webhook.NewReceiver(config.Address, config.Format)}
}

// Run delivers notices until the context ends. It holds no transaction while it
// waits for an answer, so a slow receiver delays nothing but other notices.
func (w *Webhook) Run(ctx context.Context) {
	ticker := time.NewTicker(pollEvery)
	defer ticker.Stop()
	for {
		if err := w.deliverDue(ctx, time.Now); store.NeedsLogging(ctx, err) {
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
		n, err := claimNotice(ctx, w.store, w.id, now(), claimTerm)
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
	if now().Sub(store.Moment(n.created)) > webhook.StaleAfter {
		if n.attempts > 1 {
			slog.ErrorContext(ctx, "the webhook failed for a day, so a notice was dropped", "problem", n.problem, "event", n.event)
		}
		w.config.Count(noticeDropped)
		return n.remove(ctx, w.store)
	}
	p, err := getProblem(ctx, w.store.Reader(), n.problem)
	if errors.Is(err, store.ErrNotFound) {
		return nil // it has just been dropped, and its notices with it
	} else if err != nil {
		return err
	}
	if err := w.receiver.Post(ctx, messageFor(n, &p, w.config.Site)); err != nil {
		return w.retryLater(ctx, n, err, now())
	}
	w.config.Count(noticeDelivered)
	if err := n.remove(ctx, w.store); err != nil || w.receiver.Format == webhook.FormatJSON {
		return err
	}
	return pauseWebhook(ctx, w.store, w.id, now().Add(chatInterval))
}

// retryLater puts off a notice that has failed, and all others too if the receiver asks for that.
func (w *Webhook) retryLater(ctx context.Context, n *notice, failure error, now time.Time) error {
	w.config.Count(noticeFailed)
	pause, asked := webhook.Backoff(failure, n.attempts)
	if asked {
		if err := pauseWebhook(ctx, w.store, w.id, now.Add(pause)); err != nil {
			return err
		}
	}
	slog.WarnContext(ctx, "the webhook failed",
		"problem", n.problem, "format", w.receiver.Format, "attempt", n.attempts, "retry_in", pause, "error", failure)
	return n.retryAt(ctx, w.store, now.Add(pause))
}
