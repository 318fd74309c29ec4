package expression

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/expr-lang/expr/file"
)

// Error says where an expression is wrong, and why.
type Error struct {
	// From and To are the first character at fault and the one after the last, counting from 0.
	From, To int
	Message  string
	// Suggestion, unless it is empty, is what may have been meant there.
	Suggestion string
	// Missing is the field that is not known, if that is the fault.
	Missing Path
}

func errorAt(from, to int, format string, args ...any) *Error {
	return &Error{From: from, To: to, Message: fmt.Sprintf(format, args...)}
}

func (e *Error) Error() string {
	if e.Suggestion == "" {
		return e.Message
	}
	return e.Message + "; did you mean " + e.Suggestion + "?"
}

// Split returns the parts of the source before the fault, at it and after it.
func (e *Error) Split(source string) (before, at, after string) {
	runes := []rune(source)
	from := min(e.From, len(runes))
	to := min(max(e.To, from), len(runes))
	return string(runes[:from]), string(runes[from:to]), string(runes[to:])
}

// respellings has what people type from habit, and what the language has in its place.
var respellings = map[string]string{"=": "==", "AND": "&&", "OR": "||", "&": "&&", "|": "||", "IN": "in", "is": "==", "≥": ">=", "≤": "<=", "≠": "!="}

var (
	goType    = regexp.MustCompile(`\[\]interface \{\}|\b(int|float64|string|bool)\b`)
	typeNames = map[string]string{"[]interface {}": "a list", "int": "a number", "float64": "a number", "string": "a text", "bool": "true or false"}
	mismatch  = regexp.MustCompile(`^invalid operation: (?:(\S+) \(mismatched types (.+) and (.+)\)|(.+) (\S+) (.+))$`)
)

// plainWords puts one of the library's messages in the words of the manual.
func plainWords(message string) string {
	message = mismatch.ReplaceAllString(message, "$1$5 cannot take $2$4 and $3$6")
	message = goType.ReplaceAllStringFunc(message, func(name string) string { return typeNames[name] })
	return strings.Replace(message, "% cannot take a number and a number", "% takes whole numbers; use floor or round", 1)
}

// fromLibrary turns an error of the parser or the checker into an [*Error].
func fromLibrary(err error, source string) *Error {
	cause, ok := errors.AsType[*file.Error](err)
	if !ok {
		return &Error{Message: err.Error()}
	}
	e := &Error{From: cause.From, To: cause.To, Message: plainWords(cause.Message)}
	_, at, _ := e.Split(source)
	switch has := func(part string) bool { return strings.Contains(cause.Message, part) }; {
	case has("exceeds maximum"):
		e.Message = fmt.Sprintf("an expression may have %d parts, and this has more", maxNodes)
	case has("token EOF"), has("end of expression"):
		e.Message = "the expression stops short: a value or a closing bracket is missing"
	case has("literal not terminated"):
		e.Message = "a text has no closing quote"
	case has("unexpected token"), has("unrecognized character"):
		e.Message, e.Suggestion = fmt.Sprintf("%q cannot stand here", at), respellings[at]
	}
	return e
}
