package web

import (
	"strconv"
	"strings"

	"github.com/tidemark-replay/tidemark/engine"
)

const siteDescription = "Quick aim-and-match games. No sign-up, no adverts, and they work offline."

// wording is what the pages say of one game.
type wording struct {
	tagline string
	// hint is shown over the board until the first shot.
	hint string
	// rules are the points of "How to play".
	rules []string
}

const (
	starsRule  = "Win before the chain reaches the stars on the track to keep them."
	fallenRule = "Whatever a match cuts loose falls, and scores more."
)

var wordings = map[string]wording{
	"marshfall": {"Creatures ride in on a rising tide. Hold the marsh.", "Match three creatures.", []string{
		"Join three or more of the same creature to pop them.",
		fallenRule + " Rams never pop, but they do fall.",
		"“Tide in” counts down to the next row. The game ends when a creature reaches the line.",
	}},
	"bubbletrouble": {"No clock. Drop whole clusters, or clear the puzzles.", "Match three bubbles.", []string{
		"Join three or more of the same bubble to pop them.",
		fallenRule,
		"“New row in” counts the shots until the next row. The game ends when a bubble reaches the line.",
		"Clear a puzzle’s board to win it. Fewer shots earn more stars.",
	}},
	"chimpchain": {"Clear the gems before they creep into the pit.", "Match three gems.", []string{
		"Shoot into the chain to match three or more gems. If the ends that then meet match too, that is a combo.",
		"“To come” counts the gems that have yet to enter. Clear them all before one reaches the pit.",
		starsRule,
	}},
	"rail": {"Split the chain, roll it back, and land the combo.", "Match three balls.", []string{
		"Shoot into the chain to match three or more balls. If both sides of a gap match, the front rolls back.",
		"“To come” counts the balls that have yet to enter. Clear them all before one reaches the hole.",
		starsRule,
	}},
}

func wordingOf(game engine.Info) wording {
	if words, ok := wordings[game.Name]; ok {
		return words
	}
	return wording{"Aim, fire and match three.", "Match three!", []string{"Join three or more of a kind to pop them."}}
}

// A listedLevel is a level as a player sees it. Only those that can be won are numbered.
type listedLevel struct {
	name, title, number string
	endless             bool
}

// listLevels lists a game's built-in levels, with one empty name if it has none.
func listLevels(game engine.Info) []listedLevel {
	levels, winnable := make([]listedLevel, max(1, len(game.Levels))), 0
	for i, level := range game.Levels {
		name := level.Get("name").Text()
		levels[i] = listedLevel{name, strings.ReplaceAll(name, "-", " "), "∞", game.EndlessOn(level)}
		if !levels[i].endless {
			winnable++
			levels[i].number = strconv.Itoa(winnable)
		}
	}
	return levels
}

// iconPaths are strokes in a box of 24 by 24.
var iconPaths = map[string]string{
	"again":   "M4.5 12a7.5 7.5 0 1 0 2.4-5.5M4.5 3.5v4.5h4.5",
	"close":   "M6 6l12 12M18 6L6 18",
	"day":     "M4.5 6h15v14h-15zM4.5 10.5h15M8.5 3.5v4M15.5 3.5v4",
	"file":    "M3.5 19v-13.5h6l2 2.5h9v11z",
	"fire":    "M12 6a6 6 0 1 0 0 12a6 6 0 0 0 0-12M12 2.5v6M12 15.5v6M2.5 12h6M15.5 12h6",
	"flag":    "M6 21V4h12.5l-3 4.5l3 4.5H6",
	"help":    "M8 8.5a4 4 0 1 1 6 3.5c-1.3.8-2 1.5-2 3M12 19.5v.01",
	"home":    "M3.5 11.5L12 4l8.5 7.5M6 10v10h12V10",
	"left":    "M14.5 5.5L8 12l6.5 6.5",
	"levels":  "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h6v6h-6z",
	"muted":   "M3.5 9.5v5h3.5l4.5 4v-13l-4.5 4zM16 9.5l5 5M21 9.5l-5 5",
	"pause":   "M8.5 5.5v13M15.5 5.5v13",
	"play":    "M8 5v14l11-7z",
	"podium":  "M9 20V5h6v15M3 20v-9h6M15 14h6v6M3 20h18",
	"right":   "M9.5 5.5L16 12l-6.5 6.5",
	"same":    "M5 9h14M5 15h14",
	"share":   "M12 15V3.5M7.5 8L12 3.5L16.5 8M5 13v7h14v-7",
	"sound":   "M3.5 9.5v5h3.5l4.5 4v-13l-4.5 4zM15.5 9a4.5 4.5 0 0 1 0 6M18.5 6a8.5 8.5 0 0 1 0 12",
	"star":    "M12 3.5l2.6 5.6l6 .8l-4.4 4.2l1.1 6l-5.3-2.9l-5.3 2.9l1.1-6l-4.4-4.2l6-.8z",
	"swap":    "M4 8h15M15.5 4l4 4l-4 4M20 16H5M8.5 12l-4 4l4 4",
	"rewatch": "M3.5 5.5h17v13h-17zM10.5 9.5v5l4-2.5z",
}
