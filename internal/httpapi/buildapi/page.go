package buildapi

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/go-chi/chi/v5"

	"github.com/tidemark-replay/tidemark/internal/catalog"
	"github.com/tidemark-replay/tidemark/internal/httpapi/reply"
	"github.com/tidemark-replay/tidemark/internal/page"
	"github.com/tidemark-replay/tidemark/internal/store"
)

// errNameTaken refuses a page build for a game that modules have, since its charts would mix the two.
var errNameTaken = errors.New("a module has a game of that name; instrument the folder with another --game")

// AddPage stores a page build, which queues the recordings that were waiting for it. If the
// answer lists missing contents, nothing was added.
func AddPage(ctx context.Context, db *store.Store, m *page.Manifest, origin store.Origin) (Addition, error) {
	builds, err := db.Builds(ctx)
	if err != nil {
		return Addition{}, err
	} else if slices.ContainsFunc(builds, func(b store.Build) bool { return !b.Page && slices.Contains(b.Games, m.Game) }) {
		return Addition{}, fmt.Errorf("%s: %w", m.Game, errNameTaken)
	}
	added, err := catalog.AddPageBuild(ctx, db, m, origin)
	if missing, is := errors.AsType[store.MissingContents](err); is {
		return Addition{Missing: missing}, nil
	} else if err != nil {
		return Addition{}, err
	}
	return additionOf(ctx, db, m.ID(), added)
}

func (a *api) addPage(w http.ResponseWriter, r *http.Request, encoded []byte, origin store.Origin) {
	m, err := page.DecodeManifest(encoded)
	if err == nil {
		err = (&Files{Files: m.Files}).Check()
	}
	if err != nil {
		reply.Refuse(w, http.StatusBadRequest, err.Error())
		return
	}
	switch addition, err := AddPage(r.Context(), a.db, m, origin); {
	case errors.Is(err, errNameTaken):
		reply.Refuse(w, http.StatusConflict, err.Error())
	case errors.Is(err, store.ErrFileSetTooLarge):
		reply.Refuse(w, http.StatusRequestEntityTooLarge, err.Error())
	case err == nil && len(addition.Missing) > 0:
		reply.JSON(w, http.StatusAccepted, map[string]any{"missing": addition.Missing})
	default:
		replyWith(w, r, addition, err)
	}
}

// content sends a file as bytes, which no browser shows or runs.
func (a *api) content(w http.ResponseWriter, r *http.Request) {
	switch content, err := a.db.FileContent(r.Context(), chi.URLParam(r, "digest")); {
	case errors.Is(err, store.ErrNotFound):
		reply.Refuse(w, http.StatusNotFound, "no build has a file with that SHA-256")
	case err != nil:
		reply.Fail(w, r, err)
	default:
		w.Header().Set("Content-Type", "application/octet-stream")
		w.Header().Set("Content-Disposition", "attachment")
		w.Header().Set("Cache-Control", "private, max-age=31536000, immutable")
		_, _ = w.Write(content) // fails only if the client has gone
	}
}
