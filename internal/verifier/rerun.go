package verifier

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/tidemark-replay/tidemark/internal/page"
	"github.com/tidemark-replay/tidemark/internal/statediff"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/turntable"
	"github.com/tidemark-replay/tidemark/replay"
)

// Preview reruns a recording and stores nothing. It is for commands that only read, and
// so cannot count on a server to have done it.
func (v *Verifier) Preview(ctx context.Context, seq int64) (*Rerun, error) {
	stored, err := v.config.Store.LoadSeq(ctx, seq)
	if err != nil {
		return nil, err
	}
	r := &Rerun{Recording: stored.Summary}
	if err = v.rerun(ctx, r, stored, stored.Lines, rerunOptions{}); isPermanent(err) {
		r.giveUp(err)
		return r, nil
	}
	return r, err
}

// isPermanent reports whether an error is the fault of a recording or of its build, so
// that trying again would not help.
func isPermanent(err error) bool {
	_, refused := errors.AsType[*replay.LineError](err)
	return refused || errors.Is(err, replay.ErrBadModule) || errors.Is(err, store.ErrDamaged)
}

// giveUp makes a recording that could not be rerun unchecked.
func (r *Rerun) giveUp(cause error) {
	r.Recording.Judgement = store.Judgement{Verdict: replay.Unchecked, Judged: r.Recording.Lines, Sentence: "it could not be rerun: " + cause.Error()}
	r.Finding, r.Table, r.forInbox = nil, nil, true
}

// rerunOptions says what a rerun is made with.
type rerunOptions struct {
	// sandboxed has the compiled-in rules give way to their module.
	sandboxed bool
	// page is nil where no browser may be used.
	page pageRerun
}

// rerun plays a recording's first lines, and fills in r. After an error r may still name
// the game and the level.
func (v *Verifier) rerun(ctx context.Context, r *Rerun, stored *store.Stored, lines int, by rerunOptions) error {
	start, all, err := stored.Open()
	if err != nil {
		return err
	}
	if r.isPage = page.Is(&start); r.isPage {
		return v.judgePage(ctx, r, stored, by.page)
	}
	e, err := v.prepare(ctx, r, &start, by.sandboxed)
	if err != nil {
		return err
	}
	options := replay.Options{StandIn: r.StandIn}
	var table *turntable.Builder
	if r.Level != nil && r.Level.Layout != nil {
		options.Marks, table = true, turntable.NewBuilder(r.Info, r.Level, stored.Release, min(lines/2, 1024))
		options.OnRestore = table.Restored
	}
	options.OnTurn = func(turn *replay.Turn) {
		// The turns up to the last rerun's count have been logged.
		if v.config.TurnLog != nil && turn.Number > stored.Turns {
			r.turnLog = appendTurn(r.turnLog, r.Info, &start, turn)
		}
		if table != nil {
			table.AddTurn(&turn.Turn)
		}
	}
	result, err := replay.RerunLines(ctx, e, &start, firstLines(all, lines, func(line *replay.Line) {
		r.forInbox = r.forInbox || line.Type == replay.ReportLine || line.Type == replay.ErrorLine
		if table != nil {
			table.AddLine(line)
		}
	}), options)
	if err != nil {
		return err
	}
	if table != nil && result.Verdict == replay.Verified {
		if err := addBestMoves(ctx, table, e, stored, lines); err != nil {
			return err
		}
		r.Table = table.Finish(&result)
	}
	// Only a report can hold the device's own state.
	if result.Verdict == replay.Diverged && result.Divergence.Cause == statediff.Hash && stored.Reports > 0 {
		recording, err := stored.Recording()
		if err != nil {
			return err
		}
		statediff.Explain(ctx, e, e, recording, &result)
	}
	r.Finding, r.Recording.Judgement = result.FirstBad(), judgement(&start, &result, r.StandIn, lines)
	return nil
}

// addBestMoves reads a recording a second time, if it is in the sample.
func addBestMoves(ctx context.Context, table *turntable.Builder, e replay.Engine, stored *store.Stored, lines int) error {
	first, sampled := turntable.Sample(stored.ID)
	if !sampled {
		return nil
	}
	start, all, err := stored.Open()
	if err != nil {
		return err
	}
	return table.AddBestMoves(ctx, e, &start, firstLines(all, lines, func(*replay.Line) {}), first)
}

// firstLines yields up to a number of lines, and shows each to a function first.
func firstLines(lines iter.Seq2[*replay.Line, error], most int, see func(*replay.Line)) iter.Seq2[*replay.Line, error] {
	return func(yield func(*replay.Line, error) bool) {
		count := 0
		for line, err := range lines {
			count++
			if count > most {
				return
			} else if err == nil {
				see(line)
			}
			if !yield(line, err) {
				return
			}
		}
	}
}

func judgement(start *replay.Start, result *replay.Result, standIn bool, lines int) store.Judgement {
	j := store.Judgement{Verdict: result.Verdict, Judged: lines, Outcome: result.Outcome,
		Turns: result.Turns, Score: result.Score, Ticks: result.Tick}
	switch bad := result.FirstBad(); {
	case bad != nil:
		j.BadTurn, j.BadTick, j.Sentence = bad.Turn, bad.Tick, bad.String()
	case result.Verdict != replay.Unchecked:
	case start.Build == "":
		j.Sentence = "it names no build, so there is nothing to check it against"
	case standIn:
		j.Sentence = fmt.Sprintf("its build, %.12s, is not stored, so the current one ran it", start.Build)
	}
	return j
}
