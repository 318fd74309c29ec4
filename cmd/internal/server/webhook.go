package server

import (
	"context"
	"net/url"

	"github.com/tidemark-replay/tidemark/internal/problem"
)

// tellWebhook delivers the inbox's news, if there is a webhook, until ctx ends.
func (s *Server) tellWebhook(ctx context.Context) {
	if s.config.Webhook == "" {
		return
	}
	address, _ := url.Parse(s.config.Webhook) // it was checked at the start
	problem.NewWebhook(s.Store, problem.WebhookConfig{
		Address: address, Format: s.config.WebhookFormat, Site: s.config.site(),
		Count: func(result string) { s.metrics.notices.WithLabelValues(result).Inc() },
	}).Run(ctx)
}
