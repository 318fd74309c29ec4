package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tidemark-replay/tidemark/cmd/internal/server"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/replay"
)

func importCommand() *cobra.Command {
	var config server.Config
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "import FILE...",
		Short: "Add recordings to a database",
		Long: `Import stores recordings and gives each its verdict. A FILE may be a folder, an
export, or - for standard input; an export's recordings keep their dates. Lines
that are stored already are passed over, so importing twice is harmless. A server
may be running.

A bad file is reported and the others are still imported; the exit status is
then 2.`,
		Example: "  tidemark import games/ last-month.jsonl.gz",
		Args:    needs("at least one FILE", 1, -1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			backend, err := server.OpenBackend(cmd.Context(), config)
			if err != nil {
				return err
			}
			defer backend.Close()
			im := &importer{db: backend.Store}
			if err := im.run(cmd, paths); err != nil {
				return err
			}
			if err := drain(cmd, backend); err != nil {
				return err
			}
			if asJSON {
				err = printJSON(cmd.OutOrStdout(), im.counts)
			} else {
				_, err = fmt.Fprintf(cmd.OutOrStdout(), "imported %s: %d new, %d extended, %d there already\n",
					count(im.counts.New+im.counts.Extended+im.counts.Unchanged, "recording"), im.counts.New, im.counts.Extended, im.counts.Unchanged)
			}
			return errors.Join(err, im.batch.status(false))
		},
	}
	databaseFlag(cmd, &config.DB)
	config.Chromium = chromiumFlags(cmd)
	jsonFlag(cmd, &asJSON)
	return cmd
}

// importer stores recordings a group at a time, so that they share a commit.
type importer struct {
	db     *store.Store
	batch  batch[*replay.Recording]
	counts struct {
		New       int `json:"new"`
		Extended  int `json:"extended"`
		Unchanged int `json:"unchanged"`
	}

	uploads []store.Upload
	paths   []string
	lines   int
}

var errScript = errors.New(`it has no "id", so it is a script and not a recording; "tidemark replay" runs scripts`)

func (im *importer) run(cmd *cobra.Command, paths []string) error {
	// A running server's uploads wait for each group, so groups are small.
	const groupRecordings, groupLines = 128, 20_000
	im.batch.cmd = cmd
	im.batch.work = func(recording *replay.Recording) (*replay.Recording, error) {
		if recording.Start.ID == "" {
			return nil, &replay.LineError{Source: recording.Start.Source, Cause: errScript}
		}
		return recording, nil
	}
	im.batch.report = func(path string, _ *replay.Start, recording *replay.Recording) error {
		im.uploads, im.paths = append(im.uploads, store.Upload{Recording: recording}), append(im.paths, path)
		im.lines += len(recording.Lines)
		if len(im.uploads) < groupRecordings && im.lines < groupLines {
			return nil
		}
		return im.flush()
	}
	if err := im.batch.run(fileJobs(paths, nil)); err != nil {
		return err
	}
	return im.flush()
}

func (im *importer) flush() error {
	receipts, err := im.db.Append(im.batch.cmd.Context(), im.uploads...)
	for i, receipt := range receipts {
		switch {
		case receipt.Refusal != nil:
			im.batch.refuse(inFile(im.paths[i], fmt.Errorf("recording %.8s: %w", im.uploads[i].Start.ID, receipt.Refusal)))
		case receipt.Created:
			im.counts.New++
		case receipt.Added > 0:
			im.counts.Extended++
		default:
			im.counts.Unchanged++
		}
	}
	im.uploads, im.paths, im.lines = nil, nil, 0
	return err
}
