package games_test

import (
	"testing"

	"github.com/tidemark-replay/tidemark/engine/games"
	"github.com/tidemark-replay/tidemark/replay"
	"github.com/tidemark-replay/tidemark/replay/replaytest"
)

// Any recording or script dropped in testdata is a regression test.
func TestRecordings(t *testing.T) {
	replaytest.RunDir(t, replay.Native(games.All()...), "testdata")
}
