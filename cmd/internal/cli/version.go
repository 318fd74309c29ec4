package cli

import (
	"fmt"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/tidemark-replay/tidemark/cmd/internal/builtin"
	"github.com/tidemark-replay/tidemark/replay"
)

// version is the tag or commit that Go stamped on the program.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

func versionCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "version",
		Short:   "Print the version and the engine build",
		Example: "  tidemark version",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			build := builtin.Builds().CurrentID()
			if builtin.Stale() {
				warn(cmd, "%s", builtin.StaleWarning)
			}
			if asJSON {
				return printJSON(cmd.OutOrStdout(), map[string]any{"version": version(), "build": build, "format": replay.Format})
			}
			_, err := fmt.Fprintf(cmd.OutOrStdout(), "tidemark %s\nengine build %s\nrecording format %d\n", version(), build, replay.Format)
			return err
		},
	}
	jsonFlag(cmd, &asJSON)
	return cmd
}
