package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/debug/shrink"
	"github.com/tidemark-replay/tidemark/internal/text/terminal"
	"github.com/tidemark-replay/tidemark/replay"
)

// caseFlags are the flags that shrink and test share, which turn a recording into a [shrink.Case].
type caseFlags struct {
	engines
	right, landed, out   string
	turn, popped, fallen int
	// claim is the result that --turn, --landed, --popped and --fallen state.
	claim replay.Claim
	// compared is the engine that makeCase compared with the recording's own.
	compared replay.Engine
}

func (f *caseFlags) flags(cmd *cobra.Command) {
	f.engines.flags(cmd, "the build to compare with the recording's own")
	flags := cmd.Flags()
	flags.StringVar(&f.right, "right", "recording", `which is right when the two builds disagree: "recording" or "engine"`)
	flags.IntVar(&f.turn, "turn", 0, "a turn that is wrong though no check fails; goes with --landed, --popped or --fallen")
	flags.StringVar(&f.landed, "landed", "", `where the piece of --turn should land: "6,3", "14", or "none" or "miss"`)
	flags.IntVar(&f.popped, "popped", 0, "how many pieces --turn should remove")
	flags.IntVar(&f.fallen, "fallen", 0, "how many more pieces should fall as a result of --turn")
}

// withRecording checks the flags, and gives work the recording that an argument names.
func (f *caseFlags) withRecording(cmd *cobra.Command, name string, work func(*replay.Recording) error) (err error) {
	if f.claim, err = f.stated(cmd); err != nil {
		return err
	} else if f.right != "recording" && f.right != "engine" {
		return fmt.Errorf(`--right must be "recording" or "engine", but is %q`, f.right)
	}
	if err := f.open(cmd); err != nil {
		return err
	}
	defer f.close()
	recording, err := f.recording(cmd, name)
	if err != nil {
		return err
	}
	return work(recording)
}

func (f *caseFlags) makeCase(cmd *cobra.Command, name string, recording *replay.Recording, small bool) (_ *shrink.Case, err error) {
	ctx := cmd.Context()
	engines := shrink.Engines{OtherIsRight: f.right == "engine"}
	if engines.Other, _, err = f.forGame(ctx, recording.Start.Game); err != nil {
		return nil, err
	}
	if own, err := f.builds.Engine(ctx, recording.Start.Build); err == nil {
		engines.Own = own
		if replay.Describe(engines.Other, recording.Start.Game) == nil && f.chosen == nil {
			engines.Other = own // an added game with no newer build at hand
		}
	} else if !errors.Is(err, replay.ErrNoBuild) {
		return nil, err
	} else if !recording.IsScript() && f.chosen == nil {
		warnStandIn(cmd, recording)
	}

	f.compared = engines.Other
	c, err := shrink.Make(ctx, recording, engines, f.claim, small)
	if errors.Is(err, shrink.ErrNoFailure) {
		if flags := measureFlags(replay.Describe(engines.Other, recording.Start.Game)); flags != "" {
			err = fmt.Errorf("%w; if a turn is wrong all the same, say what is right with --turn and %s", err, flags)
		}
	}
	if err != nil {
		return nil, inFile(sourceName(name), err)
	}
	whole := shrink.Case{Script: recording}
	cmd.PrintErrf("kept %d of %s\n%s\n", c.Inputs(), count(whole.Inputs(), "input"), terminal.Safe(c.About))
	return c, nil
}

// measureFlags lists the flags that state a result which the game has, with the game's
// titles for them.
func measureFlags(info *engine.Info) string {
	var flags []string
	for _, name := range []string{engine.MeasureLanded, engine.MeasurePopped, engine.MeasureFallen} {
		if m, ok := info.Measure(name); ok && m.Title != "" {
			flags = append(flags, "--"+name+" ("+m.Title+")")
		} else if ok {
			flags = append(flags, "--"+name)
		}
	}
	if last := len(flags) - 1; last > 0 {
		return strings.Join(flags[:last], ", ") + " or " + flags[last]
	}
	return strings.Join(flags, "")
}

// stated parses --turn, --landed, --popped and --fallen.
func (f *caseFlags) stated(cmd *cobra.Command) (claim replay.Claim, err error) {
	claim = replay.Claim{Turn: f.turn, Popped: f.popped, Fallen: f.fallen}
	for name, field := range map[string]replay.ClaimFields{"landed": replay.FieldLanded, "popped": replay.FieldPopped, "fallen": replay.FieldFallen} {
		if cmd.Flags().Changed(name) {
			claim.Has |= field
		}
	}
	if (claim.Has != 0 || cmd.Flags().Changed("turn")) && (claim.Has == 0 || f.turn < 1) {
		return claim, errors.New("--turn, counted from 1, goes with at least one of --landed, --popped and --fallen")
	}
	if claim.Has&replay.FieldLanded != 0 {
		if claim.Landed, err = shrink.ParseLanding(f.landed); err != nil {
			return claim, fmt.Errorf("--landed %w", err)
		}
	}
	return claim, nil
}

func writeOut(cmd *cobra.Command, path, text string) error {
	if path == "" || path == "-" {
		lines := strings.Split(text, "\n")
		for i, line := range lines {
			if strings.HasPrefix(line, `{"`) {
				lines[i] = terminal.SafeJSON(line)
			}
		}
		_, err := io.WriteString(cmd.OutOrStdout(), strings.Join(lines, "\n"))
		return err
	}
	if err := os.MkdirAll(filepath.Dir(filepath.Clean(path)), 0o755); err != nil {
		return err
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		return err
	}
	cmd.PrintErrln("wrote", terminal.Safe(path))
	return nil
}
