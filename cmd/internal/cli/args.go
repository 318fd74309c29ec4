package cli

import (
	"fmt"

	"github.com/spf13/cobra"
)

// needs checks the number of a command's arguments. most is -1 for any number.
func needs(what string, least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || most >= 0 && len(args) > most {
			return fmt.Errorf("%s takes %s, but was given %d; see %q", cmd.Name(), what, len(args), cmd.CommandPath()+" --help")
		}
		return nil
	}
}
