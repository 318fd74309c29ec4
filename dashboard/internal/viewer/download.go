package viewer

import (
	"context"
	"io"
	"net/http"
	"regexp"
	"slices"
	"sync"

	"github.com/go-chi/chi/v5"

	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/internal/httpapi/assets"
	pagegame "github.com/tidemark-replay/tidemark/internal/page"
)

const jsonLines = "application/jsonl; charset=utf-8"

// download sends a recording line for line as it came. A page game comes after the games before it.
func (s *Section) download(w http.ResponseWriter, r *http.Request) error {
	stored, err := s.load(r)
	if err != nil {
		return err
	}
	text, err := io.ReadAll(stored.Text())
	if err != nil {
		return err
	}
	if start, _, err := stored.Open(); err == nil && pagegame.Before(&start) != "" {
		return on(s.stored, downloadWhole)(w, r)
	}
	ui.Attach(w, stored.ID+".jsonl", jsonLines)
	_, _ = w.Write(text) // fails only if the visitor has gone
	return nil
}

func downloadWhole(w http.ResponseWriter, r *http.Request, found *subject) error {
	var whole io.WriterTo = found.Recording
	if found.isPageGame() {
		if visit, _, err := found.visit(r.Context()); err != nil {
			return err
		} else if visit != nil {
			whole = visit
		}
	}
	ui.Attach(w, found.Start.ID+".jsonl", jsonLines)
	_, _ = whole.WriteTo(w) // as above
	return nil
}

func (s *Section) module(w http.ResponseWriter, r *http.Request) error {
	module, err := s.moduleFile(r.Context(), chi.URLParam(r, "build"))
	if err != nil {
		return err
	}
	// A build may be unreleased, so no shared cache may keep it.
	module.Serve(w, r, "private, max-age=31536000, immutable")
	return nil
}

var errNoBuild = ui.Refuse(http.StatusNotFound, "This server does not have that build.")

// sharedModule sends the shared recording's build, or the current one, which is
// public anyway.
func (s *Section) sharedModule(w http.ResponseWriter, r *http.Request, found *subject) error {
	if build := chi.URLParam(r, "build"); build != found.Start.Build && build != s.builds.CurrentID() {
		return errNoBuild
	}
	return s.module(w, r)
}

// moduleFiles keeps the last few modules sent, with their compressed forms.
type moduleFiles struct {
	mu     sync.Mutex
	recent []*assets.File
}

var buildName = regexp.MustCompile(`^[0-9a-f]{64}$`)

func (s *Section) moduleFile(ctx context.Context, build string) (_ *assets.File, err error) {
	const kept = 4
	m := &s.modules
	m.mu.Lock()
	defer m.mu.Unlock()
	if i := slices.IndexFunc(m.recent, func(f *assets.File) bool { return f.Digest() == build }); i >= 0 {
		return m.recent[i], nil
	}
	var module []byte
	if build == s.builds.CurrentID() {
		module = s.builds.Module
	} else if buildName.MatchString(build) {
		if module, err = s.store.Module(ctx, build); err != nil {
			return nil, err
		}
	}
	if module == nil || pagegame.IsManifest(module) {
		return nil, errNoBuild
	}
	f := assets.NewFile("engine.wasm", module)
	m.recent = append(m.recent[max(0, len(m.recent)+1-kept):], f)
	return f, nil
}
