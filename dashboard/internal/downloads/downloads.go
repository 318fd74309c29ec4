// Package downloads owns the routes that stream an export of what the analytics
// filters select.
package downloads

import (
	"context"
	"log/slog"
	"net/http"
	"path"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/internal/analytics"
	"github.com/tidemark-replay/tidemark/internal/export"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/replay"
)

// Downloads serves the exports.
type Downloads struct {
	store  *store.Store
	builds *replay.Builds
}

// New returns the downloads of a store.
func New(db *store.Store, builds *replay.Builds) *Downloads { return &Downloads{db, builds} }

// Routes adds a route for each format.
func (d *Downloads) Routes(r chi.Router) {
	r.Method(http.MethodGet, "/dashboard/export/turns.csv", d.download(export.CSV, "text/csv; charset=utf-8"))
	r.Method(http.MethodGet, "/dashboard/export/turns.parquet", d.download(export.Parquet, "application/vnd.apache.parquet"))
	r.Method(http.MethodGet, "/dashboard/export/recordings.jsonl", d.download(export.JSONL, "application/jsonl"))
}

func (d *Downloads) download(format export.Format, contentType string) ui.Handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		selection, err := analytics.ParseSelection(r.URL.Query())
		if err != nil {
			return ui.Refuse(http.StatusBadRequest, "That filter will not do: %s.", ui.Clip(err.Error(), 300))
		}
		name := "tidemark-" + time.Now().In(selection.Location()).Format(time.DateOnly) + "-" + path.Base(r.URL.Path)
		file := &attachment{w: w, name: name, contentType: contentType}
		e := export.Export{Store: d.store, Builds: d.builds, Selection: selection, Format: format}
		if _, err = e.Write(r.Context(), file); err == nil {
			_, err = file.Write(nil) // an empty file still needs its headers
		}
		if err != nil && file.begun {
			abort(r.Context(), err)
		}
		return err
	}
}

// abort breaks the connection, so that a part of a file is not taken for the whole.
func abort(ctx context.Context, cause error) {
	if ctx.Err() == nil {
		slog.ErrorContext(ctx, "an export failed", "error", cause)
	}
	panic(http.ErrAbortHandler)
}

// attachment is a response that becomes a file at its first write. Until then an
// error page can take its place.
type attachment struct {
	w                 http.ResponseWriter
	name, contentType string
	begun             bool
}

func (a *attachment) Write(p []byte) (int, error) {
	if !a.begun {
		a.begun = true
		ui.Attach(a.w, a.name, a.contentType)
	}
	return a.w.Write(p)
}
