package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tidemark-replay/tidemark/internal/page"
	"github.com/tidemark-replay/tidemark/internal/text/terminal"
	"github.com/tidemark-replay/tidemark/replay"
)

func verifyCommand() *cobra.Command {
	var engines engines
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "verify FILE...",
		Short: "Give a verdict on each recording",
		Long: `Verify reruns each recording on the build that it was played on, and prints its
verdict: verified, diverged, broken or unchecked. A FILE may be a folder, an
export, or - for standard input. The exit status is 1 if any recording is
diverged or broken.`,
		Example: `  tidemark verify games/
  tidemark verify old.jsonl --db tidemark.db
  tidemark verify bug.jsonl --engine native`,
		Args: needs("at least one FILE", 1, -1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			if err := engines.open(cmd); err != nil {
				return err
			}
			defer engines.close()
			engines.warnIfStale(cmd)
			return verify(cmd, &engines, paths, asJSON)
		},
	}
	engines.flags(cmd, "run this in place of each recording's own build")
	jsonFlag(cmd, &asJSON)
	return cmd
}

func verify(cmd *cobra.Command, engines *engines, paths []string, asJSON bool) error {
	verdicts := map[replay.Verdict]int{}
	total := 0
	b := batch[*page.Result]{cmd: cmd}
	b.work = func(recording *replay.Recording) (*page.Result, error) {
		if page.Is(&recording.Start) {
			return engines.judgePage(cmd.Context(), recording, replay.MaxTick)
		}
		e, standIn, err := engines.forRecording(cmd.Context(), &recording.Start)
		if err != nil {
			return nil, err
		}
		result, err := replay.Rerun(cmd.Context(), e, recording, replay.Options{StandIn: standIn})
		return &page.Result{Result: result}, err
	}
	b.report = func(path string, start *replay.Start, result *page.Result) error {
		verdicts[result.Verdict]++
		total++
		b.progress.Clear()
		note := noteOf(result)
		if asJSON {
			return printJSON(cmd.OutOrStdout(), struct {
				resultJSON
				File string `json:"file"`
				ID   string `json:"id,omitempty"`
				Note string `json:"note,omitempty"`
			}{newResultJSON(&result.Result), path, start.ID, note})
		} else if note != "" {
			note = "; " + terminal.Safe(note)
		}
		_, err := fmt.Fprintf(cmd.OutOrStdout(), "%-9s  %s: %s%s\n", result.Verdict, recordingName(path, start), summary(&result.Result), note)
		return err
	}
	engines.lookIn(paths)
	if err := b.run(fileJobs(paths, engines.see)); err != nil {
		return err
	}
	if total > 1 && !asJSON {
		var parts []string
		for _, verdict := range []replay.Verdict{replay.Verified, replay.Diverged, replay.Broken, replay.Unchecked} {
			if n := verdicts[verdict]; n > 0 {
				parts = append(parts, fmt.Sprintf("%d %s", n, verdict))
			}
		}
		cmd.PrintErrf("%d recordings: %s\n", total, strings.Join(parts, ", "))
	}
	return b.status(verdicts[replay.Diverged]+verdicts[replay.Broken] > 0)
}

// recordingName names a recording for a terminal: by its file, with its id if it
// is one of several there, or by its id alone if it comes from a database.
func recordingName(path string, start *replay.Start) string {
	switch {
	case path == "":
		return start.ID
	case start.Source > 1 && start.ID != "":
		return terminal.Safe(path) + " (" + start.ID[:8] + ")"
	default:
		return terminal.Safe(path)
	}
}
