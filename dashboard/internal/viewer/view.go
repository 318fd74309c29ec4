package viewer

import (
	"context"
	"errors"
	"slices"

	"github.com/tidemark-replay/tidemark/dashboard/internal/notes"
	"github.com/tidemark-replay/tidemark/dashboard/internal/share"
	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/engine"
	pagegame "github.com/tidemark-replay/tidemark/internal/page"
	"github.com/tidemark-replay/tidemark/internal/problem"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/team"
	"github.com/tidemark-replay/tidemark/replay"
)

// view is all that the page shows.
type view struct {
	*subject
	evidence
	// own is the rerun on the recording's build, or on the current one if that is
	// not at hand. other is the one that it is compared with, or nil.
	own, other *run
	// panes are the runs on show. The words and the table are about the first.
	panes  []*run
	choice string
	// current names the current build, if it has this game. latest is that, or else the last
	// of the stored builds that have it.
	current, latest string
	stored          []store.Build

	// level is the name of the one that was played.
	level string
	// visit is set for a page game, unless obstacle says why it cannot be played.
	visit    *pagegame.Visit
	obstacle string
	// thrown holds a page game's uncaught errors, and releases the release of each of its builds.
	thrown   []pagegame.RecordedError
	releases map[string]string

	fault, difference *diagnosis
	// report is the one whose capture is on show, or nil.
	report   *report
	table    table
	links    []share.Link
	pinned   []notes.Note
	problems []problem.Problem

	tick, last int64
	// turn is the one in view, and chosen is set if it was asked for by number.
	turn, chosen int
	// atPanic says that the page opens on a panic, whose exact tick only a run tick
	// by tick can find.
	atPanic bool
}

func (s *Section) newView(ctx context.Context, found *subject, asked request) (_ *view, err error) {
	v := &view{subject: found, evidence: readEvidence(found.Recording), choice: asked.build}
	if found.isPageGame() {
		if err = s.framePageGame(ctx, v); err == nil {
			v.open(asked)
		}
	} else {
		err = s.rerunModules(ctx, v, asked)
	}
	if err != nil {
		return nil, err
	}
	if v.summary != nil {
		if err := v.readInbox(ctx, problem.NewInbox(s.store)); err != nil {
			return nil, err
		} else if v.pinned, err = notes.List(ctx, s.store.Reader(), v.summary.Seq); err != nil {
			return nil, err
		}
	}
	if v.canShare(ctx) {
		v.links, err = share.List(ctx, s.store, v.summary.Seq)
	}
	return v, err
}

// rerunModules fills in all that comes from rerunning the recording here.
func (s *Section) rerunModules(ctx context.Context, v *view, asked request) error {
	if err := s.runBuilds(ctx, v); err != nil {
		return err
	}
	if err := s.findArt(ctx, v); err != nil {
		return err
	}
	main := v.panes[0]
	if err := s.describeLevel(ctx, v); err != nil {
		return err
	}
	v.fault = diagnose(ctx, main, v.Recording, main == v.own)
	if v.other != nil {
		v.difference = compare(ctx, v.own, v.other, v.Recording, main)
	}
	v.table = newTable(main, v.Recording, v.fault)
	for _, pane := range v.panes {
		v.last = max(v.last, pane.result.Tick)
	}
	v.open(asked)
	if v.report != nil {
		v.report.check(ctx, v.own, v.Recording)
	} else if len(v.reports) > 0 && v.other == nil {
		v.reports[0].check(ctx, v.own, v.Recording)
	}
	for _, pane := range v.panes {
		pane.frame = pane.seek(ctx, v.upToFrame(), v.tick)
	}
	return nil
}

func (s *Section) runBuilds(ctx context.Context, v *view) error {
	current, err := s.builds.Current(ctx)
	if err != nil {
		return err
	}
	if replay.Describe(current, v.Start.Game) != nil {
		v.current = s.builds.CurrentID()
	}
	stored, err := s.store.Builds(ctx)
	if err != nil {
		return err
	}
	v.latest, v.stored = v.current, slices.DeleteFunc(ui.BuildsWith(stored, v.Start.Game), func(b store.Build) bool { return b.Page })
	if v.latest == "" && len(v.stored) > 0 {
		v.latest = v.stored[0].ID
	}
	v.own, err = s.rerun(ctx, v.Recording, v.Start.Build, "Own build")
	// Anyone can send a recording that names a page build.
	if errors.Is(err, replay.ErrNoBuild) || slices.ContainsFunc(stored, func(b store.Build) bool { return b.Page && b.ID == v.Start.Build }) {
		v.own, err = s.rerun(ctx, v.Recording, s.builds.CurrentID(), "Current build")
	}
	if err != nil {
		return err
	}
	v.panes = []*run{v.own}

	build, title := v.otherBuild()
	if build == "" {
		return nil
	}
	other, err := s.rerun(ctx, v.Recording, build, title)
	if errors.Is(err, replay.ErrNoBuild) || errors.Is(err, replay.ErrBadModule) {
		return errNoBuild
	} else if err == nil {
		v.compareWith(other)
	}
	return err
}

// otherBuild returns the build that was chosen beside the recording's own, or "".
func (v *view) otherBuild() (build, title string) {
	build, title = v.choice, "Other build"
	if build == currentBuild || build == bothBuilds || build == v.latest {
		build, title = v.latest, v.latestTitle()+" build"
	}
	if v.choice == ownBuild || build == "" || build == v.own.build {
		v.choice = ownBuild
		return "", ""
	}
	return build, title
}

func (v *view) compareWith(other *run) {
	if v.other = other; v.choice == currentBuild {
		v.panes = nil
	}
	v.panes = append(v.panes, other)
}

// latestTitle is the word for the build that stands for the game today.
func (v *view) latestTitle() string {
	if v.current == "" {
		return "Newest"
	}
	return "Current"
}

// A highlight is marks that show from one tick to another, in the first pane.
type highlight struct {
	from, to int64
	// turn, unless it is 0, is the only one of those ticks' turns with which they show.
	turn  int
	marks []engine.Mark
}

func (v *view) highlights() (highlights []highlight) {
	if v.fault != nil {
		highlights = append(highlights, v.fault.highlight)
	}
	for _, r := range v.reports {
		if r.Spot != nil {
			tick := min(r.tick, v.last)
			highlights = append(highlights, highlight{tick, tick, 0, []engine.Mark{{Role: markSpot, At: *r.Spot, Radius: 22 * engine.Pixel, Label: "player’s tap"}}})
		}
	}
	return highlights
}

// marks returns the overlays of the frame that the server draws.
func (v *view) marks(pane *run) (marks []engine.Mark) {
	t := pane.turn(pane.turnAt(v.tick, v.chosen))
	apply := pane.marksApply(t, v.tick)
	if apply {
		marks = slices.Clone(t.Marks)
	}
	if pane != v.panes[0] {
		return marks
	}
	if apply {
		marks = append(marks, v.table.rows[t.Number-1].marks...)
	}
	for _, n := range v.highlights() {
		if n.from <= v.tick && v.tick <= n.to && (n.turn == 0 || n.turn == v.turn) {
			marks = append(marks, n.marks...)
		}
	}
	return marks
}

func (v *view) canShare(ctx context.Context) bool {
	return v.summary != nil && ui.SiteOf(ctx).May(team.Developer)
}

func (v *view) canNote(ctx context.Context) bool {
	return v.summary != nil && ui.SiteOf(ctx).May(team.Designer)
}
