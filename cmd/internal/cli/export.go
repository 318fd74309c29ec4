package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tidemark-replay/tidemark/cmd/internal/builtin"
	"github.com/tidemark-replay/tidemark/internal/analytics"
	"github.com/tidemark-replay/tidemark/internal/catalog"
	"github.com/tidemark-replay/tidemark/internal/export"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/text/terminal"
	"github.com/tidemark-replay/tidemark/internal/turntable"
	"github.com/tidemark-replay/tidemark/internal/verifier"
	"github.com/tidemark-replay/tidemark/replay"
)

type exportFlags struct {
	engines     engines
	format, out string
	filters     map[string]*string
	asJSON      bool
}

// filterUses describes the flags that are the analytics filters.
var filterUses = map[string]string{
	"game":     "only this game",
	"level":    "only the level of this name",
	"revision": "only this revision of a level",
	"build":    "only the build whose SHA-256 begins with these digits",
	"from":     "the first day, such as 2026-03-01",
	"to":       "the last day",
	"tz":       "the time zone of the days, such as Europe/London (default UTC)",
	"device":   "only phone, tablet, desktop or unknown",
	"players":  "only people, bots, or the bot of this name (default all)",
}

func exportCommand() *cobra.Command {
	f := exportFlags{filters: map[string]*string{}}
	cmd := &cobra.Command{
		Use:   "export --out PATH",
		Short: "Write verified turns as CSV or Parquet, or recordings as JSON Lines",
		Long: `Export writes a row for each verified turn as CSV or Parquet, with bots' turns
marked, or whole recordings as JSON Lines, which "tidemark import" reads back. A
server may be running meanwhile. The file appears only when it is whole, and is
gzipped if its name ends in .gz.`,
		Example: `  tidemark export --out turns.parquet
  tidemark export --format csv --out - --game rail --players people --from 2026-03-01
  tidemark export --out recordings.jsonl.gz`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return runExport(cmd, &f) },
	}
	databaseFlag(cmd, &f.engines.dbPath)
	cmd.Flags().StringVar(&f.format, "format", "", "csv, parquet or jsonl (default: as the name of --out ends)")
	cmd.Flags().StringVar(&f.out, "out", "", "the file to write, or - for standard output")
	for name, use := range filterUses {
		f.filters[name] = cmd.Flags().String(name, "", use)
	}
	f.filters["environment"] = cmd.Flags().String("environment", store.AllEnvironments, "only this environment")
	jsonFlag(cmd, &f.asJSON)
	return cmd
}

func runExport(cmd *cobra.Command, f *exportFlags) error {
	e, err := f.export()
	if err != nil {
		return err
	}
	if err := f.engines.open(cmd); err != nil {
		return err
	}
	defer f.engines.close()
	// A typo in the game's name would otherwise give an empty file and no hint.
	if game := e.Selection.Game; game != "" && replay.Describe(builtin.Native(), game) == nil {
		if played, err := f.engines.db.List(cmd.Context(), store.Filter{Game: game}, "", 1); err != nil || len(played.Recordings) == 0 {
			return cmp.Or(err, fmt.Errorf("--game: the database has no game %q", game))
		}
	}
	progress := terminal.NewProgress(cmd.ErrOrStderr(), "exporting", -1)
	e.OnRecording = func() { progress.Add(1) }
	e.Store = f.engines.db
	e.Catalog, e.Unverified = standInForServer(f.engines.db, f.engines.builds)

	var totals export.Totals
	write := func(w io.Writer) (err error) {
		totals, err = e.Write(cmd.Context(), w)
		return err
	}
	report := cmd.OutOrStdout()
	if f.out == "-" || sameFile(f.out, os.Stdout.Name()) {
		report, err = cmd.ErrOrStderr(), write(terminal.Guard(cmd.OutOrStdout()))
	} else {
		err = writeWhole(f.out, write)
	}
	progress.Close()
	if err != nil {
		return err
	}
	if f.asJSON {
		return printJSON(report, totals)
	}
	_, err = fmt.Fprintln(report, describeExport(e.Format, totals))
	return err
}

type rerunFunc = func(ctx context.Context, seq int64) (*store.Summary, *turntable.Table, error)

// standInForServer does in memory what a server has not done in a database yet: describing a
// build, or rerunning a recording.
func standInForServer(db *store.Store, builds *replay.Builds) (*catalog.Catalog, rerunFunc) {
	games := catalog.New(db, builds.CurrentID())
	games.Missing = func(ctx context.Context, build string) ([]catalog.Game, error) {
		rules, err := builds.Engine(ctx, build)
		if errors.Is(err, replay.ErrNoBuild) || errors.Is(err, replay.ErrBadModule) {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
		return catalog.Describe(ctx, rules)
	}
	v := verifier.New(verifier.Config{Store: db, Builds: builds})
	return games, func(ctx context.Context, seq int64) (*store.Summary, *turntable.Table, error) {
		rerun, err := v.Preview(ctx, seq)
		if err != nil {
			return nil, nil, err
		}
		return &rerun.Recording, rerun.Table, nil
	}
}

// export reads the flags, apart from the database.
func (f *exportFlags) export() (e export.Export, err error) {
	if f.out == "" {
		return e, errors.New("say where to write with --out PATH, or --out - for standard output")
	}
	if f.engines.dbPath == "" {
		return e, errEmptyDatabaseFlag
	}
	for _, suffix := range []string{"", "-wal", "-shm"} {
		if sameFile(f.out, f.engines.dbPath+suffix) {
			return e, fmt.Errorf("--out %s is the database itself; name another file", f.out)
		}
	}
	if f.format != "" {
		e.Format, err = export.ParseFormat(f.format)
	} else if e.Format, err = export.ParseFormat(strings.TrimPrefix(filepath.Ext(strings.TrimSuffix(f.out, ".gz")), ".")); err != nil {
		err = fmt.Errorf("the name %s does not tell the format; add --format csv, parquet or jsonl", f.out)
	}
	if err != nil {
		return e, err
	}
	query := url.Values{}
	for name, value := range f.filters {
		query.Set(name, *value)
	}
	if e.Selection, err = analytics.ParseSelection(query); err != nil {
		return e, fmt.Errorf("--%w", err)
	}
	return e, nil
}

func describeExport(format export.Format, totals export.Totals) string {
	what := count(totals.Recordings, "recording")
	if format != export.JSONL {
		what = count(totals.Turns, "turn") + " of " + what
	}
	if totals.LeftOut > 0 {
		what += fmt.Sprintf("; left out %d (not verified, or played in the lab or a take-over)", totals.LeftOut)
	}
	return "exported " + what
}
