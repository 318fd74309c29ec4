package levels

import (
	"strings"

	"github.com/tidemark-replay/tidemark/engine/field"
)

const (
	// lineWidth is how far a long list of numbers fills each line.
	lineWidth = 56
	// inlineWidth is the longest value that stays on its field's line.
	inlineWidth = 44
)

// Format writes a level as a person would: a field to a line, a board's rows one
// under another, and short lists whole.
func Format(level field.Value) string { return block(level, "") + "\n" }

func block(v field.Value, indent string) string {
	open, items, closing := parts(v, func(item field.Value) string {
		text, first := inline(item), item.Items()
		isBoard := len(first) > 1 && first[0].Kind() == field.KindString
		if isBoard || len(indent)+len(text) > inlineWidth {
			return block(item, indent+"  ")
		}
		return text
	})
	if len(items) == 0 {
		return open + closing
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
	return open + "\n" + strings.Join(lines, ",\n") + "\n" + indent + closing
}

func inline(v field.Value) string {
	open, items, closing := parts(v, inline)
	return open + strings.Join(items, ", ") + closing
}

// parts splits a value into its brackets and its written members. One that has no
// members is all in open.
func parts(v field.Value, write func(field.Value) string) (open string, items []string, closing string) {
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
