package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/tidemark-replay/tidemark/internal/text/terminal"
)

// printJSON prints a value on one line.
func printJSON(w io.Writer, value any) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, terminal.SafeJSON(string(text))+"\n")
	return err
}

// printEither prints a line of text, or else a line of JSON.
func printEither(w io.Writer, asJSON bool, text string, fields map[string]any) error {
	if asJSON {
		return printJSON(w, fields)
	}
	_, err := fmt.Fprintln(w, text)
	return err
}

// newTable returns a writer that lines up tab-separated columns. The caller must flush it.
func newTable(w io.Writer) *tabwriter.Writer { return tabwriter.NewWriter(w, 0, 0, 2, ' ', 0) }

// count writes a number of things: "1 turn", "2 turns".
func count[T int | int64](n T, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return fmt.Sprintf("%d %s", n, thing)
}
