// Package excerpt owns the shortening of a text that may be of any length.
package excerpt

// Of returns a text's first runes, followed by "…" if it has more.
func Of(text string, runes int) string {
	for i := range text {
		if runes == 0 {
			return text[:i] + "…"
		}
		runes--
	}
	return text
}
