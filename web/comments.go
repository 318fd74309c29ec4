package web

import (
	"bytes"
	"path"
)

// withoutComments empties the lines of a script or a style sheet that hold only a
// comment, which are a fifth of what they weigh compressed. All else keeps its
// line and column, so a player's stack trace still points into the source.
func withoutComments(name string, source []byte) []byte {
	if kind := path.Ext(name); kind != ".js" && kind != ".css" {
		return source
	}
	var kept []byte
	inTemplate := false
	for len(source) > 0 {
		if length := commentLength(source); length > 0 && !inTemplate {
			kept = append(kept, bytes.Repeat([]byte("\n"), bytes.Count(source[:length], []byte("\n")))...)
			source = source[length:]
			continue
		}
		line, rest, _ := bytes.Cut(source, []byte("\n"))
		kept, source = append(append(kept, line...), '\n'), rest
		inTemplate = inTemplate != (bytes.Count(line, []byte("`"))%2 == 1)
	}
	return kept
}

// commentLength measures the whole lines of comment that source starts with, or
// gives 0.
func commentLength(source []byte) int {
	text := bytes.TrimLeft(source, " ")
	var rest []byte
	var whole bool
	switch {
	case bytes.HasPrefix(text, []byte("//")):
		_, rest, whole = bytes.Cut(text, []byte("\n"))
	case bytes.HasPrefix(text, []byte("/*")):
		_, rest, _ = bytes.Cut(text[2:], []byte("*/"))
		rest, whole = bytes.CutPrefix(rest, []byte("\n"))
	}
	if !whole {
		return 0
	}
	return len(source) - len(rest)
}
