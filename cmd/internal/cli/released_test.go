package cli

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"
)

// Scripts outside the repository use these, so a line may be added but never removed.
func TestReleasedCommandsAndFlagsRemain(t *testing.T) {
	const path = "testdata/flags.txt"
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	released := strings.Split(strings.TrimSpace(string(text)), "\n")
	for _, cmd := range allCommands(newRoot()) {
		lines := []string{cmd.CommandPath()}
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			lines = append(lines, strings.TrimSuffix(cmd.CommandPath()+" --"+flag.Name+"="+flag.DefValue, "="))
		})
		for _, line := range lines {
			if i := slices.Index(released, line); i >= 0 {
				released = slices.Delete(released, i, i+1)
			} else {
				t.Errorf("add to %s: %s", path, line)
			}
		}
	}
	for _, line := range released {
		t.Errorf("this has been released, and is gone or has another default: %s", line)
	}
}
