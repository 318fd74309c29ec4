package problem

import (
	"context"
	"math"
	"slices"

	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/verifier"
	"github.com/tidemark-replay/tidemark/replay"
)

// Deriver gives the inbox what reruns find. What clients say comes through the [Filer].
type Deriver struct{}

var _ verifier.Deriver = Deriver{}

// Name implements [verifier.Deriver].
func (Deriver) Name() string { return "problems" }

// Counted implements [verifier.Deriver]. Problems count no turns.
func (Deriver) Counted(context.Context, store.Querier, []int64) ([]store.TurnTableKey, error) {
	return nil, nil
}

// Save implements [verifier.Deriver].
func (Deriver) Save(ctx context.Context, tx *store.Tx, reruns []*verifier.Rerun) error {
	seqs, recordings := make([]int64, len(reruns)), make([]*store.Summary, len(reruns))
	for i, r := range reruns {
		seqs[i], recordings[i] = r.Recording.Seq, &r.Recording
	}
	if err := noteReleases(ctx, tx, recordings...); err != nil {
		return err
	}
	// Nearly every recording is sound, and for those this query is all the work.
	withProblems, err := withOccurrences(ctx, tx, seqs)
	for i := 0; i < len(reruns) && err == nil; i++ {
		if r := reruns[i]; r.Finding != nil || slices.Contains(withProblems, seqs[i]) {
			err = saveFinding(ctx, tx, r)
		}
	}
	return err
}

// saveFinding makes a rerun's finding, which may be nil, its recording's occurrence.
// The verifier has the [Filer] merge it with the client's errors afterwards.
func saveFinding(ctx context.Context, tx *store.Tx, r *verifier.Rerun) error {
	recording, finding := &r.Recording, r.Finding
	stored, err := occurrencesOf(ctx, tx, recording.Seq)
	if err != nil {
		return err
	}
	wanted := slices.DeleteFunc(stored, func(o occurrence) bool { return o.source != FromClient })
	for i := range wanted {
		wanted[i].provisional = true // any that has not been announced waits for the merge
	}
	if finding != nil {
		id, err := problemFor(ctx, tx, causeOfFinding(recording.Game, r.Info, finding).in(recording.Environment), FromRerun, recording.Client)
		if err != nil {
			return err
		}
		wanted = slices.Insert(wanted, 0, occurrence{problem: id, source: FromRerun, evidence: encode(evidenceOf(finding))})
	}
	return reconcile(ctx, tx, recording, wanted)
}

func evidenceOf(finding *replay.Finding) Evidence {
	e := Evidence{Turn: finding.Turn, Tick: finding.Tick, Sentence: plain(finding.String(), maxMessageRunes)}
	for _, d := range finding.Differences {
		d.Want, d.Got = plain(d.Want, MaxTitleRunes), plain(d.Got, MaxTitleRunes)
		e.Differences = append(e.Differences, d)
	}
	return e
}

// Forget implements [verifier.Deriver].
func (Deriver) Forget(ctx context.Context, tx *store.Tx, seqs []int64) error {
	if err := forgetReleases(ctx, tx, seqs); err != nil {
		return err
	}
	withProblems, err := withOccurrences(ctx, tx, seqs)
	if err != nil {
		return err
	}
	reported, err := store.Collect(ctx, tx, store.ScanOne[int64], `SELECT id FROM reports WHERE recording IN `+store.InList(seqs))
	for i := 0; i < len(reported) && err == nil; i++ {
		_, err = tx.ExecContext(ctx, `DELETE FROM reports WHERE id = $1`, reported[i])
	}
	for i := 0; i < len(withProblems) && err == nil; i++ {
		var stored []occurrence
		if stored, err = occurrencesOf(ctx, tx, withProblems[i]); err == nil {
			err = replaceOccurrences(ctx, tx, &store.Summary{Seq: withProblems[i]}, stored, nil)
		}
	}
	return err
}

// Reset implements [verifier.Deriver]. A problem's row stays, so that it keeps its
// number and is not announced again. So do reports, which no rerun can change, and what watches
// have found, since one that has ended would not find it again.
func (Deriver) Reset(ctx context.Context, tx *store.Tx) error {
	// Regrouping reads the occurrences that are about to go.
	if err := regroup(ctx, tx, math.MaxInt32); err != nil {
		return err
	}
	if err := store.MarkHostedReleasesCounted(ctx, tx); err != nil {
		return err
	}
	if err := each(ctx, tx, []string{
		`DELETE FROM occurrences WHERE source <> '` + string(FromWatch) + `'`,
		`DELETE FROM problem_tallies`,
		`DELETE FROM problem_players`,
		`UPDATE problems SET recordings = 0, demos = 0, players = 0, first_seen = 0, last_seen = 0`,
	}); err != nil {
		return err
	}
	return recountBreaches(ctx, tx)
}

func withOccurrences(ctx context.Context, q store.Querier, seqs []int64) ([]int64, error) {
	return store.Collect(ctx, q, store.ScanOne[int64], `SELECT DISTINCT recording FROM occurrences WHERE recording IN `+store.InList(seqs))
}
