package cli

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/tidemark-replay/tidemark/cmd/internal/builtin"
	"github.com/tidemark-replay/tidemark/internal/debug/testgen"
	"github.com/tidemark-replay/tidemark/internal/page"
	"github.com/tidemark-replay/tidemark/internal/text/terminal"
	"github.com/tidemark-replay/tidemark/replay"
)

func testCommand() *cobra.Command {
	var f caseFlags
	var small bool
	var forPage pageFlags
	var options testgen.Options
	cmd := &cobra.Command{
		Use:   "test FILE|ID|URL",
		Short: "Write a recording as a test",
		Long: `Test writes a recording or a script as a Go test that compiles and runs as it is.
If the game breaks, the test asks that it does not. Otherwise it expects the turns
as they were recorded, or as these rules give them with --right engine, or only
the one turn that --turn puts right. It runs the test, and says whether it fails.

Use --shrink with --turn: the test then starts from the position before that turn,
which a fix that changes earlier turns cannot disturb.

A page game becomes a test for "node --test", which reruns it on the game's folder.
It asks that no invariant fails and nothing is thrown, and for what --expect says.`,
		Example: `  tidemark test bug.jsonl --shrink --out engine/marshfall
  tidemark test report.jsonl --shrink --turn 14 --landed 6,3 > turn14_test.go
  tidemark test report.jsonl --engine dist --expect lives=3 --out test/`,
		Args: needs("one FILE, ID or URL", 1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return f.withRecording(cmd, args[0], func(recording *replay.Recording) (err error) {
				var file testgen.File
				switch {
				case page.Is(&recording.Start):
					file, err = f.testPage(cmd, recording, &forPage)
					err = inFile(sourceName(args[0]), err)
				case len(forPage.expect) > 0 || cmd.Flags().Changed("tick"):
					err = errors.New("--expect and --tick are for page games; for this one, say what is right with --turn")
				default:
					file, err = f.testModule(cmd, args[0], recording, small, options)
				}
				if err != nil {
					return err
				}
				if isFolder(f.out) || f.out != "" && os.IsPathSeparator(f.out[len(f.out)-1]) {
					f.out = filepath.Join(f.out, file.Name)
				}
				return writeOut(cmd, f.out, string(file.Source))
			})
		},
	}
	f.flags(cmd)
	cmd.Flags().BoolVar(&small, "shrink", false, "shrink the recording first")
	cmd.Flags().StringVar(&f.out, "out", "", "the file to write, or a folder to write it in (default standard output)")
	cmd.Flags().StringVar(&options.Package, "package", "", "the test's package (default the game's name and _test)")
	cmd.Flags().StringArrayVar(&forPage.expect, "expect", nil, "for a page game, a field of its state and the right value, as FIELD=VALUE; may be repeated")
	cmd.Flags().Int64Var(&forPage.tick, "tick", 0, "for a page game, the tick at which the test stops (default: that of the fault, or with --expect the report, or else the last)")
	return cmd
}

func (f *caseFlags) testModule(cmd *cobra.Command, name string, recording *replay.Recording, small bool, options testgen.Options) (testgen.File, error) {
	c, err := f.makeCase(cmd, name, recording, small)
	if err != nil {
		return testgen.File{}, err
	}
	options.Added = replay.Describe(builtin.Native(), c.Script.Start.Game) == nil
	tested, rules := builtin.Native(), "the rules in this program"
	if options.Added {
		tested, rules = f.compared, "the game's module"
	}
	if err := c.Try(cmd.Context(), tested, rules); err != nil {
		return testgen.File{}, err
	}
	cmd.PrintErrln(terminal.Safe(c.Result))
	return testgen.Write(c, options)
}
