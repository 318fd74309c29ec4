package cli

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/team"
)

func tokenCommand() *cobra.Command {
	var path string
	var readOnly bool
	cmd := &cobra.Command{
		Use:   "token [show|replace]",
		Short: "Show or replace a shared token, or manage named ones",
		Long: `Token prints the full token, or with --read-only the one for people who may look
but not change. Replace prints a new one; the old one and its sessions stop working
at once, with no restart.

A server that was started with TIDEMARK_TOKEN or TIDEMARK_READ_TOKEN uses that
value and not the stored token.

For CI and scripts, create a named token with just the role that it needs.`,
		Example: `  tidemark token --read-only
  tidemark token replace`,
		ValidArgs: []string{"show", "replace"},
		Args:      cobra.MatchAll(needs(`"show" or "replace"`, 0, 1), cobra.OnlyValidArgs),
		RunE: func(cmd *cobra.Command, args []string) error {
			role, variable := team.Admin, tokenVariable
			if readOnly {
				role, variable = team.Viewer, readTokenVariable
			}
			token, replace := strings.TrimSpace(os.Getenv(variable)), len(args) > 0 && args[0] == "replace"
			if token != "" && replace {
				return fmt.Errorf("this token comes from %s; change that variable and restart the server", variable)
			}
			if token == "" {
				db, err := store.OpenExisting(cmd.Context(), path)
				if err != nil {
					return err
				}
				defer db.Close()
				if tokens := (team.SharedTokens{Store: db}); replace {
					token, err = tokens.Replace(cmd.Context(), role)
				} else {
					token, err = tokens.Token(cmd.Context(), role)
				}
				if err != nil {
					return err
				}
			}
			_, err := fmt.Fprintln(cmd.OutOrStdout(), token)
			return err
		},
	}
	databaseFlag(cmd, &path)
	cmd.Flags().BoolVar(&readOnly, "read-only", false, "the token that can change nothing")
	cmd.AddCommand(tokenCreateCommand(), tokenListCommand(), tokenRevokeCommand())
	return cmd
}
