package cli

import (
	"errors"
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/tidemark-replay/tidemark/internal/debug/impact"
	"github.com/tidemark-replay/tidemark/internal/page"
	"github.com/tidemark-replay/tidemark/internal/page/chromium"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/text/terminal"
	"github.com/tidemark-replay/tidemark/replay"
)

func impactCommand() *cobra.Command {
	var engines engines
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "impact [DIR]",
		Short: "Say what a change to the rules does to recorded games",
		Long: `Impact reruns a folder of recordings, or the verified games in a database, on the
rules in this program. It prints the first changed turn of each game that a player
would see change, then counts for each game and level.

The exit status is 1 if a player would see a change, so it can gate a merge. A
change of the hash alone, as when the state gains a field, is counted and passes.

A database's broken games are rerun too, to say how many of them a fix mends. They
have no part in the exit status.

Page games are rerun on the folder that --engine names, or else on their game's
newest stored build.`,
		Example: `  go run ./cmd/tidemark impact --db tidemark.db
  tidemark impact games/ --engine new.wasm
  tidemark impact --db tidemark.db --engine dist`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if len(paths) == 0 && engines.dbPath == "" {
				return errors.New("impact needs recordings: give a folder, or a database with --db")
			}
			if err := engines.open(cmd); err != nil {
				return err
			}
			defer engines.close()
			return measureImpact(cmd, &engines, paths, asJSON)
		},
	}
	engines.flags(cmd, "the changed rules")
	jsonFlag(cmd, &asJSON)
	return cmd
}

func measureImpact(cmd *cobra.Command, engines *engines, paths []string, asJSON bool) error {
	ctx, out := cmd.Context(), cmd.OutOrStdout()
	var tally impact.Tally
	b := batch[impact.Change]{cmd: cmd}
	b.work = func(recording *replay.Recording) (impact.Change, error) {
		if page.Is(&recording.Start) {
			browser, build, err := engines.changedPage(cmd, recording.Start.Game)
			if err != nil {
				return impact.Change{}, err
			}
			return impact.OfPage(ctx, browser, build, recording, engines.findGame)
		}
		e, _, err := engines.forGame(ctx, recording.Start.Game)
		if errors.Is(err, errNotPageGame) {
			e = replay.Native()
		} else if err != nil {
			return impact.Change{}, err
		}
		return impact.Of(ctx, e, recording)
	}
	b.report = func(path string, start *replay.Start, change impact.Change) (err error) {
		tally.Add(change)
		switch {
		case asJSON && (change.Effect == impact.Visible || change.Effect == impact.HashOnly):
			b.progress.Clear()
			err = printJSON(out, struct {
				Type string `json:"type"`
				File string `json:"file,omitempty"`
				ID   string `json:"id,omitempty"`
				impact.Change
			}{"change", path, start.ID, change})
		case change.Effect == impact.Visible:
			b.progress.Clear()
			_, err = fmt.Fprintf(out, "%s: turn %d: %s\n", recordingName(path, start), change.Turn, terminal.Safe(change.What))
		}
		return err
	}
	engines.lookIn(paths)
	jobs := fileJobs(paths, engines.see)
	if len(paths) == 0 {
		jobs = storedJobs(ctx, engines.db, store.Filter{Verdict: replay.Verified})
	}
	if err := b.run(jobs); err != nil {
		return err
	}
	var broken brokenGames
	if len(paths) == 0 {
		if err := broken.rerun(cmd, engines); err != nil {
			return err
		}
	}
	if tally.Total.Games == tally.Total.Skipped && b.bad == 0 {
		if len(paths) > 0 {
			return errors.New("there is no recording of any game that this engine has, so nothing was compared")
		}
		return errors.Join(broken.print(out, asJSON), errors.New("the database has no verified recording of any game that this engine has, so nothing was compared"))
	}
	if err := printImpact(cmd, &tally, broken, asJSON); err != nil {
		return err
	}
	return b.status(tally.Total.Visible > 0)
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

func (g *brokenGames) print(out io.Writer, asJSON bool) error {
	switch {
	case g.Games == 0:
		return nil
	case asJSON:
		return printJSON(out, brokenGames{"broken", g.Games, g.Still})
	}
	_, err := fmt.Fprintf(out, "Of %s besides, %d would still break.\n", count(g.Games, "broken game"), g.Still)
	return err
}

func printImpact(cmd *cobra.Command, tally *impact.Tally, broken brokenGames, asJSON bool) error {
	out, total := cmd.OutOrStdout(), &tally.Total
	if asJSON {
		type typed struct {
			Type string `json:"type"`
			*impact.Row
		}
		for _, row := range tally.Rows() {
			if err := printJSON(out, typed{"level", row}); err != nil {
				return err
			}
		}
		return errors.Join(broken.print(out, true), printJSON(out, typed{"result", total}))
	}
	if total.Visible > 0 {
		fmt.Fprintln(out)
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "game\tlevel\tgames\tsame\thash only\tvisible\tskipped")
	for _, r := range tally.Rows() {
		fmt.Fprintf(table, "%s\t%s\t%5d\t%4d\t%9d\t%7d\t%7d\n", terminal.Safe(r.Game), terminal.Safe(r.Level), r.Games, r.Same, r.HashOnly, r.Visible, r.Skipped)
	}
	fmt.Fprintf(table, "\nOf %s, %d would change for the player and %d in the hash alone.\n",
		count(total.Games-total.Skipped, "game"), total.Visible, total.HashOnly)
	return errors.Join(table.Flush(), broken.print(out, false))
}
