package cli

import (
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tidemark-replay/tidemark/internal/page"
	"github.com/tidemark-replay/tidemark/replay"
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
from a later position, with the pieces and the waits that do not matter taken out.
"tidemark test --shrink" writes the script as a Go test.

A page game is cut off after its first fault, or else after its last report.`,
		Example: `  tidemark shrink bug.jsonl > small.jsonl
  tidemark shrink 3fa85f64 --db tidemark.db --right engine
  tidemark shrink report.jsonl --turn 14 --popped 3`,
		Args: needs("one FILE, ID or URL", 1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return f.withRecording(cmd, args[0], func(recording *replay.Recording) error {
				var script strings.Builder
				answer, err := f.shrink(cmd, args[0], recording, &script)
				if err == nil && (!asJSON || f.out != "") {
					err = writeOut(cmd, f.out, script.String())
				}
				if err != nil || !asJSON {
					return err
				}
				answer["script"] = script.String()
				return printJSON(cmd.OutOrStdout(), answer)
			})
		},
	}
	f.flags(cmd)
	cmd.Flags().StringVar(&f.out, "out", "", "the file to write (default standard output)")
	jsonFlag(cmd, &asJSON)
	return cmd
}

// shrink writes a recording shrunk, and returns what --json says of it.
func (f *caseFlags) shrink(cmd *cobra.Command, name string, recording *replay.Recording, out io.Writer) (map[string]any, error) {
	if page.Is(&recording.Start) {
		cut, about, err := f.shrinkPage(cmd, recording)
		if err != nil {
			return nil, inFile(sourceName(name), err)
		}
		_, err = cut.WriteTo(out)
		return map[string]any{"steps": cut.Steps(), "about": about}, err
	}
	c, err := f.makeCase(cmd, name, recording, true)
	if err != nil {
		return nil, err
	}
	_, err = c.Script.WriteTo(out)
	return map[string]any{"inputs": c.Inputs(), "about": c.About}, err
}
