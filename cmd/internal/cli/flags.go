package cli

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
)

// needs checks the number of a command's arguments. most is -1 for any number.
func needs(what string, least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || most >= 0 && len(args) > most {
			return fmt.Errorf("%s takes %s, but was given %d; see %q", cmd.Name(), what, len(args), cmd.CommandPath()+" --help")
		}
		return nil
	}
}

const defaultDatabase = "tidemark.db"

// databaseFlag adds --db to a command that always works on a database.
func databaseFlag(cmd *cobra.Command, path *string) {
	cmd.Flags().StringVar(path, "db", defaultDatabase, "the database: a SQLite file, or postgres://USER:PASSWORD@HOST/DATABASE")
}

var errEmptyDatabaseFlag = errors.New("--db is empty; name a database")

func jsonFlag(cmd *cobra.Command, asJSON *bool) {
	cmd.Flags().BoolVar(asJSON, "json", false, "print JSON Lines")
}

// gameName normalizes the value of --game.
func gameName(typed string) string { return strings.ToLower(strings.TrimSpace(typed)) }

// maxGames is the limit of --games.
const maxGames = 1_000_000

func parseSeed(text string) (uint64, error) {
	seed, err := strconv.ParseUint(strings.TrimSpace(text), 10, 64)
	if err != nil {
		return 0, fmt.Errorf("--seed must be a whole number from 0 to 18446744073709551615, but is %q", text)
	}
	return seed, nil
}
