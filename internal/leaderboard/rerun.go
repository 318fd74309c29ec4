package leaderboard

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/replay"
)

const (
	// maxRecordingBytes leaves room for three hours of aiming.
	maxRecordingBytes = 16 << 20
	rerunTimeout      = 30 * time.Second
	// maxTraceTurns bounds what is stored to know a game by.
	maxTraceTurns = 500
	// minDistinctMoves is how many different moves a game needs before nobody else would make the same.
	minDistinctMoves = 4
)

// played is what a rerun on the current build makes of a recording.
type played struct {
	start replay.Start
	replay.Result
	// holds says that it is a finished game, and that a player would see it as it was recorded.
	holds bool
	// moves is a hash of the inputs that change the game, without their ticks, or is 0 if too few of them differ.
	moves int64
	trace trace
}

// rerun plays a recording on a game's rules. Another build than its own may hash the same game differently, and
// may have another first level, so firstLevel names the recording's if that is known.
func (b *Boards) rerun(ctx context.Context, r rules, seq int64, firstLevel string) (*played, error) {
	stored, err := b.store.LoadSeq(ctx, seq)
	if err != nil {
		return nil, err
	}
	e, err := b.builds.Engine(ctx, r.build)
	if err != nil {
		return nil, err
	}
	start, lines, err := stored.Open()
	if err != nil {
		return nil, err
	}
	if start.Level.IsZero() {
		start.Level = levelNamed(firstLevel)
	}
	p, t := &played{start: start}, &tracer{info: r.info}
	ctx, stop := context.WithTimeout(ctx, rerunTimeout)
	defer stop()
	if p.Result, err = replay.RerunLines(ctx, e, &start, lines, replay.Options{OnTurn: t.addTurn}); err != nil && ctx.Err() != nil {
		return nil, err
	}
	same := p.Verdict == replay.Verified || start.Build != r.build && p.Divergence != nil && p.Visible == nil && p.Broken == nil
	p.holds = err == nil && same && (p.Outcome == engine.Won || p.Outcome == engine.Lost)
	p.moves, p.trace, err = t.finish(stored)
	return p, err
}

// cannotRerun reports whether an error is the fault of one recording, and not of the database or the caller.
func cannotRerun(ctx context.Context, err error) bool {
	return ctx.Err() == nil && (errors.Is(err, store.ErrNotFound) || errors.Is(err, store.ErrDamaged) || errors.Is(err, context.DeadlineExceeded))
}

// levelNamed returns what stands for a built-in level. A game with no levels has one without a name.
func levelNamed(name string) field.Value {
	if name == "" {
		return field.Value{}
	}
	return field.StringValue(name)
}

// A tracer works out a game's trace and the hash of its moves, from its turns and its inputs.
type tracer struct {
	info *engine.Info
	// turns has each one's result, and ticks when it began.
	turns [][]byte
	ticks []int64
}

func (t *tracer) addTurn(turn *replay.Turn) {
	if len(t.turns) < maxTraceTurns {
		t.turns = append(t.turns, fmt.Append(nil, turn.Piece, turn.Landed, turn.Popped, turn.Fallen, turn.Score))
		t.ticks = append(t.ticks, turn.Began)
	}
}

// finish reads the inputs. In a game whose turns land nowhere, they are a part of the trace, or two
// games with the same points would be one.
func (t *tracer) finish(stored *store.Stored) (moves int64, tr trace, _ error) {
	_, lines, err := stored.Open()
	if err != nil {
		return 0, nil, err
	}
	var all []byte
	distinct, turn := map[string]bool{}, 0
	for line, err := range lines {
		if err != nil {
			return 0, nil, err
		}
		action := cmp.Or(t.info.Action(line.Input.Action), &engine.Action{})
		if line.Type != replay.InputLine || action.Pose {
			continue
		}
		move := fmt.Sprint(line.Input.Action, line.Input.Args)
		all, distinct[move] = append(all, move...), true
		for turn < len(t.ticks) && t.ticks[turn] < line.Tick {
			turn++
		}
		if turn < len(t.turns) && !t.info.Has(engine.MeasureLanded) {
			t.turns[turn] = fmt.Append(t.turns[turn], line.Input.Action, roundAngles(action, line.Input.Args))
		}
	}
	if len(distinct) >= minDistinctMoves {
		moves = digest(all)
	}
	for _, result := range t.turns {
		tr = binary.BigEndian.AppendUint32(tr, uint32(digest(result)))
	}
	return moves, tr, nil
}

// roundAngles rounds the aims among an action's arguments to about six degrees.
func roundAngles(action *engine.Action, args []int64) []int64 {
	const step = 1000
	args = slices.Clone(args)
	for i := range min(len(args), len(action.Args)) {
		if action.Args[i].Angle {
			args[i] /= step
		}
	}
	return args
}
