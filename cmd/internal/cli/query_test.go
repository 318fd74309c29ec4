package cli

import (
	"errors"
	"fmt"
	"testing"

	"github.com/tidemark-replay/tidemark/cmd/internal/servertest"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/replay"
)

func TestQuery(t *testing.T) {
	s := servertest.Start(t)
	verified, pending, edited := s.Play("marshfall", 1), s.Play("marshfall", 2), s.Play("marshfall", 3)
	edited.Lines[len(edited.Lines)-1].Claim.Score++
	verified.Start.Release = "\x1b[31mred"
	s.Upload(verified)
	s.WaitIdle()
	s.Stop()
	// With no server running, these are still waiting for their verdicts.
	opened, err := store.Open(t.Context(), s.Config.DB)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := opened.Append(t.Context(), store.Upload{Recording: pending}, store.Upload{Recording: edited}); errors.Join(err, opened.Close()) != nil {
		t.Fatal(err)
	}
	query := func(status int, pattern string, args ...string) {
		t.Helper()
		expectCommand(t, status, pattern, append([]string{"query", "--db", s.Config.DB, "--game", "marshfall"}, args...)...)
	}
	third := func(r *replay.Recording) string {
		for _, line := range r.Lines {
			if line.Claim.Turn == 3 {
				return fmt.Sprintf(`\{"type":"turn","recording":"%s","turn":3,"tick":%d,[^\n]*\n`, r.Start.ID, line.Tick)
			}
		}
		return "no third turn"
	}
	query(0, "^"+third(pending)+third(verified)+`\{"type":"result",.*"games":2,.*"rerun":2,"left_out":1,[^\n]*\n$`,
		"--where", "turn.turn == 3 && state.tick > before.tick", "--json")
	query(0, `^4 of \d+ turns meet the condition: .*covers 2 games; left out 1 .*GROUP +TURNS +MEAN +OF.*\n1 +2 +1 +2 .*\n2 +2 +2 +2 `,
		"--where", "turn.turn <= 2", "--group-by", "turn.turn", "--measure", "turn.turn")
	query(0, `^2 games, by 2 players.*\\x1b\[31mred +1\n`, "--count", "games", "--group-by", "game.release")
	query(0, `^0 turns, by 0 players\nthe answer covers 0 games\n$`, "--players", "people", "--where", "turn.popped > 0")
	query(0, `--where is unknown for \d+ turns, since facts.rare is missing`, "--where", `facts["rare"] != 1`)

	query(exitBadInput, `--where, at character 20: there is no field state.tide.rizes; did you mean state.tide.rises\?\n  turn.popped > 1 && state.tide.rizes > 0\n {21}\^{16}\s*$`,
		"--where", "turn.popped > 1 && state.tide.rizes > 0")
	query(exitBadInput, `--group-by, at character 1: there is no field bounces; did you mean facts.bounces\?`, "--group-by", "bounces")
	query(exitBadInput, `--measure, at character 1: this must be a number`, "--measure", "mean(game.level)")
	query(exitBadInput, `--count is "events"; it must be turns or games`, "--count", "events", "--where", "turn.popped > 0")
	query(exitBadInput, `an expression was stopped`, "--where", "all(1..9999, all(1..9999, true))")
	query(exitBadInput, `--game is "chess"; it must be one of bubbletrouble, `, "--game", "chess")
	query(exitBadInput, `--from is "1/2/26"`, "--from", "1/2/26")
	query(exitBadInput, `say which game`, "--game", "")
}
