package hunt

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/internal/debug/shrink"
	"github.com/tidemark-replay/tidemark/internal/observe"
	"github.com/tidemark-replay/tidemark/replay"
)

// A position that is further from the start than this is not gone on from, since it would take too long to shrink.
const (
	maxDepth = 2000
	maxTick  = 60 * 60 * engine.TicksPerSecond
)

// A plan is where a sortie starts, and either the seed of its steps or the lines to follow.
type plan struct {
	from   *position
	seed   uint64
	follow []replay.Line
}

// A sortie is a few steps from one position.
type sortie struct {
	*hunter
	dice   *rand.Rand
	tap    observe.Tap
	game   *replay.Recorder
	tester *tester
	// at is where it stands. The game's own ticks count from base.
	at       position
	base     int64
	features features
	// noted has the features that it has discovered.
	noted map[feature]bool

	steps, turns int64
	seen         sightings
	discoveries  []discovery
	findings     []suspect
	// refusal is the game's error for a step, and obstacle what the report is to say of that or the like.
	refusal  error
	obstacle string
	err      error
}

// runSortie makes a sortie. It may run on any goroutine.
func (r *hunter) runSortie(ctx context.Context, p plan) *sortie {
	s := &sortie{hunter: r, dice: rand.New(rand.NewPCG(p.seed, 1)), tester: r.newTester(ctx, p.from),
		features: features{archive: &r.archive}, noted: map[feature]bool{}, seen: sightings{}}
	s.at = position{start: p.from.start, earlier: p.from.trail(), depth: p.from.depth, turns: p.from.turns, tick: p.from.tick}
	if s.err = s.resume(ctx, p.from); s.err != nil {
		return s
	}
	s.look()
	if p.follow != nil {
		s.follow(p.follow)
	} else {
		s.wander()
	}
	_, result, err := s.game.Finish()
	if s.err = cmp.Or(context.Cause(ctx), s.tester.err); cmp.Or(s.refusal, err) != nil {
		s.obstacle, s.discoveries = "the game refused a step: "+cmp.Or(s.refusal, err).Error(), nil
	} else {
		s.conclude(ctx, &result)
	}
	// A game that starts over, or panics at once, still counts, so that a hunt of so many steps ends.
	s.steps = max(s.steps, 1)
	return s
}

// resume restores a position, or plays its inputs if the game cannot restore it.
func (s *sortie) resume(ctx context.Context, from *position) (err error) {
	s.tap.Engine = s.tester.observe(s.Engine)
	options := replay.Options{OnEvent: s.features.addEvent, OnTurn: s.onTurn}
	if from.state != nil && !s.replays {
		start := from.start
		start.SavedState, s.base = from.state, from.tick
		if s.game, err = replay.NewRecorder(ctx, &s.tap, start, options); err == nil {
			return nil
		}
	}
	s.base, s.at.turns, s.tester.moment.Turns = 0, 0, 0
	if s.game, err = replay.NewRecorder(ctx, &s.tap, from.start, options); err != nil {
		return err
	}
	s.refusal = errors.Join(s.game.Play(from.script().Lines), s.game.Advance(from.tick))
	s.turns = 0
	s.features.reset()
	return nil
}

func (s *sortie) onTurn(t *replay.Turn) {
	s.turns++
	s.at.turns++
	s.features.addTurn(&t.Turn)
	s.seen.addTurn(&t.Turn)
}

func (s *sortie) canGoOn() bool {
	return s.refusal == nil && s.game.Status().Outcome == "" && s.tester.avoidedAt == 0 && s.at.depth < maxDepth && s.at.tick < maxTick
}

func (s *sortie) follow(lines []replay.Line) {
	for i := 0; i < len(lines) && s.canGoOn(); i++ {
		if line := &lines[i]; line.Type == replay.InputLine || line.Type == replay.EndLine {
			s.wait(line.Tick - s.at.tick)
		}
		if lines[i].Type == replay.InputLine && s.canGoOn() {
			s.input(lines[i].Input)
		}
	}
}

func (s *sortie) wait(ticks int64) {
	if ticks > 0 {
		s.at.tick += ticks
		s.stepped(s.game.Advance(s.at.tick - s.base))
	}
}

func (s *sortie) input(in engine.Input) {
	s.at.inputs, s.at.depth = append(s.at.inputs, replay.Line{Type: replay.InputLine, Tick: s.at.tick, Input: in}), s.at.depth+1
	s.stepped(s.game.Input(in))
}

func (s *sortie) stepped(err error) {
	s.steps++
	s.refusal = err
	if s.canGoOn() {
		s.look()
	}
}

// look reads the state, and makes a discovery of each feature that is new. Now and then it offers the position for a known one.
func (s *sortie) look() {
	const offerOneIn = 24
	f := &s.features
	f.numbers = f.numbers[:0]
	defer func() { f.list = f.list[:0] }()
	// A state that cannot be read shows again when the game is finished.
	encoded, _ := s.tap.State(false)
	state, err := field.Decode(encoded)
	if err != nil {
		return
	}
	f.addValue(stateID, state)
	offered := s.dice.IntN(offerOneIn * max(len(f.list), 1))
	var here *position
	for i, feature := range f.list {
		if s.noted[feature] || i != offered && s.archive.has(feature) {
			continue
		}
		if here == nil {
			here = new(s.at)
			here.inputs, here.danger = slices.Clip(here.inputs), s.game.Status().Danger
			here.state, _ = s.tap.State(true)
		}
		s.noted[feature], s.discoveries = true, append(s.discoveries, discovery{feature, here})
	}
}

// conclude notes the sortie's findings. Nothing is kept of one that broke, since its positions may be past the fault.
func (s *sortie) conclude(ctx context.Context, result *replay.Result) {
	s.seen.addEnd(s.info.LevelName(s.at.start.Level), result.Outcome)
	note := func(f *replay.Finding, c *Condition) {
		if f != nil && !s.isKnown(f) {
			s.findings = append(s.findings, suspect{f, s.at.script(), c})
		}
	}
	if s.tester.avoidedAt == 0 {
		note(result.Broken, nil)
	}
	for _, c := range slices.Concat(s.Reach, s.Avoid) {
		note(s.tester.reached[c], c)
		s.seen.addCondition(c, s.tester)
	}
	// The other build plays from the start, since it may not take this one's states. That is slow, so most sorties go without.
	const compareOneIn = 8
	if s.Against != nil && result.Broken == nil && (s.discoveries != nil || s.dice.IntN(compareOneIn) == 0) {
		script := s.at.script()
		if other, err := replay.Rerun(ctx, s.Against, script, replay.Options{SkipInvariants: true}); err != nil {
			s.obstacle = "some games were not compared, since the other build refuses them: " + err.Error()
		} else if other.Broken != nil {
			s.obstacle = "some games were not compared, since on the other build " + other.Broken.What
		} else {
			note(shrink.Disagrees(ctx, script, s.Against, s.Engine), nil)
		}
	}
	if result.Broken != nil {
		s.discoveries = nil
	}
}
