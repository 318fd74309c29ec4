package viewer

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/replay"
)

// run is a recording's rerun on one build.
type run struct {
	build, title string
	engine       replay.Engine
	info         *engine.Info
	timeout      time.Duration

	result replay.Result
	// savedScore is that of the saved state from which the game began, or else 0.
	savedScore int64
	turns      []turn
	events     []engine.Event
	// newRows are the ticks at which a new row came.
	newRows []int64
	// stopReason says why the rerun stopped short. The turns before that are kept.
	stopReason string
	// frame is the one that the server draws, or nil.
	frame *replay.Frame
	// folder is where a fenced frame loads the build's files, if it has any to load.
	folder string
}

// rerun plays a recording on a build. A build that cannot finish it is no error,
// since the page has more to show than the rerun.
func (s *Section) rerun(ctx context.Context, recording *replay.Recording, build, title string) (*run, error) {
	e, err := s.builds.Engine(ctx, build)
	if err != nil {
		return nil, err
	}
	r := &run{build: build, title: title, engine: e, info: replay.Describe(e, recording.Start.Game), timeout: s.timeout}
	ctx, cancel := r.withTimeout(ctx)
	defer cancel()
	r.result, err = replay.Rerun(ctx, e, recording, replay.Options{
		StandIn: build != recording.Start.Build, Marks: true, OnTurn: r.addTurn, OnEvent: r.addEvent,
		OnRestore: func(status engine.Status) { r.savedScore = status.Score },
	})
	if err != nil {
		r.stopReason = ui.Sentence(err.Error())
		r.result = replay.Result{Verdict: replay.Unchecked, Turns: len(r.turns)}
		if last := r.turn(len(r.turns)); last != nil {
			r.result.Tick, r.result.Score = last.Tick, last.Score
		}
	}
	r.separateTurns(ctx, recording)
	return r, nil
}

func (r *run) withTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, r.timeout, fmt.Errorf("the build was stopped after %v; it may be in an endless loop", r.timeout))
}

func (r *run) addEvent(event engine.Event) {
	// A stored build is untrusted, and could emit events without end.
	if len(r.events) >= replay.MaxLines {
		return
	}
	r.events = append(r.events, event)
	if event.Type == engine.EventTide {
		r.newRows = append(r.newRows, event.Tick)
	}
}

func (r *run) addTurn(given *replay.Turn) {
	t := turn{Turn: *given}
	t.Landed, t.Facts, t.Marks = slices.Clone(t.Landed), slices.Clone(t.Facts), slices.Clone(t.Marks)
	t.previewTick = previewTickOf(&t, r.events)
	if before := r.turn(len(r.turns)); before != nil {
		t.points = t.Score - before.Score
	} else {
		t.points = t.Score - r.savedScore
	}
	r.turns = append(r.turns, t)
}

// hasDanger reports whether the game says how near it is to being lost.
func (r *run) hasDanger() bool { return r.result.PeakDanger > 0 || ui.HasDanger(r.info) }

// panicked reports whether the engine's panic ended the rerun. A page also ends its
// game as crashed when an invariant fails, but then the rerun reaches that end.
func (r *run) panicked(lastTick int64) bool {
	broken := r.result.Broken
	return broken != nil && r.result.Outcome == engine.Crashed && (broken.Kind == replay.EnginePanic || r.result.Tick < lastTick)
}

// seek returns the frame at a tick, or nil if the build gives none.
func (r *run) seek(ctx context.Context, recording *replay.Recording, tick int64) *replay.Frame {
	if r.stopReason != "" && len(r.turns) == 0 {
		return nil
	}
	ctx, cancel := r.withTimeout(ctx)
	defer cancel()
	frame, err := replay.Seek(ctx, r.engine, recording, min(tick, r.result.Tick))
	// The input that panics may come at the last tick reached.
	if _, panicked := errors.AsType[*engine.PanicError](err); panicked && r.result.Tick > 0 {
		frame, err = replay.Seek(ctx, r.engine, recording, min(tick, r.result.Tick-1))
	}
	if err != nil {
		return nil
	}
	return &frame
}

// asRecording returns the game as this build plays it, with the same inputs.
func (r *run) asRecording(recording *replay.Recording) *replay.Recording {
	if r.result.Verdict == replay.Verified {
		return recording
	}
	again := &replay.Recording{Start: recording.Start}
	again.Start.Build = r.build
	add := func(line replay.Line) {
		line.N = len(again.Lines) + 1
		again.Lines = append(again.Lines, line)
	}
	turns := r.turns
	for _, line := range recording.Lines {
		if line.Type != replay.InputLine || line.Tick > r.result.Tick {
			continue
		}
		for ; len(turns) > 0 && turns[0].Tick <= line.Tick; turns = turns[1:] {
			add(turns[0].Line())
		}
		add(line)
	}
	for i := range turns {
		add(turns[i].Line())
	}
	return again
}
