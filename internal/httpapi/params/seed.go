package params

import (
	"regexp"
	"strconv"
	"strings"
)

var (
	// namedSeed matches "seed 77", "seed=77" and a start line's seed, once its quotes are gone.
	namedSeed = regexp.MustCompile(`seed[\s:=#]*(\d{1,3}(?:,\d{3})+|\d+)\b`)
	// loneNumber matches a number with no more than a word and punctuation on each side.
	loneNumber = regexp.MustCompile(`^[\pL\pM]*[\s:=#(\[]*\b(\d{1,3}(?:,\d{3})+|\d+)(?:\b[\pL\pM]*| \pL+)[\s.,;!?。)\]]*$`)
)

// SeedIn returns the seed that a text names, or nil. The text has been through fold.Text.
func SeedIn(text string) *uint64 {
	match := namedSeed.FindStringSubmatch(text)
	if match == nil {
		match = loneNumber.FindStringSubmatch(text)
	}
	if match == nil {
		return nil
	}
	seed, err := strconv.ParseUint(strings.ReplaceAll(match[1], ",", ""), 10, 64)
	if err != nil {
		return nil
	}
	return &seed
}
