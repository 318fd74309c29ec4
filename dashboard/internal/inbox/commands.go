package inbox

import (
	"context"
	"slices"

	"github.com/tidemark-replay/tidemark/engine"
	pagegame "github.com/tidemark-replay/tidemark/internal/page"
	"github.com/tidemark-replay/tidemark/internal/problem"
	"github.com/tidemark-replay/tidemark/replay"
)

// A command is "tidemark VERB RECORDING FLAGS". No part of it is a client's text,
// since it will be pasted into a shell.
type command struct{ purpose, verb, flags string }

// breaks reports whether an example's game breaks in the rerun, and so can be shrunk.
func breaks(kind problem.Kind, e *problem.Example) bool {
	if e.Source == problem.FromReport {
		return e.Recording.Verdict == replay.Broken
	}
	return e.Source == problem.FromRerun && kind != problem.Divergence
}

// usesStandardMeasures reports whether the flags --landed, --popped and --fallen mean
// what they say in a game. For any other, the viewer's form asks in the game's terms.
func usesStandardMeasures(info *engine.Info) bool {
	return !slices.ContainsFunc([]string{engine.MeasureLanded, engine.MeasurePopped, engine.MeasureFallen}, func(name string) bool {
		return !info.Has(name) || info.MeasureTitle(name) != ""
	})
}

// testNeed is what a page game's test lacks before it can fail.
type testNeed int

const (
	needsNothing testNeed = iota
	// needsValue says that nothing fails, so a person must say what a field should be.
	needsValue
	// needsState says that besides, the game gives no fields.
	needsState
)

func (p *Pages) testNeedOf(ctx context.Context, e *problem.Example, info *engine.Info) testNeed {
	if !pagegame.Describes(info) || e.Source != problem.FromReport || e.Recording.Verdict == replay.Broken {
		return needsNothing
	}
	// The need only chooses a hint, so a recording that cannot be read gets the most general one.
	find := pagegame.InStore(p.store)
	recording, err := find(ctx, e.Recording.ID)
	if err != nil || recording == nil {
		return needsValue
	} else if len(pagegame.RecordedErrors(recording)) > 0 {
		return needsNothing
	}
	if visit, err := pagegame.LoadVisit(ctx, recording, find); err == nil && !visit.Notes().HasState {
		return needsState
	}
	return needsValue
}

func commandsFor(kind problem.Kind, e *problem.Example, info *engine.Info, need testNeed) []command {
	atTick := command{"Print the game at that moment", "replay", " --tick " + digits(e.Tick)}
	switch {
	case pagegame.Describes(info):
		expect := ""
		if need == needsValue {
			expect = " --expect FIELD=VALUE"
		}
		return []command{
			atTick,
			{"Export it as a test for Node.js, which runs your folder", "test", " --engine dist" + expect},
			{"Try your fix", "replay", " --engine dist"},
		}
	case breaks(kind, e):
		return []command{
			{"Reproduce it", "replay", ""},
			{"Shrink it to the inputs that matter", "shrink", ""},
			{"Export that as a Go test", "test", " --shrink"},
			{"Try your fix, with the program built again", "replay", " --engine native"},
		}
	case e.Source == problem.FromRerun:
		return []command{
			{"Reproduce it", "replay", ""},
			{"See whether your rules give what the player saw", "replay", " --engine native"},
			{"Shrink it, if the two builds disagree", "shrink", " --engine native"},
			{"Export it as a Go test that expects what the player saw", "test", ""},
		}
	case e.Source == problem.FromReport && usesStandardMeasures(info):
		turn := "N"
		if e.Turn > 0 {
			turn = digits(e.Turn)
		}
		return []command{atTick, {
			"Export a test of what a turn should have done (or use --popped or --fallen)", "test", " --shrink --turn " + turn + " --landed PLACE",
		}}
	case kind == problem.Load:
		return nil
	default:
		return []command{atTick, {"Export the game as a Go test", "test", ""}}
	}
}
