// Package terminal owns what it takes to write to a person's terminal: keeping
// users' text from acting on it, and showing progress.
package terminal

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
)

// Safe returns text with every character that could act on a terminal, or start
// a new line, written as an escape.
func Safe(text string) string {
	return escape(text, func(r rune) string { return strings.Trim(strconv.QuoteRuneToASCII(r), "'") })
}

// SafeLines is [Safe] for a message that may have several lines.
func SafeLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = Safe(strings.ReplaceAll(line, "\t", "  "))
	}
	return strings.Join(lines, "\n")
}

// SafeJSON is [Safe] for compact JSON, whose meaning it keeps.
func SafeJSON(text string) string {
	return escape(text, func(r rune) (escaped string) {
		for _, unit := range utf16.AppendRune(nil, r) {
			escaped += fmt.Sprintf(`\u%04x`, unit)
		}
		return escaped
	})
}

func escape(text string, spell func(rune) string) string {
	var b strings.Builder
	for _, r := range text {
		if strconv.IsGraphic(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(spell(r))
		}
	}
	return b.String()
}
