package ui_test

import (
	"testing"

	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
)

func TestSentenceTakesAnyText(t *testing.T) {
	for clause, want := range map[string]string{"": "", ".": ".", "it fails": "It fails.", "it fails.": "It fails.", "élan": "Élan."} {
		if got := ui.Sentence(clause); got != want {
			t.Errorf("%q gives %q, want %q", clause, got, want)
		}
	}
}
