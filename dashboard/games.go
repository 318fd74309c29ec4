package dashboard

import (
	"cmp"
	"context"
	"log/slog"
	"slices"

	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/page"
)

// addedGames lists the games that the current build lacks, each under its newest build's
// title. It is called while a page is written, which can do without them.
func (d *Dashboard) addedGames(ctx context.Context) (added []ui.AddedGame) {
	names, err := d.games.Names(ctx)
	for _, name := range names {
		if slices.ContainsFunc(d.config.Games, func(info engine.Info) bool { return info.Name == name }) {
			continue
		}
		title := name
		info, unread := d.games.Newest(ctx, name)
		if info != nil {
			title = cmp.Or(info.Title, name)
		}
		err = cmp.Or(err, unread)
		added = append(added, ui.AddedGame{Name: name, Title: ui.Clip(title, 40), IsPage: page.Describes(info)})
	}
	if err != nil && ctx.Err() == nil {
		slog.WarnContext(ctx, "the added games could not be read", "error", err)
	}
	return added
}
