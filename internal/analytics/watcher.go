package analytics

import (
	"cmp"
	"context"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/verifier"
	"github.com/tidemark-replay/tidemark/replay"
)

// watcher follows a rerun, and then holds what [Analytics.Save] needs.
type watcher struct {
	analytics *Analytics
	run       *verifier.Run
	// judgedBefore says that the ledger may have the recording already.
	judgedBefore bool
	// played is nil if the game is left out.
	played *played

	series seriesName
	entry  entry
	// earlier is the game as the ledger had it, with earlierLines lines. Rerunning
	// it here spares the writer from doing so.
	earlier      *played
	earlierLines int
}

// Watch is [verifier.Deriver.Watch].
func (a *Analytics) Watch(run *verifier.Run) verifier.Watcher {
	w := &watcher{analytics: a, run: run, judgedBefore: run.Recording.Verdict != store.Pending}
	if run.Info != nil && !run.StandIn && run.Start.Sandbox == "" {
		w.played = &played{release: run.Recording.Release, turns: make([]turn, 0, min(run.Recording.Lines/2, 1024))}
	}
	return w
}

func (w *watcher) Line(line *replay.Line) {
	if w.played != nil {
		w.played.addLine(line)
	}
}

func (w *watcher) Turn(turn *replay.Turn) {
	if w.played != nil && w.played.level == nil {
		ctx, cancel := context.WithTimeout(context.Background(), rerunTime)
		defer cancel()
		w.findLevel(ctx)
	}
	if w.played != nil {
		w.played.addTurn(turn)
	}
}

// findLevel is put off until the rerun has shown that the game can start. If it fails
// all the same, the game is left out as unchecked.
func (w *watcher) findLevel(ctx context.Context) {
	var err error
	if w.played.level, err = w.analytics.levelOf(ctx, w.run.Engine, w.run.Start); err != nil {
		w.played = nil
	}
}

func (w *watcher) Done(ctx context.Context, result *replay.Result) error {
	if w.played != nil && w.played.level == nil && result.Verdict == replay.Verified {
		w.findLevel(ctx)
	}
	r := w.run.Recording
	w.entry = entry{recording: r.Seq, received: r.Received.UnixMilli(), player: noPlayer, lines: r.Lines, state: w.stateOf(result)}
	if w.entry.state.counted() {
		w.entry.player = hashPlayer(cmp.Or(r.Player, r.ID))
		w.played.finish(result)
		if err := w.played.judgeShots(ctx, w.run.Engine, r, r.Lines); err != nil {
			return err
		}
	} else {
		w.played = nil
	}
	if w.entry.state == unfinished {
		w.entry.active = r.Updated.UnixMilli()
	}
	w.nameSeries()
	if !w.judgedBefore {
		return context.Cause(ctx)
	}
	old, err := readEntries(ctx, w.analytics.store.Reader(), r.Seq)
	if len(old) > 0 && old[0].state.counted() && !w.entry.repeats(&old[0]) {
		// If this fails, Save tries again and deals with it.
		w.earlier, _ = w.analytics.rerun(ctx, r, old[0].lines, true)
		w.earlierLines = old[0].lines
	}
	return err
}

// repeats reports whether counting e in place of old would change nothing.
func (e *entry) repeats(old *entry) bool {
	return e.state.counted() && e.state == old.state && e.lines == old.lines
}

func (w *watcher) stateOf(result *replay.Result) state {
	switch {
	case w.run.Recording.Sandbox != "":
		return sandbox
	case result.Verdict == replay.Diverged:
		return diverged
	case result.Verdict == replay.Broken:
		return broken
	case result.Verdict != replay.Verified || w.played == nil:
		return unchecked
	}
	switch result.Outcome {
	case "":
		return unfinished
	case engine.Won:
		return won
	case engine.Lost:
		return lost
	case engine.Crashed:
		return crashed
	default:
		return quit
	}
}

// nameSeries keeps names that nothing has vouched for out of the series.
func (w *watcher) nameSeries() {
	run := w.run
	w.series = seriesName{device: deviceClass(run.Recording.Device), bot: botClass(run.Recording.Bot)}.amongOthers()
	if run.Info == nil {
		return
	}
	if w.series.game = cleanText(run.Info.Name); !run.StandIn {
		w.series.build = run.Recording.Build
	}
	var l *level
	if w.played != nil {
		l = w.played.level
	} else if l = nameLevel(run.Info, run.Start.Level); l.custom && w.entry.state >= unchecked {
		return
	}
	w.series.level, w.series.revision, w.series.custom = l.name, l.revision, l.custom
}
