package ui

import (
	"fmt"
	"slices"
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
	return CountOf(n, engine.Noun{Singular: noun, Plural: noun + "s"})
}

// CountOf is [Plural] for one of a game's own nouns.
func CountOf[T ~int | ~int64](n T, noun engine.Noun) string {
	if n == 1 {
		return "1 " + noun.Singular
	}
	return Count(n) + " " + noun.Plural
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

// Uncapital lets a title stand inside a sentence. It leaves an acronym as it is.
func Uncapital(title string) string {
	first, size := utf8.DecodeRuneInString(title)
	if second, _ := utf8.DecodeRuneInString(title[size:]); !unicode.IsLower(second) {
		return title
	}
	return string(unicode.ToLower(first)) + title[size:]
}

// HasDanger reports whether pages show a game's danger even where it is 0. A described
// game must have the fact of that name.
func HasDanger(info *engine.Info) bool {
	return !info.Described() || slices.ContainsFunc(info.Facts, func(f engine.FactInfo) bool { return f.Name == engine.FactDanger })
}

// Sentence makes a sentence of a clause, such as an error's text.
func Sentence(clause string) string {
	if clause == "" {
		return ""
	}
	return Capital(strings.TrimSuffix(clause, ".")) + "."
}

// By returns " by" and an author's name, or nothing if there is none.
func By(author string) string {
	if author == "" {
		return ""
	}
	return " by " + author
}

// Ago says how long ago a moment was.
func Ago(moment time.Time) string { return ago(moment, time.Now()) }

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

// Clean makes a visitor's text fit for a page and for either database.
func Clean(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\ufffd"), "\x00", "\ufffd")
}
