package problem

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// plain makes anyone's text fit to store and show: valid UTF-8 of bounded length,
// in which no control can move a terminal's cursor or reverse a page's text.
func plain(text string, runes int) string {
	var kept strings.Builder
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		runes--
		if runes < 0 {
			break
		}
		if r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			r = unicode.ReplacementChar
		}
		kept.WriteRune(r)
	}
	return strings.TrimSpace(kept.String())
}

func oneLine(text string, runes int) string {
	return plain(strings.Join(strings.Fields(text), " "), runes)
}

// withoutDirectionMarks removes the invisible marks that Arabic and Hebrew text has around
// its numbers and names, which [plain] would show as damage.
func withoutDirectionMarks(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Bidi_Control, r) && r != '\u202d' && r != '\u202e' { // the overrides are no such marks
			return -1
		}
		return r
	}, text)
}

// clip is [oneLine] with an ellipsis where the text is cut.
func clip(text string, runes int) string {
	text = oneLine(text, len(text))
	if utf8.RuneCountInString(text) <= runes {
		return text
	}
	return oneLine(text, runes-1) + "…"
}
