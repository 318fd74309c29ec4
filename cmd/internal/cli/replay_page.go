package cli

import (
	"bufio"
	"cmp"
	"context"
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
	// Recorded and Mended are as in [page.Review].
	Recorded []page.RecordedError `json:"recorded_errors,omitempty"`
	Mended   bool                 `json:"mended,omitempty"`
}

func newPageResultJSON(r *page.Result, review *page.Review) pageResultJSON {
	out := pageResultJSON{resultJSON: newResultJSON(&r.Result), Note: noteOf(r), Errors: []string{}, State: map[string]json.RawMessage{}}
	out.Recorded, out.Mended = review.Recorded, review.Mended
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
	review := engines.reviewPage(cmd.Context(), recording, result, until)
	// The writer keeps its first error for Flush.
	out := bufio.NewWriter(cmd.OutOrStdout())
	if asJSON {
		printer := newReplayJSON(out, recording, new(page.Info(recording.Start.Game)))
		for i := range result.Game.Turns {
			printer.turn(&result.Game.Turns[i])
		}
		_ = printJSON(out, newPageResultJSON(result, &review))
	} else {
		printPage(out, recording, result, &review, tick >= 0)
	}
	failed := len(result.Errors) > 0 || result.Verdict.Failed() && !review.Mended
	if err := out.Flush(); err != nil || !failed {
		return err
	}
	return errFinding
}

// reviewPage says what became of a recording's errors. One that the player's own build does not
// throw in a rerun either is not called gone, if that build is at hand.
func (e *engines) reviewPage(ctx context.Context, recording *replay.Recording, result *page.Result, until int64) page.Review {
	if result.Build == "" {
		return page.Review{} // nothing was run
	}
	return result.Review(recording, until, func() (*page.Result, error) { return e.rerunOwnPage(ctx, recording, until) })
}

// rerunOwnPage reruns a page game on the build that it was played on.
func (e *engines) rerunOwnPage(ctx context.Context, recording *replay.Recording, until int64) (*page.Result, error) {
	build, err := e.ownPageBuild(ctx, recording.Start.Build)
	if err != nil {
		return nil, err
	}
	_, own, err := e.rerunPageOn(ctx, build, recording, until)
	return own, err
}

// errorLines say what became of a recorded error.
func errorLines(e *page.RecordedError) []string {
	thrown := "thrown"
	if e.Invariant {
		thrown = "broken"
	}
	about := fmt.Sprintf("%s: %s (the player had it at tick %d)", thrown, e.Message, e.Tick)
	switch e.Fate {
	case page.Remains:
		return []string{"still " + about}
	case page.Gone:
		return []string{"no longer " + about}
	case page.Unreached:
		return []string{"not " + about, "  the game differs before that tick, so the rerun may only have missed the cause"}
	default:
		return []string{"not " + about, "  a rerun on the player's own build lacks it too, so it may come of their browser or of something that is not captured"}
	}
}

func printPage(out *bufio.Writer, recording *replay.Recording, result *page.Result, review *page.Review, withState bool) {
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
	switch {
	case review.Mended && result.Visible != nil:
		line("differs from tick %d, as expected: the player's game had an error by then, and this one does not", result.Visible.Tick)
	case review.Mended:
		line("as the player saw it: %s", summary(new(result.Game.Result(replay.Verified))))
	default:
		line("%s: %s", result.Verdict, summary(&result.Result))
		if note := noteOf(result); note != "" {
			line("  %s", note)
		}
	}
	for _, e := range review.Recorded {
		// The verdict has told of an invariant that still fails.
		if !e.Invariant || e.Fate != page.Remains {
			for _, text := range errorLines(&e) {
				line("%s", text)
			}
		}
	}
	for _, thrown := range review.New {
		line("newly thrown: %s (tick %d)", thrown.What, thrown.Tick)
	}
	if review.Mended && len(result.Errors) == 0 {
		line("The error is gone: on this build nothing is thrown and no invariant fails.")
	}
}
