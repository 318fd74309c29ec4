package questions

import (
	"context"
	"net/http"
	"time"

	"github.com/a-h/templ"

	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/internal/explore/saved"
)

// pinsWait is how long the overview waits for all its pinned answers. Its script fetches the rest.
const pinsWait = 150 * time.Millisecond

// Pins returns the answers that are pinned to a game's overview, or for "" to that of all games.
func (s *Section) Pins(ctx context.Context, game string) (templ.Component, error) {
	pinned, err := s.saved.Pinned(ctx, game)
	panels := make([]templ.Component, len(pinned))
	deadline := time.Now().Add(pinsWait)
	for i := 0; i < len(pinned) && err == nil; i++ {
		// Even checking a question about state may take a compile, which the overview must not wait for.
		if time.Now().After(deadline) || pinned[i].ReadsState() {
			panels[i] = pendingPin(&pinned[i])
		} else {
			panels[i], err = s.pin(ctx, &pinned[i], deadline)
		}
	}
	return pins(panels), err
}

func (s *Section) pin(ctx context.Context, q *saved.Question, deadline time.Time) (templ.Component, error) {
	p, err := s.openSaved(ctx, q)
	if err == nil {
		err = p.ask(ctx, deadline)
	}
	if err != nil {
		return nil, err
	}
	return p.pin(q), nil
}

func (s *Section) showPin(w http.ResponseWriter, r *http.Request) error {
	q, err := s.named(r)
	if err != nil {
		return err
	}
	panel, err := s.pin(r.Context(), &q, time.Now().Add(firstWait))
	if err != nil {
		return err
	}
	return ui.Render(w, r, panel)
}
