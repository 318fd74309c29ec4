package cli

import (
	"github.com/spf13/cobra"

	"github.com/tidemark-replay/tidemark/cmd/internal/builtin"
	"github.com/tidemark-replay/tidemark/internal/analytics"
	"github.com/tidemark-replay/tidemark/internal/design/bot"
	"github.com/tidemark-replay/tidemark/replay"
)

// completeValues has shells complete the flags whose values are known, in a command
// and all below it. A flag's name means the same on every command.
func completeValues(cmd *cobra.Command) {
	for name, complete := range map[string]cobra.CompletionFunc{
		"game":       completeGame,
		"level":      completeLevel,
		"bot":        oneOf(bot.Names()...),
		"players":    oneOf(append([]string{analytics.People, analytics.Bots, analytics.Everyone}, bot.Names()...)...),
		"format":     oneOf("csv", "parquet", "jsonl"),
		"device":     oneOf(analytics.Devices...),
		"button":     oneOf(buttonPlaces...),
		"right":      oneOf("recording", "engine"),
		"log-format": oneOf("text", "json"),
		"log-level":  oneOf("debug", "info", "warn", "error"),
	} {
		_ = cmd.RegisterFlagCompletionFunc(name, complete) // fails where there is no such flag
	}
	for _, below := range cmd.Commands() {
		completeValues(below)
	}
}

func oneOf(values ...string) cobra.CompletionFunc {
	return cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)
}

func completeGame(*cobra.Command, []string, string) (games []cobra.Completion, _ cobra.ShellCompDirective) {
	for _, info := range builtin.Native().Games() {
		games = append(games, cobra.CompletionWithDesc(info.Name, info.Title))
	}
	return games, cobra.ShellCompDirectiveNoFileComp
}

// completeLevel leaves it to the shell to offer files if no built-in level fits.
func completeLevel(cmd *cobra.Command, _ []string, _ string) (levels []cobra.Completion, _ cobra.ShellCompDirective) {
	if info := replay.Describe(builtin.Native(), cmd.Flag("game").Value.String()); info != nil {
		for _, level := range info.Levels {
			levels = append(levels, info.LevelName(level))
		}
	}
	return levels, cobra.ShellCompDirectiveKeepOrder
}
