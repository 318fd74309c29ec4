package sourcemaps

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/evanw/esbuild/pkg/api"
	"golang.org/x/text/encoding/unicode"

	"github.com/tidemark-replay/tidemark/internal/problem/grouping"
	"github.com/tidemark-replay/tidemark/internal/testkit/bundletest"
)

const (
	name   = "assets/game.js"
	source = `globalThis.dice = "🎲🎲🎲 Würfel";
function declared() { throw Error("declared"); }
const arrow = (size = Math.max(1, 2)) => { throw Error("arrow" + size); };
const later = async function () { throw Error("later"); };
function* generator() { throw Error("generator"); }
class Board {
  constructor() { if (globalThis.a) throw Error("constructor"); this.#hidden(); }
  #hidden() { throw Error("private"); }
  go() { throw Error("method"); }
}
Object.assign(globalThis, { declared, arrow, later, generator, Board });
`
)

func load(files bundletest.Files) (*Script, error) {
	return Load(name, func(name string) ([]byte, error) {
		if content, found := files[name]; found {
			return content, nil
		}
		return nil, fs.ErrNotExist
	})
}

// resolve maps the frame of a function that throws a message, and writes it as "function file:line:column".
func resolve(t *testing.T, deployed, stored bundletest.Files, function, message string) string {
	t.Helper()
	script, err := load(stored)
	if script == nil {
		t.Fatalf("there is no map: %v", err)
	}
	stack := fmt.Sprintf("at %s (https://a.test/%s:%s)", function, name, deployed.Position(t, name, `Error("`+message))
	f, _ := script.resolve(grouping.Frames("", stack)[0])
	return fmt.Sprintf("%s %s:%d:%d", f.Function, f.URL, f.Line, f.Column)
}

func minifiedName(t *testing.T, files bundletest.Files, pattern string) string {
	t.Helper()
	m := regexp.MustCompile(pattern).FindSubmatch(files[name])
	if m == nil {
		t.Fatalf("%s is not in %s", pattern, files[name])
	}
	return string(m[1])
}

func TestFunctionsGetTheirRealNames(t *testing.T) {
	files := bundletest.Minify(t, name, source, api.SourceMapLinked)
	for _, c := range []struct{ pattern, message, want string }{
		{`declared:(\w+)`, "declared", "declared src/board.ts:2:29"},
		{`arrow:(\w+)`, "arrow", "arrow src/board.ts:3:50"},
		{`later:(\w+)`, "later", "later src/board.ts:4:41"},
		{`generator:(\w+)`, "generator", "generator src/board.ts:5:31"},
		{`Board:(\w+)`, "constructor", "Board src/board.ts:7:43"},
		{`this\.(#\w+)`, "private", "#hidden src/board.ts:8:21"},
		{`(go)\(`, "method", "go src/board.ts:9:16"},
	} {
		if got := resolve(t, files, files, minifiedName(t, files, c.pattern), c.message); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestMapsAreFoundHoweverTheyAreLinkedAndSaved(t *testing.T) {
	linked := bundletest.Minify(t, name, source, api.SourceMapLinked)
	code, encoded := linked[name], linked[name+".map"]
	linkedTo := func(link string) []byte { return bytes.Replace(code, []byte("=game.js.map"), []byte("="+link), 1) }
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(encoded)
	for how, files := range map[string]bundletest.Files{
		"hidden":        bundletest.Minify(t, name, source, api.SourceMapExternal),
		"inline":        bundletest.Minify(t, name, source, api.SourceMapInline),
		"elsewhere":     {name: linkedTo("../maps/my%20game.map?v=2"), "maps/my game.map": encoded},
		"on a server":   {name: linkedTo("https://private.test/game.js.map"), name + ".map": encoded},
		"marked":        {name: append([]byte("\ufeff"), code...), name + ".map": append([]byte("\ufeff"), encoded...)},
		"in UTF-16":     {name: code, name + ".map": utf16},
		"with CRLF":     {name: bytes.ReplaceAll(code, []byte("\n"), []byte("\r\n")), name + ".map": encoded},
		"with a prefix": {name: code, name + ".map": append([]byte(")]}'\n"), encoded...)},
	} {
		if got := resolve(t, linked, files, minifiedName(t, linked, `declared:(\w+)`), "declared"); got != "declared src/board.ts:2:29" {
			t.Errorf("%s: got %s", how, got)
		}
	}
	if got := resolve(t, linked, bundletest.Files{name + ".map": encoded}, "t", "declared"); got != " src/board.ts:2:29" {
		t.Errorf("a map without its script gives %q", got)
	}
}

func TestABadMapIsNamedAndMapsNothing(t *testing.T) {
	files := bundletest.Minify(t, name, source, api.SourceMapNone)
	if script, err := load(files); script != nil || err != nil {
		t.Errorf("a script with no map gives %v, %v", script, err)
	}
	for _, text := range []string{"<html>", `{"version":2}`, `{"version":3}`, `{"version":3,"sections":[{}]}`, `{"version":3,"mapp`} {
		files := maps.Clone(files)
		files[name+".map"] = []byte(text)
		if _, err := load(files); !errors.Is(err, ErrBadMap) || !strings.HasPrefix(err.Error(), name+".map ") {
			t.Errorf("%s gives %v", text, err)
		}
	}
	files[name+".map"] = []byte(`{"version":3,"sources":[],"mappings":"AAAA"}`)
	script, err := load(files)
	if err != nil {
		t.Fatal(err)
	}
	frame := grouping.Frame{Function: "t", URL: name, Line: 1, Column: 9}
	if got, _ := script.resolve(frame); got != frame {
		t.Errorf("a mapping with no source gives %+v", got)
	}
}

func TestSourcePathsLoseWhatBundlersAdd(t *testing.T) {
	for _, source := range []string{"src/a.ts", "../../src/a.ts", "./src/a.ts", "webpack://app/./src/a.ts?1a2b", "webpack:///src/a.ts", `..\src\a.ts`, "/src/a.ts"} {
		if got := sourcePath(source); got != "src/a.ts" {
			t.Errorf("%s becomes %s", source, got)
		}
	}
}

// FuzzLoad checks that a map gives the same frame from a file as from the script's last comment.
func FuzzLoad(f *testing.F) {
	f.Add("function a(){throw 1}", `{"version":3,"sources":["../src/a.ts"],"sourcesContent":["b"],"names":["real"],"mappings":"AAAA,SAASA,IACT"}`, uint8(1), uint8(14))
	f.Add("const a=()=>{};\nclass b{#c(){}}", `)]}'{"version":3,"sections":[{"offset":{"line":0,"column":0}}]}`, uint8(2), uint8(0))
	f.Add("", `{"version":3,"sources":[],"mappings":"ACAA"}`, uint8(1), uint8(1))
	f.Fuzz(func(t *testing.T, code, encoded string, line, column uint8) {
		// Only a file is decoded as text, and only the script's own comment should count.
		if encoded == "" || !utf8.ValidString(encoded) || strings.HasPrefix(encoded, "\ufeff") || !utf8.ValidString(code) || strings.Contains(code, "sourceMappingURL") {
			return
		}
		frame := grouping.Frame{Function: "a", URL: "https://a.test/" + name, Line: int(line), Column: int(column)}
		mapped := func(files bundletest.Files) grouping.Frame {
			script, err := load(files)
			if errors.Is(err, ErrBadMap) {
				return frame
			} else if script == nil {
				t.Fatalf("the map is not found: %v", err)
			}
			got, _ := script.resolve(frame)
			if got != frame && (!got.Mapped || got.Line < 1 || got.Column < 1) {
				t.Errorf("the frame becomes %+v", got)
			}
			return got
		}
		code += "\n;\n//# sourceMappingURL="
		linked := mapped(bundletest.Files{name: []byte(code + "../maps/a.map"), "maps/a.map": []byte(encoded)})
		inline := mapped(bundletest.Files{name: []byte(code + "data:application/json;base64," + base64.StdEncoding.EncodeToString([]byte(encoded)))})
		if linked != inline {
			t.Errorf("a linked map gives %+v, and an inline one %+v", linked, inline)
		}
	})
}
