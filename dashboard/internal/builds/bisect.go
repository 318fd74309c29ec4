package builds

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/internal/debug/bisect"
	pagegame "github.com/tidemark-replay/tidemark/internal/page"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/replay"
)

// maxBisectTime is less than a proxy commonly waits for an answer.
const maxBisectTime = 45 * time.Second

func (p *Page) bisect(w http.ResponseWriter, r *http.Request) error {
	ctx, cancel := context.WithTimeout(r.Context(), maxBisectTime)
	defer cancel()
	summary, err := p.store.Summary(ctx, chi.URLParam(r, "id"))
	if errors.Is(err, store.ErrNotFound) {
		return ui.Refuse(http.StatusNotFound, "There is no such recording. It may have been deleted.")
	} else if err != nil {
		return err
	}
	stored, err := p.store.ViewOf(ctx, &summary)
	if err != nil {
		return err
	}
	recording, err := stored.Recording()
	if err != nil {
		return err
	}
	all, err := p.store.Builds(ctx)
	builds := bisect.InOrder(all, summary.Game)
	switch {
	case err != nil:
		return err
	case len(builds) == 0:
		return ui.Refuse(http.StatusNotFound, "No stored build has this recording’s game.")
	case pagegame.Is(&recording.Start):
		return ui.Refuse(http.StatusBadRequest, "A page game takes a browser for each build. Run “tidemark bisect %s” with the database.", ui.Short(summary.ID))
	}
	result, err := bisect.Modules(ctx, p.builds, builds, recording)
	if refused, ok := errors.AsType[*replay.LineError](err); ok {
		return ui.Refuse(http.StatusBadRequest, "Its own build cannot run this recording: %s.", ui.Clip(refused.Cause.Error(), 300))
	} else if err != nil && ctx.Err() == nil {
		return err
	}
	return ui.Render(w, r, bisection(&summary, &result, len(builds), err == nil))
}
