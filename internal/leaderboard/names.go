package leaderboard

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/tidemark-replay/tidemark/internal/text/fold"
)

// maxNameRunes bounds a nickname.
const maxNameRunes = 20

// cleanName returns a nickname as it is shown, or a [Refusal]. Other people's pages show it too, and
// some will not escape it, so it can hold nothing that is markup anywhere.
func cleanName(typed string) (string, error) {
	const maxMarksInARow = 3
	name, marks := strings.Join(strings.Fields(norm.NFKC.String(typed)), " "), 0
	for _, r := range name {
		if marks++; !unicode.IsMark(r) {
			marks = 0
		}
		// Persian and emoji need the joiners, and Hangul's fillers are letters that show nothing.
		isAllowed := unicode.In(r, unicode.Letter, unicode.Mark, unicode.Number, unicode.So) || strings.ContainsRune(" ._-’!?\u200c\u200d", r) ||
			'\U0001F3FB' <= r && r <= '\U0001F3FF' || r == '\''
		if !isAllowed || marks > maxMarksInARow || r == utf8.RuneError || unicode.Is(unicode.Other_Default_Ignorable_Code_Point, r) {
			return "", Refusal("a name can have letters, digits, emoji, spaces and . _ - ! ?")
		}
	}
	switch runes := utf8.RuneCountInString(name); {
	case nameKey(name) == "":
		return "", Refusal("choose a name with a letter, a digit or an emoji in it")
	case runes > maxNameRunes:
		return "", Refusal(fmt.Sprintf("a name can have %d characters, and this has %d", maxNameRunes, runes))
	}
	return strings.ReplaceAll(name, "'", "’"), nil
}

// nameKey is the same for a name however it is capitalised, accented, spaced or punctuated.
func nameKey(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Letter, unicode.Number, unicode.So) {
			return r
		}
		return -1
	}, fold.Text(name))
}
