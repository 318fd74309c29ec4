package cli

import (
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/page/chromium"
	"github.com/tidemark-replay/tidemark/internal/text/terminal"
	"github.com/tidemark-replay/tidemark/replay"
	"github.com/tidemark-replay/tidemark/replay/conform"
)

func engineCheckCommand() *cobra.Command {
	var report checkReport
	var options conform.Options
	var game string
	var playTime time.Duration
	var browser *chromium.Config
	cmd := &cobra.Command{
		Use:   "check FILE.wasm|DIR",
		Short: "Check that a module's games, or a page game, can be recorded and rerun",
		Long: `Check plays each of a module's games on each of its levels, in the ways in which
pages, the server and the viewer will, and compares the results field by field. It
says what fails, at which tick and in which field, and then exits with status 1.

Given a page game's folder, it has a bot play at random in Chromium, reruns that
under other timing, and says what is not repeatable.`,
		Example: "  tidemark engine check game.wasm\n  tidemark engine check out --play-time 30s",
		Args:    needs("one FILE.wasm or DIR", 1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			report.out = cmd.OutOrStdout()
			if playTime <= 0 {
				return errors.New("--play-time must be above 0")
			} else if isFolder(args[0]) {
				return checkFolder(ctx, args[0], browser, playTime, &report)
			}
			wasm, err := readModule(args[0])
			if err != nil {
				return err
			} else if options.Patience < 0 {
				return errors.New("--patience must not be negative")
			}
			var games []engine.Info
			e, err := replay.Compile(ctx, wasm)
			if err == nil {
				games = e.Games()
				if game != "" && replay.Describe(e, game) == nil {
					return engine.UnknownGame(game, games)
				}
			}
			report.add("", conform.Result{Check: "the module loads and describes its games", Failure: err})
			for _, info := range games {
				if game != "" && info.Name != game {
					continue
				}
				results := conform.Run(ctx, e, info.Name, options)
				if ctx.Err() != nil {
					return ctx.Err()
				}
				report.add(info.Name, results...)
			}
			return report.end(replay.BuildID(wasm))
		},
	}
	cmd.Flags().StringVar(&game, "game", "", "the one game to check (default all)")
	cmd.Flags().DurationVar(&options.Patience, "patience", conform.DefaultPatience, "the time limit for one check of one level")
	cmd.Flags().DurationVar(&playTime, "play-time", 6*time.Second, "how long each of a page game's two plays lasts")
	browser = chromiumFlags(cmd)
	jsonFlag(cmd, &report.asJSON)
	return cmd
}

type checkReport struct {
	out     io.Writer
	asJSON  bool
	results []string
	err     error
}

type checkJSON struct {
	Type   string `json:"type"`
	Game   string `json:"game,omitempty"`
	Check  string `json:"check"`
	Result string `json:"result"`
	Detail string `json:"detail,omitempty"`
	Advice string `json:"advice,omitempty"`
}

func (r *checkReport) printf(format string, args ...any) {
	_, err := fmt.Fprintf(r.out, format, args...)
	r.err = errors.Join(r.err, err)
}

func (r *checkReport) add(game string, results ...conform.Result) {
	if !r.asJSON && game != "" {
		r.printf("\n%s\n", game)
	}
	for _, result := range results {
		line := checkJSON{Type: "check", Game: game, Check: result.Check, Result: "ok", Advice: result.Advice}
		if result.Failed() {
			line.Result, line.Detail = "failed", result.Failure.Error()
		} else if result.Failure != nil {
			line.Result = "skipped"
		}
		r.results = append(r.results, line.Result)
		if r.asJSON {
			r.err = errors.Join(r.err, printJSON(r.out, line))
			continue
		}
		r.printf("  %-8s %s\n", line.Result, line.Check)
		for _, more := range []string{line.Detail, line.Advice} {
			if more != "" {
				r.printf("           %s\n", terminal.Safe(more))
			}
		}
	}
}

func (r *checkReport) end(build string) error {
	tally := map[string]int{}
	for _, result := range r.results {
		tally[result]++
	}
	if r.asJSON {
		r.err = errors.Join(r.err, printJSON(r.out, struct {
			Type    string `json:"type"`
			Build   string `json:"build"`
			OK      int    `json:"ok"`
			Failed  int    `json:"failed"`
			Skipped int    `json:"skipped"`
		}{"result", build, tally["ok"], tally["failed"], tally["skipped"]}))
	} else {
		r.printf("\nbuild %.12s: %d ok, %d failed, %d skipped\n", build, tally["ok"], tally["failed"], tally["skipped"])
	}
	if r.err == nil && tally["failed"] > 0 {
		return errFinding
	}
	return r.err
}
