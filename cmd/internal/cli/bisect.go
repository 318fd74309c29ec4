package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/tidemark-replay/tidemark/internal/debug/bisect"
	"github.com/tidemark-replay/tidemark/internal/page"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/text/terminal"
	"github.com/tidemark-replay/tidemark/replay"
)

func bisectCommand() *cobra.Command {
	var engines engines
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "bisect FILE|ID|URL",
		Short: "Name the first stored build on which a game goes differently",
		Long: `Bisect runs one game's inputs on the stored builds before and after its own. If the
game breaks, it names the build that introduced the fault. Otherwise it names the
first later build on which the game goes differently, or else the first on which it
goes as it was played. A field that only one build's state has is ignored.

Builds are in the order of their commits if all have one, and otherwise as they were
stored. The exit status is 1 if a build is named.`,
		Example: `  tidemark bisect 3fa85f64 --db tidemark.db
  tidemark bisect small.jsonl --json`,
		Args: needs("one FILE, ID or URL", 1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if engines.dbPath == "" {
				return errEmptyDatabaseFlag
			}
			if err := engines.open(cmd); err != nil {
				return err
			}
			defer engines.close()
			recording, err := engines.recording(cmd, args[0])
			if err != nil {
				return err
			}
			result, err := engines.bisect(cmd, recording)
			if err != nil {
				return inFile(sourceName(args[0]), err)
			}
			if err := printBisection(cmd, &result, recording, asJSON); err != nil || result.First == nil {
				return err
			}
			return errFinding
		},
	}
	databaseFlag(cmd, &engines.dbPath)
	engines.chromium = chromiumFlags(cmd)
	jsonFlag(cmd, &asJSON)
	return cmd
}

func (e *engines) bisect(cmd *cobra.Command, recording *replay.Recording) (bisect.Result, error) {
	builds := bisect.InOrder(e.stored, recording.Start.Game)
	own := slices.IndexFunc(builds, func(b store.Build) bool { return b.ID == recording.Start.Build })
	switch {
	case len(builds) == 0:
		return bisect.Result{}, fmt.Errorf(`no stored build has the game %q; "tidemark engine add" stores one`, recording.Start.Game)
	case page.Is(&recording.Start) && own < 0:
		return bisect.Result{}, fmt.Errorf(`its own build, %.12s, is not stored; "tidemark engine add" stores it`, recording.Start.Build)
	case page.Is(&recording.Start):
		return e.bisectPage(cmd.Context(), builds, own, recording)
	case own < 0 && !recording.IsScript():
		warn(cmd, "build %.12s is not stored, so the oldest one stands in for it", recording.Start.Build)
	}
	return bisect.Modules(cmd.Context(), e.builds, builds, recording)
}

func (e *engines) bisectPage(ctx context.Context, builds []store.Build, own int, recording *replay.Recording) (bisect.Result, error) {
	browser, err := e.browser()
	if err != nil {
		return bisect.Result{}, err
	}
	visit, err := page.LoadVisit(ctx, recording, e.findGame)
	if err != nil {
		return bisect.Result{}, err
	}
	return bisect.Search(builds, own, func(b store.Build) (bisect.Trial, error) {
		t := bisect.Trial{Build: b}
		build, err := page.Stored(ctx, e.db, b.ID)
		if err != nil {
			return t, err
		}
		result, err := browser.Rerun(ctx, build, visit, replay.MaxTick)
		if errors.Is(err, page.ErrUnplayable) {
			return bisect.Trial{Build: b, Differs: err.Error()}, nil
		} else if err != nil {
			return t, err
		}
		t.Breaks = result.Broken
		if result.Divergence != nil {
			t.Differs = result.Divergence.String()
		}
		return t, nil
	})
}

type trialJSON struct {
	Type      string    `json:"type"`
	Build     string    `json:"build,omitempty"`
	Revision  string    `json:"revision,omitempty"`
	Committed time.Time `json:"committed,omitzero"`
	Goes      string    `json:"goes,omitempty"`
	Previous  string    `json:"previous_build,omitempty"`
	What      string    `json:"what,omitempty"`
}

func printBisection(cmd *cobra.Command, r *bisect.Result, recording *replay.Recording, asJSON bool) (err error) {
	out := cmd.OutOrStdout()
	table := newTable(out)
	for _, t := range r.Tried {
		if b := &t.Build; asJSON {
			err = errors.Join(err, printJSON(out, trialJSON{Type: "build", Build: b.ID, Revision: b.Revision, Committed: b.Committed, Goes: t.Goes()}))
		} else {
			goes := t.Goes()
			if b.ID == recording.Start.Build {
				goes += " (its own)"
			}
			fmt.Fprintf(table, "%.12s\t%s\t%s\n", b.ID, terminal.Safe(cmp.Or(b.Revision, "-")), goes)
		}
	}
	result, text := trialJSON{Type: "result"}, "It goes the same on "+count(len(r.Tried), "stored build")+"."
	if first := r.First; first != nil {
		result = trialJSON{"result", first.Build.ID, first.Build.Revision, first.Build.Committed, first.Goes(), r.Before.Build.ID, r.What()}
		text = fmt.Sprintf("The change is in build %.12s, whose commit is %s: %s", first.Build.ID, cmp.Or(first.Build.Revision, "not known"), r.What())
	} else if oldest := &r.Tried[0]; oldest.Breaks != nil {
		result.Goes, result.What = oldest.Goes(), oldest.Breaks.String()
		text = fmt.Sprintf("It breaks on every stored build, so the fault is at least as old as %.12s: %s", oldest.Build.ID, oldest.Breaks)
	}
	if asJSON {
		return errors.Join(err, printJSON(out, result))
	}
	fmt.Fprintf(table, "\n%s\n", terminal.Safe(text))
	return table.Flush()
}
