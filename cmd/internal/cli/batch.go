package cli

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tidemark-replay/tidemark/internal/parallel"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/text/terminal"
	"github.com/tidemark-replay/tidemark/replay"
)

// batch works through many recordings on every core. A bad file is reported and
// skipped, so that the results of the others are still shown.
type batch[T any] struct {
	cmd *cobra.Command
	// work runs on any core, and report is given its results in order.
	work   func(*replay.Recording) (T, error)
	report func(path string, start *replay.Start, result T) error

	progress *terminal.Progress
	// bad counts the files and recordings that could not be used.
	bad int
}

// A job reads some recordings. Jobs run on any core, which lets parsing, the
// larger part of the work, be shared out as well.
type job = iter.Seq[loaded]

func just(l loaded) job { return slices.Values([]loaded{l}) }

func fileJobs(paths []string, see func(*replay.Recording)) iter.Seq[job] {
	// A larger file is most likely an export, whose recordings are shared out
	// one by one.
	const wholeFileBytes = 256 << 10
	return func(yield func(job) bool) {
		for path, err := range recordingFiles(paths) {
			if info, statErr := os.Stat(path); err == nil && statErr == nil && info.Mode().IsRegular() && info.Size() <= wholeFileBytes {
				if !yield(readRecordings(path, see)) {
					return
				}
				continue
			}
			all := readRecordings(path, see)
			if err != nil {
				all = just(loaded{path: path, err: inFile(path, err)})
			}
			for l := range all {
				if !yield(just(l)) {
					return
				}
			}
		}
	}
}

func storedJobs(ctx context.Context, db *store.Store, filter store.Filter) iter.Seq[job] {
	// A job has about this many lines, since a query for each short game would keep the
	// cores waiting for one another.
	const jobLines = 4000
	return func(yield func(job) bool) {
		var seqs []int64
		lines := 0
		flush := func() bool {
			taken := seqs
			seqs, lines = nil, 0
			return len(taken) == 0 || yield(loadAll(ctx, db, taken))
		}
		for summary, err := range db.Summaries(ctx, filter) {
			if err != nil {
				_ = flush() && yield(just(loaded{err: err}))
				return
			}
			seqs, lines = append(seqs, summary.Seq), lines+1+summary.Lines
			if lines >= jobLines && !flush() {
				return
			}
		}
		flush()
	}
}

// loadAll leaves out recordings that have been deleted meanwhile.
func loadAll(ctx context.Context, db *store.Store, seqs []int64) job {
	return func(yield func(loaded) bool) {
		short, _ := db.LoadShort(ctx, seqs) // one that is missing is loaded alone, which gives its error
		for _, seq := range seqs {
			var l loaded
			if stored := short[seq]; stored != nil {
				l.recording, l.err = stored.Recording()
			} else {
				l.recording, l.err = loadStored(ctx, db, seq)
			}
			if !errors.Is(l.err, store.ErrNotFound) && !yield(l) {
				return
			}
		}
	}
}

func (b *batch[T]) run(jobs iter.Seq[job]) error {
	type done struct {
		loaded
		result  T
		workErr error
	}
	b.progress = terminal.NewProgress(b.cmd.ErrOrStderr(), "rerunning", -1)
	defer b.progress.Close()
	for all := range parallel.Map(jobs, func(read job) (all []done) {
		for l := range read {
			d := done{loaded: l}
			if l.recording != nil {
				d.result, d.workErr = b.work(l.recording)
				// Results are held until they can be reported in order, so the lines are freed now.
				d.recording = &replay.Recording{Start: l.recording.Start}
			}
			all = append(all, d)
		}
		return all
	}) {
		for _, d := range all {
			if err := b.cmd.Context().Err(); err != nil {
				return err
			}
			if d.cutOff() {
				b.progress.Clear()
				warn(b.cmd, "%v; the lines before it were used", d.err)
			} else if d.err != nil {
				b.refuse(d.err)
				continue
			}
			if d.workErr != nil {
				b.refuse(inFile(cmp.Or(d.path, d.recording.Start.ID), d.workErr))
			} else if err := b.report(d.path, &d.recording.Start, d.result); err != nil {
				return err
			}
			b.progress.Add(1)
		}
	}
	return nil
}

func (b *batch[T]) refuse(err error) {
	b.bad++
	b.progress.Clear()
	b.cmd.PrintErrln("tidemark:", terminal.Safe(err.Error()))
}

// status returns the error that sets the exit status. Bad input takes precedence over a finding.
func (b *batch[T]) status(finding bool) error {
	switch {
	case b.bad > 0:
		return errReported
	case finding:
		return errFinding
	default:
		return nil
	}
}
