package verifier

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/internal/page"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/turntable"
	"github.com/tidemark-replay/tidemark/replay"
)

// errForBrowser says that a page game has been put among those that wait for a browser.
var errForBrowser = errors.New("the rerun waits for a browser")

// maxWaitsForVisit is how often a page game is tried again while an earlier part of its visit is missing.
const maxWaitsForVisit = 6

// A pageRerun reruns a page game in some way, or says in its [page.Result] why it does not.
type pageRerun func(build *page.Build, recording *replay.Recording) (*page.Result, error)

func unchecked(format string, args ...any) (*page.Result, error) {
	return &page.Result{Result: replay.Result{Verdict: replay.Unchecked}, Sentence: fmt.Sprintf(format, args...)}, nil
}

// pageRerun returns the way in which this batch can rerun a leased page game.
func (b *batch) pageRerun(ctx context.Context, f *finished, lease store.Lease) pageRerun {
	return func(build *page.Build, recording *replay.Recording) (*page.Result, error) {
		switch {
		case b.config.Browser == nil:
			f.leftForBrowser = true
			return unchecked("no rerun has checked it: %v", b.config.NoBrowser)
		case !b.hasBrowser:
			return b.handOver(ctx, f, lease)
		}
		visit, err := page.LoadVisit(ctx, recording, page.InStore(b.config.Store))
		var result *page.Result
		if err == nil {
			result, err = b.config.Browser.Rerun(ctx, build, visit, replay.MaxTick)
		}
		if errors.Is(err, page.ErrIncomplete) || errors.Is(err, page.ErrUnplayable) {
			f.retry = errors.Is(err, page.ErrIncomplete) && lease.Postponed < maxWaitsForVisit
			return unchecked("%v", err)
		}
		return result, err
	}
}

// handOver passes a page game on to the worker that has the browser, reports and errors first.
func (b *batch) handOver(ctx context.Context, f *finished, lease store.Lease) (*page.Result, error) {
	priority := lease.Priority
	if f.forInbox && priority == store.PriorityLive {
		priority = store.PriorityReport
	}
	if handed, err := b.config.Store.HandOver(ctx, lease, priority); err != nil {
		return nil, err
	} else if !handed {
		f.leftForBrowser = true
		return unchecked("no rerun has checked it yet, since many games are waiting for Chromium")
	}
	select {
	case b.handedOver <- struct{}{}:
	default:
	}
	return nil, errForBrowser
}

// judgePage is [Verifier.rerun] for a page game. A game that no rerun has checked gets the turn table
// of what it claims.
func (v *Verifier) judgePage(ctx context.Context, r *Rerun, stored *store.Stored, rerun pageRerun) error {
	recording, err := stored.Recording()
	if err != nil {
		return err
	}
	r.forInbox = slices.ContainsFunc(recording.Lines, func(l replay.Line) bool { return l.Type == replay.ReportLine || l.Type == replay.ErrorLine })
	game := page.Claimed(recording)
	r.Recording.Level = game.Level

	var result *page.Result
	build, err := page.Stored(ctx, v.config.Store, stored.Build)
	r.StandIn = errors.Is(err, replay.ErrNoBuild) || err == nil && build.Game != stored.Game
	switch {
	case r.StandIn:
		result, err = unchecked(`its build, %.12s, is not stored; "tidemark engine add" stores it`, stored.Build)
	case err != nil:
	case stored.Verdict == replay.Verified && stored.Judged == stored.Lines:
		// A build never changes, so a reindex needs no browser for these.
		result = &page.Result{Result: replay.Result{Verdict: replay.Verified}, Sentence: stored.Sentence}
	case rerun == nil:
		result, err = unchecked("no rerun has checked it")
	default:
		result, err = rerun(build, recording)
	}
	if err != nil {
		return err
	}

	claimed := game.Result(result.Verdict)
	r.Recording.Judgement = store.Judgement{Verdict: result.Verdict, Judged: stored.Lines, Outcome: game.Outcome,
		Turns: claimed.Turns, Score: game.Score, Ticks: game.Tick, Sentence: result.Sentence}
	if r.Finding = result.FirstBad(); r.Finding != nil {
		r.Recording.BadTurn, r.Recording.BadTick = r.Finding.Turn, r.Finding.Tick
	}
	if known, err := v.isPageGame(ctx, r, stored.Game); !known {
		return err
	}
	r.Info = new(page.Info(stored.Game))
	// Only a client names a level until a rerun gives the same name.
	r.Level = &turntable.Level{Name: game.Level, Revision: turntable.Revision(nil, field.StringValue(game.Level)),
		Custom: result.Verdict != replay.Verified && game.Level != "", Layout: &turntable.Layout{Shape: turntable.Places}}
	if !result.Verdict.Failed() && stored.Sandbox == "" {
		r.Table = claimedTable(game, recording.Lines, r, &claimed)
	}
	return nil
}

// isPageGame reports whether any stored page build has a recording's game.
func (v *Verifier) isPageGame(ctx context.Context, r *Rerun, game string) (bool, error) {
	if !r.StandIn || v.config.Builds.Newest == nil {
		return !r.StandIn, nil
	}
	info, err := v.config.Builds.Newest(ctx, game)
	return page.Describes(info), err
}

func claimedTable(game *page.Game, lines []replay.Line, r *Rerun, result *replay.Result) *turntable.Table {
	described := *r.Info
	const maxFacts = 64
	names := game.FactNames()
	for _, name := range names[:min(len(names), maxFacts)] {
		described.Facts = append(described.Facts, engine.FactInfo{Name: name})
	}
	table := turntable.NewBuilder(&described, r.Level, r.Recording.Release, 0)
	for i := range game.Turns {
		table.AddTurn(&game.Turns[i].Turn)
	}
	for i := range lines {
		table.AddLine(&lines[i])
	}
	return table.Finish(result)
}

// stepInBrowser claims and verifies one page game, and reports whether there was one. With no
// browser it takes only those that are owed a verdict.
func (v *Verifier) stepInBrowser(ctx context.Context) (worked bool, err error) {
	lowest := store.PriorityBackfill
	if v.config.Browser == nil {
		lowest = store.PriorityBulk
	}
	leases, err := v.config.Store.ClaimForBrowser(ctx, lowest, leaseTerm)
	if err != nil {
		return false, errors.Join(err, v.release(ctx, 0, leases...))
	}
	return len(leases) > 0, (&batch{Verifier: v, waiting: leases, hasBrowser: true}).verify(ctx)
}
