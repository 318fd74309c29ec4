package draw

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/games"
	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
)

func TestFlatAndKeptPiecesAreShownAsPlainOnes(t *testing.T) {
	testenv.Slow(t)
	const frames = 700
	p := open(t, browsertest.Phone)
	for _, game := range games.All() {
		found := browsertest.Eval[struct {
			Differing, Shared, Pops int
			Farthest                float64
		}](p, `probes.playBothWays(%s, %s)`, game.Name, frames)
		if found.Differing > 0 || found.Farthest > 0.05 {
			t.Errorf("%s: %d scenes differ, and a pose by %.3f px", game.Name, found.Differing, found.Farthest)
		}
		if found.Pops < 3 || game.Endless && found.Shared < frames/2 {
			t.Errorf("%s: %+v; want some pops, and a board's pieces shared by most frames", game.Name, found)
		}
	}
}

func TestKeptSpritesAreDrawnAsFreshOnes(t *testing.T) {
	testenv.Slow(t)
	p := open(t, browsertest.Phone)
	for _, game := range games.All() {
		found := browsertest.Eval[struct{ Differing, Popping int }](p, `probes.drawBothWays(%s, 40)`, game.Name)
		if found.Differing > 0 || found.Popping < 3 {
			t.Errorf("%s: %d frames differ and %d show a pop; want none, and at least 3", game.Name, found.Differing, found.Popping)
		}
	}
}

func TestMovingBackIsAsGoodAsRestoring(t *testing.T) {
	// No frame has more moves than this, and each frame starts afresh.
	const moves = 400
	if farthest := browsertest.Eval[float64](open(t, browsertest.Phone), `probes.moveBothWays(%s)`, moves); farthest > 0.1 {
		t.Errorf("the context strays by %.3f device pixels", farthest)
	}
}

func TestFiguresAreWrittenAsIntlWritesThem(t *testing.T) {
	if wrong := browsertest.Eval[[]int64](open(t, browsertest.Phone), `probes.misspeltFigures(500)`); len(wrong) > 0 {
		t.Errorf("these are not: %d", wrong)
	}
}

func TestTheBrowserHashesAsGoDoes(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	states := make([][]byte, 300)
	for i := range states {
		states[i] = make([]byte, i*2)
		for j := range states[i] {
			states[i][j] = []byte{0, 0xff, byte(r.Uint32())}[min(r.IntN(1+i%5), 2)]
		}
	}
	hashes := browsertest.Eval[[]string](open(t, browsertest.Phone), `probes.hash(%s)`, states)
	for i, state := range states {
		if want := fmt.Sprintf("%016x", engine.Hash(state)); hashes[i] != want {
			t.Errorf("%x hashes to %s, and in Go to %s", state, hashes[i], want)
		}
	}
}
