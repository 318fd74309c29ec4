package replay

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// scanner cuts a stream into JSON objects. They may stand one to a line, be
// spread over lines, or be the items of an array.
type scanner struct {
	in     io.Reader
	buffer []byte
	// unread has come from in and has yet to be scanned. Lines are cut from it without a copy.
	unread string
	// err is why in has no more.
	err error
	// line is the line of the text that comes next, counting from 1.
	line int
	text []byte
}

const readBytes = 16 << 10

func newScanner(r io.Reader) scanner {
	switch r.(type) {
	case *bytes.Reader, *strings.Reader:
		// Text that is in memory already needs no buffer.
		var whole strings.Builder
		_, _ = io.Copy(&whole, r) // neither side can fail
		return scanner{unread: whole.String(), err: io.EOF, line: 1}
	}
	return scanner{in: r, buffer: make([]byte, readBytes), line: 1}
}

// fill reads until there is a whole rune to scan. It returns an error only if nothing is left.
func (s *scanner) fill() error {
	for s.err == nil && !utf8.FullRuneInString(s.unread) {
		var n int
		n, s.err = s.in.Read(s.buffer)
		s.unread += string(s.buffer[:n])
	}
	if s.unread == "" {
		return s.err
	}
	return nil
}

// maxSpreadBytes bounds an object with its indentation, and the space between
// two objects.
const maxSpreadBytes = 4 * maxLineBytes

var errLineSize = overLimit("the line is longer than %d KB", maxLineBytes>>10)

// next returns the next object on one line, and the line where it began. After
// the last it returns io.EOF.
func (s *scanner) next() (object string, source int, err error) {
	if err := s.skipToObject(); err != nil {
		return "", s.line, err
	}
	source = s.line
	if err := s.gather(); err != nil {
		return "", source, err
	}
	switch {
	case !utf8.Valid(s.text):
		return "", source, &LineError{source, errNotUTF8}
	case !gjson.ValidBytes(s.text):
		return "", source, syntaxError(s.text, source)
	}
	text := s.text
	if bytes.ContainsAny(text, "\r\n") {
		var compact bytes.Buffer
		if err := json.Compact(&compact, text); err != nil {
			return "", source, &LineError{source, err}
		}
		text = compact.Bytes()
	}
	if len(text) > maxLineBytes {
		return "", source, &LineError{source, errLineSize}
	}
	return string(text), source, nil
}

// peekLine returns the next line of text without consuming it. It returns "" unless a
// newline comes next and is followed in the unread text by a line that may be one object.
func (s *scanner) peekLine() string {
	if !strings.HasPrefix(s.unread, "\n{") {
		return ""
	}
	line, _, _ := strings.Cut(s.unread[1:min(len(s.unread), maxLineBytes)], "\n")
	if !strings.HasSuffix(line, "}") || strings.Contains(line, "\r") {
		return ""
	}
	return line
}

// skipLine consumes the line that peekLine returned, and returns its number.
func (s *scanner) skipLine(text string) int {
	s.unread = s.unread[1+len(text):]
	s.line++
	return s.line
}

// linesAhead estimates how many objects the next readBytes of unread text hold.
func (s *scanner) linesAhead() int {
	const shortestLine = 32
	text := s.unread[:min(len(s.unread), readBytes)]
	return min(strings.Count(text, "\n"), len(text)/shortestLine)
}

func (s *scanner) skipToObject() error {
	for range maxSpreadBytes {
		if err := s.fill(); err != nil {
			return s.readError(err)
		}
		r, size := utf8.DecodeRuneInString(s.unread)
		switch r {
		case '{':
			return nil
		case '\n':
			s.line++
		case ' ', '\t', '\r', '[', ',', ']', '\ufeff', '\u00a0', '\x1a':
		default:
			return &LineError{s.line, fmt.Errorf("expected a JSON object, found %q", r)}
		}
		s.unread = s.unread[size:]
	}
	return &LineError{s.line, errLineSize}
}

func (s *scanner) readError(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return &LineError{s.line, ErrCutOff}
	}
	return err
}

// gather reads up to the brace that closes the object.
func (s *scanner) gather() error {
	source := s.line
	s.text = s.text[:0]
	var depth int
	var inString, escaped, lineStart bool
	for len(s.text) <= maxSpreadBytes {
		if err := s.fill(); errors.Is(err, io.EOF) {
			return s.unfinished(source, !lineStart)
		} else if err != nil {
			return s.readError(err)
		}
		chunk := s.unread[:min(len(s.unread), readBytes)]
		for i, b := range []byte(chunk) {
			switch {
			case b == '\n':
				s.line++
				if inString {
					return &LineError{s.line - 1, errors.New("the line ends inside a string; a closing quote is missing")}
				}
			case inString:
				inString, escaped = escaped || b != '"', !escaped && b == '\\'
			case b == '"':
				inString = true
			case b == '{' || b == '[':
				if lineStart && b == '{' && !indented(append(s.text, chunk[:i]...)) {
					return &LineError{source, errUnclosed}
				}
				depth++
				if depth > maxNesting {
					return &LineError{source, overLimit("the line is nested more than %d deep", maxNesting)}
				}
			case b == '}' || b == ']':
				depth--
				if depth == 0 {
					s.text, s.unread = append(s.text, chunk[:i+1]...), s.unread[i+1:]
					return nil
				}
			}
			lineStart = b == '\n'
		}
		s.text, s.unread = append(s.text, chunk...), s.unread[len(chunk):]
	}
	return &LineError{source, errLineSize}
}

var errUnclosed = errors.New("the line is not finished; a closing brace is missing")

// indented reports whether an object's opening brace has a line to itself.
func indented(text []byte) bool {
	return bytes.HasPrefix(bytes.TrimLeft(text[1:], " \t\r"), []byte("\n"))
}

// unfinished explains an object that the end of the text left open. It counts as cut
// off if it is valid so far, and stops in mid-line or is spread over lines.
func (s *scanner) unfinished(source int, midLine bool) error {
	err := json.NewDecoder(bytes.NewReader(s.text)).Decode(new(json.RawMessage))
	switch {
	case !errors.Is(err, io.ErrUnexpectedEOF):
		return syntaxError(s.text, source)
	case midLine || indented(s.text):
		return &LineError{source, ErrCutOff}
	}
	return &LineError{source, errUnclosed}
}

func syntaxError(text []byte, source int) error {
	err := json.Unmarshal(text, new(json.RawMessage))
	syntax, ok := errors.AsType[*json.SyntaxError](err)
	if !ok {
		return &LineError{source, errors.New("the line is not JSON")}
	}
	before := text[:max(syntax.Offset-1, 0)]
	column := utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:]) + 1
	return &LineError{source + bytes.Count(before, []byte("\n")), fmt.Errorf("not JSON at column %d: %w", column, err)}
}
