package problem

// This file is how the first release grouped script errors and load failures. It finds the
// problems that the release stored, so it never changes.

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/tidemark-replay/tidemark/replay"
)

// legacyCause returns the cause that the first release gave an error of a kind.
func legacyCause(kind Kind, e replay.ClientError) Cause {
	const nameless, stackRunes = "An error with no message", 4000
	if kind == Load {
		return Cause{Kind: Load, Title: cmp.Or(reword(e.Message, loadWordings), nameless)}
	}
	return Cause{Kind: Script, Title: cmp.Or(reword(e.Message, scriptWordings), nameless), Location: thrownAt(plain(e.Stack, stackRunes))}
}

// A wording is the several ways in which browsers say one thing.
type wording struct {
	said  *regexp.Regexp
	title string
}

var loadWordings = []wording{
	{regexp.MustCompile(`(?i)dynamically imported module|importing a module script failed`), "A script of the page could not be downloaded"},
	{regexp.MustCompile(`(?i)^the download of the engine module|failed to fetch|network ?error|^load failed|compilation aborted|error in (input|body) stream|connection was lost`),
		"The engine module’s download failed or was cut off"},
	{regexp.MustCompile(`(?i)^WebAssembly\.\w+\(\):.*@\+\d+|wasm validation error|WebAssembly\.Module doesn't parse`), "The engine module is cut off or damaged"},
}

var scriptWordings = []wording{
	{regexp.MustCompile(`^Cannot read properties of (undefined|null) \(reading '(.*)'\)$`), "Cannot read “$2” of $1"},
	{regexp.MustCompile(`^can't access property "(.*?)"(?:, .* is| of) (undefined|null)$`), "Cannot read “$1” of $2"},
	{regexp.MustCompile(`^(undefined|null) is not an object \(evaluating '.*\.([^.]*)'\)$`), "Cannot read “$2” of $1"},
	{regexp.MustCompile(`^Can't find variable: (.*)$`), "$1 is not defined"},
	{regexp.MustCompile(`^(.* is not a function)\. \(In .*\)$`), "$1"},
}

func reword(message string, wordings []wording) string {
	message = oneLine(message, maxMessageRunes)
	for _, w := range wordings {
		if match := w.said.FindStringSubmatchIndex(message); match != nil {
			return normalise(string(w.said.ExpandString(nil, w.title, message, match)))
		}
	}
	return normalise(message)
}

// stackFrame matches "at Table.draw (URL)" and "at URL", as V8 writes them, and
// "draw@URL", as the other browsers do.
var stackFrame = regexp.MustCompile(`(?m)^\s*(?:at (?:async |new )?(?:(\S+).*? \()?|(?:async\*)?(\S*)@)(\w+://[^\s()]+)\)?\s*$`)

// thrownAt names the first function of a stack that has a file. It leaves out the
// line, which moves with every edit, and the callers, which do not make the fault.
func thrownAt(stack string) string {
	frame := stackFrame.FindStringSubmatch(stack)
	if frame == nil {
		return ""
	}
	file, function := fileOf(frame[3]), frame[1]+frame[2]
	// Browsers differ in how they qualify a method and name a closure.
	function = function[strings.LastIndexByte(function, '.')+1:]
	if function == "" || strings.Contains(function, "<") {
		return normalise(file)
	}
	return normalise(function + " in " + file)
}
