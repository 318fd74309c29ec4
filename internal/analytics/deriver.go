package analytics

import (
	"context"
	"errors"
	"log/slog"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/page"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/turntable"
	"github.com/tidemark-replay/tidemark/internal/verifier"
	"github.com/tidemark-replay/tidemark/replay"
)

var _ verifier.Deriver = (*Analytics)(nil)

// Name is [verifier.Deriver.Name].
func (*Analytics) Name() string { return "analytics" }

// Counted is [verifier.Deriver.Counted].
func (*Analytics) Counted(ctx context.Context, q store.Querier, seqs []int64) ([]store.TurnTableKey, error) {
	entries, err := readEntries(ctx, q, seqs...)
	return tablesOf(entries), err
}

// Save is [verifier.Deriver.Save].
func (a *Analytics) Save(ctx context.Context, tx *store.Tx, reruns []*verifier.Rerun) error {
	recordings := make([]int64, len(reruns))
	for i, r := range reruns {
		recordings[i] = r.Recording.Seq
	}
	b, entries, err := a.begin(ctx, tx, recordings)
	if err != nil {
		return err
	}
	counted := map[int64]*entry{}
	for i := range entries {
		counted[entries[i].recording] = &entries[i]
	}
	for _, r := range reruns {
		if err := b.replace(ctx, counted[r.Recording.Seq], r); err != nil {
			return err
		}
	}
	return b.write(ctx)
}

// replace counts a rerun in place of a recording's old entry, which may be nil.
func (b *batch) replace(ctx context.Context, old *entry, r *verifier.Rerun) (err error) {
	e := entryOf(r)
	// A page game can be checked later, with the same lines.
	if old != nil && e.state.counted() && e.state == old.state && e.lines == old.lines && !page.Describes(r.Info) {
		b.layouts[old.series] = r.Level.Layout
		return nil
	}
	if old != nil {
		// If the old turns must stay in, then the new ones must stay out.
		if subtracted, err := b.subtract(ctx, old); !subtracted {
			return err
		}
		if err := old.erase(ctx, b.tx); err != nil {
			return err
		}
	}
	claim := seriesClaim{seriesOf(r, e.state), r.Recording.Client}
	if e.series, err = b.seriesID(ctx, claim); err != nil {
		return err
	}
	var p *played
	if e.state.counted() {
		p, b.layouts[e.series] = b.played.read(r.Table), r.Level.Layout
	}
	return b.add(ctx, claim, e, p)
}

// subtract takes what an entry stands for out of the rollups. A game's turn table may be
// damaged, or missing because it was counted before an upgrade and can no longer be rerun.
// That must not hold up the others, so it is only logged.
func (b *batch) subtract(ctx context.Context, e *entry) (subtracted bool, err error) {
	var p *played
	err = eachPlayed(ctx, b.tx, []entry{*e}, func(_ int, found *played) { p = found })
	if err != nil && !errors.Is(err, turntable.ErrDamaged) {
		return false, err
	}
	if p == nil && e.state.counted() {
		slog.WarnContext(ctx, `a game has no sound turn table, so it stays in the rollups; "tidemark reindex" mends them`, "recording", e.recording)
		return false, nil
	}
	var name seriesName
	if err := b.tx.QueryRowContext(ctx, `SELECT game, device FROM analytics_series WHERE id = $1`, e.series).Scan(&name.game, &name.device); err != nil {
		return false, err
	}
	err = b.count(ctx, name, e, p, -1)
	return err == nil, err
}

// Forget is [verifier.Deriver.Forget].
func (a *Analytics) Forget(ctx context.Context, tx *store.Tx, seqs []int64) error {
	b, entries, err := a.begin(ctx, tx, seqs)
	if err != nil {
		return err
	}
	for i := range entries {
		if _, err := b.subtract(ctx, &entries[i]); err != nil {
			return err
		}
		if err := entries[i].erase(ctx, tx); err != nil {
			return err
		}
	}
	return b.write(ctx)
}

// Reset is [verifier.Deriver.Reset].
func (a *Analytics) Reset(ctx context.Context, tx *store.Tx) error {
	for _, table := range []string{"analytics_rollups", "analytics_games", "analytics_words", "analytics_series"} {
		if _, err := tx.ExecContext(ctx, `DELETE FROM `+table); err != nil {
			return err
		}
	}
	return nil
}

// entryOf returns a rerun's entry in the ledger, apart from its series.
func entryOf(rerun *verifier.Rerun) entry {
	r := &rerun.Recording
	e := entry{recording: r.Seq, received: r.Received.UnixMilli(), player: noPlayer, lines: r.Judged, state: stateOf(rerun)}
	if e.state.counted() {
		e.player = PlayerHash(r)
	}
	if e.state == unfinished {
		e.active = r.Updated.UnixMilli()
	}
	return e
}

func stateOf(r *verifier.Rerun) state {
	switch {
	case r.Recording.Sandbox != "":
		return sandbox
	case r.Recording.Verdict == replay.Diverged:
		return diverged
	case r.Recording.Verdict == replay.Broken:
		return broken
	case r.Table == nil:
		return unchecked
	}
	switch r.Recording.Outcome {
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

// seriesOf leaves out the names that only the client has given: a game that no build has,
// a build that is not stored, and a level that no rerun has shown to work.
func seriesOf(r *verifier.Rerun, s state) seriesName {
	name := seriesName{device: deviceClass(r.Recording.Device), bot: botClass(r.Recording.Bot), environment: unlessProduction(r.Recording.Environment)}.asOtherLevels()
	if r.Level == nil {
		return name
	}
	name.game, name.unchecked = cleanText(r.Info.Name), s.counted() && r.Recording.Verdict != replay.Verified
	if !r.StandIn {
		name.build = r.Recording.Build
	}
	if !r.Level.Custom || s < unchecked {
		name.level, name.revision, name.custom = cleanText(r.Level.Name), r.Level.Revision, r.Level.Custom
	}
	return name
}
