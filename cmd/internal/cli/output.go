package cli

import (
	"encoding/json"
	"io"

	"github.com/spf13/cobra"

	"github.com/tidemark-replay/tidemark/internal/terminal"
)

func jsonFlag(cmd *cobra.Command, asJSON *bool) {
	cmd.Flags().BoolVar(asJSON, "json", false, "print JSON Lines")
}

// printJSON prints a value on one line.
func printJSON(w io.Writer, value any) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, terminal.SafeJSON(string(text))+"\n")
	return err
}
