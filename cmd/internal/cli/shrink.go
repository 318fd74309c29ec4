package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tidemark-replay/tidemark/cmd/internal/builtin"
	"github.com/tidemark-replay/tidemark/internal/gotest"
	"github.com/tidemark-replay/tidemark/internal/shrink"
	"github.com/tidemark-replay/tidemark/internal/terminal"
	"github.com/tidemark-replay/tidemark/replay"
)

// caseFlags are the flags with which shrink and test make a case of a recording.
type caseFlags struct {
	engines
	right, landed, out   string
	turn, popped, fallen int
}

func (f *caseFlags) flags(cmd *cobra.Command) {
	f.engines.flags(cmd, "the build to compare with the recording's own")
	flags := cmd.Flags()
	flags.StringVar(&f.right, "right", "recording", `which is right when the two builds disagree: "recording" or "engine"`)
	flags.IntVar(&f.turn, "turn", 0, "a turn that is wrong though no check fails; goes with --landed, --popped or --fallen")
	flags.StringVar(&f.landed, "landed", "", `where the shot of --turn should land: "6,3", "14" or "miss"`)
	flags.IntVar(&f.popped, "popped", 0, "how many pieces should pop in --turn")
	flags.IntVar(&f.fallen, "fallen", 0, "how many pieces should fall in --turn")
}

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

func testCommand() *cobra.Command {
	var f caseFlags
	var small bool
	var options gotest.Options
	cmd := &cobra.Command{
		Use:   "test FILE|ID|URL",
		Short: "Write a recording as a Go test",
		Long: `Test writes a recording or a script as a Go test that compiles and runs as it is.
If the game breaks, the test asks that it does not. Otherwise it expects the turns
as they were recorded, or as these rules give them with --right engine, or only
the one turn that --turn puts right.

Use --shrink with --turn: the test then starts from the position before that turn,
which a fix that changes earlier turns cannot disturb.`,
		Example: `  tidemark test bug.jsonl --shrink --out engine/marshfall
  tidemark test report.jsonl --shrink --turn 14 --landed 6,3 > turn14_test.go`,
		Args: needs("one FILE, ID or URL", 1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			c, err := f.makeCase(cmd, args[0], small)
			if err != nil {
				return err
			}
			options.Added = replay.Describe(builtin.Native(), c.Script.Start.Game) == nil
			file, err := gotest.Write(c, options)
			if err != nil {
				return err
			}
			if info, err := os.Stat(f.out); err == nil && info.IsDir() || f.out != "" && os.IsPathSeparator(f.out[len(f.out)-1]) {
				f.out = filepath.Join(f.out, file.Name)
			}
			return writeOut(cmd, f.out, string(file.Source))
		},
	}
	f.flags(cmd)
	cmd.Flags().BoolVar(&small, "shrink", false, "shrink the recording first")
	cmd.Flags().StringVar(&f.out, "out", "", "the file to write, or a folder to write it in (default standard output)")
	cmd.Flags().StringVar(&options.Package, "package", "", "the test's package (default the game's name and _test)")
	return cmd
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

func (f *caseFlags) makeCase(cmd *cobra.Command, name string, small bool) (*shrink.Case, error) {
	stated, err := f.stated(cmd)
	if err != nil {
		return nil, err
	} else if f.right != "recording" && f.right != "engine" {
		return nil, fmt.Errorf(`--right must be "recording" or "engine", but is %q`, f.right)
	}
	if err := f.open(cmd); err != nil {
		return nil, err
	}
	defer f.close()
	recording, err := f.recording(cmd, name)
	if err != nil {
		return nil, err
	}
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

	c, err := shrink.Make(ctx, recording, engines, stated, small)
	if errors.Is(err, shrink.ErrNoFailure) {
		err = fmt.Errorf("%w; if a turn is wrong all the same, say what is right with --turn and --landed, --popped or --fallen", err)
	}
	if err != nil {
		return nil, inFile(sourceName(name), err)
	}
	whole := shrink.Case{Script: recording}
	cmd.PrintErrf("kept %d of %s\n%s\n", c.Inputs(), count(whole.Inputs(), "input"), terminal.Safe(c.About))
	return c, nil
}

// stated returns what --turn and its companions say is right.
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
