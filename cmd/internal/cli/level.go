package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/tidemark-replay/tidemark/cmd/internal/server"
	"github.com/tidemark-replay/tidemark/internal/design/levels"
	"github.com/tidemark-replay/tidemark/internal/design/playtest"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/text/terminal"
)

type levelFlags struct {
	db, game string
	asJSON   bool
}

func levelCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "level",
		Short: "Publish, list and roll back levels, with no deploy",
		Long: `A published level reaches players at their next game. A server may be running, and
needs no restart. Games that were played before still replay, since each holds its level.`,
		Example: "  tidemark level list",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(levelPublishCommand(), levelListCommand(), levelRollbackCommand())
	return cmd
}

func (f *levelFlags) add(cmd *cobra.Command, gameUse string) {
	databaseFlag(cmd, &f.db)
	cmd.Flags().StringVar(&f.game, "game", "", gameUse)
	jsonFlag(cmd, &f.asJSON)
}

func levelPublishCommand() *cobra.Command {
	var f levelFlags
	var share int
	cmd := &cobra.Command{
		Use:   "publish FILE --game GAME",
		Short: "Give a level to everyone, or to a share of players as a trial",
		Long: `Publish gives players the level in a file. It replaces the level of the same name, or
else is a new one. The game's newest build must be able to load it.

With --share it is a trial, whose page in the dashboard compares the two sides.
Publishing the same content again changes its share; those who had it keep it if
the share grows. Publishing other content ends a trial of that level.`,
		Example: `  tidemark level publish labyrinth.json --game chimpchain --share 50
  tidemark level publish labyrinth.json --game chimpchain`,
		Args: needs("one FILE", 1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			level, err := readLevelFile(args[0])
			if err != nil {
				return err
			} else if warning := playtest.NullWarning(level); warning != "" {
				warn(cmd, "%s: %s", args[0], warning)
			}
			return f.change(cmd, func(p *levels.Publisher) (*levels.Level, error) {
				l, err := p.Publish(cmd.Context(), gameName(f.game), level, share, levels.AnyVersion)
				if _, refused := errors.AsType[levels.Refusal](err); refused {
					err = fmt.Errorf("%s was not published: %w", args[0], err)
				}
				return l, err
			})
		},
	}
	f.add(cmd, "the game that the level is for")
	cmd.Flags().IntVar(&share, "share", levels.Everyone, "the percentage of players who get it, from 1 to 100")
	return cmd
}

func levelRollbackCommand() *cobra.Command {
	var f levelFlags
	cmd := &cobra.Command{
		Use:   "rollback [NAME] --game GAME",
		Short: "End a level's trial, or go back to the revision before",
		Long: `Rollback ends a level's trial if it has one. Otherwise players get the revision that
was live before. If there was none, they get their build's own level, if it has one.
The name may be left out if the game has only one published level.`,
		Example: "  tidemark level rollback labyrinth --game chimpchain",
		Args:    needs("one NAME", 0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return f.change(cmd, func(p *levels.Publisher) (*levels.Level, error) {
				if len(args) == 0 {
					given, err := givenLevels(cmd.Context(), p.Store, gameName(f.game))
					if err != nil {
						return nil, err
					}
					if len(given) != 1 {
						return nil, fmt.Errorf(`%q has %s, so name the one to roll back; see "tidemark level list"`, gameName(f.game), count(len(given), "published level"))
					}
					args = []string{given[0].Name}
				}
				return p.RollBack(cmd.Context(), gameName(f.game), args[0], levels.AnyVersion)
			})
		},
	}
	f.add(cmd, "the game that the level is for")
	return cmd
}

func (f *levelFlags) change(cmd *cobra.Command, do func(*levels.Publisher) (*levels.Level, error)) error {
	if gameName(f.game) == "" {
		return errors.New("say which game the level is of with --game NAME")
	}
	backend, err := server.OpenBackend(cmd.Context(), server.Config{DB: f.db, Existing: true})
	if err != nil {
		return err
	}
	defer backend.Close()
	l, err := do(backend.Publisher)
	if err != nil {
		return err
	}
	return f.print(cmd, []*levels.Level{l})
}

func levelListCommand() *cobra.Command {
	var f levelFlags
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "List the published levels, with their live revisions and trials",
		Example: "  tidemark level list --game chimpchain",
		Args:    needs("only flags", 0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			db, err := store.OpenReadOnly(cmd.Context(), f.db)
			if err != nil {
				return err
			}
			defer db.Close()
			games, err := levels.Games(cmd.Context(), db.Reader())
			if err != nil {
				return err
			}
			var given []*levels.Level
			for _, game := range slices.DeleteFunc(games, func(game string) bool { return game != cmp.Or(gameName(f.game), game) }) {
				ofGame, err := givenLevels(cmd.Context(), db, game)
				if err != nil {
					return err
				}
				given = append(given, ofGame...)
			}
			return f.print(cmd, given)
		},
	}
	f.add(cmd, "list only this game's levels")
	return cmd
}

// givenLevels returns those of a game's levels that have a live published revision or a trial.
func givenLevels(ctx context.Context, db *store.Store, game string) ([]*levels.Level, error) {
	all, err := levels.Read(ctx, db.Reader(), game)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(all.Levels, func(l *levels.Level) bool { return !l.IsGiven() }), nil
}

type levelRow struct {
	Game string `json:"game"`
	Name string `json:"name"`
	// Live and Trial are revisions, or empty. Share is the trial's.
	Live    string    `json:"live"`
	Trial   string    `json:"trial"`
	Share   int       `json:"share"`
	Changed time.Time `json:"changed"`
}

func (f *levelFlags) print(cmd *cobra.Command, list []*levels.Level) error {
	if len(list) == 0 && !f.asJSON {
		_, err := fmt.Fprintln(cmd.OutOrStdout(), "no level is published")
		return err
	}
	table := newTable(cmd.OutOrStdout())
	for i, l := range list {
		row, trial := levelRow{Game: l.Game, Name: l.Name, Live: l.Live(), Changed: l.Changes[len(l.Changes)-1].Made}, "none"
		if t := l.Trial(); t != nil {
			row.Trial, row.Share, trial = t.Revision, t.Share(), fmt.Sprintf("%s for %d%%", t.Revision, t.Share())
		}
		if f.asJSON {
			if err := printJSON(cmd.OutOrStdout(), row); err != nil {
				return err
			}
			continue
		} else if i == 0 {
			fmt.Fprintln(table, "game\tlevel\tlive\ttrial\tchanged")
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", row.Game, terminal.Safe(row.Name), cmp.Or(row.Live, "as in the build"), trial, row.Changed.Format("2006-01-02 15:04 MST"))
	}
	return table.Flush()
}
