// Package bisect owns finding the stored build with which a game began to go differently.
package bisect

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/tidemark-replay/tidemark/internal/parallel"
	"github.com/tidemark-replay/tidemark/internal/statediff"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/replay"
)

// Trial is how a game goes on one build.
type Trial struct {
	Build store.Build
	// Breaks is the invariant or the panic that it meets there, or nil.
	Breaks *replay.Finding
	// Differs says how it goes otherwise than it was played, or is empty.
	Differs string
}

// A TryFunc runs the game on a build. It may be called from any goroutine.
type TryFunc func(store.Build) (Trial, error)

// Result is what a search found.
type Result struct {
	// First is the first build on which the game goes differently, and Before the one before it. Both
	// are nil if it goes alike on all.
	First, Before *Trial
	// Tried has the builds that were run, oldest first.
	Tried []Trial
}

// What says how the game goes on the first build, or else how it went on the one before.
func (r *Result) What() string {
	switch {
	case r.First.Breaks != nil && r.First.cause() != r.Before.cause():
		return "it breaks there: " + r.First.Breaks.String()
	case r.Before.Breaks != nil && r.First.Breaks == nil:
		return "it no longer breaks there, as it did before: " + r.Before.Breaks.String()
	case r.First.Differs != "":
		return r.First.Differs
	default:
		return "it goes there as it was played, and on the build before it does not: " + r.Before.Differs
	}
}

// Goes says it in one word: "breaks", "differs" or "same".
func (t *Trial) Goes() string {
	switch {
	case t.Breaks != nil:
		return "breaks"
	case t.Differs != "":
		return "differs"
	default:
		return "same"
	}
}

func (t *Trial) cause() string {
	if t.Breaks == nil {
		return ""
	}
	return string(t.Breaks.Kind) + " " + t.Breaks.Cause
}

// InOrder returns those of the stored builds, newest first, that have a game. They are then oldest first: by
// their commits if all have one, since an old build may be stored late, and otherwise as they were stored.
func InOrder(stored []store.Build, game string) []store.Build {
	builds := slices.DeleteFunc(slices.Clone(stored), func(b store.Build) bool { return !slices.Contains(b.Games, game) })
	slices.Reverse(builds)
	if !slices.ContainsFunc(builds, func(b store.Build) bool { return b.Committed.IsZero() }) {
		slices.SortStableFunc(builds, func(a, b store.Build) int { return a.Committed.Compare(b.Committed) })
	}
	return builds
}

// Search goes outwards from the build with an index, on which the game was played. If it breaks there, the
// answer is the build with which that began. Otherwise it is the first later build on which it goes
// differently, or if there is none, the first on which it goes as it was played.
//
// It tries each build in turn, where halving would miss a change that a later build undid.
func Search(builds []store.Build, own int, try TryFunc) (r Result, err error) {
	played, err := try(builds[own])
	if err != nil {
		return r, err
	}
	r.Tried = []Trial{played}
	earlier := slices.Clone(builds[:own])
	slices.Reverse(earlier)
	goesOtherwise := func(t *Trial) bool { return t.Differs != "" || t.cause() != played.cause() }
	if played.Breaks != nil {
		err = r.walk(earlier, false, try, func(t *Trial) bool { return t.cause() != played.cause() })
	}
	if err == nil && r.First == nil {
		err = r.walk(builds[own+1:], true, try, goesOtherwise)
	}
	if err == nil && r.First == nil && played.Breaks == nil {
		err = r.walk(earlier, false, try, goesOtherwise)
	}
	return r, err
}

// walk tries builds that are further and further from those tried so far, until one is the boundary.
func (r *Result) walk(builds []store.Build, later bool, try TryFunc, isBoundary func(*Trial) bool) error {
	type tried struct {
		Trial
		err error
	}
	for t := range parallel.Map(slices.Values(builds), func(b store.Build) tried {
		trial, err := try(b)
		return tried{trial, err}
	}) {
		if t.err != nil {
			return t.err
		}
		before := 0
		if later {
			before, r.Tried = len(r.Tried)-1, append(r.Tried, t.Trial)
		} else {
			r.Tried = slices.Insert(r.Tried, 0, t.Trial)
		}
		if isBoundary(&t.Trial) {
			r.Before, r.First = &r.Tried[before], &r.Tried[before+1]
			break
		}
	}
	return nil
}

// Modules is [Search] for a game that has modules. If its own build is not among them, a recording is
// as the oldest plays it, and a script as the newest does.
func Modules(ctx context.Context, engines *replay.Builds, builds []store.Build, recording *replay.Recording) (Result, error) {
	own := slices.IndexFunc(builds, func(b store.Build) bool { return b.ID == recording.Start.Build })
	if own < 0 && recording.IsScript() {
		own = len(builds) - 1
	}
	reference, err := engines.Engine(ctx, builds[max(own, 0)].ID)
	if err != nil {
		return Result{}, err
	}
	// The recording's own lines may be those of a device that diverged, or missing.
	played, err := record(ctx, reference, recording)
	if err != nil {
		return Result{}, err
	}
	return Search(builds, max(own, 0), func(b store.Build) (Trial, error) {
		t, err := tryModule(ctx, engines, reference, b, played)
		_, refused := errors.AsType[*replay.LineError](err)
		if refused || errors.Is(err, replay.ErrBadModule) {
			return Trial{Build: b, Differs: "it cannot run the game: " + err.Error()}, nil
		}
		return t, err
	})
}

func record(ctx context.Context, e replay.Engine, recording *replay.Recording) (*replay.Recording, error) {
	result, err := replay.Rerun(ctx, e, recording, replay.Options{SkipInvariants: true})
	if err != nil {
		return nil, err
	}
	start := recording.Start
	start.Build = cmp.Or(start.Build, "script") // any name makes it a recording, whose lines are checked
	game, err := replay.NewRecorder(ctx, e, start, replay.Options{SkipInvariants: true})
	if err != nil {
		return nil, err
	}
	end := result.Tick
	// A panic's tick is the last that the game reached, so it comes only on the way to a later one.
	if last := len(recording.Lines) - 1; result.Broken != nil && last >= 0 {
		end = max(end+1, recording.Lines[last].Tick)
	}
	err = errors.Join(game.Play(recording.Lines), game.Advance(end))
	played, _, finishErr := game.Finish()
	return played, errors.Join(err, finishErr)
}

// tryModule takes no notice of fields that only one of the builds has.
func tryModule(ctx context.Context, engines *replay.Builds, reference replay.Engine, b store.Build, played *replay.Recording) (Trial, error) {
	e, err := engines.Engine(ctx, b.ID)
	if err != nil {
		return Trial{}, err
	}
	result, err := replay.Rerun(ctx, e, played, replay.Options{})
	t := Trial{Build: b, Breaks: result.Broken}
	if err != nil || result.Divergence == nil {
		return t, err
	}
	split, err := statediff.Find(ctx, reference, e, played)
	if result.Visible != nil || split != nil && split.Fields != nil {
		statediff.Explain(ctx, reference, e, played, &result)
		t.Differs = result.Divergence.String()
	}
	return t, err
}
