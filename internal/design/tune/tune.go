// Package tune owns the search for the value of a level's field at which a bot wins a given
// share of its games, or lasts a given time.
package tune

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/internal/analytics"
	"github.com/tidemark-replay/tidemark/internal/design/bot"
	"github.com/tidemark-replay/tidemark/internal/parallel"
	"github.com/tidemark-replay/tidemark/replay"
)

const (
	// tolerance is how near the check must come to the goal: 5 points of a win rate, or 5% of a length.
	tolerance = 0.05
	// DefaultGames leaves the answer's win rate a standard error of about 1 point, and the check's too.
	DefaultGames = 5000
	// MaxLength is the longest goal.
	MaxLength = time.Hour
	// MinGames is the fewest with which a search is made.
	MinGames = 200
	// scoutGames is the size of a probe while the goal has yet to be bracketed.
	scoutGames = 40
)

// Plan is what to tune, and to what.
type Plan struct {
	Game  string
	Level field.Value
	// Field is the path of a number, as in "tide.first".
	Field string
	Bot   bot.Bot
	// The goal is a WinRate from 0 to 1, or if LengthTicks is not 0, that median length.
	WinRate     float64
	LengthTicks int64
	// Seed is the first game's. No two games have the same.
	Seed uint64
	// Games is about how many are played once the goal is bracketed, the check's among them.
	Games int
	// Budget, if it is not 0, cuts Games to what fits in that time.
	Budget time.Duration
	// OnGame, if set, is called after each game.
	OnGame func()
}

// Probe is the games played at one value.
type Probe struct {
	Value float64 `json:"value"`
	Games int     `json:"games"`
	// Share is that of the games which were won, or which lasted the goal's length, with its 95% interval.
	Share float64 `json:"share"`
	analytics.Interval
	// MedianSeconds is set for the check of a length.
	MedianSeconds float64 `json:"median_seconds,omitempty"`

	successes int
}

func (p *Probe) add(successes, games int) {
	p.successes, p.Games = p.successes+successes, p.Games+games
	p.Share, p.Interval = float64(p.successes)/float64(p.Games), analytics.ShareInterval(p.successes, p.Games)
}

// Result is what a search found.
type Result struct {
	// Field is the path as the game spells it, and From its value in the given level.
	Field string  `json:"field"`
	From  float64 `json:"from"`
	// Curve has the search's probes, in order of value. Those within 2% of each other are taken as one.
	Curve []Probe `json:"curve"`
	// Check is of the nearest value, on seeds that the search did not use. Level has that value.
	Check Probe       `json:"check"`
	Level field.Value `json:"level"`
	// Miss is a clause that says why the goal is out of reach, or is empty if it was reached.
	Miss string `json:"miss,omitempty"`
}

// PlanError says what is wrong with a plan.
type PlanError string

func (e PlanError) Error() string { return string(e) }

type search struct {
	Plan
	*knob
	engine replay.Engine
	// goal is the share of successes to find. A median length is the one that half of the games reach.
	goal   float64
	probes map[float64]*Probe
	played int
}

// Run searches on every core. Without a budget, the result depends only on the plan. Its error is a [PlanError]
// if the plan is at fault, and [errors.ErrUnsupported] if the game offers the bot no moves.
func Run(ctx context.Context, e replay.Engine, plan Plan) (*Result, error) {
	info := replay.Describe(e, plan.Game)
	switch {
	case plan.LengthTicks == 0 && info.EndlessOn(plan.Level):
		return nil, PlanError("this level of " + info.Title + " cannot be won, so its goal must be a length")
	case plan.LengthTicks == 0 && !(plan.WinRate >= 0 && plan.WinRate <= 1):
		return nil, PlanError("a win rate is from 0 to 1, as in 0.6")
	}
	k, err := newKnob(ctx, e, info, plan.Level, plan.Field)
	if err != nil {
		return nil, err
	}
	s := &search{Plan: plan, knob: k, engine: e, goal: plan.WinRate, probes: map[float64]*Probe{}}
	if plan.LengthTicks > 0 {
		s.goal = 0.5
	}
	began := time.Now()
	window, err := s.bracket(ctx)
	if err != nil {
		return nil, err
	}
	if spent := time.Since(began); s.Budget > 0 {
		// Games near the goal may take longer than the scouts' did.
		const margin = 0.7
		s.Games = min(s.Games, max(int(margin*float64(s.played)*float64(s.Budget-spent)/float64(spent)), MinGames))
	}
	if window == nil {
		return s.check(ctx, s.nearest(), s.Games/10, "no value "+s.span()+" comes near it")
	}
	value, err := s.refine(ctx, window)
	if err != nil {
		return nil, err
	}
	miss := "the check on fresh seeds missed it, so the field's effect is too weak or too uneven to rely on"
	if s.whole {
		miss = "the field takes whole numbers, and the goal lies between two of them"
	}
	return s.check(ctx, value, s.Games*2/5, miss)
}

// bracket tries values ever further above and below the level's own, until two neighbours lie either side of
// the goal. It returns the range from the value before those to the one after, or nil if there are none.
func (s *search) bracket(ctx context.Context) (window *[2]float64, err error) {
	ladders := [2][]float64{s.above, s.below}
	first, err := s.probe(ctx, s.own, scoutGames)
	for step := 1; step < max(len(ladders[0]), len(ladders[1])) && err == nil; step++ {
		for way, ladder := range ladders {
			if step >= len(ladder) {
				continue
			}
			p, err := s.probe(ctx, ladder[step], scoutGames)
			if err != nil {
				return nil, err
			} else if (p.Share-s.goal)*(first.Share-s.goal) > 0 || p.Share == first.Share {
				continue
			}
			// So few games may put a value on the wrong side, and the range allows for that.
			behind, beyond := ladders[1-way][min(1, len(ladders[1-way])-1)], ladder[min(step+1, len(ladder)-1)]
			if step > 1 {
				behind = ladder[step-2]
			}
			_, errBehind := s.probe(ctx, behind, scoutGames)
			_, errBeyond := s.probe(ctx, beyond, scoutGames)
			return &[2]float64{min(behind, beyond), max(behind, beyond)}, cmp.Or(errBehind, errBeyond)
		}
	}
	return nil, err
}

// refinements has the hundredths of the games that each round takes. They leave two fifths for the check.
var refinements = []int{1, 1, 1, 2, 2, 4, 6, 10, 14, 19}

// refine plays ever more games at the value where the curve so far crosses the goal, and returns the last such value.
func (s *search) refine(ctx context.Context, window *[2]float64) (float64, error) {
	estimate := func() float64 {
		inside := slices.DeleteFunc(s.curve(), func(p Probe) bool { return p.Value < window[0] || p.Value > window[1] })
		return s.round(crossing(inside, s.goal))
	}
	for _, hundredths := range refinements {
		if _, err := s.probe(ctx, estimate(), max(s.Games*hundredths/100, 10)); err != nil {
			return 0, err
		}
	}
	return estimate(), nil
}

func (s *search) curve() (probes []Probe) {
	for _, p := range s.probes {
		probes = append(probes, *p)
	}
	slices.SortFunc(probes, func(a, b Probe) int { return cmp.Compare(a.Value, b.Value) })
	return probes
}

func (s *search) pooled() (pools []Probe) {
	const reach = 0.02
	var first float64
	for _, p := range s.curve() {
		if n := len(pools) - 1; n >= 0 && p.Value-first < reach*math.Abs(first) {
			pool := &pools[n]
			pool.add(p.successes, p.Games)
			pool.Value = s.round(pool.Value + (p.Value-pool.Value)*float64(p.Games)/float64(pool.Games))
		} else {
			pools, first = append(pools, p), p.Value
		}
	}
	return pools
}

// nearest returns the value tried whose share is nearest the goal. Of several, it is the least change.
func (s *search) nearest() float64 {
	return slices.MinFunc(s.curve(), func(a, b Probe) int {
		return cmp.Or(cmp.Compare(math.Abs(a.Share-s.goal), math.Abs(b.Share-s.goal)), cmp.Compare(math.Abs(a.Value-s.own), math.Abs(b.Value-s.own)))
	}).Value
}

func (s *search) span() string {
	curve := s.curve()
	return "from " + Format(curve[0].Value) + " to " + Format(curve[len(curve)-1].Value)
}

func (s *search) probe(ctx context.Context, value float64, games int) (*Probe, error) {
	results, err := s.play(ctx, value, games, s.LengthTicks)
	if err != nil {
		return nil, err
	}
	if s.probes[value] == nil {
		s.probes[value] = &Probe{Value: value}
	}
	s.probes[value].add(s.successes(results), games)
	return s.probes[value], nil
}

// check plays a value on fresh seeds. The result has the given miss if they do not bear it out.
func (s *search) check(ctx context.Context, value float64, games int, miss string) (*Result, error) {
	games = max(games, MinGames/2)
	results, err := s.play(ctx, value, games, min(2*s.LengthTicks, replay.MaxTick))
	if err != nil {
		return nil, err
	}
	r := &Result{Field: s.path, From: s.own, Curve: s.pooled(), Check: Probe{Value: value}, Level: s.with(value)}
	r.Check.add(s.successes(results), games)
	// The small term keeps a share that is exactly 5 points off from missing by a float's rounding.
	reached := math.Abs(r.Check.Share-s.goal) <= tolerance+1e-9
	if s.LengthTicks > 0 {
		slices.SortFunc(results, func(a, b replay.Result) int { return cmp.Compare(a.Tick, b.Tick) })
		median := float64(results[games/2].Tick)
		r.Check.MedianSeconds = math.Round(median/engine.TicksPerSecond*10) / 10
		reached = reached || math.Abs(median/float64(s.LengthTicks)-1) <= tolerance
	}
	if !reached && r.Check.Low <= s.goal && s.goal <= r.Check.High {
		r.Miss = "there were too few games to tell whether the nearest value reaches it"
	} else if !reached {
		r.Miss = miss
	}
	return r, nil
}

func (s *search) successes(results []replay.Result) (n int) {
	for i := range results {
		if s.LengthTicks == 0 && results[i].Outcome == engine.Won || s.LengthTicks > 0 && results[i].Tick >= s.LengthTicks {
			n++
		}
	}
	return n
}

// play takes the next seeds.
func (s *search) play(ctx context.Context, value float64, games int, limitTicks int64) ([]replay.Result, error) {
	start := replay.Start{Game: s.Game, Level: s.with(value), Seed: s.Seed + uint64(s.played)}
	s.played += games
	results, err := playGames(ctx, s.engine, s.Bot, start, games, limitTicks, s.OnGame)
	if refused, ok := errors.AsType[*replay.LineError](err); ok {
		return nil, PlanError("the game refuses " + s.path + " = " + Format(value) + ", though it takes values either side: " + refused.Cause.Error())
	}
	return results, err
}

// playGames plays a run of seeds on every core, without invariants.
func playGames(ctx context.Context, e replay.Engine, b bot.Bot, first replay.Start, games int, limitTicks int64, onGame func()) ([]replay.Result, error) {
	type game struct {
		result replay.Result
		err    error
	}
	var results []replay.Result
	for g := range parallel.Map(bot.Starts(first, games), func(start replay.Start) (g game) {
		_, g.result, g.err = b.Play(ctx, e, start, bot.Options{LimitTicks: limitTicks, Options: replay.Options{SkipInvariants: true}})
		return g
	}) {
		if g.err != nil {
			return nil, g.err
		}
		results = append(results, g.result)
		if onGame != nil {
			onGame()
		}
	}
	return results, nil
}
