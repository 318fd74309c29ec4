package main

import (
	"testing"

	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
)

// The drill takes minutes, so this tells sooner that an edit has outdated a fault.
func TestEveryFaultCanBePlanted(t *testing.T) {
	faults, err := readFaults("testdata/faults")
	hidden, hiddenErr := readFaults("testdata/hidden")
	if err != nil || hiddenErr != nil || len(faults) != 13 || len(hidden) != 5 {
		t.Fatalf("%d faults, %v; %d hidden ones, %v", len(faults), err, len(hidden), hiddenErr)
	}
	for _, f := range append(faults, hidden...) {
		if _, err := f.plant(testenv.Root(t)); err != nil {
			t.Errorf("fault %d: %v", f.number, err)
		}
	}
}
