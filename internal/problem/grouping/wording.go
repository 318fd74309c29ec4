package grouping

import (
	"regexp"
	"strings"
)

// A frameChoice says which of an error's frames names its cause.
type frameChoice int

const (
	atTopFrame frameChoice = iota
	atRepeatedFrame
	// noFrame is for the errors that some engines give without a stack.
	noFrame
)

// A wording is the several ways in which engines say one thing.
type wording struct {
	// title may quote the groups of a pattern. The group "code" is a piece of the page's
	// source, in which a minifier chooses the variables' names.
	title    string
	choice   frameChoice
	patterns []*regexp.Regexp
}

func newWording(title string, choice frameChoice, patterns ...string) wording {
	w := wording{title: title, choice: choice}
	for _, pattern := range patterns {
		w.patterns = append(w.patterns, regexp.MustCompile(`^(?:`+pattern+`)$`))
	}
	return w
}

const (
	missingScript = "A script of the page could not be downloaded"
	damagedModule = `WebAssembly\.\w+\(\):.*@\+\d+.*|.*(?:wasm validation error|WebAssembly\.Module doesn't parse).*`
)

var loadWordings = []wording{
	newWording(missingScript, noFrame, `(?i).*(?:dynamically imported module|importing a module script failed).*`),
	newWording("The engine module’s download failed or was cut off", noFrame, `(?i)(?:the download of the engine module|load failed).*`,
		`(?i).*(?:failed to fetch|network ?error|compilation aborted|error in (?:input|body) stream|connection was lost|appears to be offline).*`),
	newWording("The engine module is cut off or damaged", noFrame, damagedModule),
}

// scriptWordings gives V8's patterns first, then SpiderMonkey's and JavaScriptCore's.
var scriptWordings = []wording{
	newWording("", atTopFrame, `Error`),
	// Only V8 tells reading from setting.
	newWording("Cannot read or set “${name}” of ${value}", atTopFrame,
		`Cannot (?:read|set) properties of (?P<value>undefined|null) \((?:reading|setting) '(?P<name>.*)'\)`,
		`Cannot (?:read|set) property '(?P<name>.*)' of (?P<value>undefined|null)`,
		`Cannot read “(?P<name>.*)” of (?P<value>undefined|null)`, // the first release's title
		`Cannot destructure property '(?P<name>.*?)' of '.*' as it is (?P<value>undefined|null)\.`,
		`can't access property "?(?P<name>.*?)"?(?:, .* is| of) (?P<value>undefined|null)`,
		`(?P<value>undefined|null) is not an object \(evaluating '[^=]*\.(?P<name>[^.=\[\]() ]*)(?: ?[-+*/|&]?=.*|\(.*\))?'\)`),
	newWording("Cannot read or set “N” of ${value}", atTopFrame, `(?P<value>undefined|null) is not an object \(evaluating '[^=]*\](?: ?=.*)?'\)`),
	newWording("${code} is not defined", atTopFrame, `(?P<code>\S+) is not defined`, `Can't find variable: (?P<code>.*)`),
	newWording("${code} is not a function", atTopFrame, `(?P<code>.*?) is not a function(?:\. \(In .*\))?`),
	newWording("${code} is not a constructor", atTopFrame,
		`(?P<code>\S+) is not a constructor`, `.* is not a constructor \(evaluating 'new (?P<code>[^(']*).*'\)`),
	newWording("${code} is not iterable", atTopFrame, `(?P<code>\S+) is not iterable(?: \(cannot read property .*\))?`),
	newWording("${code} is ${value}", atTopFrame, `(?P<code>\S+) is (?P<value>undefined|null)`),
	newWording("${code} is used before it is initialised", atTopFrame,
		`Cannot access '(?P<code>.*)' before initialization\.?`, `can't access lexical declaration '(?P<code>.*)' before initialization`),
	newWording("A constant or a read-only property was assigned to", atTopFrame,
		`Assignment to constant variable\.`, `Cannot assign to read only property .*`,
		`invalid assignment to const .*`, `".*" is read-only`, `Attempted to assign to readonly property\.`),
	newWording("Invalid array length", atTopFrame, `(?i)invalid array length`, `Array (?:size|length) (?:is not|must be) a .*positive integer.*`),
	newWording("Too much recursion", atRepeatedFrame, `Maximum call stack size exceeded\.?`, `too much recursion`),
	newWording("Text that is not JSON was parsed as JSON", atTopFrame,
		`(?:Failed to execute 'json' on 'Response': )?(?:.* is not valid JSON|Unexpected end of JSON input|.* JSON at position \d+.*)`,
		`JSON\.parse: .*`, `JSON Parse error: .*`),
	newWording("The device’s storage for this site is full", atTopFrame,
		`Failed to execute 'setItem' on 'Storage': .* exceeded the quota\.`, `The quota has been exceeded\.`),
	newWording("WebAssembly reached unreachable code", atTopFrame, `unreachable(?: executed)?`, `Unreachable code should not be executed.*`),
	newWording("WebAssembly used memory out of bounds", atTopFrame, `memory access out of bounds`, `Out of bounds memory access.*`),

	newWording("A download or request failed", noFrame,
		`(?:Failed to fetch|NetworkError when attempting to fetch resource\.|Load failed)(?: \(\S+\))?`,
		`network error`, `Error in (?:input|body) stream`, `The (?:Internet connection appears to be offline|network connection was lost)\.`),
	newWording("A request or other operation was aborted", noFrame,
		`The user aborted a request\.`, `signal is aborted without reason`, `The operation was aborted\.`, `Fetch is aborted`),
	newWording(missingScript, noFrame, `(?:Failed to fetch|error loading) dynamically imported module.*`, `Importing a module script failed\.`,
		`Loading chunk \S+ failed\..*`, `Failed to load chunk .*`),
	newWording("A WebAssembly module is cut off or damaged", noFrame, damagedModule),
	newWording("The browser did not allow something, such as playing sound, before a tap", noFrame,
		`play\(\) failed because the user didn't interact with the document first\..*`,
		`The (?:play method|request) is not allowed by the user agent or the platform in the current context.*`),
	newWording("Script error in a file from another origin: to see it, add crossorigin to its script tag and serve it with Access-Control-Allow-Origin",
		noFrame, `Script error\.?`),
}

// foreignMessage matches what browsers, their injected scripts and mail scanners throw in any page.
var foreignMessage = regexp.MustCompile(`ResizeObserver loop (?:limit exceeded|completed with undelivered notifications)` +
	`|Extension context invalidated|Could not establish connection\. Receiving end does not exist|A listener indicated an asynchronous response` +
	`|Object Not Found Matching Id:\d+, MethodName|__gCrWeb|__firefox__|_AutofillCallbackHandler`)

var (
	// errorName is what a message gains when a page passes an event's message or String(error).
	errorName = regexp.MustCompile(`^(?:Uncaught (?:\(in promise\) )?|uncaught exception: )?(?:(?:Type|Range|Reference|Syntax|Internal|Runtime)?Error: )?`)
	// variable matches a name, with the dot before it if it is a property's.
	variable = regexp.MustCompile(`\.?#?[A-Za-z_$][\w$]*`)
	// Bundlers call an import as "(0, module.name)".
	importCall = regexp.MustCompile(`^\(0 ?, ?(.*)\)$`)
)

// reword returns a message's title.
func reword(message string, wordings []wording) (string, frameChoice) {
	message = errorName.ReplaceAllString(strings.Join(strings.Fields(message), " "), "")
	for _, w := range wordings {
		for _, pattern := range w.patterns {
			if match := pattern.FindStringSubmatchIndex(message); match != nil {
				code := withoutMinifiedNames(string(pattern.ExpandString(nil, "${code}", message, match)))
				title := strings.ReplaceAll(w.title, "${code}", strings.ReplaceAll(code, "$", "$$"))
				return normalise(string(pattern.ExpandString(nil, title, message, match))), w.choice
			}
		}
	}
	return normalise(message), atTopFrame
}

// withoutMinifiedNames puts * for each variable that a minifier may have named. Minifiers
// leave properties alone, unless they are private.
func withoutMinifiedNames(code string) string {
	code = importCall.ReplaceAllString(code, "$1")
	// A page's own sentence, such as "it is not a function", has short words that are no code.
	if strings.Contains(code, " ") && !strings.ContainsAny(code, ".[(") {
		return code
	}
	return variable.ReplaceAllStringFunc(code, func(name string) string {
		switch {
		case isMinified(name):
			return "*"
		case strings.HasPrefix(name, ".#") && isMinified(name[1:]):
			return ".*"
		}
		return bundlerSuffix.ReplaceAllString(name, "")
	})
}
