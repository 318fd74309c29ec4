package viewer

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/internal/debug/testgen"
	pagegame "github.com/tidemark-replay/tidemark/internal/page"
	"github.com/tidemark-replay/tidemark/internal/page/fence"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/replay"
)

// A page game is not rerun here. Its view has the turns that it claims and the verdict that is
// stored, and the scripts in dashboard/static/pagegame rerun it in a fenced frame.

// visit returns a page game with the games before it, or why it cannot be played.
func (s *subject) visit(ctx context.Context) (_ *pagegame.Visit, obstacle string, _ error) {
	visit, err := pagegame.LoadVisit(ctx, s.Recording, s.earlier)
	if errors.Is(err, pagegame.ErrIncomplete) || errors.Is(err, pagegame.ErrUnplayable) {
		return nil, ui.Sentence(err.Error()), nil
	}
	return visit, "", err
}

func (s *Section) framePageGame(ctx context.Context, v *view) (err error) {
	if v.visit, v.obstacle, err = v.subject.visit(ctx); err != nil {
		return err
	}
	stored, err := s.store.Builds(ctx)
	if err != nil {
		return err
	}
	v.stored = slices.DeleteFunc(ui.BuildsWith(stored, v.Start.Game), func(b store.Build) bool { return !b.Page })
	isStored := func(build string) bool {
		return slices.ContainsFunc(v.stored, func(b store.Build) bool { return b.ID == build })
	}
	if len(v.stored) > 0 && !v.public {
		v.latest, v.releases = v.stored[0].ID, s.releases.Of(ctx, s.store, v.stored)
	}
	v.thrown = slices.DeleteFunc(pagegame.RecordedErrors(v.Recording), func(e pagegame.RecordedError) bool { return e.Invariant })
	v.own = claimedRun(v, v.Start.Build, "Own build")
	v.panes = []*run{v.own}
	if build, title := v.otherBuild(); build != "" {
		if !isStored(build) {
			return ui.Refuse(http.StatusNotFound, "This server has no such build of this game.")
		}
		v.compareWith(claimedRun(v, build, title))
	}
	for _, pane := range v.panes {
		if v.visit != nil && isStored(pane.build) {
			if pane.folder, err = s.frames.Folder(ctx, fence.Pass{Build: pane.build, Share: v.shareToken}); err != nil {
				return err
			}
		}
	}
	if r := v.summary; r != nil && r.Verdict.Failed() {
		v.fault = &diagnosis{finding: &replay.Finding{Turn: r.BadTurn, Tick: r.BadTick}, sentence: ui.Sentence(r.Sentence), tick: r.BadTick}
	}
	v.table, v.last = newTable(v.own, v.Recording, v.fault), pagegame.LastTick(v.Recording)
	return nil
}

// claimedRun returns a page game's run as its recording tells it.
func claimedRun(v *view, build, title string) *run {
	game, verdict := pagegame.Claimed(v.Recording), replay.Unchecked
	if v.summary != nil {
		verdict = v.summary.Verdict
	}
	r := &run{build: build, title: title, info: new(pagegame.Info(v.Start.Game)), result: game.Result(verdict)}
	v.level = game.Level
	for i := range game.Turns {
		r.addTurn(&game.Turns[i])
	}
	return r
}

// pageGameData is [view.scriptData] for a page game. dashboard/static/pagegame/main.js describes it.
func (v *view) pageGameData() object {
	panes := []object{}
	for _, pane := range v.panes {
		panes = append(panes, object{"address": pane.folder + v.visit.Address(), "otherBuild": pane.build != v.Start.Build, "stored": pane.folder != ""})
	}
	width, height := v.visit.Window()
	data := object{"visit": v.visit.ForPlayer(v.Start.Build), "panes": panes, "size": []int{width, height},
		"turns": v.table.rows, "tick": v.tick, "turn": v.chosen, "last": v.last, "withheld": v.visit.Notes().Withheld,
		"errors": pagegame.RecordedErrors(v.Recording)}
	if v.report != nil {
		data["report"] = v.report.line
	}
	return data
}

// pageGameTest sends a page game as a test for Node.js, which stops at the tick that is asked for.
func pageGameTest(w http.ResponseWriter, r *http.Request, found *subject) error {
	numbers, err := readNumbers(r.Form, "tick")
	if err != nil {
		return err
	}
	visit, obstacle, err := found.visit(r.Context())
	if err != nil {
		return err
	} else if visit == nil {
		return ui.Refuse(http.StatusUnprocessableEntity, "%s", obstacle)
	}
	c := &testgen.PageCase{Tick: pagegame.LastTick(found.Recording)}
	if r.FormValue("field")+r.FormValue("value") != "" {
		expected, err := testgen.ParseExpected(r.FormValue("field"), r.FormValue("value"))
		switch {
		case errors.Is(err, testgen.ErrBadValue):
			return ui.Invalid("value", "%s", ui.Sentence(err.Error()))
		case err != nil:
			return ui.Invalid("value", "Give both a field of the state and its right value, or neither.")
		case !visit.Notes().HasState:
			return ui.Invalid("field", "This game gives no state, so a test cannot expect a field of it. tidemark.state gives one.")
		}
		c.Expected = append(c.Expected, expected)
		if numbers["tick"] != unset {
			c.Tick = min(numbers["tick"], c.Tick)
		}
	}
	// A fix changes the game, so only a game with no fault is asked to go as it did.
	c.AsRecorded = len(c.Expected) == 0 && len(readEvidence(found.Recording).errors) == 0
	if c.Visit, err = visit.CutAfter(visit.Steps(), c.Tick); err != nil {
		return err
	}
	test, err := testgen.WritePage(c)
	if err != nil {
		return err
	}
	sendTest(w, test, "It asks that "+c.About()+".")
	return nil
}
