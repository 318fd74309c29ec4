// Package export owns the ways in which data leaves in bulk: a row for each verified
// turn, as CSV or Parquet, or whole recordings as JSON Lines. Each is a stream, so
// memory does not grow with the data. Turns come from turn tables, so it starts no engine.
package export

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/tidemark-replay/tidemark/internal/analytics"
	"github.com/tidemark-replay/tidemark/internal/catalog"
	"github.com/tidemark-replay/tidemark/internal/parallel"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/turntable"
)

// Format is a kind of export, named as its files end.
type Format string

// The formats.
const (
	CSV     Format = "csv"
	Parquet Format = "parquet"
	JSONL   Format = "jsonl"
)

// ParseFormat returns the format of that name.
func ParseFormat(name string) (Format, error) {
	format := Format(strings.ToLower(strings.TrimSpace(name)))
	if !slices.Contains([]Format{CSV, Parquet, JSONL}, format) {
		return "", fmt.Errorf("there is no format %q; there are csv, parquet and jsonl", name)
	}
	return format, nil
}

// Export says what to write.
type Export struct {
	Store   *store.Store
	Catalog *catalog.Catalog
	// Selection comes from [analytics.ParseSelection].
	Selection analytics.Selection
	Format    Format
	// ByGame gives CSV or Parquet a row for each game, and not for each turn.
	ByGame bool
	// Unverified, if set, gives the summary and the turn table of a recording whose stored ones
	// are not up to date. A command sets it, since no server may be running. Without it, a
	// recording is exported as its last rerun left it.
	Unverified func(ctx context.Context, seq int64) (*store.Summary, *turntable.Table, error)
	// OnRecording, if set, is called as each recording is done with.
	OnRecording func()
}

// ErrUpgrading says that nothing was written, because some of the selection's recordings
// are from before an upgrade and have no turn table yet.
var ErrUpgrading = errors.New("some of these games were stored by an earlier release, and the server is still making their turn tables")

// Totals say what was written.
type Totals struct {
	Recordings int64 `json:"recordings"`
	// Turns counts the rows. It is 0 for JSON Lines.
	Turns int64 `json:"turns"`
	// LeftOut counts the selected recordings that give no rows because they are not
	// verified or were played in a sandbox.
	LeftOut int64 `json:"left_out"`
}

// batch is one recording, made ready for the output.
type batch struct {
	Totals
	// write is nil if there is nothing to write.
	write func() error
	err   error
}

// failed is the batch of a recording that gives nothing. One that has been deleted
// meanwhile is no error.
func failed(err error) batch {
	if errors.Is(err, store.ErrNotFound) {
		return batch{}
	}
	return batch{err: err}
}

// Write writes the export, oldest recording first. After an error, what has been
// written is only a part.
func (e *Export) Write(ctx context.Context, w io.Writer) (totals Totals, err error) {
	var facts factColumns
	if e.Format != JSONL {
		if facts, err = e.factColumns(ctx, e.Selection); err != nil {
			return totals, err
		}
	}
	return e.write(ctx, w, &writer{facts: facts}, func(ctx context.Context, t *writer, failure *error) iter.Seq[batch] {
		return parallel.Map(e.candidates(ctx, &e.Selection, failure), func(summary *store.Summary) batch {
			if selected, err := e.hasRevision(ctx, summary); !selected {
				return failed(err)
			} else if e.Format == JSONL {
				return t.recording(ctx, summary)
			}
			return t.prepare(ctx, summary)
		})
	})
}

// A batcher prepares an export's recordings. If it cannot list them all, it sets failure.
type batcher func(ctx context.Context, t *writer, failure *error) iter.Seq[batch]

func (e *Export) write(ctx context.Context, w io.Writer, t *writer, batches batcher) (totals Totals, err error) {
	out := bufio.NewWriterSize(w, 64<<10)
	t.Export, t.out = e, out
	switch e.Format {
	case CSV:
		if t.table, err = newCSV(out, t.columns()); err != nil {
			return totals, err
		}
	case Parquet:
		t.table = newParquet(out, t.columns())
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var listErr error
	for b := range batches(ctx, t, &listErr) {
		if b.err == nil && b.write != nil {
			b.err = b.write()
		}
		if b.err != nil {
			stop()
			return totals, b.err
		}
		totals = Totals{totals.Recordings + b.Recordings, totals.Turns + b.Turns, totals.LeftOut + b.LeftOut}
		if e.OnRecording != nil {
			e.OnRecording()
		}
	}
	if listErr != nil {
		return totals, listErr
	}
	if t.table != nil {
		if err := t.table.close(); err != nil {
			return totals, err
		}
	}
	return totals, out.Flush()
}

// recording prepares one for JSON Lines.
func (t *writer) recording(ctx context.Context, summary *store.Summary) batch {
	stored, err := t.Store.LoadSeq(ctx, summary.Seq)
	if err != nil {
		return failed(err)
	}
	return batch{Totals: Totals{Recordings: 1}, write: func() error { return stored.Export(t.out) }}
}

// candidates yields the recordings that the selection holds if their level is of the
// right revision, which a summary does not tell.
func (e *Export) candidates(ctx context.Context, s *analytics.Selection, failure *error) iter.Seq[*store.Summary] {
	return func(yield func(*store.Summary) bool) {
		for summary, err := range e.Store.Summaries(ctx, store.Filter{Game: s.Game}) {
			*failure = err
			if err != nil || s.Has(summary, s.Revision) && !yield(summary) {
				return
			}
		}
	}
}

// hasRevision reports whether a candidate's level is of the selection's revision.
func (e *Export) hasRevision(ctx context.Context, summary *store.Summary) (bool, error) {
	if e.Selection.Revision == "" {
		return true, nil
	}
	stored, err := e.Store.LoadSeq(ctx, summary.Seq)
	if err != nil {
		return false, err
	}
	start, _, err := stored.Open()
	if err != nil {
		return false, err
	}
	// As in a rerun, the current build stands in for one that is not stored.
	game, err := e.Catalog.Game(ctx, start.Game, start.Build, e.Catalog.Current)
	return game != nil && turntable.Revision(&game.Info, start.Level) == e.Selection.Revision, err
}
