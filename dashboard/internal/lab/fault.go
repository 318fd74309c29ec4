package lab

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/pretty"

	"github.com/tidemark-replay/tidemark/engine/field"
)

// fault is what is wrong with a draft, and where.
type fault struct {
	// Line and Column count from 1, in characters. They are 0 if no one place is at
	// fault.
	Line   int `json:"line"`
	Column int `json:"column"`
	// Field is a path such as "track.points[2]", or empty.
	Field   string `json:"field"`
	Message string `json:"message"`
}

// hints explain the commonest syntax errors, by how their messages end.
var hints = map[string]string{
	`, found "\""`: "is a comma or a colon missing before it?",
	`, found "#"`:  "a comment begins with //",
	`, found "'"`:  "use double quotes",
	`, found "“"`:  "use straight quotes",
}

// syntaxFault places an error of [field.ParseJSON].
func syntaxFault(err error) *fault {
	f := &fault{Message: err.Error()}
	if n, _ := fmt.Sscanf(f.Message, "line %d, column %d:", &f.Line, &f.Column); n == 2 {
		_, f.Message, _ = strings.Cut(f.Message, ": ")
	}
	for ending, hint := range hints {
		if strings.HasSuffix(f.Message, ending) {
			f.Message += "; " + hint
		}
	}
	return f
}

// A refusal crosses a module's boundary as text, so its path is read back from that.
// Only the name of an unknown field can hold a colon.
var refusal = regexp.MustCompile(`(?s)^level: (?:(.+): (unknown field.*)|(?:([^":;]+): )?(.*))$`)

// fieldFault places a game's refusal of a level in the level's text. A field that is
// missing is blamed on the nearest enclosing one.
func fieldFault(text string, refused error) *fault {
	match := refusal.FindStringSubmatch(refused.Error())
	if match == nil {
		return &fault{Message: refused.Error()}
	}
	f := &fault{Field: match[1] + match[3], Message: match[2] + match[4]}
	wanted, longest := normalise(f.Field), -1
	walk(text, func(path string, offset int) {
		rest, within := strings.CutPrefix(wanted, path)
		if within && (rest == "" || rest[0] == '.' || rest[0] == '[') && len(path) >= longest && path != "" {
			before := text[:offset]
			longest, f.Line = len(path), strings.Count(before, "\n")+1
			f.Column = utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]) + 1
		}
	})
	return f
}

// normalise drops what games ignore in a field's name (case and spaces), and the quotes that they put round an unusual one.
func normalise(path string) string {
	return strings.ToLower(strings.Join(strings.Fields(strings.ReplaceAll(path, `"`, "")), ""))
}

// walk visits each field and item of a level's text, with its normalised path and the
// offset at which it begins. It stops quietly where the text is not JSON.
func walk(text string, visit func(path string, offset int)) {
	text = string(pretty.Spec([]byte(text))) // comments become spaces, so offsets hold
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	var value func(path string) bool
	value = func(path string) bool {
		open, err := decoder.Token()
		if err != nil || open != json.Delim('{') && open != json.Delim('[') {
			return err == nil
		}
		for i := 0; decoder.More(); i++ {
			offset := len(text) - len(strings.TrimLeft(text[decoder.InputOffset():], ", \t\r\n"))
			member := path + "[" + strconv.Itoa(i) + "]"
			if open == json.Delim('{') {
				name, _ := decoder.Token() // after an error the next token fails too
				member = strings.TrimPrefix(path+"."+normalise(field.StringValue(fmt.Sprint(name)).String()), ".")
			} else if path == "" {
				member = "" // a file may hold its one level in a list
			}
			visit(member, offset)
			if !value(member) {
				return false
			}
		}
		_, err = decoder.Token()
		return err == nil
	}
	value("")
}
