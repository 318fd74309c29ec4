package cli

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tidemark-replay/tidemark/internal/page"
	"github.com/tidemark-replay/tidemark/internal/text/terminal"
	"github.com/tidemark-replay/tidemark/replay"
)

// pageResultJSON is a page game's result. Its own fields are filled in for every verdict.
type pageResultJSON struct {
	resultJSON
	Note string `json:"note,omitempty"`
	// Broken is the first invariant that fails, and Changed the first difference that a player would see.
	Broken  string                     `json:"broken,omitempty"`
	Changed string                     `json:"changed,omitempty"`
	Errors  []string                   `json:"errors"`
	State   map[string]json.RawMessage `json:"state,omitempty"`
}

func newPageResultJSON(r *page.Result) pageResultJSON {
	out := pageResultJSON{resultJSON: newResultJSON(&r.Result), Note: noteOf(r), Errors: []string{}, State: map[string]json.RawMessage{}}
	if r.Broken != nil {
		out.Broken = r.Broken.String()
	}
	if r.Visible != nil {
		out.Changed = r.Visible.String()
	}
	for _, thrown := range r.Errors {
		out.Errors = append(out.Errors, thrown.What)
	}
	for _, field := range r.State {
		if json.Valid([]byte(field[1])) {
			out.State[field[0]] = json.RawMessage(field[1])
		}
	}
	return out
}

// noteOf returns the explanation of a verdict that is no failure, such as why a game is unchecked.
func noteOf(r *page.Result) string {
	if r.Verdict.Failed() {
		return ""
	}
	return r.Sentence
}

// replayPage is [replayOne] for a page game.
func replayPage(cmd *cobra.Command, engines *engines, recording *replay.Recording, tick int64, asJSON bool) error {
	until := tick
	if tick < 0 {
		until = replay.MaxTick
	}
	result, err := engines.judgePage(cmd.Context(), recording, until)
	if err != nil {
		return err
	}
	// The writer keeps its first error for Flush.
	out := bufio.NewWriter(cmd.OutOrStdout())
	if asJSON {
		printer := newReplayJSON(out, recording, new(page.Info(recording.Start.Game)))
		for i := range result.Game.Turns {
			printer.turn(&result.Game.Turns[i])
		}
		_ = printJSON(out, newPageResultJSON(result))
	} else {
		printPage(out, recording, result, tick >= 0)
	}
	if err := out.Flush(); err != nil || !result.Verdict.Failed() {
		return err
	}
	return errFinding
}

func printPage(out *bufio.Writer, recording *replay.Recording, result *page.Result, withState bool) {
	line := func(format string, args ...any) { fmt.Fprintln(out, terminal.Safe(fmt.Sprintf(format, args...))) }
	line("%s, level %s, a page game", recording.Start.Game, cmp.Or(result.Game.Level, "unnamed"))
	for _, turn := range result.Game.Turns {
		if turn.Number == 1 {
			line("turn     tick    score  facts")
		}
		var facts []string
		for _, fact := range turn.Facts {
			facts = append(facts, fact.Name+"="+cmp.Or(fact.Text, fmt.Sprint(fact.Value)))
		}
		line("%4d  %7d  %7d  %s", turn.Number, turn.Tick, turn.Score, strings.Join(facts, " "))
	}
	if withState && len(result.State) > 0 {
		line("")
		for _, field := range result.State {
			line("%s: %s", field[0], field[1])
		}
		line("")
	}
	for _, thrown := range result.Errors {
		line("thrown at tick %d: %s", thrown.Tick, thrown.What)
	}
	line("%s: %s", result.Verdict, summary(&result.Result))
	if note := noteOf(result); note != "" {
		line("  %s", note)
	}
}
