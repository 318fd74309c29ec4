package cli

import "github.com/spf13/cobra"

// Help lists the commands in the order in which they are added.
func init() { cobra.EnableCommandSorting = false }

// addCommands adds the commands, each of which has a file of its own.
func addCommands(root *cobra.Command) {
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, cmd := range commands {
			cmd.GroupID = title
			root.AddCommand(cmd)
		}
	}
	group("Run", serveCommand(), tokenCommand(), personCommand(), instrumentCommand(), engineCommand())
	group("Debug", replayCommand(), verifyCommand(), shrinkCommand(), testCommand(), impactCommand(), bisectCommand(), huntCommand())
	group("Design", queryCommand(), playtestCommand(), tuneCommand(), levelCommand())
	group("Data", importCommand(), exportCommand(), backupCommand(), moveCommand(), reindexCommand(), deleteCommand(), deletePlayerCommand())
	root.AddCommand(versionCommand())
}
