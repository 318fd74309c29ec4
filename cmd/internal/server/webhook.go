package server

import (
	"context"
	"strings"

	"github.com/tidemark-replay/tidemark/internal/problem"
)

// tellWebhook delivers the inbox's news, if there is a webhook, until ctx ends.
func (s *Server) tellWebhook(ctx context.Context) {
	if s.config.Webhook == "" {
		return
	}
	// The public address may be given with the base path or without it.
	site, base := strings.TrimSuffix(s.config.PublicURL, "/"), strings.TrimSuffix(s.BasePath(), "/")
	if site != "" {
		site = strings.TrimSuffix(site, base) + base
	}
	problem.NewWebhook(s.Store, s.config.Webhook, site).Run(ctx)
}
