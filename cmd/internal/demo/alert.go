package demo

import (
	"context"

	"github.com/tidemark-replay/tidemark/internal/alert"
	"github.com/tidemark-replay/tidemark/internal/news"
	"github.com/tidemark-replay/tidemark/internal/store"
)

// addAlert adds a paused alert, unless someone has added one already. No host has its address.
func addAlert(ctx context.Context, db *store.Store) error {
	alerts := alert.Alerts{Store: db}
	all, err := alerts.List(ctx)
	if err != nil || len(all) > 0 {
		return err
	}
	rule := alert.Rule{Environment: store.Production, Events: []news.Event{news.WorseRelease}}
	if err := alerts.Create(ctx, "Demo: team chat", rule, alert.Target{Address: "https://chat.invalid/demo"}); err != nil {
		return err
	}
	if all, err = alerts.List(ctx); err != nil {
		return err
	}
	return alerts.SetRule(ctx, all[0].ID, alert.Rule{Environment: store.Production})
}
