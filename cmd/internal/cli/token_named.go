package cli

import (
	"errors"
	"fmt"
	"io"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/team"
)

const roleUse = "admin, developer, designer or viewer"

// teamCommand gives a command --db and --json, and runs it on that database's team.
func teamCommand(cmd *cobra.Command, run func(t team.Team, args []string, asJSON bool) error) *cobra.Command {
	var path string
	var asJSON bool
	databaseFlag(cmd, &path)
	jsonFlag(cmd, &asJSON)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		db, err := store.OpenExisting(cmd.Context(), path)
		if err != nil {
			return err
		}
		defer db.Close()
		return run(team.Team{Store: db}, args, asJSON)
	}
	return cmd
}

// printEither prints a line of text, or else a line of JSON.
func printEither(w io.Writer, asJSON bool, text string, fields map[string]any) error {
	if asJSON {
		return printJSON(w, fields)
	}
	_, err := fmt.Fprintln(w, text)
	return err
}

// lastTime returns a moment for a table and for JSON.
func lastTime(moment time.Time) (string, any) {
	if moment.IsZero() {
		return "never", nil
	}
	return moment.Format("2006-01-02 15:04 MST"), moment
}

func tokenCreateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "create NAME --role ROLE",
		Short:   "Make a named token and print it, this once",
		Example: "  tidemark token create ci --role developer",
		Args:    needs("one NAME", 1, 1),
	}
	roleName := cmd.Flags().String("role", "", roleUse)
	return teamCommand(cmd, func(t team.Team, args []string, asJSON bool) error {
		role, err := team.ParseRole(*roleName)
		if err != nil {
			return fmt.Errorf("--role: %w", err)
		}
		token, err := t.CreateToken(cmd.Context(), args[0], role)
		if err != nil {
			return err
		}
		return printEither(cmd.OutOrStdout(), asJSON, token, map[string]any{"name": args[0], "role": role.String(), "token": token})
	})
}

func tokenRevokeCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "revoke NAME", Short: "End a named token at once", Example: "  tidemark token revoke ci", Args: needs("one NAME", 1, 1)}
	return teamCommand(cmd, func(t team.Team, args []string, asJSON bool) error {
		if err := t.RevokeToken(cmd.Context(), args[0]); errors.Is(err, store.ErrNotFound) {
			return fmt.Errorf(`no token is named %q; "tidemark token list" lists them`, args[0])
		} else if err != nil {
			return err
		}
		return printEither(cmd.OutOrStdout(), asJSON, fmt.Sprintf("revoked %q", args[0]), map[string]any{"name": args[0], "revoked": true})
	})
}

func tokenListCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List the named tokens, with their last use", Example: "  tidemark token list", Args: needs("only flags", 0, 0)}
	return teamCommand(cmd, func(t team.Team, _ []string, asJSON bool) error {
		tokens, err := t.Tokens(cmd.Context())
		table := newTable(cmd, asJSON, "name\trole\tlast used")
		for i := 0; i < len(tokens) && err == nil; i++ {
			token := &tokens[i]
			usedText, used := lastTime(token.Used)
			err = printEither(table, asJSON, fmt.Sprintf("%s\t%s\t%s", token.Name, token.Role, usedText),
				map[string]any{"name": token.Name, "role": token.Role.String(), "created": token.Created, "used": used})
		}
		return errors.Join(err, table.Flush())
	})
}

// newTable returns a writer that lines up columns under a heading. JSON has no tabs, and gets no heading.
func newTable(cmd *cobra.Command, asJSON bool, heading string) *tabwriter.Writer {
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	if !asJSON {
		fmt.Fprintln(table, heading)
	}
	return table
}
