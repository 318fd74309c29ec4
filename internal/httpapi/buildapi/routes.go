package buildapi

import (
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/go-chi/chi/v5"

	"github.com/tidemark-replay/tidemark/internal/httpapi/reply"
	"github.com/tidemark-replay/tidemark/internal/page"
	"github.com/tidemark-replay/tidemark/internal/store"
)

// Routes adds the API to a router that has checked the token.
func Routes(r chi.Router, db *store.Store) {
	a := &api{db: db, compileSlot: make(chan struct{}, 1)}
	r.Get("/api/v1/builds", a.list)
	r.Post("/api/v1/builds", a.add)
	r.Get("/api/v1/builds/{id}", a.module)
	r.Post("/api/v1/builds/{id}/files", a.addFiles)
	r.Get("/api/v1/files/{digest}", a.content)
	r.Put("/api/v1/files/{digest}", a.addContent)
}

const noSuchBuild = "there is no build with that name, which is its module's SHA-256 in full"

type api struct {
	db *store.Store
	// compileSlot lets one upload be compiled at a time, which takes a core and much memory.
	compileSlot chan struct{}
}

func (a *api) list(w http.ResponseWriter, r *http.Request) {
	builds, err := List(r.Context(), a.db)
	if err != nil {
		reply.Fail(w, r, err)
		return
	}
	reply.JSON(w, http.StatusOK, map[string]any{"builds": builds})
}

func (a *api) module(w http.ResponseWriter, r *http.Request) {
	switch wasm, err := a.db.Module(r.Context(), strings.ToLower(chi.URLParam(r, "id"))); {
	case err != nil:
		reply.Fail(w, r, err)
	case wasm == nil:
		reply.Refuse(w, http.StatusNotFound, noSuchBuild)
	default:
		w.Header().Set("Content-Type", "application/wasm")
		if page.IsManifest(wasm) {
			w.Header().Set("Content-Type", "application/json")
		}
		w.Header().Set("Cache-Control", "private, max-age=31536000, immutable")
		_, _ = w.Write(wasm) // fails only if the client has gone
	}
}

func (a *api) add(w http.ResponseWriter, r *http.Request) {
	ctx := r.Context()
	origin, err := ParseOrigin(r.URL.Query().Get("revision"), r.URL.Query().Get("committed"))
	if err != nil {
		reply.Refuse(w, http.StatusBadRequest, err.Error())
		return
	}
	wasm, ok := readBody(w, r, MaxModuleBytes, ErrTooLarge)
	if !ok {
		return
	} else if page.IsManifest(wasm) {
		a.addPage(w, r, wasm, origin)
		return
	}
	select {
	case a.compileSlot <- struct{}{}:
		defer func() { <-a.compileSlot }()
	case <-ctx.Done():
		return
	}
	module, err := Load(ctx, wasm)
	if err != nil {
		reply.Refuse(w, http.StatusBadRequest, "the body is "+err.Error())
		return
	}
	addition, err := module.Add(ctx, a.db, origin)
	replyWith(w, r, addition, err)
}

func replyWith(w http.ResponseWriter, r *http.Request, addition Addition, err error) {
	switch {
	case err != nil:
		reply.Fail(w, r, err)
	case addition.New:
		reply.JSON(w, http.StatusCreated, addition)
	default:
		reply.JSON(w, http.StatusOK, addition)
	}
}

// readBody returns a request's body, or refuses the request.
func readBody(w http.ResponseWriter, r *http.Request, maxBytes int64, tooLarge error) (body []byte, ok bool) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBytes))
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		reply.Refuse(w, http.StatusRequestEntityTooLarge, tooLarge.Error())
	} else if err != nil {
		reply.Refuse(w, http.StatusBadRequest, "the body was cut off")
	}
	return body, err == nil
}
