// Package bot owns the players that are not people. A bot uses only a player's
// inputs, at a human rate, and knows no game: it chooses among the moves that
// the engine offers.
package bot

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/replay"
)

// DefaultLimitTicks is when a bot quits a game that has not ended: after ten
// minutes of play.
const DefaultLimitTicks = 10 * 60 * engine.TicksPerSecond

// Bot is a way of playing.
type Bot struct {
	Name string
	// A bot waits from minWaitTicks to maxWaitTicks before each move.
	minWaitTicks, maxWaitTicks int64
	// A random bot aims or moves at random; the others take the best move.
	random bool
	// aimError is the standard deviation of its aim, in the unit of angles.
	aimError int64
}

// The bots.
var (
	// Random fires once a second at any angle. In a game with no aim it takes
	// any move.
	Random = Bot{Name: "random", minWaitTicks: second, maxWaitTicks: second, random: true}
	// Greedy takes the engine's best move once a second.
	Greedy = Bot{Name: "greedy", minWaitTicks: second, maxWaitTicks: second}
	// Casual is Greedy with a move every 1 to 1.5 s and an error of 0.03 rad.
	Casual = Bot{Name: "casual", minWaitTicks: second, maxWaitTicks: second * 3 / 2, aimError: 300}
)

const second = engine.TicksPerSecond

// Names lists the bots.
func Names() []string { return []string{Random.Name, Greedy.Name, Casual.Name} }

// Named returns the bot of that name.
func Named(name string) (Bot, error) {
	for _, b := range []Bot{Random, Greedy, Casual} {
		if strings.EqualFold(b.Name, strings.TrimSpace(name)) {
			return b, nil
		}
	}
	return Bot{}, fmt.Errorf("there is no bot %q; there are %s", name, strings.Join(Names(), ", "))
}

// Options adjust a bot's game.
type Options struct {
	replay.Options
	// LimitTicks replaces [DefaultLimitTicks] if it is not 0.
	LimitTicks int64
}

// Play plays the game that start describes, to its end or to the limit. It fills
// in the start line's bot, and its id and player if they are empty. All of these
// come from the start line alone, so the same call gives the same recording.
func (b Bot) Play(ctx context.Context, e replay.Engine, start replay.Start, options Options) (*replay.Recording, replay.Result, error) {
	limit := options.LimitTicks
	if limit == 0 {
		limit = DefaultLimitTicks
	}
	b.fillStart(&start, limit)
	recorder, err := replay.NewRecorder(ctx, e, start, options.Options)
	if err != nil {
		return nil, replay.Result{}, err
	}
	// The second seed word keeps the bot's random numbers apart from the game's.
	p := player{Bot: b, info: replay.Describe(e, start.Game), rng: rand.New(rand.NewPCG(start.Seed, 0xb07))}
	playErr := p.play(recorder, limit)
	recording, result, err := recorder.Finish()
	if errors.Is(playErr, errors.ErrUnsupported) {
		playErr = fmt.Errorf("%s offers no moves for the %s bot to choose from: %w", start.Game, b.Name, playErr)
	}
	if playErr != nil {
		return nil, replay.Result{}, playErr
	}
	return recording, result, err
}

func (b Bot) fillStart(start *replay.Start, limit int64) {
	start.Bot, start.Raw = b.Name, ""
	name := func(text []byte) string {
		sum := sha256.Sum256(text)
		return hex.EncodeToString(sum[:16])
	}
	if start.Player == "" {
		start.Player = name(fmt.Appendf(nil, "%s %d", b.Name, start.Seed))
	}
	if start.ID == "" {
		start.ID = name(fmt.Append(start.AppendJSON(nil), limit))
	}
}

// player is a bot in one game.
type player struct {
	Bot
	info *engine.Info
	rng  *rand.Rand
}

func (p *player) play(recorder *replay.Recorder, limit int64) error {
	for next := p.wait(); ; {
		if err := recorder.Advance(min(next, limit)); err != nil || next >= limit || recorder.Status().Outcome != "" {
			return err
		}
		inputs, err := p.choose(recorder)
		if err != nil {
			return err
		}
		for _, in := range inputs {
			if err := recorder.Input(in); err != nil {
				return err
			}
		}
		if len(inputs) == 0 {
			next += engine.TicksPerFrame
		} else {
			next += p.wait()
		}
	}
}

func (p *player) wait() int64 { return p.minWaitTicks + p.rng.Int64N(p.maxWaitTicks-p.minWaitTicks+1) }

// choose returns the inputs of the next move, or none if there is none just now.
func (p *player) choose(recorder *replay.Recorder) ([]engine.Input, error) {
	if shot := p.aimedAction(); p.random && shot != nil {
		if recorder.Status().Busy {
			return nil, nil
		}
		arg := shot.Args[0]
		return []engine.Input{{Action: shot.Name, Args: []int64{arg.Min + p.rng.Int64N(max(arg.Max-arg.Min+1, 1))}}}, nil
	}
	moves, err := recorder.Moves()
	if err != nil || len(moves) == 0 {
		return nil, err
	}
	if p.random {
		return moves[p.rng.IntN(len(moves))].Inputs, nil
	}
	inputs := slices.Clone(engine.BestMove(moves).Inputs)
	for i, in := range inputs {
		if action := p.info.Action(in.Action); action != nil && isAimed(action) && len(in.Args) == 1 {
			inputs[i].Args = []int64{in.Args[0] + p.aimNoise()}
		}
	}
	return inputs, nil
}

func isAimed(a *engine.Action) bool { return !a.Pose && len(a.Args) == 1 && a.Args[0].Angle }

func (p *player) aimedAction() *engine.Action {
	for i := range p.info.Actions {
		if isAimed(&p.info.Actions[i]) {
			return &p.info.Actions[i]
		}
	}
	return nil
}

// aimNoise returns a random error of aim. The sum of twelve uniform draws is nearly
// normal and needs no floats, so a bot plays the same on every processor.
func (p *player) aimNoise() (sum int64) {
	if p.aimError == 0 {
		return 0
	}
	for range 12 {
		sum += p.rng.Int64N(p.aimError+1) - p.aimError/2
	}
	return sum
}

// Starts yields the start lines of so many games. Each after the first has the next seed.
func Starts(first replay.Start, games int) iter.Seq[replay.Start] {
	return func(yield func(replay.Start) bool) {
		for start, i := first, 0; i < games && yield(start); i++ {
			start.Seed++
		}
	}
}
