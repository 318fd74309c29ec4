package cli

import "github.com/spf13/cobra"

// commands lists the commands, each of which has a file of its own.
func commands() []*cobra.Command {
	return []*cobra.Command{
		serveCommand(),
		replayCommand(),
		verifyCommand(),
		shrinkCommand(),
		testCommand(),
		impactCommand(),
		playtestCommand(),
		importCommand(),
		exportCommand(),
		backupCommand(),
		reindexCommand(),
		deletePlayerCommand(),
		tokenCommand(),
		engineCommand(),
		versionCommand(),
	}
}
