package cli

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tidemark-replay/tidemark/internal/store"
)

// The store never shows a database's password. This file covers an address that is typed
// in the wrong place, where an error would repeat it as it does any other argument.

var databaseAddress = regexp.MustCompile(`postgres(ql)?://.*`)

// refuseAddresses keeps an address from being taken for a file's name.
func refuseAddresses(cmd *cobra.Command, args []string) error {
	if cmd.Name() != "move" && slices.ContainsFunc(args, databaseAddress.MatchString) {
		return errors.New("a database's address goes after --db")
	}
	return nil
}

func withoutPasswords(message string, args []string) string {
	for _, arg := range args {
		address := databaseAddress.FindString(arg)
		if quoted, name := strconv.Quote(address), store.Name(address); !strings.Contains(name, address) {
			message = strings.NewReplacer(address, name, quoted[1:len(quoted)-1], name).Replace(message)
		}
	}
	return message
}
