package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/team"
)

func tokenCreateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "create NAME --role ROLE",
		Short:   "Make a named token and print it; it is not shown again",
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
		table := newList(cmd, asJSON, "name\trole\tlast used")
		for i := 0; i < len(tokens) && err == nil; i++ {
			token := &tokens[i]
			usedText, used := lastTime(token.Used)
			err = printEither(table, asJSON, fmt.Sprintf("%s\t%s\t%s", token.Name, token.Role, usedText),
				map[string]any{"name": token.Name, "role": token.Role.String(), "created": token.Created, "used": used})
		}
		return errors.Join(err, table.Flush())
	})
}
