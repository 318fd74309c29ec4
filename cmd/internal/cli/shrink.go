package cli

import (
	"strings"

	"github.com/spf13/cobra"
)

func shrinkCommand() *cobra.Command {
	var f caseFlags
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "shrink FILE|ID|URL",
		Short: "Cut a failing recording down to the inputs that matter",
		Long: `Shrink prints the smallest script that it can find which fails as the recording
does: by the same broken invariant, the same panic, or the same disagreement
between the recording's own build and this one. Where it helps, the script starts
from a later position. "tidemark test --shrink" writes the script as a Go test.`,
		Example: `  tidemark shrink bug.jsonl > small.jsonl
  tidemark shrink 3fa85f64 --db tidemark.db --right engine
  tidemark shrink report.jsonl --turn 14 --popped 3`,
		Args: needs("one FILE, ID or URL", 1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			c, err := f.makeCase(cmd, args[0], true)
			if err != nil {
				return err
			}
			var script strings.Builder
			if _, err := c.Script.WriteTo(&script); err != nil {
				return err
			}
			if !asJSON || f.out != "" {
				err = writeOut(cmd, f.out, script.String())
			}
			if err != nil || !asJSON {
				return err
			}
			return printJSON(cmd.OutOrStdout(), map[string]any{"inputs": c.Inputs(), "about": c.About, "script": script.String()})
		},
	}
	f.flags(cmd)
	cmd.Flags().StringVar(&f.out, "out", "", "the file to write (default standard output)")
	jsonFlag(cmd, &asJSON)
	return cmd
}
