package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/internal/analytics"
	"github.com/tidemark-replay/tidemark/internal/design/bot"
	"github.com/tidemark-replay/tidemark/internal/design/levels"
	"github.com/tidemark-replay/tidemark/internal/design/tune"
	"github.com/tidemark-replay/tidemark/internal/text/terminal"
)

type tuneFlags struct {
	engines
	plan                  tune.Plan
	level, bot, seed, out string
	length                time.Duration
	asJSON                bool
}

func tuneCommand() *cobra.Command {
	var f tuneFlags
	cmd := &cobra.Command{
		Use:   "tune --game GAME --field FIELD (--win-rate RATE | --length TIME)",
		Short: "Have bots find the value of a level's field that gives a win rate",
		Long: `Tune has a bot play a level at different values of one number, until it finds the
value at which the bot wins a given share of its games, or with --length lasts a
given time in half of them. It then checks that value on fresh seeds. If the check
is more than 5 percentage points off, the goal is out of reach: nothing is written, and the
exit status is 1. The same seed gives the same result.

With --db, a level's name stands for its live revision, and the bot is compared
with people on the levels that they have played.`,
		Example: `  tidemark tune --game chimpchain --level labyrinth --field speed --win-rate 0.6 --out labyrinth.json
  tidemark tune --game marshfall --field tide.first --length 3m --out endless.json`,
		Args: needs("only flags", 0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := f.check(cmd); err != nil {
				return err
			}
			if err := f.open(cmd); err != nil {
				return err
			}
			defer f.close()
			return f.run(cmd)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.plan.Game, "game", "", "the game to play")
	flags.StringVar(&f.level, "level", "", "a level's name or a level file (default the game's first level)")
	flags.StringVar(&f.plan.Field, "field", "", "the level's field to change, as in speed or tide.first")
	flags.Float64Var(&f.plan.WinRate, "win-rate", 0, "the share of games that the bot should win, from 0 to 1")
	flags.DurationVar(&f.length, "length", 0, "in place of a win rate, the median length of a game, as in 2m30s")
	flags.StringVar(&f.bot, "bot", bot.Casual.Name, "who plays: "+strings.Join(bot.Names(), ", "))
	flags.IntVar(&f.plan.Games, "games", tune.DefaultGames, "about how many games to play; fewer are quicker and less exact")
	flags.StringVar(&f.seed, "seed", "1000000", "the first game's seed; the others count on from it")
	flags.StringVar(&f.out, "out", "", "the file to write the tuned level to")
	f.moduleFlags(cmd, "the rules to play")
	cmd.Flag("db").Usage = "a database in which to look up stored builds, published levels and people's results"
	jsonFlag(cmd, &f.asJSON)
	return cmd
}

func (f *tuneFlags) check(cmd *cobra.Command) (err error) {
	f.plan.Game = gameName(f.plan.Game)
	f.plan.LengthTicks = f.length.Milliseconds() * engine.TicksPerSecond / 1000
	switch byLength := cmd.Flag("length").Changed; {
	case byLength == cmd.Flag("win-rate").Changed:
		return errors.New("give one goal: --win-rate, from 0 to 1, or --length")
	case byLength && (f.length < time.Second || f.length > tune.MaxLength):
		return errors.New("--length must be from 1s to 1h")
	case f.plan.Games < tune.MinGames || f.plan.Games > maxGames:
		return fmt.Errorf("--games must be from %d to %d", tune.MinGames, maxGames)
	case f.out == "-":
		return errors.New("--out must be a file; --json prints the level with the result")
	case f.dbPath != "" && sameFile(f.out, f.dbPath):
		return errors.New("--out names the database")
	}
	if f.plan.Seed, err = parseSeed(f.seed); err == nil {
		f.plan.Bot, err = bot.Named(f.bot)
	}
	return err
}

type tuneOutput struct {
	Game    string `json:"game"`
	Bot     string `json:"bot"`
	Reached bool   `json:"reached"`
	*tune.Result
	People []tune.Match `json:"people,omitempty"`
}

func (f *tuneFlags) run(cmd *cobra.Command) error {
	ctx := cmd.Context()
	e, info, _, err := f.forGameFlag(ctx, f.plan.Game)
	if err != nil {
		return err
	}
	if f.plan.Level, err = f.readLevel(ctx, info); err != nil {
		return err
	}
	progress := terminal.NewProgress(cmd.ErrOrStderr(), "playing", -1)
	defer progress.Close()
	f.plan.OnGame = func() { progress.Add(1) }
	output := tuneOutput{Game: info.Name, Bot: f.plan.Bot.Name}
	if output.Result, err = tune.Run(ctx, e, f.plan); err != nil {
		return err
	}
	if output.Reached = output.Miss == ""; output.Reached && f.out != "" {
		if err := writeWhole(f.out, func(w io.Writer) error {
			_, err := io.WriteString(w, levels.Format(output.Level))
			return err
		}); err != nil {
			return err
		}
	}
	if f.db != nil {
		const budget = 5 * time.Second
		games, _ := standInForServer(f.db, f.builds)
		if output.People, err = tune.AgainstPeople(ctx, f.db, games, e, &f.plan, budget); err != nil {
			return err
		}
	}
	progress.Close()
	if f.asJSON {
		err = printJSON(cmd.OutOrStdout(), output)
	} else {
		err = f.print(cmd.OutOrStdout(), &output, info.EndlessOn(f.plan.Level))
	}
	if err == nil && !output.Reached {
		return errFinding
	}
	return err
}

func (f *tuneFlags) readLevel(ctx context.Context, info *engine.Info) (level field.Value, err error) {
	name := f.level
	if name == "" {
		name = info.LevelName(field.Value{})
	}
	if f.db != nil {
		published, err := levels.Read(ctx, f.db.Reader(), info.Name)
		if err != nil {
			return level, err
		} else if live := published.Level(name).Live(); live != "" {
			return levels.Content(ctx, f.db.Reader(), info.Name, live)
		}
	}
	if f.level == "" {
		return info.Level(field.Value{})
	}
	level, _, err = findLevel(info, name)
	return level, err
}

func wholePercent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }

func shareWithin(share float64, i analytics.Interval) string {
	return fmt.Sprintf("%s (%s to %s)", wholePercent(share), wholePercent(i.Low), wholePercent(i.High))
}

func (f *tuneFlags) print(w io.Writer, o *tuneOutput, endless bool) error {
	const barWidth = 20
	did, path := "won", terminal.Safe(o.Field)
	if f.plan.LengthTicks > 0 {
		did = "lasted " + f.length.String()
	}
	table := newTable(w)
	fmt.Fprintf(table, "%s\tgames\t%s (95%% interval)\n", path, did)
	for _, p := range o.Curve {
		fmt.Fprintf(table, "%s\t%5d\t%s\t%s\n", tune.Format(p.Value), p.Games, shareWithin(p.Share, p.Interval), strings.Repeat("█", int(math.Round(p.Share*barWidth))))
	}
	fmt.Fprintf(table, "\nAt %s = %s (it was %s), the %s bot %s in %s of %d fresh games.\n",
		path, tune.Format(o.Check.Value), tune.Format(o.From), o.Bot, did, shareWithin(o.Check.Share, o.Check.Interval), o.Check.Games)
	switch {
	case !o.Reached:
		fmt.Fprintf(table, "The goal is out of reach: %s. Nothing was written.\n", o.Miss)
	case f.out != "":
		fmt.Fprintf(table, "Wrote %s.\n", terminal.Safe(f.out))
	default:
		fmt.Fprintln(table, "To write the level, add --out FILE.")
	}
	printMatches(table, o, endless)
	return table.Flush()
}

func printMatches(table io.Writer, o *tuneOutput, endless bool) {
	title, figure := "win rate", wholePercent
	if endless {
		title, figure = "mean turns", func(turns float64) string { return fmt.Sprintf("%.0f", turns) }
	}
	for i, m := range o.People {
		if i == 0 {
			fmt.Fprintf(table, "\n%s\trevision\tpeople\t%s bot\n", title, o.Bot)
		}
		fmt.Fprintf(table, "%s\t%s\t%s of %d\t%s of %d\n", terminal.Safe(m.Level), m.Revision, figure(m.People.Value), m.People.Of, figure(m.Bot.Value), m.Bot.Of)
	}
}
