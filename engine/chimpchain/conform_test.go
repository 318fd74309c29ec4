package chimpchain

import (
	"testing"

	"github.com/tidemark-replay/tidemark/replay/replaytest"
)

func TestConforms(t *testing.T) { replaytest.Conform(t, Definition()) }
