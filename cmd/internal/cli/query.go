package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/tidemark-replay/tidemark/internal/analytics"
	"github.com/tidemark-replay/tidemark/internal/explore"
	"github.com/tidemark-replay/tidemark/internal/expression"
	"github.com/tidemark-replay/tidemark/internal/text/terminal"
)

type queryFlags struct {
	engines engines
	// params has the flags by the names of a question's parameters.
	params map[string]*string
	asJSON bool
}

func queryCommand() *cobra.Command {
	f := queryFlags{params: map[string]*string{}}
	cmd := &cobra.Command{
		Use:   "query --game GAME [--where EXPRESSION]",
		Short: "Find the turns or games that meet a condition, and chart them",
		Long: `Query tests a condition on every verified turn of a game. An expression may use
turn, facts, game, before (the state before the turn) and state (the state after it).
A question about the state reruns games, each on its own build. Where a build lacks
a field the answer is unknown, and those turns are counted apart.

With --json it prints a line for each match, newest game first, and then a result.
A server may be running meanwhile.`,
		Example: `  tidemark query --game marshfall --where 'turn.fallen >= 5' --group-by facts.bounces
  tidemark query --game marshfall --where 'state.tide.rises > before.tide.rises' --count games --group-by game.outcome
  tidemark query --game rail --group-by game.level --measure 'p90(turn.points)' --players people`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return runQuery(cmd, &f) },
	}
	databaseFlag(cmd, &f.engines.dbPath)
	add := func(name, use string) { f.params[name] = cmd.Flags().String(flagOf(name), "", use) }
	add(explore.WhereParam, "the condition to meet (default: none, so everything matches)")
	add(explore.GroupByParam, "an expression whose values make the groups")
	add(explore.MeasureParam, "count, share, players, or mean, sum, min, max, median, p90 or share of an expression, as in mean(turn.points) (default count)")
	add(explore.CountParam, "turns, games or events (default: events if an expression is about them, and otherwise turns)")
	add("checked", "which page games count: yes for those that a rerun has checked, no for the others, or all (default yes)")
	add("environment", "the environment to ask about, or all (default production)")
	for name, use := range filterUses {
		add(name, use)
	}
	cmd.Flag("game").Usage = "the game to ask about"
	jsonFlag(cmd, &f.asJSON)
	return cmd
}

func flagOf(param string) string { return strings.ReplaceAll(param, "_", "-") }

func runQuery(cmd *cobra.Command, f *queryFlags) error {
	query := url.Values{}
	for name, value := range f.params {
		query.Set(name, *value)
	}
	q, err := explore.ParseQuestion(query)
	switch {
	case err != nil:
		return inTermsOfFlags(err)
	case q.Selection.Game == "":
		return errors.New("say which game to ask about with --game NAME")
	case f.engines.dbPath == "":
		return errEmptyDatabaseFlag
	}
	if err := f.engines.open(cmd); err != nil {
		return err
	}
	defer f.engines.close()
	explorer := explore.Explorer{Store: f.engines.db, Builds: f.engines.builds}
	explorer.Catalog, explorer.Unverified = standInForServer(f.engines.db, f.engines.builds)
	run, err := explorer.Prepare(cmd.Context(), q)
	if err != nil {
		return inTermsOfFlags(err)
	}
	if q.Count == "" && run.IsAboutGames() {
		cmd.PrintErrln("This counts every turn, so a long game weighs more. To count each game once, add --count games.")
	}
	out := bufio.NewWriter(cmd.OutOrStdout())
	if f.asJSON {
		rowType := strings.TrimSuffix(string(run.Answer().Question.Count), "s")
		run.OnRow(func(row explore.Row) error { return printJSON(out, queryRowJSON{rowType, row}) })
	}
	switch err = doWithProgress(cmd, run); {
	case err != nil:
	case f.asJSON:
		err = printJSON(out, queryResultJSON{"result", run.Answer()})
	default:
		printAnswer(out, run.Answer())
	}
	return errors.Join(err, out.Flush())
}

type queryRowJSON struct {
	Type string `json:"type"`
	explore.Row
}

type queryResultJSON struct {
	Type string `json:"type"`
	*explore.Answer
}

func doWithProgress(cmd *cobra.Command, run *explore.Run) error {
	progress := terminal.NewProgress(cmd.ErrOrStderr(), "reading games", -1)
	defer progress.Close()
	var showing sync.WaitGroup
	defer showing.Wait()
	ctx, stop := context.WithCancel(cmd.Context())
	defer stop()
	showing.Go(func() {
		for shown, ticks := int64(0), time.Tick(100*time.Millisecond); ctx.Err() == nil; {
			read := run.Progress().Read
			progress.Add(int(read - shown))
			shown = read
			select {
			case <-ticks:
			case <-ctx.Done():
			}
		}
	})
	return run.Do(ctx)
}

// inTermsOfFlags names the flag at fault, and points at the place in an expression.
func inTermsOfFlags(err error) error {
	if _, ok := errors.AsType[*analytics.ParamError](err); ok {
		return fmt.Errorf("--%w", err)
	}
	if wrong, ok := errors.AsType[*explore.ExpressionError](err); ok {
		return pointAt(flagOf(wrong.Param), wrong.Source, wrong.Cause)
	}
	return err
}

// pointAt is the error of a flag's expression, with its place underlined.
func pointAt(flag, source string, wrong *expression.Error) error {
	const contextRunes = 40
	before, at, after := wrong.Split(strings.NewReplacer("\n", " ", "\t", " ").Replace(source))
	lead, rest := []rune(terminal.Safe(before)), []rune(terminal.Safe(at+after))
	lead, rest = lead[max(len(lead)-contextRunes, 0):], rest[:min(len(rest), 2*contextRunes)]
	return fmt.Errorf("--%s, at character %d: %s\n  %s%s\n  %s%s", flag, wrong.From+1, terminal.Safe(wrong.Error()),
		string(lead), string(rest), strings.Repeat(" ", len(lead)), strings.Repeat("^", max(min(len([]rune(at)), len(rest)), 1)))
}
