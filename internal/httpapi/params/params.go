// Package params owns the query parameters that filter the lists of recordings and problems, so
// that a page and the JSON API read an address in the same way.
package params

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/tidemark-replay/tidemark/internal/store"
)

// Error is a parameter whose value will not do.
type Error struct {
	Name string
	// Message is whole sentences.
	Message string
}

func (e *Error) Error() string { return e.Name + ": " + e.Message }

// oneOf returns an error if a parameter has a value that is not among the choices.
func oneOf[T ~string](query url.Values, name string, choices []T) *Error {
	value := query.Get(name)
	if value == "" || slices.Contains(choices, T(value)) {
		return nil
	}
	return &Error{name, fmt.Sprintf("“%.40s” is not one of the choices, which are %s.", strings.ToValidUTF8(value, ""), strings.ReplaceAll(strings.Trim(fmt.Sprint(choices), "[]"), " ", ", "))}
}

// IsHex reports whether a text has only hexadecimal digits, in lower case.
func IsHex(text string) bool { return strings.Trim(text, "0123456789abcdef") == "" }

// Environment returns the one that a query asks for, which is production by default, or "" for all.
func Environment(query url.Values) string {
	if name := store.EnvironmentName(query.Get("environment")); name != store.AllEnvironments {
		return name
	}
	return ""
}

// Limit reads how many items a page of the JSON API may have.
func Limit(query url.Values) (int, *Error) {
	const defaultLimit, maxLimit = 50, 500
	limit, err := strconv.Atoi(cmp.Or(query.Get("limit"), strconv.Itoa(defaultLimit)))
	if err != nil || limit < 1 || limit > maxLimit {
		return 0, &Error{"limit", fmt.Sprintf("A limit is a whole number from 1 to %d.", maxLimit)}
	}
	return limit, nil
}

// Next returns a query with one parameter changed, as an address relative to its own, or nil if the value is empty.
func Next(query url.Values, name, value string) *string {
	if value == "" {
		return nil
	}
	query.Set(name, value)
	return new("?" + query.Encode())
}
