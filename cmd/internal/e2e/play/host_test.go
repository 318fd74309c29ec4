package play

import (
	"testing"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
	"github.com/tidemark-replay/tidemark/replay"
	"github.com/tidemark-replay/tidemark/web"
)

func TestAnAddedGamesPageRecordsABrokenInvariantOnceAndPlaysOn(t *testing.T) {
	testenv.Slow(t)
	w := newWorld(t, browsertest.Phone)
	p := w.page
	p.AllowErrors(failedRequest)
	p.Go(w.URL + "/healthz")
	p.Do(`import(%s).then(async ({loadGame}) => { window.game = await loadGame(%s, {game: "bubbletrouble", seed: "4"}); })`,
		w.URL+"/host/game.js", w.URL+"/engine/"+replay.BuildID(web.Module())+".wasm")
	turns := browsertest.Eval[int](p, `(() => {
		game.machine.check = () => [{invariant: "loose-piece", message: "it hangs"}];
		let turns = 0;
		for (let shot = 0; shot < 2; shot++) {
			turns += game.input("fire", 0).turns.length;
			for (let step = 0; step < 8; step++) turns += game.advance(0.25).turns.length;
		}
		game.report("a report");
		game.start({game: "rail"});
		return turns;
	})()`)
	recording := w.verified(0)
	wantTurns(t, recording, 2)
	if errors := linesOf(recording, replay.ErrorLine); len(errors) != 1 || errors[0].ClientError().Message != "loose-piece: it hangs" {
		t.Errorf("the error lines are %v", errors)
	}
	if last := end(recording); turns != 2 || last.Claim.Outcome != engine.Quit || len(linesOf(recording, replay.ReportLine)) != 1 {
		t.Errorf("the page was given %d turns, and the game ended in %s", turns, last.Raw)
	}
	p.Wait(`!game.over && game.status.tick === 0 && game.recording.id !== %s`, recording.Start.ID)
}
