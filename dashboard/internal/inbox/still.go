package inbox

import (
	"context"
	"slices"
	"time"

	"github.com/tidemark-replay/tidemark/dashboard/internal/scenesvg"
	"github.com/tidemark-replay/tidemark/engine"
	pagegame "github.com/tidemark-replay/tidemark/internal/page"
	"github.com/tidemark-replay/tidemark/internal/problem"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/replay"
)

// A page leaves out its still picture rather than wait for a very long game.
const (
	maxStillLines = 20_000
	maxStillTime  = time.Second
)

// A still is the rerun's frame at the moment of an example.
type still struct {
	scene *engine.Scene
	scenesvg.Options
}

// describe returns a recording's game as its build describes it, or nil.
func (p *Pages) describe(ctx context.Context, recording *store.Summary) *engine.Info {
	if _, err := p.store.PageManifest(ctx, recording.Build); err == nil {
		return new(pagegame.Info(recording.Game))
	}
	build, _, err := p.builds.For(ctx, &replay.Start{Build: recording.Build})
	if err != nil {
		return nil
	}
	return replay.Describe(build, recording.Game)
}

// stillOf returns nil if the frame cannot be had, which the viewer explains.
func (p *Pages) stillOf(ctx context.Context, e *problem.Example) *still {
	if e.Recording.Lines > maxStillLines {
		return nil
	}
	stored, err := p.store.ViewOf(ctx, &e.Recording)
	if err != nil {
		return nil
	}
	recording, err := stored.Recording()
	if err != nil || pagegame.Is(&recording.Start) {
		return nil
	}
	build, _, err := p.builds.For(ctx, &recording.Start)
	if err != nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, maxStillTime)
	defer cancel()
	frame, err := replay.Seek(ctx, build, recording, e.Tick)
	if err != nil && e.Tick > 0 { // that tick may be the one that panics
		frame, err = replay.Seek(ctx, build, recording, e.Tick-1)
	}
	info := replay.Describe(build, recording.Start.Game)
	if err != nil || frame.Scene == nil || info == nil {
		return nil
	}
	s := &still{frame.Scene, scenesvg.Options{Label: "The rerun's board at tick " + digits(frame.Status.Tick), Kinds: info.Kinds}}
	if e.Source == problem.FromRerun || e.Source == problem.FromWatch || e.Recording.Verdict == replay.Broken && e.Recording.BadTick == e.Tick {
		s.Marks = marksOf(ctx, build, recording.Until(e.Tick), e.Turn)
	}
	return s
}

// marksOf returns the marks of a broken invariant, or else those of the turn.
func marksOf(ctx context.Context, build replay.Engine, recording *replay.Recording, turn int) (marks []engine.Mark) {
	result, err := replay.Rerun(ctx, build, recording, replay.Options{Marks: true, OnTurn: func(t *replay.Turn) {
		if t.Number != turn {
			return
		}
		for _, mark := range t.Marks {
			mark.Path, mark.Place = slices.Clone(mark.Path), nil
			marks = append(marks, mark)
		}
	}})
	if err == nil && result.Broken != nil && len(result.Broken.Marks) > 0 {
		return result.Broken.Marks
	}
	return marks
}
