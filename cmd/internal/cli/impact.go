package cli

import (
	"errors"
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/tidemark-replay/tidemark/internal/impact"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/terminal"
	"github.com/tidemark-replay/tidemark/replay"
)

func impactCommand() *cobra.Command {
	var engines engines
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "impact [DIR]",
		Short: "Say what a change to the rules does to recorded games",
		Long: `Impact reruns a folder of recordings, or the verified games in a database, on the
rules in this program. It prints the first changed turn of each game that a player
would see change, then counts for each game and level.

The exit status is 1 if a player would see a change, so it can gate a merge. A
change of the hash alone, as when the state gains a field, is counted and passes.`,
		Example: `  go run ./cmd/tidemark impact --db tidemark.db
  tidemark impact games/ --engine new.wasm`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if len(paths) == 0 && engines.dbPath == "" {
				return errors.New("impact needs recordings: give a folder, or a database with --db")
			}
			if err := engines.open(cmd); err != nil {
				return err
			}
			defer engines.close()
			return measureImpact(cmd, &engines, paths, asJSON)
		},
	}
	engines.flags(cmd, "the changed rules")
	jsonFlag(cmd, &asJSON)
	return cmd
}

func measureImpact(cmd *cobra.Command, engines *engines, paths []string, asJSON bool) error {
	ctx, out := cmd.Context(), cmd.OutOrStdout()
	var tally impact.Tally
	b := batch[impact.Change]{cmd: cmd}
	b.work = func(recording *replay.Recording) (impact.Change, error) {
		e, _, err := engines.forGame(ctx, recording.Start.Game)
		if err != nil {
			return impact.Change{}, err
		}
		return impact.Of(ctx, e, recording)
	}
	b.report = func(path string, start *replay.Start, change impact.Change) (err error) {
		switch tally.Add(change); {
		case asJSON && (change.Effect == impact.Visible || change.Effect == impact.HashOnly):
			b.progress.Clear()
			err = printJSON(out, struct {
				Type string `json:"type"`
				File string `json:"file,omitempty"`
				ID   string `json:"id,omitempty"`
				impact.Change
			}{"change", path, start.ID, change})
		case change.Effect == impact.Visible:
			b.progress.Clear()
			_, err = fmt.Fprintf(out, "%s: turn %d: %s\n", recordingName(path, start), change.Turn, terminal.Safe(change.What))
		}
		return err
	}
	jobs := fileJobs(paths)
	if len(paths) == 0 {
		jobs = storedJobs(ctx, engines.db, store.Filter{Verdict: replay.Verified})
	}
	if err := b.run(jobs); err != nil {
		return err
	}
	if tally.Total.Games == tally.Total.Skipped && b.bad == 0 {
		return errors.New("there is no recording of any game that this engine has, so nothing was compared")
	}
	if err := printImpact(cmd, &tally, asJSON); err != nil {
		return err
	}
	return b.status(tally.Total.Visible > 0)
}

func printImpact(cmd *cobra.Command, tally *impact.Tally, asJSON bool) error {
	out, total := cmd.OutOrStdout(), &tally.Total
	if asJSON {
		type typed struct {
			Type string `json:"type"`
			*impact.Row
		}
		for _, row := range tally.Rows() {
			if err := printJSON(out, typed{"level", row}); err != nil {
				return err
			}
		}
		return printJSON(out, typed{"result", total})
	}
	if total.Visible > 0 {
		fmt.Fprintln(out)
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "game\tlevel\tgames\tsame\thash only\tvisible\tskipped")
	for _, r := range tally.Rows() {
		fmt.Fprintf(table, "%s\t%s\t%5d\t%4d\t%9d\t%7d\t%7d\n", terminal.Safe(r.Game), terminal.Safe(r.Level), r.Games, r.Same, r.HashOnly, r.Visible, r.Skipped)
	}
	fmt.Fprintf(table, "\nOf %s, %d would change for the player and %d in the hash alone.\n",
		count(total.Games-total.Skipped, "game"), total.Visible, total.HashOnly)
	return table.Flush()
}
