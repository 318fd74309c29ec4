package cli

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/tidemark-replay/tidemark/cmd/internal/server"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/text/terminal"
	"github.com/tidemark-replay/tidemark/replay"
)

func reindexCommand() *cobra.Command {
	config := server.Config{Existing: true}
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "reindex",
		Short: "Work out verdicts, problems and analytics afresh",
		Long: `Reindex reruns every recording and rebuilds all that is derived from reruns. What
people wrote stays: notes, statuses and share links.

A server may be running. It shares the work and puts new games first, and its
charts fill up again as the work goes on. If reindex is interrupted, the server
finishes it.`,
		Example: "  tidemark reindex --db tidemark.db",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			backend, err := server.OpenBackend(cmd.Context(), config)
			if err != nil {
				return err
			}
			defer backend.Close()
			if err := backend.Maintenance.Reindex(cmd.Context()); err != nil {
				return err
			}
			if err := drain(cmd, backend); err != nil {
				return err
			}
			return printVerdicts(cmd, backend.Store, asJSON)
		},
	}
	databaseFlag(cmd, &config.DB)
	config.Chromium = chromiumFlags(cmd)
	jsonFlag(cmd, &asJSON)
	return cmd
}

// progressPause is the time between lines of progress where there is no terminal.
const progressPause = 10 * time.Second

// drain makes the reruns that are waiting. It shows a bar on a terminal, and
// elsewhere a line now and then.
func drain(cmd *cobra.Command, backend *server.Backend) error {
	var bar *terminal.Progress
	defer func() { bar.Close() }()
	var last int64
	printed := time.Now()
	return backend.Drain(cmd.Context(), func(left int64) {
		if last == 0 {
			bar, last = terminal.NewProgress(cmd.ErrOrStderr(), "rerunning", left), left
		}
		bar.Add(int(max(last-left, 0)))
		last = min(last, left)
		if bar == nil && time.Since(printed) > progressPause {
			cmd.PrintErrf("rerunning: %d left\n", left)
			printed = time.Now()
		}
	})
}

func printVerdicts(cmd *cobra.Command, db *store.Store, asJSON bool) error {
	total, err := db.Count(cmd.Context(), store.Filter{})
	if err != nil {
		return err
	}
	counts, text, separator := map[replay.Verdict]int64{"recordings": total}, "reindexed "+count(total, "recording"), ": "
	for _, verdict := range []replay.Verdict{replay.Verified, replay.Diverged, replay.Broken, replay.Unchecked} {
		if counts[verdict], err = db.Count(cmd.Context(), store.Filter{Verdict: verdict}); err != nil {
			return err
		} else if counts[verdict] > 0 {
			text, separator = fmt.Sprintf("%s%s%d %s", text, separator, counts[verdict], verdict), ", "
		}
	}
	if asJSON {
		return printJSON(cmd.OutOrStdout(), counts)
	}
	_, err = fmt.Fprintln(cmd.OutOrStdout(), text)
	return err
}
