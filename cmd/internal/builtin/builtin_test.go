package builtin_test

import (
	"testing"

	"github.com/tidemark-replay/tidemark/cmd/internal/builtin"
)

func TestTheModuleIsUpToDate(t *testing.T) {
	if builtin.Stale() {
		t.Fatal(builtin.StaleWarning)
	}
	if e, err := builtin.Builds().Current(t.Context()); err != nil || e != builtin.Native() {
		t.Errorf("the current build runs on %T, %v", e, err)
	}
}
