package grouping

import (
	"regexp"
	"strconv"
	"strings"
)

// A Frame is one call in a stack.
type Frame struct {
	// Function is empty if it has no name.
	Function string
	// URL is empty for a function of a WebAssembly module.
	URL string
	// Line and Column count from 1, and are 0 where the stack has none.
	Line, Column int
	// Mapped says that a source map gave these, so URL is the path of a source file.
	Mapped bool
}

const scheme = `(?:[a-zA-Z][\w+.-]*://|blob:|data:)`

var (
	// V8 writes "at Table.draw (URL:1:2)" or "at URL:1:2". A URL may hold brackets.
	v8Frame = regexp.MustCompile(`^at (?:async )?(?:(.*?) \((.*)\)|(.*))$`)
	// SpiderMonkey and JavaScriptCore write "draw@URL:1:2", or "URL:1:2" alone.
	atSignFrame = regexp.MustCompile(`^(?:(.*?)@)??(` + scheme + `.*:\d+|` + scheme + `.*:0x[0-9a-f]+|\[wasm code\])$`)
	position    = regexp.MustCompile(`^(` + scheme + `.*?)(?::(\d+)(?::(\d+))?)?$`)
	// Code from eval or Function has the position of the call that made it.
	evalOrigin = regexp.MustCompile(`^eval at .*?(` + scheme + `.*?):\d+:\d+\)|^(` + scheme + `\S*) line \d+ > `)
	// JavaScriptCore writes a WebAssembly function as "module.wasm-function[name]".
	wasmName = regexp.MustCompile(`wasm-function\[(.*)\]$`)
	// Rust ends a function's name with a hash, and C++ with its parameters.
	wasmSuffix  = regexp.MustCompile(`::h[0-9a-f]{16}$|\(.*$`)
	unnamedWasm = regexp.MustCompile(`^(\d*|func\d+|wasm-stub)$`)
	// Safari hides an extension's address behind webkit-masked-url.
	extensionURL = regexp.MustCompile(`^(?:blob:)?(?:[a-z-]+-extension|webkit-masked-url|user-script|iabjs|chrome|resource):`)
)

// Frames returns the frames that every engine would give alike, innermost first. It
// leaves out built-in functions, unnamed WebAssembly and evaluated code. If that leaves
// nothing, evaluated code counts as the file that made it.
func Frames(message, stack string) (frames []Frame) {
	// V8 begins a stack with the message, which may quote another stack.
	if head, rest, found := strings.Cut(stack, message+"\n"); found && message != "" && !strings.Contains(head, "\n") {
		stack = rest
	}
	// V8 gives no more by default.
	const maxFrames = 10
	var evaluators []Frame
	for line := range strings.Lines(stack) {
		if len(frames) == maxFrames {
			break
		}
		function, location := splitFrame(strings.TrimSpace(line))
		if strings.Contains(location, ":wasm-function[") || location == "[wasm code]" {
			if name := wasmFunction(function); name != "" {
				frames = append(frames, Frame{Function: name})
			}
		} else if origin := evalOrigin.FindStringSubmatch(location); origin != nil {
			evaluators = append(evaluators, Frame{URL: origin[1] + origin[2]})
		} else if at := position.FindStringSubmatch(location); at != nil {
			f := Frame{Function: bareName(function), URL: at[1]}
			f.Line, _ = strconv.Atoi(at[2]) // 0 if there is none
			f.Column, _ = strconv.Atoi(at[3])
			frames = append(frames, f)
		}
	}
	if frames == nil {
		return evaluators
	}
	return frames
}

// splitFrame returns no location for a line that is not a frame.
func splitFrame(line string) (function, location string) {
	if m := v8Frame.FindStringSubmatch(line); m != nil {
		return m[1], m[2] + m[3]
	}
	if m := atSignFrame.FindStringSubmatch(line); m != nil {
		return m[1], m[2]
	}
	return "", ""
}

func wasmFunction(function string) string {
	if m := wasmName.FindStringSubmatch(function); m != nil {
		function = m[1]
	}
	function = strings.TrimPrefix(afterLast(wasmSuffix.ReplaceAllString(function, ""), "."), "$")
	if unnamedWasm.MatchString(function) {
		return ""
	}
	return function
}

// bareName takes from a function's name all that engines write differently: its class, the
// enclosing functions, and words such as "async", "new" and "get".
func bareName(function string) string {
	function, _, _ = strings.Cut(function, " [as ")
	switch function {
	case "global code", "module code", "eval code", "eval", "anonymous":
		return ""
	}
	// A closure is "outer/<" or "Object.<anonymous>", and a webpack module "./src/game.js".
	if strings.HasSuffix(function, "<") || strings.HasSuffix(function, ">") || fileExtension.MatchString(function) && strings.Contains(function, "/") {
		return ""
	}
	return strings.Trim(afterLast(function, " ./*"), `"']`)
}

// afterLast returns the text after the last of some ASCII characters.
func afterLast(text, characters string) string {
	return text[strings.LastIndexAny(text, characters)+1:]
}

func (f Frame) inExtension() bool { return extensionURL.MatchString(f.URL) }

// Path is the path in the frame's address.
func (f Frame) Path() string { return pathOf(f.URL) }

// InMinifiedCode reports whether the frame is on a longer line than anybody writes.
func (f Frame) InMinifiedCode() bool { return !f.Mapped && f.Column > 160 }

// HasMinifiedName takes a name such as "ote" for a minifier's only in minified code.
func (f Frame) HasMinifiedName() bool {
	return isMinified(f.Function) || len(f.Function) == 3 && f.InMinifiedCode()
}

// location leaves out the line, which moves with every edit, and a name that the next
// build's minifier would change.
func (f Frame) location() string {
	function, file := f.Function, scriptName(f.URL)
	if f.Mapped {
		file = sourceName(f.URL)
	} else if f.HasMinifiedName() {
		function = ""
	}
	function = bundlerSuffix.ReplaceAllString(function, "")
	if function == "" || file == "" {
		return function + file
	}
	return function + " in " + file
}

var (
	// A minifier's names have up to three characters, and an obfuscator's look like _0x1f2e.
	minifiedName = regexp.MustCompile(`^#?(?:[\w$]{1,3}|_0x[0-9a-f]+)(?:\$\d+)?$`)
	shortWord    = regexp.MustCompile(`^#?[a-z]{3}$`)
	// Bundlers number the names that two modules share.
	bundlerSuffix = regexp.MustCompile(`\$\d+$|__WEBPACK_IMPORTED_MODULE_\d+_*`)
)

func isMinified(name string) bool {
	return minifiedName.MatchString(name) && !shortWord.MatchString(name)
}
