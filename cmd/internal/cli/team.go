package cli

import (
	"fmt"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/team"
)

// What the person and token commands share.

const roleUse = "the role to give: admin, developer, designer or viewer"

// teamCommand gives a command --db and --json, and runs it on that database's team.
func teamCommand(cmd *cobra.Command, run func(t team.Team, args []string, asJSON bool) error) *cobra.Command {
	var path string
	var asJSON bool
	databaseFlag(cmd, &path)
	jsonFlag(cmd, &asJSON)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		db, err := store.OpenExisting(cmd.Context(), path)
		if err != nil {
			return err
		}
		defer db.Close()
		return run(team.Team{Store: db}, args, asJSON)
	}
	return cmd
}

// lastTime formats a time for a table and for JSON. The zero time is "never" and null.
func lastTime(moment time.Time) (string, any) {
	if moment.IsZero() {
		return "never", nil
	}
	return moment.Format("2006-01-02 15:04 MST"), moment
}

// newList returns a table with a heading. JSON has no tabs, so it passes through, and gets no heading.
func newList(cmd *cobra.Command, asJSON bool, heading string) *tabwriter.Writer {
	table := newTable(cmd.OutOrStdout())
	if !asJSON {
		fmt.Fprintln(table, heading)
	}
	return table
}
