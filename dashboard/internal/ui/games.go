package ui

import (
	"context"
	"slices"
	"strings"

	"github.com/tidemark-replay/tidemark/internal/store"
)

// AddedGame is a game that the current build lacks.
type AddedGame struct {
	Name, Title string
	// IsPage says that its newest build is a page build.
	IsPage bool
}

func addedGames(ctx context.Context) []AddedGame {
	if list := SiteOf(ctx).AddedGames; list != nil {
		return list()
	}
	return nil
}

func isPageGame(ctx context.Context, game string) bool {
	return game != "" && slices.ContainsFunc(addedGames(ctx), func(added AddedGame) bool { return added.Name == game && added.IsPage })
}

// GameOptions returns an option for each game of the current build, and then for each added one.
func GameOptions(ctx context.Context) (options []Option) {
	for _, info := range SiteOf(ctx).Games {
		options = append(options, Option{info.Name, info.Title})
	}
	for _, added := range addedGames(ctx) {
		options = append(options, Option{added.Name, added.Title})
	}
	return options
}

// ModuleGameOptions is [GameOptions] without the page games.
func ModuleGameOptions(ctx context.Context) []Option {
	return slices.DeleteFunc(GameOptions(ctx), func(o Option) bool { return isPageGame(ctx, o.Value) })
}

// GameFilter returns the options of a filter by game: any, [GameOptions], and the recorded
// games that no build has. Clients can invent those, so their number is bounded.
func GameFilter(ctx context.Context, recorded []string) []Option {
	const maxRecorded = 100
	options := append([]Option{{Label: "All games"}}, GameOptions(ctx)...)
	limit := len(options) + maxRecorded
	for _, name := range recorded {
		if len(options) < limit && !slices.ContainsFunc(options, func(o Option) bool { return o.Value == name }) {
			options = append(options, Option{name, Clip(name, 32)})
		}
	}
	return options
}

// GameTitle returns a game's name for people, or the name itself if no build has that game.
func GameTitle(ctx context.Context, game string) string {
	for _, option := range GameOptions(ctx) {
		if option.Value == game {
			return option.Label
		}
	}
	return game
}

// BuildsWith returns the builds that have a game, in the same order.
func BuildsWith(builds []store.Build, game string) []store.Build {
	return slices.DeleteFunc(slices.Clone(builds), func(b store.Build) bool { return !slices.Contains(b.Games, game) })
}

// BuildOptions returns an option for each build.
func BuildOptions(builds []store.Build, current string) (options []Option) {
	for _, build := range builds {
		note := build.Added.UTC().Format("2 Jan 2006, 15:04")
		if build.ID == current {
			note = "current"
		}
		options = append(options, Option{build.ID, Short(build.ID) + " (" + note + ")"})
	}
	return options
}

// BuildNamed returns the whole name of the build whose first digits are the value of the field
// "build". Its error is a [*FieldError].
func BuildNamed(builds []store.Build, digits string) (string, error) {
	prefix := strings.ToLower(strings.TrimSpace(digits))
	matching := slices.DeleteFunc(slices.Clone(builds), func(b store.Build) bool { return !strings.HasPrefix(b.ID, prefix) })
	switch len(matching) {
	case 0:
		return "", NotFound("build", "This server does not have that build: no stored build’s name begins “%s”. They are listed under Releases → Builds.", Clip(digits, 16))
	case 1:
		return matching[0].ID, nil
	default:
		return "", Invalid("build", "The names of %d builds begin “%s”. Give more digits.", len(matching), prefix)
	}
}
