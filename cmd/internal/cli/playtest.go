package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/internal/design/bot"
	"github.com/tidemark-replay/tidemark/internal/design/playtest"
	"github.com/tidemark-replay/tidemark/internal/text/terminal"
	"github.com/tidemark-replay/tidemark/replay"
)

type playtestFlags struct {
	engines
	game, level, bot, seed, out string
	games                       int
	limit                       time.Duration
	vary                        []string
	asJSON                      bool
}

func playtestCommand() *cobra.Command {
	var f playtestFlags
	cmd := &cobra.Command{
		Use:   "playtest --game GAME",
		Short: "Have bots play levels, and say how hard each is",
		Long: `Playtest has a bot play each level on a run of seeds, and prints the wins, the
mean turns, time, score and peak danger, and a reading: too easy, fair, tense or
too hard. The same seed gives the same result on any machine. The exit status is
1 if a game broke an invariant.`,
		Example: `  tidemark playtest --game chimpchain
  tidemark playtest --game rail --level my-level.json --bot casual --out games/
  tidemark playtest --game marshfall --bot casual --vary tide.first=6,8,10`,
		Args: needs("only flags", 0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := f.open(cmd); err != nil {
				return err
			}
			defer f.close()
			return f.run(cmd)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.game, "game", "", "the game to play")
	flags.StringVar(&f.level, "level", "", "a built-in level's name or a level file (default every built-in level)")
	flags.StringVar(&f.bot, "bot", bot.Greedy.Name, "who plays: "+strings.Join(bot.Names(), ", "))
	flags.IntVar(&f.games, "games", 20, "games for each level")
	flags.StringVar(&f.seed, "seed", "1", "the first game's seed; the others count on from it")
	flags.StringVar(&f.out, "out", "", "a folder to write each game's recording in")
	flags.StringArrayVar(&f.vary, "vary", nil, "compare values of a level field on the same seeds, as in speed=30,40")
	flags.DurationVar(&f.limit, "limit", bot.DefaultLimitTicks/engine.TicksPerSecond*time.Second, "the playing time after which a bot quits")
	f.moduleFlags(cmd, "the rules to play")
	jsonFlag(cmd, &f.asJSON)
	return cmd
}

// plan checks the flags and returns the plan that the levels share.
func (f *playtestFlags) plan() (plan playtest.Plan, err error) {
	plan = playtest.Plan{Games: f.games, LimitTicks: f.limit.Milliseconds() * engine.TicksPerSecond / 1000}
	plan.Start.Game = gameName(f.game)
	if plan.Start.Seed, err = parseSeed(f.seed); err != nil {
		return plan, err
	}
	switch {
	case f.games < 1 || f.games > maxGames:
		return plan, fmt.Errorf("--games must be from 1 to %d", maxGames)
	case f.limit < time.Second || plan.LimitTicks > replay.MaxTick:
		return plan, errors.New("--limit must be from 1s to 24h")
	}
	plan.Bot, err = bot.Named(f.bot)
	return plan, err
}

type playtestRow struct {
	Game  string      `json:"game"`
	Level string      `json:"level"`
	Vary  field.Value `json:"vary,omitzero"`
	Bot   string      `json:"bot"`
	playtest.Summary
}

func (f *playtestFlags) run(cmd *cobra.Command) error {
	plan, err := f.plan()
	if err != nil {
		return err
	}
	e, info, build, err := f.forGameFlag(cmd.Context(), plan.Start.Game)
	if err != nil {
		return err
	}
	plan.Start.Build = build
	if build == "" && f.out != "" {
		warn(cmd, `the rules have changed since the module was built, so these recordings name no build; run "go generate ./..." first`)
	}
	levels, err := loadLevels(cmd, e, info, f.level, f.vary)
	if err != nil {
		return err
	}

	progress := terminal.NewProgress(cmd.ErrOrStderr(), "playing", int64(len(levels)*f.games))
	defer progress.Close()
	var rows []playtestRow
	var firstBroken string
	for _, level := range levels {
		plan.Start.Level = level.Level
		plan.OnGame = func(recording *replay.Recording, result replay.Result) error {
			progress.Add(1)
			if result.Broken != nil && firstBroken == "" {
				firstBroken = fmt.Sprintf("level %s, seed %d, %v", level.title(), recording.Start.Seed, result.Broken)
			}
			return f.save(recording, level.title())
		}
		summary, err := playtest.Run(cmd.Context(), e, plan)
		if err != nil {
			return err
		}
		rows = append(rows, playtestRow{info.Name, level.name, level.Settings, plan.Bot.Name, summary})
	}
	progress.Close()
	if err := f.print(cmd, info, levels, rows); err != nil || firstBroken == "" {
		return err
	}
	cmd.PrintErrln("tidemark: a game is broken:", terminal.Safe(firstBroken))
	return errFinding
}

var notInAFileName = regexp.MustCompile(`[^\pL\pN.+-]+`)

func (f *playtestFlags) save(recording *replay.Recording, level string) error {
	if f.out == "" {
		return nil
	}
	if err := os.MkdirAll(f.out, 0o755); err != nil {
		return err
	}
	// The id keeps apart games that differ only in what the name cannot show.
	start := &recording.Start
	name := fmt.Sprintf("%.30s-%.40s-%s-%d-%.8s.jsonl", start.Game, level, start.Bot, start.Seed, start.ID)
	file, err := os.Create(filepath.Join(f.out, notInAFileName.ReplaceAllString(name, "_")))
	if err != nil {
		return err
	}
	_, err = recording.WriteTo(file)
	return errors.Join(err, file.Close())
}

func (f *playtestFlags) print(cmd *cobra.Command, info *engine.Info, levels []playtestLevel, rows []playtestRow) error {
	if f.asJSON {
		for _, row := range rows {
			if err := printJSON(cmd.OutOrStdout(), row); err != nil {
				return err
			}
		}
		return nil
	}
	table := newTable(cmd.OutOrStdout())
	showDanger := !info.Described() || slices.ContainsFunc(rows, func(r playtestRow) bool { return r.PeakDanger > 0 })
	printRow := func(figures, danger, reading string) {
		if showDanger {
			figures += "\t" + danger
		}
		fmt.Fprintln(table, figures+"\t"+reading)
	}
	printRow("level\tgames\twins\tlosses\tquits\tturns\ttime\tscore", "peak danger", "reading")
	for i, r := range rows {
		seconds := int(r.Seconds + 0.5)
		printRow(fmt.Sprintf("%s\t%5d\t%4d\t%6d\t%5d\t%5.0f\t%d:%02d\t%5.0f", terminal.Safe(levels[i].title()),
			r.Games, r.Wins, r.Losses, r.Quits, r.Turns, seconds/60, seconds%60, r.Score), fmt.Sprintf("%11.0f", r.PeakDanger), r.Reading)
	}
	return table.Flush()
}
