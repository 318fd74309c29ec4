package cli

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tidemark-replay/tidemark/cmd/internal/server"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/text/terminal"
)

func deleteCommand() *cobra.Command {
	var d deletion
	cmd := &cobra.Command{
		Use:   "delete ID...",
		Short: "Delete recordings",
		Long: `Delete removes recordings, with their reports, their share links and their part in
problems and analytics. It cannot be undone. An ID may be cut to its first 8 digits or
more. If any names no recording, or several, nothing is deleted. A server may be running.`,
		Example: "  tidemark delete 5f2afbcf 388f8da9 --dry-run",
		Args:    needs("at least one ID", 1, -1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return d.run(cmd, "by their ids", map[string]any{}, func(db *store.Store) ([]store.Filter, string, error) {
				filter, err := chooseByID(cmd.Context(), db, args)
				return []store.Filter{filter}, "", err
			})
		},
	}
	d.addFlags(cmd)
	return cmd
}

func chooseByID(ctx context.Context, db *store.Store, ids []string) (filter store.Filter, _ error) {
	const fewestDigits = 8
	for _, id := range ids {
		prefix, ok := hexPrefix(id)
		if !ok || len(prefix) < fewestDigits {
			return filter, fmt.Errorf("%q is not a recording's id, or its first %d digits or more", id, fewestDigits)
		}
		found, err := findByPrefix(ctx, db, prefix)
		if errors.Is(err, store.ErrNotFound) {
			return filter, fmt.Errorf("no stored recording's id begins with %s, so nothing was deleted", prefix)
		} else if err != nil {
			return filter, err
		}
		filter.Seqs = append(filter.Seqs, found.Seq)
	}
	return filter, nil
}

func deletePlayerCommand() *cobra.Command {
	var d deletion
	cmd := &cobra.Command{
		Use:   "delete-player PLAYER",
		Short: "Delete all that is stored about one player",
		Long: `Delete-player removes a player's recordings, with their reports, their share links
and their part in problems and analytics. It cannot be undone. PLAYER is your own
id for them, from "user" or an identify line, or the whole "player" value of a start
line. A server may be running.

Backups and exports that were made before still hold the data.`,
		Example: "  tidemark delete-player 5d41402abc4b2a76b9719d911017c592 --dry-run",
		Args:    needs("one PLAYER", 1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			result := map[string]any{}
			return d.run(cmd, "of one player", result, func(db *store.Store) ([]store.Filter, string, error) {
				filters, player, err := choosePlayer(cmd, db, args[0])
				result["player"] = player
				return filters, " of player " + terminal.Safe(player), err
			})
		},
	}
	d.addFlags(cmd)
	return cmd
}

// choosePlayer takes a text as a browser's id, as the studio's own id, or as both. It also returns
// the id as it is stored.
func choosePlayer(cmd *cobra.Command, db *store.Store, typed string) (filters []store.Filter, player string, _ error) {
	// Only a whole id is accepted: a filter with a prefix or an empty id would match many players.
	if id, err := hex.DecodeString(strings.TrimSpace(typed)); err == nil && len(id) == 16 {
		player = hex.EncodeToString(id)
		filters = append(filters, store.Filter{Player: player})
	}
	browsers := map[string]bool{}
	if user := store.UserName(typed); user != "" {
		for r, err := range db.Summaries(cmd.Context(), store.Filter{User: user}) {
			if err != nil {
				return nil, "", err
			}
			browsers[r.Player] = true
		}
		if len(browsers) > 0 {
			filters, player = append(filters, store.Filter{User: user}), user
		}
	}
	if filters == nil {
		return nil, "", fmt.Errorf("%q is not a player's id, which is 32 hexadecimal digits, and no recording has it as its user", typed)
	}
	delete(browsers, "")
	// Someone else may have played the games that name no user, so those are left to the caller.
	for _, browser := range slices.Sorted(maps.Keys(browsers)) {
		for r, err := range db.Summaries(cmd.Context(), store.Filter{Player: browser}) {
			if err != nil {
				return nil, "", err
			} else if r.User == "" && browser != player {
				warn(cmd, `a browser of theirs also has recordings with no user; "tidemark delete-player %s" deletes all of that browser's`, browser)
				break
			}
		}
	}
	return filters, player, nil
}

// deletion holds the flags of a command that deletes.
type deletion struct {
	db             string
	dryRun, asJSON bool
}

func (d *deletion) addFlags(cmd *cobra.Command) {
	databaseFlag(cmd, &d.db)
	cmd.Flags().BoolVar(&d.dryRun, "dry-run", false, "count the recordings and delete nothing")
	jsonFlag(cmd, &d.asJSON)
}

// run deletes the recordings that choose selects, and prints their number. As text that is followed
// by whose, and as JSON it is added to result. which describes the recordings in the audit log.
func (d *deletion) run(cmd *cobra.Command, which string, result map[string]any, choose func(*store.Store) (_ []store.Filter, whose string, _ error)) error {
	backend, err := server.OpenBackend(cmd.Context(), server.Config{DB: d.db, Existing: true})
	if err != nil {
		return err
	}
	defer backend.Close()
	filters, whose, err := choose(backend.Store)
	if err != nil {
		return err
	}
	n, err := d.delete(cmd, backend, filters, which)
	if err != nil {
		return err
	}
	if d.asJSON {
		result["recordings"], result["deleted"] = n, !d.dryRun
		return printJSON(cmd.OutOrStdout(), result)
	}
	did := "deleted"
	if d.dryRun {
		did = "would delete"
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s %s%s\n", did, count(n, "recording"), whose)
	return err
}

func (d *deletion) delete(cmd *cobra.Command, backend *server.Backend, filters []store.Filter, which string) (n int, err error) {
	if d.dryRun {
		chosen := map[int64]bool{}
		for _, filter := range filters {
			for r, err := range backend.Store.Summaries(cmd.Context(), filter) {
				if err != nil {
					return 0, err
				}
				chosen[r.Seq] = true
			}
		}
		return len(chosen), nil
	}
	for i := 0; i < len(filters) && err == nil; i++ {
		var deleted int
		deleted, err = backend.Maintenance.Delete(cmd.Context(), filters[i], nil)
		n += deleted
	}
	if err := errors.Join(err, backend.Maintenance.Audit(cmd.Context(), n, which)); err != nil {
		return n, err
	}
	if err := backend.Store.Scrub(cmd.Context()); errors.Is(err, store.ErrNoScrub) {
		warn(cmd, "%v; VACUUM FULL rewrites the files", err)
	} else if err != nil {
		warn(cmd, "the deleted lines may linger in the database's files (%v); any delete-player wipes them", err)
	}
	return n, nil
}
