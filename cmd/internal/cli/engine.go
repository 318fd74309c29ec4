package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tidemark-replay/tidemark/internal/httpapi/buildapi"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/text/terminal"
)

func engineCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "engine",
		Short: "Check, add and list engine builds",
		Long: `A build is a WASM module of one or more games, or the folder of a page game, and is
named by its content. Each recording is rerun on the build that it was played on,
so every build is kept.`,
		Example: "  tidemark engine check game.wasm && tidemark engine add game.wasm",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(engineCheckCommand(), engineAddCommand(), engineListCommand())
	return cmd
}

// buildHome is the flags that say where builds are kept.
type buildHome struct {
	dbPath, address string
	asJSON          bool
}

func (h *buildHome) flags(cmd *cobra.Command) {
	databaseFlag(cmd, &h.dbPath)
	cmd.Flags().StringVar(&h.address, "server", "", "a running server's URL, in place of --db; TIDEMARK_TOKEN holds its token")
	jsonFlag(cmd, &h.asJSON)
}

var errNoServer = errors.New("there is no Tidemark server")

// serverAddress returns the server's own part of an address, which may have been copied from a page
// of the dashboard.
func serverAddress(given *url.URL) *url.URL {
	path, _, _ := strings.Cut(given.Path, "/dashboard")
	return &url.URL{Scheme: given.Scheme, Host: given.Host, Path: path}
}

// call makes a request of a route below /api/v1, and decodes the answer unless that is nil.
// It cuts h.address down to the server's own, since what was pasted may hold a token.
func (h *buildHome) call(ctx context.Context, method, route string, query url.Values, body io.Reader, answer any) error {
	base, err := url.Parse(strings.TrimSpace(h.address))
	if err != nil || !isURL(h.address) {
		return errors.New("--server must be a URL such as https://tidemark.example or http://127.0.0.1:8080")
	}
	base = serverAddress(base)
	h.address, base.RawQuery = base.String(), query.Encode()
	text, err := (&remote{base}).call(ctx, method, route, body)
	if errors.Is(err, errNotOnServer) || err == nil && answer != nil && json.Unmarshal(text, answer) != nil {
		return fmt.Errorf("%w at %s; if it has a base path, add that", errNoServer, h.address)
	}
	return err
}

func engineListCommand() *cobra.Command {
	var home buildHome
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "List the stored builds, newest first",
		Example: "  tidemark engine list --db tidemark.db",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			builds, err := home.list(cmd.Context())
			if err != nil {
				return err
			}
			if home.asJSON {
				for _, b := range builds {
					err = errors.Join(err, printJSON(cmd.OutOrStdout(), b))
				}
				return err
			}
			table := newTable(cmd.OutOrStdout())
			fmt.Fprintln(table, "BUILD\tADDED (UTC)\tSIZE\tREVISION\tGAMES")
			for _, b := range builds {
				fmt.Fprintf(table, "%.12s\t%s\t%d KB\t%.12s\t%s\n", terminal.Safe(b.ID), b.Added.Format("2006-01-02 15:04"),
					(b.Bytes+1023)>>10, terminal.Safe(b.Revision), terminal.Safe(strings.Join(b.Games, ", ")))
			}
			return table.Flush()
		},
	}
	home.flags(cmd)
	return cmd
}

func (h *buildHome) list(ctx context.Context) ([]buildapi.Build, error) {
	if h.address != "" {
		var answer struct{ Builds []buildapi.Build }
		err := h.call(ctx, http.MethodGet, "builds", nil, nil, &answer)
		return answer.Builds, err
	}
	db, err := store.OpenReadOnly(ctx, h.dbPath)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	return buildapi.List(ctx, db)
}
