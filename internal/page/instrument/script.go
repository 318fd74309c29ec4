package instrument

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
)

var (
	// mayImport also matches in strings and comments, and the definition of a method.
	mayImport = regexp.MustCompile(`(?:^|[^.#$\w])(import)\s*\(`)
	// absoluteInMarkup finds an absolute path in markup or a style that a script writes. The player
	// redirects the addresses that a script gives to an element, fetch or import, but not those.
	absoluteInMarkup = regexp.MustCompile(`(?:url\(\\?['"]?|<(?:img|audio|video|source)\b[^<>]{0,200}\bsrc=\\?['"])(/[\w.$@{}-][\w./$@{}-]*)`)
	mapComment       = regexp.MustCompile(`\n?//[#@] sourceMappingURL=[^\n]*\s*$`)
)

// script returns a script in which each import() goes through the recording script, since nothing
// else can tell when a module runs. The call's new name is as long as the old one, and its function
// is added at the end, so the script's source map stays right.
func (f *Folder) script(name string, content []byte) []byte {
	for _, match := range absoluteInMarkup.FindAllSubmatch(content, 5) {
		f.warn("%s writes the absolute path %s into markup or a style, where a rerun cannot redirect it; make it relative", name, match[1])
	}
	matches := mayImport.FindAllSubmatchIndex(content, -1)
	if matches == nil {
		return content
	}
	// The parser's literals are slices of this copy, which has room for the parser's own last byte.
	changed := slices.Grow(slices.Clone(content), 1)
	for _, match := range matches {
		copy(changed[match[2]:], placeholder)
	}
	tree, err := js.Parse(parse.NewInputBytes(changed), js.Options{})
	if err != nil {
		f.warn("%s could not be parsed, so a rerun may run the modules that it imports with import() at another moment", name)
		return content
	}
	// Classic scripts share their names, and each must import from its own folder.
	calls := &importCalls{name: fmt.Sprintf("$i%.2x", sha256.Sum256([]byte(name)))}
	js.Walk(calls, tree)
	for _, match := range matches {
		if bytes.HasPrefix(changed[match[2]:], []byte(placeholder)) {
			copy(changed[match[2]:], "import")
		}
	}
	if bytes.Equal(changed, content) {
		return content
	}
	end := len(changed)
	if comment := mapComment.FindIndex(changed); comment != nil {
		end = comment[0]
	}
	loader := "\n;function " + calls.name + "(s){const load=()=>import(s);return globalThis.tidemarkImport?.(load)??load()}\n"
	return slices.Insert(changed, end, []byte(loader)...)
}

// placeholder stands for "import" during parsing. The parser keeps the place of a number, but not
// that of the keyword at the start of a statement.
const placeholder = "999999"

// importCalls renames each call of the placeholder with one argument, in place.
type importCalls struct{ name string }

func (c *importCalls) Enter(node js.INode) js.IVisitor {
	switch node := node.(type) {
	case *js.FuncDecl:
		if node.Name != nil && string(node.Name.Data) == c.name {
			return nil // an earlier run added it
		}
	case *js.CallExpr:
		if callee, ok := node.X.(*js.LiteralExpr); ok && string(callee.Data) == placeholder && len(node.Args.List) == 1 {
			copy(callee.Data, c.name)
		}
	}
	return c
}

func (*importCalls) Exit(js.INode) {}
