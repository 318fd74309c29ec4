package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tidemark-replay/tidemark/internal/httpapi/access"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/team"
	"github.com/tidemark-replay/tidemark/internal/webhook"
)

func personCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "person",
		Short: "Invite, list and remove the people who use the dashboard",
		Long: `Person manages who may use the dashboard, as the dashboard's settings do. A server
may be running, and needs no restart.`,
		Example: "  tidemark person list",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(personInviteCommand(), personListCommand(), personRemoveCommand())
	return cmd
}

func personInviteCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "invite EMAIL --role ROLE",
		Short: "Give someone a role, and print a link that signs them in once",
		Long: `Invite prints a personal link, which you send to them yourself. It works once, within
7 days, and replaces any that they had. Someone who has a role keeps it unless
--role gives another.`,
		Example: "  tidemark person invite designer@example.com --role designer --public-url https://games.example.com",
		Args:    needs("one EMAIL", 1, 1),
	}
	roleName := cmd.Flags().String("role", "", roleUse)
	name := cmd.Flags().String("name", "", "the name on their notes and levels (default: their email address)")
	site := cmd.Flags().String("public-url", "http://127.0.0.1:8080", "the games' address as their browser reaches it, with any base path")
	return teamCommand(cmd, func(t team.Team, args []string, asJSON bool) error {
		role, err := team.ParseRole(*roleName)
		if err != nil && *roleName != "" {
			return fmt.Errorf("--role: %w", err)
		} else if !webhook.IsWebAddress(*site) {
			return fmt.Errorf("--public-url %q: expected the games' address, such as https://example.com/games/", *site)
		}
		person, secret, err := t.Invite(cmd.Context(), args[0], *name, role)
		if err != nil {
			return err
		}
		link := access.PersonalURL(*site, secret)
		return printEither(cmd.OutOrStdout(), asJSON, link, map[string]any{"email": person.Email, "role": person.Role.String(), "link": link, "expires": person.LinkExpires})
	})
}

func personListCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List the people who have access", Example: "  tidemark person list", Args: needs("only flags", 0, 0)}
	return teamCommand(cmd, func(t team.Team, _ []string, asJSON bool) error {
		people, err := t.People(cmd.Context())
		table := newList(cmd, asJSON, "email\tname\trole\tlast signed in")
		for i := 0; i < len(people) && err == nil; i++ {
			p := &people[i]
			signedInText, signedIn := lastTime(p.SignedIn)
			err = printEither(table, asJSON, fmt.Sprintf("%s\t%s\t%s\t%s", p.Email, p.Name, p.Role, signedInText),
				map[string]any{"id": p.ID, "email": p.Email, "name": p.Name, "role": p.Role.String(), "signed_in": signedIn})
		}
		return errors.Join(err, table.Flush())
	})
}

func personRemoveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "remove EMAIL",
		Short:   "End someone's access and their sessions at once",
		Example: "  tidemark person remove designer@example.com",
		Args:    needs("one EMAIL", 1, 1),
	}
	return teamCommand(cmd, func(t team.Team, args []string, asJSON bool) error {
		if err := t.Remove(cmd.Context(), args[0]); errors.Is(err, store.ErrNotFound) {
			return fmt.Errorf(`%q has no access; "tidemark person list" lists those who have`, args[0])
		} else if err != nil {
			return err
		}
		return printEither(cmd.OutOrStdout(), asJSON, fmt.Sprintf("removed %q", args[0]), map[string]any{"email": args[0], "removed": true})
	})
}
