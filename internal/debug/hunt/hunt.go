// Package hunt owns the search for faults in a game that nobody has written a bot for.
//
// It keeps a state for each feature that it has seen, such as a field's value or a kind of event. It
// goes back to those states and tries on from them, so each rare step is a start for the next.
// The search is in rounds of a fixed number of sorties, whose results are taken in order. So it
// repeats from a seed, whatever the number of cores.
package hunt

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/internal/debug/shrink"
	"github.com/tidemark-replay/tidemark/internal/parallel"
	"github.com/tidemark-replay/tidemark/replay"
)

// Hunt says what to search, and for how long.
type Hunt struct {
	Engine replay.Engine
	Game   string
	// Levels are as a start line has them.
	Levels []field.Value
	Seed   uint64
	// It ends with the first round after which it has taken Steps or Time, of which one may be 0.
	Steps int64
	Time  time.Duration
	// From holds games whose positions it starts from too.
	From []*replay.Recording
	// Reach are conditions to make hold at some turn. It does not go on from a turn at which one of Avoid holds.
	Reach, Avoid []*Condition
	// Against, if set, is a build on which every game must go the same for a player.
	Against replay.Engine

	// OnFault is given each fault once. An error from it ends the hunt.
	OnFault func(*Fault) error
	// OnRound, if set, is given the steps of each round.
	OnRound func(steps int64)
}

// Reached is the kind of a fault that is a condition of [Hunt.Reach].
const Reached replay.FindingKind = "reached"

// Fault is one cause of findings, shrunk.
type Fault struct {
	*shrink.Case
	Kind  replay.FindingKind
	Cause string
	// Steps is how many the hunt had taken by then.
	Steps int64
}

// Report says what a hunt did.
type Report struct {
	// Steps counts inputs and waits.
	Steps  int64 `json:"steps"`
	Turns  int64 `json:"turns"`
	States int   `json:"states"`
	Faults int   `json:"faults"`
	// Unconfirmed has the findings that came after a state was restored, and not when the same inputs were played from the start.
	Unconfirmed []string `json:"unconfirmed"`
	// Obstacles says what kept it from some of its search, such as an input that the game refused.
	Obstacles []string `json:"obstacles"`
	// Never has what the game describes or was asked for, and the hunt did not reach.
	Never []string `json:"never"`
}

const sortiesPerRound = 64

// A hunter is a hunt under way. During a round the sorties only read it.
type hunter struct {
	*Hunt
	info    *engine.Info
	dice    *rand.Rand
	archive archive
	seen    sightings
	// confirmed holds the faults that have come out.
	confirmed map[faultKey]bool
	// replays says that the game's restored states have proved unsound, and hung that it has met an endless loop.
	replays, hung bool
	report        Report
}

type faultKey struct {
	kind  replay.FindingKind
	cause string
}

// Run hunts until its time or its steps are used up, or ctx ends. The report is valid even after an error.
func (h *Hunt) Run(ctx context.Context) (Report, error) {
	r := &hunter{Hunt: h, info: replay.Describe(h.Engine, h.Game), dice: rand.New(rand.NewPCG(h.Seed, 0x4a47)),
		archive: newArchive(h.Reach), seen: sightings{}, confirmed: map[faultKey]bool{}, report: Report{Unconfirmed: []string{}, Obstacles: []string{}}}
	if r.info == nil {
		return Report{}, engine.UnknownGame(h.Game, h.Engine.Games())
	}
	var plans []plan
	for _, recording := range h.From {
		plans = append(plans, plan{from: opening(recording.Start), follow: recording.Lines})
	}
	began := time.Now()
	err := r.round(ctx, plans)
	for err == nil && !r.hung && (h.Steps == 0 || r.report.Steps < h.Steps) && (h.Time == 0 || time.Since(began) < h.Time) {
		err = r.round(ctx, r.plan())
	}
	r.report.States, r.report.Never = r.archive.size(), r.never()
	return r.report, err
}

// plan chooses where a round's sorties start. One in sixteen starts a new game.
func (r *hunter) plan() []plan {
	plans := make([]plan, sortiesPerRound)
	for i := range plans {
		plans[i].seed = r.dice.Uint64()
		if i%16 > 0 {
			plans[i].from = r.archive.choose(r.dice)
		}
		if plans[i].from == nil {
			plans[i].from = opening(replay.Start{Game: r.Game, Seed: r.dice.Uint64N(1_000_000), Level: r.Levels[r.dice.IntN(len(r.Levels))]})
		}
	}
	return plans
}

// runSorties stops at a sortie that hangs. Each such costs seconds, and nothing would keep later ones from the same loop.
func (r *hunter) runSorties(ctx context.Context, plans []plan) (sorties []*sortie) {
	for s := range parallel.Map(slices.Values(plans), func(p plan) *sortie { return r.runSortie(ctx, p) }) {
		sorties = append(sorties, s)
		if slices.ContainsFunc(s.findings, func(f suspect) bool { return f.Cause == replay.OutOfWork }) {
			r.hung, s.obstacle = true, "the game has an endless loop, so the hunt ended there"
			break
		}
	}
	return sorties
}

// appendUnique adds a text to a short list, unless it is empty or there already.
func appendUnique(list []string, text string) []string {
	const most = 10
	if text == "" || len(list) == most || slices.Contains(list, text) {
		return list
	}
	return append(list, text)
}

func (r *hunter) round(ctx context.Context, plans []plan) error {
	var steps int64
	for _, s := range r.runSorties(ctx, plans) {
		if s.err != nil {
			return errors.Join(context.Cause(ctx), s.err)
		}
		steps, r.report.Steps, r.report.Turns = steps+s.steps, r.report.Steps+s.steps, r.report.Turns+s.turns
		for sighting := range s.seen {
			r.seen[sighting] = true
		}
		r.report.Obstacles = appendUnique(r.report.Obstacles, s.obstacle)
		for _, d := range s.discoveries {
			r.archive.add(d)
		}
		for _, f := range s.findings {
			if err := r.confirm(ctx, f); err != nil {
				return err
			}
		}
	}
	if r.OnRound != nil {
		r.OnRound(steps)
	}
	return context.Cause(ctx)
}
