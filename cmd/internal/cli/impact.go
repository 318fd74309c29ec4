package cli

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/tidemark-replay/tidemark/internal/debug/impact"
	"github.com/tidemark-replay/tidemark/internal/page"
	"github.com/tidemark-replay/tidemark/internal/page/chromium"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/replay"
)

type impactFlags struct {
	engines                    engines
	asJSON, asMarkdown, accept bool
}

func impactCommand() *cobra.Command {
	var f impactFlags
	cmd := &cobra.Command{
		Use:   "impact [DIR|FILE...]",
		Short: "Say what a change to the rules does to recorded games",
		Long: `Impact reruns a folder of recordings, or the verified games in a database, on the
rules in this program. It prints the first changed turn of each game that a player
would see change, then counts for each game and level.

The exit status is 1 if a player would see a change, so it can gate a merge. A
change of the hash alone, as when the state gains a field, is counted and passes. If
the games' own build is available, the fields that differ are named.

A database's broken games are rerun too, to say how many of them a fix mends. They
have no part in the exit status.

Page games are rerun on the folder that --engine names, or else on their game's
newest stored build. It says whether each recorded error is still thrown, and a
difference from an error that is gone does not count as a change.`,
		Example: `  go run ./cmd/tidemark impact --db tidemark.db
  tidemark impact games/ --engine new.wasm
  tidemark impact games/ --accept --markdown > impact.md
  tidemark impact --db tidemark.db --engine dist`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			switch {
			case len(paths) == 0 && f.engines.dbPath == "":
				return errors.New("impact needs recordings: give a folder, or a database with --db")
			case f.accept && (len(paths) == 0 || slices.Contains(paths, "-")):
				return errors.New("--accept writes files anew, so it needs a folder; a database's games stay as they were played")
			case f.asJSON && f.asMarkdown:
				return errors.New("give --json or --markdown, not both")
			}
			if err := f.engines.open(cmd); err != nil {
				return err
			}
			defer f.engines.close()
			return f.measure(cmd, paths)
		},
	}
	f.engines.flags(cmd, "the changed rules")
	cmd.Flags().BoolVar(&f.accept, "accept", false, "rewrite the files of the games that change, with the results that the changed rules give")
	cmd.Flags().BoolVar(&f.asMarkdown, "markdown", false, "print Markdown, for a pull request")
	jsonFlag(cmd, &f.asJSON)
	return cmd
}

// maxCompared is how many games that change in the hash alone are run on both builds, to name their
// fields. That is far slower than a rerun, and one edit usually changes them all in the same way.
const maxCompared = 100

func (f *impactFlags) measure(cmd *cobra.Command, paths []string) error {
	ctx, engines := cmd.Context(), &f.engines
	report := impactReport{out: cmd.OutOrStdout(), asJSON: f.asJSON, asMarkdown: f.asMarkdown}
	var compared atomic.Int64
	b := batch[impact.Change]{cmd: cmd}
	b.work = func(recording *replay.Recording) (impact.Change, error) {
		if page.Is(&recording.Start) {
			browser, build, err := engines.changedPage(cmd, recording.Start.Game)
			if err != nil {
				return impact.Change{}, err
			}
			rerunOwn := func() (*page.Result, error) { return engines.rerunOwnPage(ctx, recording, replay.MaxTick) }
			return impact.OfPage(ctx, browser, build, recording, engines.findGame, rerunOwn)
		}
		e, _, err := engines.forGame(ctx, recording.Start.Game)
		if errors.Is(err, errNotPageGame) {
			e = replay.Native() // it has no games, so the recording is skipped
		} else if err != nil {
			return impact.Change{}, err
		}
		return impact.Of(ctx, e, recording, func() replay.Engine {
			if compared.Add(1) > maxCompared {
				return nil
			}
			own, _ := engines.builds.Engine(ctx, recording.Start.Build) // nil if it is not at hand
			return own
		})
	}
	changedFiles := map[string]bool{}
	b.report = func(path string, start *replay.Start, change impact.Change) error {
		changed := change.Effect == impact.Visible || change.Effect == impact.HashOnly
		if changed || change.Uncompared || len(change.Errors) > 0 {
			b.progress.Clear()
		}
		if changed {
			changedFiles[path] = true
		}
		return report.add(path, start, change)
	}
	engines.lookIn(paths)
	jobs := fileJobs(paths, engines.see)
	if len(paths) == 0 {
		jobs = storedJobs(ctx, engines.db, store.Filter{Verdict: replay.Verified})
	}
	if err := b.run(jobs); err != nil {
		return err
	}
	if len(paths) == 0 {
		if err := report.broken.rerun(cmd, engines); err != nil {
			return err
		}
	}
	if total := report.tally.Total; total.Games == total.Skipped && b.bad == 0 {
		if len(paths) > 0 {
			return errors.New("there is no recording of any game that this engine has, so nothing was compared")
		}
		return errors.Join(report.printBroken(), errors.New("the database has no verified recording of any game that this engine has, so nothing was compared"))
	}
	if err := report.end(); err != nil {
		return err
	}
	if f.accept {
		left, err := acceptChanges(cmd, engines, slices.Sorted(maps.Keys(changedFiles)))
		return cmp.Or(err, b.status(left > 0))
	}
	return b.status(report.tally.Total.Visible > 0)
}

// changedPage returns the build on which to try a page game, or nil to skip it. A page game that
// --engine did not ask for is skipped if there is no Chromium.
func (e *engines) changedPage(cmd *cobra.Command, game string) (page.Rerunner, *page.Build, error) {
	build, err := e.latestPageBuild(cmd.Context(), game)
	if build == nil {
		return nil, nil, err
	}
	browser, err := e.browser()
	if errors.Is(err, chromium.ErrNone) && e.chosenPage == nil {
		e.warnOnce.Do(func() { warn(cmd, "%v; they are skipped", err) })
		return nil, nil, nil
	}
	return browser, build, err
}

// brokenGames counts the stored games that broke on their own build.
type brokenGames struct {
	Type  string `json:"type"`
	Games int    `json:"games"`
	Still int    `json:"still_broken"`
}

func (g *brokenGames) rerun(cmd *cobra.Command, engines *engines) error {
	ctx := cmd.Context()
	b := batch[*replay.Result]{cmd: cmd}
	b.work = func(recording *replay.Recording) (*replay.Result, error) {
		if page.Is(&recording.Start) {
			return rerunBrokenPage(cmd, engines, recording)
		} else if engines.chosenPage != nil {
			return nil, nil
		}
		e, _, err := engines.forGame(ctx, recording.Start.Game)
		if err != nil || replay.Describe(e, recording.Start.Game) == nil {
			return nil, err
		}
		result, err := replay.Rerun(ctx, e, recording, replay.Options{})
		return &result, err
	}
	b.report = func(_ string, _ *replay.Start, result *replay.Result) error {
		if result != nil {
			g.Games++
			if result.Broken != nil {
				g.Still++
			}
		}
		return nil
	}
	return b.run(storedJobs(ctx, engines.db, store.Filter{Verdict: replay.Broken}))
}

func rerunBrokenPage(cmd *cobra.Command, engines *engines, recording *replay.Recording) (*replay.Result, error) {
	browser, build, err := engines.changedPage(cmd, recording.Start.Game)
	if build == nil || err != nil {
		return nil, err
	}
	visit, err := page.LoadVisit(cmd.Context(), recording, engines.findGame)
	if err != nil {
		return nil, err
	}
	result, err := browser.Rerun(cmd.Context(), build, visit, replay.MaxTick)
	if err != nil {
		return nil, err
	}
	return &result.Result, nil
}
