// Package downloads owns the routes that stream an export of what the analytics
// filters select, and the addresses by which pages lead to them.
package downloads

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/internal/analytics"
	"github.com/tidemark-replay/tidemark/internal/catalog"
	"github.com/tidemark-replay/tidemark/internal/export"
	"github.com/tidemark-replay/tidemark/internal/store"
)

// Downloads serves the exports.
type Downloads struct {
	store     *store.Store
	catalog   *catalog.Catalog
	analytics *analytics.Analytics
}

// New returns the downloads of a store.
func New(db *store.Store, games *catalog.Catalog) *Downloads {
	return &Downloads{db, games, analytics.New(db, games)}
}

// A File is a kind of download.
type File struct {
	// Rows is what it has a row for. It is empty for whole recordings.
	Rows   analytics.Unit
	Format export.Format
}

func (f File) name() string { return string(cmp.Or(f.Rows, "recording")) + "s." + string(f.Format) }

func (f File) path() string { return "dashboard/export/" + f.name() }

var contentTypes = map[export.Format]string{
	export.CSV: "text/csv; charset=utf-8", export.Parquet: "application/vnd.apache.parquet", export.JSONL: "application/jsonl",
}

// Routes adds a route for each kind of file.
func (d *Downloads) Routes(r chi.Router) {
	for _, f := range []File{{analytics.TurnUnit, export.CSV}, {analytics.TurnUnit, export.Parquet},
		{analytics.GameUnit, export.CSV}, {analytics.GameUnit, export.Parquet}, {"", export.JSONL}} {
		r.Method(http.MethodGet, "/"+f.path(), d.download(f))
	}
}

func (d *Downloads) download(f File) ui.Handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		asked, err := parseRequest(r.URL.Query(), f)
		if err != nil {
			return ui.Refuse(http.StatusBadRequest, "That filter will not do: %s.", ui.Clip(err.Error(), 300))
		}
		file := &ui.Attachment{To: w, Name: asked.fileName(f, time.Now()), ContentType: contentTypes[f.Format], BOM: asked.bom}
		if err = file.End(r.Context(), d.write(r.Context(), asked, f, file)); errors.Is(err, export.ErrUpgrading) {
			w.Header().Set("Retry-After", "60")
			return ui.Refuse(http.StatusServiceUnavailable, "The download would be incomplete: %s, newest first. Try again later, or choose recent dates.", err)
		}
		return err
	}
}

// write waits a little for an upgrade, but for less time than a proxy waits for an answer.
func (d *Downloads) write(ctx context.Context, asked request, f File, file *ui.Attachment) error {
	for giveUp := time.Now().Add(20 * time.Second); ; time.Sleep(time.Second / 2) {
		err := d.export(ctx, asked, f, file)
		if !errors.Is(err, export.ErrUpgrading) || file.Begun() || time.Now().After(giveUp) {
			return err
		}
	}
}

func (d *Downloads) export(ctx context.Context, asked request, f File, w io.Writer) (err error) {
	e := export.Export{Store: d.store, Catalog: d.catalog, Selection: asked.subsets[0].Selection, Format: f.Format, ByGame: f.Rows == analytics.GameUnit}
	if !asked.counted {
		_, err = e.Write(ctx, w)
		return err
	}
	lists := make([]*analytics.List, len(asked.subsets))
	for i, subset := range asked.subsets {
		if lists[i], err = d.analytics.List(ctx, subset, time.Now()); err != nil {
			return err
		}
	}
	_, err = e.WriteLists(ctx, w, lists...)
	return err
}
