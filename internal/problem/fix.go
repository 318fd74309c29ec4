package problem

import (
	"context"
	"fmt"
	"slices"

	"github.com/tidemark-replay/tidemark/internal/store"
)

// Fix names the releases that have, or may have, a problem's fix.
type Fix struct {
	// Candidate is the newest release if it has not had the problem, and so may have the fix.
	Candidate string
	// Release is the first that has a resolved problem's fix. It is empty until that is out.
	Release string
}

// A fixTarget is a release in which a problem can be resolved.
type fixTarget struct {
	name string
	// had says that it or a later one has had the problem, and fixed that it should have the fix.
	had, fixed bool
	// fixedAfter and resolved are the problem's columns once it is resolved in this release.
	// The latter is 0 for the present time.
	fixedAfter, resolved int64
}

// Fix returns what is known of a problem's fix.
func (in *Inbox) Fix(ctx context.Context, id int64) (fix Fix, _ error) {
	targets, err := fixTargets(ctx, in.store.Reader(), id)
	if len(targets) > 0 && !targets[0].had && targets[len(targets)-1].had {
		fix.Candidate = targets[0].name
	}
	for _, target := range targets {
		if target.fixed {
			fix.Release = target.name
		}
	}
	return fix, err
}

// ResolveIn resolves a problem whose fix is out already, so that it reopens if that
// release or a later one has it.
func (in *Inbox) ResolveIn(ctx context.Context, id int64, release string) error {
	return in.store.Write(ctx, func(tx *store.Tx) error {
		targets, err := fixTargets(ctx, tx, id)
		i := slices.IndexFunc(targets, func(t fixTarget) bool { return t.name == oneLine(release, MaxTitleRunes) })
		switch {
		case err != nil:
			return err
		case i < 0:
			return Refusal(fmt.Sprintf("no release is named %.40q", release))
		case targets[i].had:
			return Refusal("release " + targets[i].name + " cannot have the fix: the problem has been seen in it or in a later one")
		}
		target := targets[i]
		if err := setStatus(ctx, tx, id, Resolved, target.fixedAfter, "Release "+target.name+" has the fix."); err != nil || target.resolved == 0 {
			return err
		}
		_, err = tx.ExecContext(ctx, `UPDATE problems SET resolved = $2 WHERE id = $1`, id, target.resolved)
		return err
	})
}

// fixTargets lists, newest first, the releases of the hosted games that have had a problem,
// or those that were served if it has been in one of these or in no hosted one.
func fixTargets(ctx context.Context, q store.Querier, id int64) (targets []fixTarget, _ error) {
	p, err := getProblem(ctx, q, id)
	if err != nil {
		return nil, err
	}
	served, err := store.ServedReleases(ctx, q)
	if err != nil {
		return nil, err
	}
	names, err := labelsOf(ctx, q, id, ByRelease)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(served, func(r store.Release) bool { return slices.Contains(names, r.Name) }) {
		if targets, err = hostedTargets(ctx, q, &p, names); len(targets) > 0 || err != nil {
			return targets, err
		}
	}
	for _, r := range served {
		targets = append(targets, fixTarget{name: r.Name, had: r.Seq <= p.Newest, fixed: p.Status == Resolved && r.Seq > p.FixedAfter, fixedAfter: r.Seq - 1})
	}
	return targets, nil
}

// hostedTargets returns none unless a hosted release is among those that have had the problem.
func hostedTargets(ctx context.Context, q store.Querier, p *Problem, releases []string) (targets []fixTarget, _ error) {
	games, err := labelsOf(ctx, q, p.ID, ByGame)
	if err != nil {
		return nil, err
	}
	resolved, err := resolvedAt(ctx, q, p.ID)
	if err != nil {
		return nil, err
	}
	newestServed, err := store.NewestReleaseSeq(ctx, q)
	if err != nil {
		return nil, err
	}
	hosted, err := store.HostedReleases(ctx, q, p.EnvironmentName(), "")
	had := false
	for _, r := range hosted {
		if name := oneLine(r.Name, MaxTitleRunes); slices.Contains(games, oneLine(r.Game, MaxTitleRunes)) {
			had = had || slices.Contains(releases, name)
			targets = append(targets, fixTarget{name, had, !resolved.IsZero() && r.FirstSeen.After(resolved), newestServed, r.FirstSeen.UnixMilli() - 1})
		}
	}
	if !had {
		return nil, err
	}
	return targets, err
}

func labelsOf(ctx context.Context, q store.Querier, id int64, facet Facet) ([]string, error) {
	return store.Collect(ctx, q, store.ScanOne[string], `SELECT label FROM problem_tallies WHERE problem = $1 AND facet = $2`, id, string(facet))
}
