package replay

import (
	"testing"

	"github.com/tidemark-replay/tidemark/engine"
)

func TestOnlyAGameThatAimsHasShots(t *testing.T) {
	claim, given := &Line{Claim: Claim{Piece: 1, Popped: 3}}, &Line{Claim: Claim{Piece: 2}}
	for aims, want := range map[bool]string{
		true:  "the player fired piece 1; the rerun fires piece 2. the player's shot popped 3; the rerun pops 0",
		false: "the player played piece 1; the rerun plays piece 2. the player's move popped 3; the rerun pops 0",
	} {
		w := wordingOf(&engine.Info{Actions: []engine.Action{{Args: []engine.Arg{{Angle: aims}}}}})
		if got := w.sentence(FieldPiece, claim, given) + ". " + w.sentence(FieldPopped, claim, given); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
