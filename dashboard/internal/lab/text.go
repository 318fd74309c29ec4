package lab

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tidemark-replay/tidemark/engine/field"
)

// lineWidth is how long a line may grow before its items get lines of their own.
const lineWidth = 56

// layOut writes a level as a person would: a field to a line, a board's rows one
// under another, and short lists whole.
func layOut(level field.Value) string { return block(level, "") + "\n" }

func block(v field.Value, indent string) string {
	open, items, shut := parts(v, func(item field.Value) string {
		text, first := inline(item), item.Items()
		isBoard := len(first) > 1 && first[0].Kind() == field.KindString
		if isBoard || len(indent)+len(text) > lineWidth-12 {
			return block(item, indent+"  ")
		}
		return text
	})
	if len(items) == 0 {
		return open + shut
	}
	var lines []string
	for i, item := range items {
		// Numbers fill their lines.
		if last := len(lines) - 1; i > 0 && v.Kind() == field.KindList && v.Items()[i].Kind() == field.KindNumber && len(lines[last])+len(item) < lineWidth {
			lines[last] += ", " + item
		} else {
			lines = append(lines, indent+"  "+item)
		}
	}
	return open + "\n" + strings.Join(lines, ",\n") + "\n" + indent + shut
}

func inline(v field.Value) string {
	open, items, shut := parts(v, inline)
	return open + strings.Join(items, ", ") + shut
}

// parts splits a value into its brackets and its written members. One that has no
// members is all in open.
func parts(v field.Value, write func(field.Value) string) (open string, items []string, shut string) {
	for _, item := range v.Items() {
		items = append(items, write(item))
	}
	for _, f := range v.Fields() {
		items = append(items, field.StringValue(f.Name).String()+": "+write(f.Value))
	}
	switch v.Kind() {
	case field.KindList:
		return "[", items, "]"
	case field.KindObject:
		return "{", items, "}"
	default:
		return v.String(), nil, ""
	}
}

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

// syntaxFault places an error of [field.ParseJSON].
func syntaxFault(err error) *fault {
	f := &fault{Message: err.Error()}
	if n, _ := fmt.Sscanf(f.Message, "line %d, column %d:", &f.Line, &f.Column); n == 2 {
		_, f.Message, _ = strings.Cut(f.Message, ": ")
	}
	return f
}

// A refusal crosses a module's boundary as text, so its path is read back from that.
// Only the name of an unknown field can hold a colon.
var refusal = regexp.MustCompile(`(?s)^level: (?:(.+): (unknown field.*)|(?:([^":;]+): )?(.*))$`)

// fieldFault places a game's refusal of a level in the level's text. A field that is
// missing is blamed on the nearest one round it.
func fieldFault(text string, refused error) *fault {
	match := refusal.FindStringSubmatch(refused.Error())
	if match == nil {
		return &fault{Message: refused.Error()}
	}
	f := &fault{Field: match[1] + match[3], Message: match[2] + match[4]}
	wanted, longest := tidy(f.Field), -1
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

// tidy drops what games ignore in a field's name, and what they add to an odd one.
func tidy(path string) string {
	return strings.ToLower(strings.Join(strings.Fields(strings.ReplaceAll(path, `"`, "")), ""))
}

// walk visits each field and item of a level's text, with its tidy path and the
// offset at which it begins. It stops quietly where the text is not JSON.
func walk(text string, visit func(path string, offset int)) {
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
				member = strings.TrimPrefix(path+"."+tidy(field.StringValue(fmt.Sprint(name)).String()), ".")
			} else if path == "" {
				member = "" // a file may hold its one level in a list
			}
			if visit(member, offset); !value(member) {
				return false
			}
		}
		_, err = decoder.Token()
		return err == nil
	}
	value("")
}
