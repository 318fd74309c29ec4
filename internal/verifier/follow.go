package verifier

import (
	"context"
	"fmt"
	"iter"
	"log/slog"

	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/replay"
)

// follow makes one rerun, with a watcher from each deriver. Given a refusal, it
// runs nothing and shows them only the lines.
func (v *Verifier) follow(ctx context.Context, run *Run, lines iter.Seq2[*replay.Line, error], refusal error) (*finished, error) {
	summary := &run.Recording.Summary
	f := &finished{summary: summary, watchers: make([]Watcher, len(v.config.Derivers))}
	for i, deriver := range v.config.Derivers {
		f.watchers[i] = deriver.Watch(run)
	}
	watched := func(yield func(*replay.Line, error) bool) {
		for line, err := range lines {
			for i := 0; i < len(f.watchers) && err == nil; i++ {
				f.watchers[i].Line(line)
			}
			if !yield(line, err) {
				return
			}
		}
	}

	result := replay.Result{Verdict: replay.Unchecked}
	if refusal == nil {
		var err error
		result, err = replay.RerunLines(ctx, run.Engine, run.Start, watched, replay.Options{
			StandIn: run.StandIn,
			Marks:   len(f.watchers) > 0,
			OnTurn: func(turn *replay.Turn) {
				// The turns up to the last rerun's count have been logged.
				if v.config.TurnLog != nil && turn.Number > summary.Turns {
					f.turnLog = appendTurn(f.turnLog, run.Start, turn)
				}
				for _, watcher := range f.watchers {
					watcher.Turn(turn)
				}
			},
		})
		if err != nil {
			return nil, err
		}
	}
	for _, err := range watched { // whatever the rerun left unread
		if err != nil {
			return nil, err
		}
	}

	summary.Judgement = judgement(run, &result, refusal)
	summary.Level = run.Info.LevelName(run.Start.Level)
	for i, watcher := range f.watchers {
		if err := watcher.Done(ctx, &result); passing(ctx, err) {
			return nil, err
		} else if err != nil {
			slog.ErrorContext(ctx, "a recording is left out of derived tables", "recording", summary.ID, "error", err)
			f.watchers[i] = nil
		}
	}
	return f, nil
}

func judgement(run *Run, result *replay.Result, refusal error) store.Judgement {
	j := store.Judgement{Verdict: result.Verdict, Judged: run.Recording.Lines, Outcome: result.Outcome,
		Turns: result.Turns, Score: result.Score, Ticks: result.Tick}
	switch bad := result.FirstBad(); {
	case refusal != nil:
		j.Sentence = notRun(refusal)
	case bad != nil:
		j.BadTurn, j.BadTick, j.Sentence = bad.Turn, bad.Tick, bad.String()
	case result.Verdict != replay.Unchecked:
	case run.Start.Build == "":
		j.Sentence = "it names no build, so there is nothing to check it against"
	case run.StandIn:
		j.Sentence = fmt.Sprintf("its build, %.12s, is not stored, so the current one ran it", run.Start.Build)
	}
	return j
}
