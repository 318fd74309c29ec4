package problem

import (
	"context"
	"slices"
	"strings"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/problem/grouping"
	"github.com/tidemark-replay/tidemark/internal/problem/sourcemaps"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/replay"
)

const (
	// maxDifferentErrors is how many different error lines of a recording are grouped.
	// Repeats of those are counted however many they are.
	maxDifferentErrors = 100
	// maxErrorCount bounds the count that one line claims, so that no sum overflows.
	maxErrorCount = 1 << 30
)

// A fault is an error in one recording, with the others that are grouped like it.
type fault struct {
	cause Cause
	// legacy is the cause that the first release gave it, for the kinds that were regrouped.
	legacy Cause
	// unmapped is the cause that it would have without source maps, if they gave it another.
	unmapped Cause
	// folder is [grouping.Group.Folder].
	folder string
	// foreign says that it is an extension's, a browser's or a crawler's, and so opens no problem.
	foreign  bool
	evidence Evidence
	// problem is 0 until [assignProblems] has chosen one.
	problem int64
}

func (f *fault) isMapped() bool { return f.unmapped != Cause{} }

func faultOf(game string, e replay.ClientError) fault {
	message, stack := plain(withoutDirectionMarks(e.Message), maxMessageRunes), plain(withoutDirectionMarks(e.Stack), maxStackRunes)
	f := fault{evidence: Evidence{Sentence: message, Stack: stack}}
	switch Kind(strings.ToLower(strings.TrimSpace(e.Kind))) {
	case Panic:
		f.cause = panicCause(game, (&engine.PanicError{Message: e.Message}).Error())
	case Invariant:
		name, _, _ := strings.Cut(e.Message, ": ")
		f.cause = invariantCause(game, name)
	case Load:
		f.cause, f.legacy = causeOfGroup(Load, grouping.Load(message)), legacyCause(Load, e)
	default:
		g := grouping.Script(message, stack)
		f.cause, f.legacy, f.folder, f.foreign = causeOfGroup(Script, g), legacyCause(Script, e), g.Folder, g.Foreign
	}
	return f
}

// faults collects a recording's errors.
type faults struct {
	list []fault
	// index has the position in list of each error that has been read, or -1 if it found no room.
	index map[replay.ClientError]int
	maps  *sourcemaps.Resolver
}

func (fs *faults) add(ctx context.Context, recording *store.Summary, line *replay.Line) error {
	e := line.ClientError()
	count := min(max(e.Count, 1), maxErrorCount)
	e.Count = 0
	i, seen := fs.index[e]
	if !seen {
		if len(fs.index) == maxDifferentErrors {
			return nil
		}
		f := faultOf(recording.Game, e)
		if err := mapFault(ctx, fs.maps, &f); err != nil {
			return err
		}
		f.cause, f.legacy, f.unmapped = f.cause.in(recording.Environment), f.legacy.in(recording.Environment), f.unmapped.in(recording.Environment)
		f.foreign, f.evidence.Tick = f.foreign || recording.Device == store.Crawler, line.Tick
		i = fs.insert(f)
		fs.index[e] = i
	}
	if i >= 0 {
		fs.list[i].evidence.Errors += count
	}
	return nil
}

// insert returns the fault's position in the list, or -1 if its cause is one too many.
// Foreign errors have an allowance of their own.
func (fs *faults) insert(f fault) int {
	causes := map[Cause]bool{f.cause: true}
	for i, other := range fs.list {
		if other.foreign != f.foreign {
			continue
		} else if other.cause == f.cause && other.legacy == f.legacy {
			return i
		}
		causes[other.cause] = true
	}
	if len(causes) > maxCauses {
		return -1
	}
	fs.list = append(fs.list, f)
	return len(fs.list) - 1
}

// assignProblems returns the faults of a recording that have a problem, with its id. Those
// with one cause and problem are counted together.
func assignProblems(ctx context.Context, tx *store.Tx, recording *store.Summary, unassigned []fault) (assigned []fault, err error) {
	for _, f := range unassigned {
		if f.cause.Kind == Script || f.cause.Kind == Load {
			f.problem, err = knownProblem(ctx, tx, recording.Seq, &f)
		}
		if err == nil && f.problem == 0 && !f.foreign {
			f.problem, err = problemFor(ctx, tx, f.cause, FromClient, recording.Client)
		}
		if err == nil && f.isMapped() {
			err = noteMapped(ctx, tx, &f)
		}
		if err != nil {
			return nil, err
		}
		same := func(other fault) bool {
			return other.problem == f.problem && (other.cause == f.cause || other.legacy == f.legacy && f.legacy != Cause{})
		}
		if i := slices.IndexFunc(assigned, same); i >= 0 {
			assigned[i].evidence.Errors += f.evidence.Errors
		} else if f.problem != 0 {
			assigned = append(assigned, f)
		}
	}
	return assigned, nil
}
