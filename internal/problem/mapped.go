package problem

import (
	"cmp"
	"context"
	"slices"

	"github.com/tidemark-replay/tidemark/internal/problem/grouping"
	"github.com/tidemark-replay/tidemark/internal/problem/sourcemaps"
	"github.com/tidemark-replay/tidemark/internal/store"
)

// Source maps may be added before or after their errors arrive. Either way an error keeps its
// problem, unless the maps show that the problem held several causes.

// mapFault gives a script error the location that its source maps tell.
func mapFault(ctx context.Context, maps *sourcemaps.Resolver, f *fault) error {
	if f.cause.Kind != Script || maps.Set.Version == 0 {
		return nil
	}
	calls, err := maps.Resolve(ctx, grouping.Frames(f.evidence.Sentence, f.evidence.Stack))
	frames := make([]grouping.Frame, len(calls))
	for i := range calls {
		frames[i] = calls[i].Frame
	}
	if mapped := causeOfGroup(Script, grouping.ScriptAt(f.evidence.Sentence, frames)); err == nil && mapped != f.cause {
		f.cause, f.unmapped = mapped, f.cause
	}
	return err
}

// unmappedProblem returns the problem that a mapped fault would have without its maps, or 0
// if there is none or another mapped cause has taken it.
func unmappedProblem(ctx context.Context, tx *store.Tx, f *fault) (id int64, err error) {
	err = tx.QueryRowContext(ctx, `SELECT COALESCE(MAX(id), 0) FROM problems WHERE mapped = 0 AND id IN
		(SELECT id FROM problems WHERE fingerprint = $1 UNION SELECT problem FROM problem_aliases WHERE fingerprint = $1)`,
		f.unmapped.fingerprint()).Scan(&id)
	return id, err
}

// noteMapped gives a problem the location of its first mapped fault. From then on that error
// leads to the problem both with its maps and without them.
func noteMapped(ctx context.Context, tx *store.Tx, f *fault) error {
	first, err := tx.Changes(`UPDATE problems SET mapped = 1, place = $2 WHERE id = $1 AND kind = 'script' AND mapped = 0`, f.problem, f.cause.Location)
	if err != nil || !first {
		return err
	}
	if err := addAlias(ctx, tx, f.problem, f.cause); err != nil {
		return err
	}
	return addAlias(ctx, tx, f.problem, f.unmapped)
}

// Refile queues for the [Filer] the recordings with a problem that a build's new files may map.
// An empty release stands for all of them.
func Refile(ctx context.Context, db *store.Store, build, release string) error {
	const batch = 1000
	for from := store.Cursor(""); ; {
		page, err := db.List(ctx, store.Filter{Build: build}, from, batch)
		if err != nil {
			return err
		}
		recordings := slices.DeleteFunc(page.Recordings, func(r store.Summary) bool { return release != "" && r.Release != release })
		if err := refileWithProblems(ctx, db, recordings); err != nil || page.Older == "" {
			return err
		}
		from = page.Older
	}
}

func refileWithProblems(ctx context.Context, db *store.Store, recordings []store.Summary) error {
	withProblems, err := withOccurrences(ctx, db.Reader(), store.SeqsOf(recordings))
	if len(withProblems) == 0 {
		return err
	}
	return db.Write(ctx, func(tx *store.Tx) error {
		// One may have been deleted since it was listed.
		current, err := store.Select(ctx, tx, store.Filter{Seqs: withProblems})
		// The first to be filed keeps the problem. In this order that is the oldest, whenever the clock ticks.
		slices.SortFunc(current, func(a, b store.Summary) int { return cmp.Compare(a.Seq, b.Seq) })
		for i := 0; i < len(current) && err == nil; i++ {
			err = db.EnqueueInbox(ctx, tx, &current[i])
		}
		return err
	})
}
