package explore

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/tidemark-replay/tidemark/internal/analytics"
	"github.com/tidemark-replay/tidemark/internal/expression"
	"github.com/tidemark-replay/tidemark/internal/store"
)

// Funnel says how many players or games met each of some conditions, in order.
type Funnel struct {
	// SampleShare is the share of all players or games that were followed, and that the counts are of.
	SampleShare float64 `json:"sample_share"`
	Steps       []Step  `json:"steps"`
}

// Step is one step of a funnel.
type Step struct {
	Condition string `json:"condition"`
	// Reached lists the moments at which it was met.
	Reached Tally `json:"reached"`
	// Dropped are those who met the step before and not this one, and Unknown those for whom that
	// is not certain. Both list their last games.
	Dropped Tally `json:"dropped"`
	Unknown Tally `json:"unknown"`
	// OfFirst is the share who reached it of those who met the first step, and OfPrevious of those
	// who met the step before. Both leave out those who are unknown by then.
	OfFirst    analytics.Estimate `json:"of_first"`
	OfPrevious analytics.Estimate `json:"of_previous"`
}

// funnel gathers a [Funnel], from the oldest game on.
type funnel struct {
	plan *plan
	// walkers has each player or game that has met the first step.
	walkers playerSample[*walker]
}

// A walker is a player or a game on its way through a funnel.
type walker struct {
	player int64
	// reached has the moment at which it met each step so far.
	reached []*Row
	last    *Row
	// unsure says that it may have met the next step.
	unsure bool
}

// hits is where one game meets one step.
type hits struct {
	moments []moment
	unknown *expression.Unknown
}

func newFunnel(p *plan) *funnel { return &funnel{p, newPlayerSample[*walker](followedPlayers)} }

func (f *funnel) gather(ctx context.Context, run *Run) error {
	return run.scan(ctx, run.explorer.Store.Summaries, func(r *reader) (func() error, error) {
		g := r.game
		steps, err := f.read(r)
		return func() error {
			f.add(g, steps, &run.gaps)
			return nil
		}, err
	})
}

// read tests the steps that are about the same kind of moment together, so a game is rerun once at most.
func (f *funnel) read(r *reader) ([]hits, error) {
	found := make([]hits, len(f.plan.steps))
	for _, subject := range []Unit{Games, Events, Turns} {
		var indexes []int
		for i, step := range f.plan.steps {
			if subjectOf(step) == subject {
				indexes = append(indexes, i)
			}
		}
		withState := subject == Turns && slices.ContainsFunc(f.plan.steps, r.needsRerun)
		if err := r.each(subject, withState, func() (bool, error) {
			for _, i := range indexes {
				holds, unknown, err := r.test(f.plan.steps[i])
				if err != nil {
					return false, err
				} else if holds {
					found[i].moments = append(found[i].moments, r.at)
				}
				found[i].unknown = cmp.Or(found[i].unknown, unknown)
			}
			return indexes != nil, nil
		}); err != nil {
			return nil, err
		}
	}
	return found, nil
}

// compareMoments orders a game's turns and events by tick, with the turns of one tick first.
func (g *game) compareMoments(a, b moment) int {
	rank := func(m moment) int { return slices.Index([]Unit{Turns, Games, Events}, m.of) }
	return cmp.Or(cmp.Compare(g.row(a).Tick, g.row(b).Tick), cmp.Compare(rank(a), rank(b)), cmp.Compare(a.index, b.index))
}

func (f *funnel) add(g *game, steps []hits, gaps *gaps) {
	player := analytics.PlayerHash(g.Summary)
	key := player
	if f.plan.Count == Games {
		key = analytics.PlayerHash(&store.Summary{ID: g.ID})
	}
	if !f.walkers.wants(key) {
		return
	}
	w := cmp.Or(f.walkers.values[key], &walker{player: player})
	f.walk(w, g, steps)
	if next := len(w.reached); next < len(steps) && steps[next].unknown != nil {
		w.unsure = true
		gaps.add(StepParam+" "+strconv.Itoa(next+1), steps[next].unknown, g.Build)
	}
	if w.reached != nil {
		w.last = new(g.row(wholeGame))
		f.walkers.put(key, w)
	}
}

// walk takes a walker through as many steps as one game meets in order. A step may be met at the
// same moment as the one before, unless it is the same condition.
func (f *funnel) walk(w *walker, g *game, steps []hits) {
	latest := wholeGame
	for first, i := len(w.reached), len(w.reached); i < len(steps); i++ {
		repeated := i > first && f.plan.Steps[i] == f.plan.Steps[i-1]
		next := slices.IndexFunc(steps[i].moments, func(at moment) bool {
			if at == wholeGame || latest == wholeGame {
				return !repeated
			}
			order := g.compareMoments(at, latest)
			return order > 0 || order == 0 && !repeated
		})
		if next < 0 {
			return
		}
		at := steps[i].moments[next]
		if at != wholeGame {
			latest = at
		}
		w.reached, w.unsure = append(w.reached, new(g.row(at))), false
	}
}

func (f *funnel) report(a *Answer) {
	a.Funnel = &Funnel{SampleShare: f.walkers.share()}
	for i, condition := range f.plan.Steps {
		var reached, dropped, unknown []*Row
		var ofFirst, ofPrevious analytics.Sample
		for _, w := range f.walkers.values {
			switch met := len(w.reached); {
			case met > i:
				reached = append(reached, w.reached[i])
				ofFirst.Add(w.player, 1, 1)
				ofPrevious.Add(w.player, 1, 1)
			case met == i && w.unsure:
				unknown = append(unknown, w.last)
			case met == i:
				dropped = append(dropped, w.last)
				ofFirst.Add(w.player, 0, 1)
				ofPrevious.Add(w.player, 0, 1)
			case !w.unsure:
				ofFirst.Add(w.player, 0, 1)
			}
		}
		tally := func(what string, rows []*Row) Tally {
			return a.tally(what+"-"+strconv.Itoa(i+1), int64(len(rows)), newestRows(rows))
		}
		a.Funnel.Steps = append(a.Funnel.Steps, Step{condition, tally("reached", reached), tally("dropped", dropped), tally("unknown", unknown),
			ofFirst.Share(), ofPrevious.Share()})
	}
}
