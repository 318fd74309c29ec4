package recordings

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tidemark-replay/tidemark/internal/httpapi/params"
)

// The functions here read text that has been through fold.Text.

// The lengths of hexadecimal names.
const (
	minPrefixDigits = 4
	referenceDigits = 8
	idDigits        = 32
)

var (
	// token is a run of ASCII letters and digits, since not every language has spaces between words.
	token = regexp.MustCompile(`[0-9a-z]+`)
	// lookalikes are the letters that people type for digits when they copy a reference by eye.
	lookalikes = strings.NewReplacer("o", "0", "i", "1", "l", "1")
)

// idPrefixes returns what in a text may be an id or its first digits, the likeliest first.
func idPrefixes(text string) []string {
	const limit = 24
	var whole, single, joined, mistyped []string
	tokens := token.FindAllString(text, -1)
	if all := strings.Join(tokens, ""); params.IsHex(all) && minPrefixDigits <= len(all) && len(all) <= idDigits {
		whole = append(whole, all)
	}
	for i, each := range tokens {
		switch mended := lookalikes.Replace(each); {
		case !params.IsHex(mended) || len(each) > idDigits:
		case len(each) < referenceDigits:
			// A reference may be written in groups: "388f 8da9".
			for next := i + 1; next < len(tokens) && len(each) < referenceDigits; next++ {
				each += tokens[next]
			}
			if len(each) == referenceDigits && params.IsHex(each) {
				joined = append(joined, each)
			}
		case mended != each:
			mistyped = append(mistyped, mended)
		case len(each) == idDigits:
			whole = append(whole, each)
		default:
			single = append(single, each)
		}
	}
	prefixes := slices.Compact(slices.Concat(whole, single, joined, mistyped))
	return prefixes[:min(len(prefixes), limit)]
}
