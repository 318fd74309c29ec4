package cli

import (
	"bufio"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tidemark-replay/tidemark/internal/page"
	"github.com/tidemark-replay/tidemark/replay"
)

// replayPrinter is one of the replay command's two forms of output.
type replayPrinter interface {
	turn(*replay.Turn)
	// end is given the frame if --tick asked for one.
	end(*replay.Result, *replay.Frame)
}

func replayCommand() *cobra.Command {
	var engines engines
	var asJSON bool
	var tick int64
	cmd := &cobra.Command{
		Use:   "replay FILE|ID|URL",
		Short: "Rerun a recording or a script and print each turn",
		Long: `Replay reruns one recording on the build that it was played on, prints each turn,
and gives its verdict. The exit status is 1 if it is diverged or broken.

For a page game it also says whether each recorded error is still thrown. The exit
status is then 1 if anything is thrown, and 0 if the game differs only from an
error that is gone.

The recording is a file (- for standard input), an id or its first digits with
--db, or a dashboard URL with the token in TIDEMARK_TOKEN.`,
		Example: `  tidemark replay game.jsonl
  tidemark replay game.jsonl --tick 1200
  tidemark replay 3fa85f64 --db tidemark.db --engine native`,
		Args: needs("one FILE, ID or URL", 1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if !cmd.Flags().Changed("tick") {
				tick = -1
			} else if tick < 0 || tick > replay.MaxTick {
				return fmt.Errorf("--tick must be from 0 to %d", replay.MaxTick)
			}
			if err := engines.open(cmd); err != nil {
				return err
			}
			defer engines.close()
			engines.warnIfStale(cmd)
			recording, err := engines.recording(cmd, args[0])
			if err != nil {
				return err
			}
			if err = replayOne(cmd, &engines, recording, tick, asJSON); errors.Is(err, errFinding) {
				return err
			}
			return inFile(sourceName(args[0]), err)
		},
	}
	engines.flags(cmd, "run this in place of the recording's own build")
	cmd.Flags().Int64Var(&tick, "tick", 0, "stop at this tick and print the board or the state")
	jsonFlag(cmd, &asJSON)
	return cmd
}

// replayOne prints a rerun, up to tick unless that is -1.
func replayOne(cmd *cobra.Command, engines *engines, recording *replay.Recording, tick int64, asJSON bool) error {
	if page.Is(&recording.Start) {
		return replayPage(cmd, engines, recording, tick, asJSON)
	}
	ctx := cmd.Context()
	e, standIn, err := engines.forRecording(ctx, &recording.Start)
	if err != nil {
		return err
	}
	if standIn && !recording.IsScript() {
		warnStandIn(cmd, recording)
	}
	if tick >= 0 {
		recording = recording.Until(tick)
	}
	// The writer keeps its first error for Flush.
	out := bufio.NewWriter(cmd.OutOrStdout())
	info := replay.Describe(e, recording.Start.Game)
	text := &replayText{out: out, recording: recording, info: info, columns: turnColumnsOf(info)}
	var printer replayPrinter = text
	if asJSON {
		printer = newReplayJSON(out, recording, info)
	}
	result, err := replay.Rerun(ctx, e, recording, replay.Options{StandIn: standIn, Marks: asJSON, Board: asJSON, OnTurn: printer.turn})
	if err != nil {
		return errors.Join(err, out.Flush())
	}
	engines.explain(ctx, e, recording, &result)
	var frame *replay.Frame
	if tick >= 0 {
		if at, err := replay.Seek(ctx, e, recording, result.Tick); err != nil {
			warn(cmd, "the board cannot be shown: %v", err)
		} else {
			frame = &at
		}
	}
	printer.end(&result, frame)
	if err := out.Flush(); err != nil {
		return err
	} else if !asJSON {
		text.remark(cmd.ErrOrStderr(), &result)
	}
	if !result.Verdict.Failed() {
		return nil
	}
	if result.Verdict == replay.Diverged && !recording.IsScript() && engines.chosen != nil && engines.chosenBuild != recording.Start.Build {
		cmd.PrintErrln("Nothing breaks on these rules. They are not the player's, so a fix diverges at the turn that it changes.")
	}
	return errFinding
}

func warnStandIn(cmd *cobra.Command, recording *replay.Recording) {
	warn(cmd, "build %.12s is not at hand, so the current one ran this recording; --db gives stored builds", recording.Start.Build)
}
