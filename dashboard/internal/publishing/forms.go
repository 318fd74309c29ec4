package publishing

import (
	"cmp"
	"errors"
	"net/http"
	"strconv"
	"strings"

	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/internal/design/levels"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/replay"
)

// readForm returns the form's game, and the version of the level that its sender saw.
func (s *Section) readForm(w http.ResponseWriter, r *http.Request) (g game, seen int64, err error) {
	// Each byte of a level may be escaped as three.
	r.Body = http.MaxBytesReader(w, r.Body, 4*replay.MaxLevelBytes)
	if err := r.ParseForm(); err != nil {
		return g, 0, ui.Refuse(http.StatusBadRequest, "The form did not arrive whole, or its level is over the limit of %d KB.", replay.MaxLevelBytes>>10)
	} else if r.Form.Get("game") == "" {
		return g, 0, ui.Invalid("game", "Say which game the level is of.")
	}
	if seen, err = strconv.ParseInt(cmp.Or(r.Form.Get("seen"), strconv.Itoa(levels.AnyVersion)), 10, 64); err != nil {
		return g, 0, ui.Invalid("seen", "The form is damaged. Reload the page.")
	}
	g, err = s.open(r.Context(), r.Form.Get("game"))
	return g, seen, err
}

// publish takes a "level" as JSON, or the "revision" of one that has been published before.
func (s *Section) publish(w http.ResponseWriter, r *http.Request) error {
	ctx := r.Context()
	g, seen, err := s.readForm(w, r)
	if err != nil {
		return err
	}
	share := levels.Everyone
	if text := strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(r.Form.Get("share")), "%")); r.Form.Has("share") && r.Form.Get("audience") != "everyone" {
		if share, err = strconv.Atoi(text); err != nil || share < 1 || share > levels.Everyone {
			return ui.Invalid("share", "“%s” will not do as a share. Give a whole percentage from 1 to 100.", ui.Clip(text, 20))
		}
	}
	var level field.Value
	if revision := ui.Clean(r.Form.Get("revision")); revision != "" {
		if level, err = levels.Content(ctx, s.store.Reader(), g.Game, revision); errors.Is(err, store.ErrNotFound) {
			return ui.NotFound("revision", "No revision “%s” has been published.", ui.Clip(revision, 16))
		} else if err != nil {
			return err
		}
	} else if level, err = replay.ReadLevel(strings.NewReader(r.Form.Get("level"))); err != nil {
		return ui.Invalid("level", "That is not a level: %s.", ui.Clip(err.Error(), 200))
	}
	l, err := s.publisher.Publish(ctx, g.Game, level, share, seen)
	if err != nil {
		return explain(err)
	} else if t := l.Trial(); t != nil {
		return ui.Redirect(w, r, ui.TrialURL(ctx, g.Game, "id", strconv.FormatInt(t.ID(), 10)))
	}
	return ui.Redirect(w, r, ui.URL(ctx, ui.PublishedPath, "game", g.Game))
}

func (s *Section) rollBack(w http.ResponseWriter, r *http.Request) error {
	g, seen, err := s.readForm(w, r)
	if err != nil {
		return err
	}
	if _, err := s.publisher.RollBack(r.Context(), g.Game, ui.Clean(r.Form.Get("name")), seen); err != nil {
		return explain(err)
	}
	return ui.Redirect(w, r, ui.URL(r.Context(), ui.PublishedPath, "game", g.Game))
}
