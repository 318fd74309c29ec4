package ui

import (
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"github.com/tidemark-replay/tidemark/engine"
)

// Count writes a whole number with commas: "12,345".
func Count[T ~int | ~int64](n T) string { return humanize.Comma(int64(n)) }

// Plural writes a count of things: "1 turn", "1,200 turns".
func Plural[T ~int | ~int64](n T, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Count(n) + " " + noun
}

// Length writes a span of play to the second: "3:07", "1:02:40".
func Length(ticks int64) string {
	s := ticks / engine.TicksPerSecond
	if s >= 3600 {
		return fmt.Sprintf("%d:%02d:%02d", s/3600, s/60%60, s%60)
	}
	return fmt.Sprintf("%d:%02d", s/60, s%60)
}

// Clock writes a moment of play to the hundredth of a second: "3:07.25".
func Clock(tick int64) string {
	return fmt.Sprintf("%s.%02d", Length(tick), tick%engine.TicksPerSecond*100/engine.TicksPerSecond)
}

// Short returns the first eight digits of a recording's id or a build's name,
// which is how people quote them.
func Short(id string) string { return id[:min(len(id), 8)] }

// Clip shortens a user's text to so many characters, on one line.
func Clip(text string, runes int) string {
	all := []rune(strings.Join(strings.Fields(text), " "))
	if len(all) <= runes {
		return string(all)
	}
	return string(all[:runes-1]) + "…"
}

// Capital gives text a capital letter.
func Capital[T ~string](text T) string {
	first, size := utf8.DecodeRuneInString(string(text))
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + string(text[size:])
}

// Sentence makes a sentence of a clause, such as an error's text.
func Sentence(clause string) string {
	if clause == "" {
		return ""
	}
	return Capital(strings.TrimSuffix(clause, ".")) + "."
}

// ago says how long before now a moment was, or gives its date after a month.
func ago(moment, now time.Time) string {
	const day = 24 * time.Hour
	switch age := now.Sub(moment); {
	case age < time.Minute:
		return "just now"
	case age < time.Hour:
		return fmt.Sprintf("%d min ago", age/time.Minute)
	case age < day:
		return fmt.Sprintf("%d h ago", age/time.Hour)
	case age < 30*day:
		return Plural(int(age/day), "day") + " ago"
	default:
		return moment.UTC().Format("2 Jan 2006")
	}
}
