package replay

import (
	"context"
	"iter"

	"github.com/tidemark-replay/tidemark/engine"
)

// Options adjust a rerun. The zero value checks everything and reports only the
// result.
type Options struct {
	// StandIn says that the engine is not the recording's own build, so the
	// verdict can be no better than unchecked. [Builds.For] tells.
	StandIn bool
	// SkipInvariants saves their cost where only the turns matter.
	SkipInvariants bool
	// Marks and Board ask for those parts of each turn.
	Marks, Board bool
	// OnTurn is given each turn as it settles. The turn and its slices are
	// valid only during the call.
	OnTurn func(*Turn)
	// OnEvent is given each event.
	OnEvent func(engine.Event)
	// OnRestore is given the status at tick 0, if the game begins from a saved state.
	OnRestore func(engine.Status)
}

// Rerun plays a recording's inputs on an engine and checks its other lines.
//
// It returns a [*LineError] if the engine refuses the game, the level, the saved state or an
// input, and the context's cause if that ends. A panic is no error, but a finding.
func Rerun(ctx context.Context, e Engine, recording *Recording, options Options) (Result, error) {
	return RerunLines(ctx, e, &recording.Start, func(yield func(*Line, error) bool) {
		for i := range recording.Lines {
			if !yield(&recording.Lines[i], nil) {
				return
			}
		}
	}, options)
}

// RerunLines is [Rerun] for a stream of lines, such as [Reader.Lines] gives. It
// returns the stream's error, if there is one. It may read some hundreds of lines
// ahead of the turns and events that it has reported.
func RerunLines(ctx context.Context, e Engine, start *Start, lines iter.Seq2[*Line, error], options Options) (Result, error) {
	r := &rerun{script: start.Build == ""}
	r.onTurn, r.claims.wording = r.claims.turn, wording{Describe(e, start.Game)}
	stopped := r.start(ctx, e, start, options)
	if r.machine != nil {
		defer r.machine.Close()
	}
	for line, err := range r.planned(lines) {
		// After a panic the lines are still read, so that a bad one is refused.
		if stopped != nil && !isPanic(stopped) {
			break
		}
		if err != nil {
			return Result{}, err
		}
		if stopped == nil {
			stopped = r.apply(line)
		}
	}
	if stopped == nil {
		stopped = r.finish()
	}
	if stopped != nil && (r.broken == nil || !isPanic(stopped)) {
		return Result{}, stopped
	}
	if stopped != nil {
		r.final.Claim.Outcome = engine.Crashed
	}
	return r.verdict(), nil
}

type rerun struct {
	game
	claims claimChecker
	script bool
	// endLine is the recording's, and lastTick the latest of any line before.
	endLine  *Line
	lastTick int64
	final    Line // the rerun's own end line
}

// apply handles one line. Only inputs and the end move the game on: the tick of
// a turn line is a claim like its other fields.
func (r *rerun) apply(line *Line) error {
	r.script = r.script || line.N == 0
	switch line.Type {
	case InputLine:
		return r.applyInput(line)
	case EndLine:
		end := *line
		r.endLine = &end
		return r.advance(line.Tick)
	case TurnLine:
		if !r.script {
			r.claims.claim(line)
		}
	case ExpectLine:
		r.claims.expect(line)
	case ReportLine, ErrorLine, PerfLine, EventLine, IdentifyLine, StepsLine, LevelLine:
		if r.endLine == nil {
			r.lastTick = max(r.lastTick, line.Tick)
		}
	}
	return nil
}

func (r *rerun) applyInput(line *Line) error {
	if err := r.advance(line.Tick); err != nil {
		return err
	}
	if !r.script {
		r.claims.requireAllClaimed()
	}
	if !r.over() {
		return r.input(line.Input, line.Source)
	}
	if !r.script && line.Tick > r.status.Tick {
		r.claims.playedOn(r.status)
	}
	return r.refusal(r.info.CheckInput(line.Input), line.Source)
}

// finish runs on to where the recording stops, and checks its end.
func (r *rerun) finish() (err error) {
	// No shot takes this long, but a faulty one must not hold the rerun for ever.
	const maxSettleTicks = 10 * 60 * engine.TicksPerSecond
	switch settleBy := r.status.Tick + maxSettleTicks; {
	case r.endLine != nil:
	case r.script:
		err = r.advanceWhile(settleBy, func() bool { return r.status.Busy })
	default:
		if err = r.advanceWhile(r.claims.lastClaimTick+maxSettleTicks, func() bool {
			return r.claims.waiting() && (r.status.Busy || r.status.Tick < r.claims.lastClaimTick)
		}); err == nil {
			err = r.advance(r.lastTick)
		}
	}
	if err != nil {
		return err
	}
	if r.final, err = r.end(); err != nil {
		return err
	}
	if r.endLine != nil && !r.over() {
		if claimed := r.endLine.Claim.Outcome; claimed == engine.Quit || claimed == engine.Crashed {
			r.final.Claim.Outcome = claimed
		}
	}
	if r.script {
		r.claims.finishScript(&r.final)
	} else {
		r.claims.finish(r.endLine, &r.final)
	}
	return nil
}

func (r *rerun) verdict() Result {
	result := r.result(&r.final)
	result.Divergence, result.Visible = r.claims.first, r.claims.visible
	switch {
	case result.Verdict == Broken:
	case r.script && result.Divergence != nil:
		result.Verdict = Diverged
	case r.script || r.options.StandIn:
		result.Verdict = Unchecked
	case result.Divergence != nil:
		result.Verdict = Diverged
	default:
		result.Verdict = Verified
	}
	return result
}
