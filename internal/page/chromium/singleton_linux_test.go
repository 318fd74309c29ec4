package chromium

import (
	"os"
	"testing"

	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
)

func TestAKilledBrowserLeavesNoFiles(t *testing.T) {
	config := &Config{Path: browsertest.Program(t), NoSandbox: os.Geteuid() == 0, MemoryMB: DefaultMemoryMB}
	temp, err := os.MkdirTemp("/tmp", "") //nolint:usetesting // the test's own folder is too deep for a socket
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(temp)
	t.Setenv("TMPDIR", temp)
	p, err := launch(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	p.kill()
	p.stop()
	if left, err := os.ReadDir(temp); err != nil || len(left) > 0 {
		t.Errorf("a killed browser left %v: %v", left, err)
	}
}
