package main

import (
	"testing"

	"github.com/tidemark-replay/tidemark/replay/replaytest"
)

func TestConforms(t *testing.T) { replaytest.Conform(t, sweep, `{"mines":1}`, `{"mines":72}`) }
