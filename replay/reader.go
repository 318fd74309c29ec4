package replay

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// Reader reads recordings and scripts from a stream, a line at a time. A stream
// may hold several, as an export does. After an error it gives only that error.
//
// What is wrong with the text comes as a [*LineError].
type Reader struct {
	scanner scanner
	members members
	usual   usualLines
	upload  bool
	err     error

	// ahead is an object that has been split but belongs to the next recording.
	ahead    bool
	raw      string
	source   int
	lineType LineType

	// These describe the recording being read.
	open, script bool
	lines, bytes int
	lastN        int
	order        Order
}

// bufferBytes holds the whole of a usual game.
const bufferBytes = 16 << 10

// NewReader reads a file as people save it: gzipped or not, in UTF-8 or UTF-16,
// with any line endings, and with its objects one to a line, spread over lines
// or in an array.
func NewReader(r io.Reader) *Reader {
	plain, err := plainText(r)
	if err != nil {
		return &Reader{err: err}
	}
	return &Reader{scanner: scanner{in: plain, line: 1}}
}

// uploadBuffers spares a busy server a sixth of its garbage.
var uploadBuffers = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, bufferBytes) }}

// ReadUpload reads the body of an upload, in plain UTF-8: a start line with an
// id, then a run of numbered lines that may begin anywhere.
func ReadUpload(body io.Reader) (*Recording, error) {
	in := uploadBuffers.Get().(*bufio.Reader)
	defer func() {
		in.Reset(nil)
		uploadBuffers.Put(in)
	}()
	in.Reset(body)
	r := &Reader{scanner: scanner{in: in, line: 1}, upload: true}
	return r.only()
}

// ParseLine reads one line that follows a start line, with nothing around it. Whether
// it can follow the lines before it is for the caller to check.
func ParseLine(text []byte) (line Line, err error) {
	if c := (cursor{text: text}); new(usualLines).line(&c, &line) && c.at == len(text) {
		line.Raw = string(text)
		return line, nil
	}
	if len(text) == 0 || text[0] != '{' || !utf8.Valid(text) || !gjson.ValidBytes(text) {
		return Line{}, errors.New("the line is not a JSON object")
	}
	var m members
	raw := string(text)
	if m.split(raw) == nil {
		line = m.line(m.lineType(), raw)
	}
	return line, m.err
}

// Read reads the one recording that a file holds. If the file is cut off, it
// returns the whole lines along with an error that matches [ErrCutOff].
func Read(file io.Reader) (*Recording, error) { return NewReader(file).only() }

func (r *Reader) only() (*Recording, error) {
	recording, err := r.Recording()
	switch {
	case errors.Is(err, io.EOF):
		return nil, &LineError{1, ErrEmpty}
	case err == nil && r.ahead:
		return nil, &LineError{r.source, errors.New("a second recording starts here; expected only one")}
	}
	return recording, err
}

// Recording reads the next recording whole. It returns io.EOF if there is none.
// If the text is cut off, it returns the whole lines along with the error.
func (r *Reader) Recording() (*Recording, error) {
	start, err := r.Next()
	if err != nil {
		return nil, err
	}
	recording := &Recording{Start: start}
	for line, err := range r.Lines() {
		if errors.Is(err, ErrCutOff) {
			return recording, err
		} else if err != nil {
			return nil, err
		}
		if len(recording.Lines) == cap(recording.Lines) {
			recording.Lines = slices.Grow(recording.Lines, 1+r.scanner.linesAtHand())
		}
		recording.Lines = append(recording.Lines, *line)
	}
	return recording, nil
}

// Next passes over what is left of the current recording and returns the next
// one's start line. It returns io.EOF if there is none.
func (r *Reader) Next() (Start, error) {
	for range r.Lines() { //nolint:errcheck // an error stays in r.err
	}
	if !r.advance() {
		return Start{}, r.err
	}
	var received time.Time
	if r.lineType == metaLine && !r.upload {
		if received = r.members.meta(); !r.check(r.members.err) {
			return Start{}, r.err
		}
		if !r.advance() {
			if errors.Is(r.err, io.EOF) {
				r.err = &LineError{r.source + 1, ErrCutOff}
			}
			return Start{}, r.err
		}
	}
	if r.lineType != startLine {
		r.members.wrong(keyType, `"start" on a recording's first line`)
	}
	if r.upload {
		r.members.require(keyID)
	}
	start := r.members.start(r.raw)
	if !r.check(r.members.err) {
		return Start{}, r.err
	}
	start.Received, start.Source = received, r.source
	r.open, r.script = true, start.Build == "" && !r.upload
	r.lines, r.bytes, r.lastN, r.order = 0, len(r.raw), 0, Order{}
	return start, nil
}

// Lines yields the current recording's lines that have not been read yet. Each
// is valid until the next.
func (r *Reader) Lines() iter.Seq2[*Line, error] {
	return func(yield func(*Line, error) bool) {
		var line Line
		for r.open && r.line(&line) && r.check(r.admit(&line)) {
			if !yield(&line, nil) {
				return
			}
		}
		if r.open && !errors.Is(r.err, io.EOF) {
			r.open = false
			yield(nil, r.err)
		}
	}
}

// line reads the current recording's next line, and reports whether there is one.
func (r *Reader) line(line *Line) bool {
	if r.err == nil && r.usual.read(&r.scanner, line) {
		r.source = line.Source
		return true
	}
	if !r.advance() {
		return false
	}
	if r.lineType == startLine || r.lineType == metaLine {
		r.open, r.ahead = false, true
		return false
	}
	*line = r.members.line(r.lineType, r.raw)
	line.Source = r.source
	return r.check(r.members.err)
}

// advance moves to the next object, and reports whether there is one.
func (r *Reader) advance() bool {
	if r.ahead || r.err != nil {
		r.ahead = false
		return r.err == nil
	}
	if r.raw, r.source, r.err = r.scanner.next(); r.err != nil || !r.check(r.members.split(r.raw)) {
		return false
	}
	r.lineType = r.members.lineType()
	return r.check(r.members.err)
}

// check makes cause, if any, the fault of the current line.
func (r *Reader) check(cause error) bool {
	if cause != nil {
		r.err = &LineError{r.source, cause}
	}
	return cause == nil
}

// admit checks a line against those before it.
func (r *Reader) admit(line *Line) error {
	first := r.lines == 0
	r.lines, r.bytes = r.lines+1, r.bytes+len(line.Raw)+1
	r.script = r.script || first && line.N == 0 && !r.upload
	switch {
	case max(r.lines, line.N) > MaxLines:
		return overLimit("the recording has more than %d lines", MaxLines)
	case r.bytes > MaxRecordingBytes:
		return overLimit("the recording is larger than %d MB", MaxRecordingBytes>>20)
	case r.script:
		line.N = 0
	case line.N == 0:
		return errors.New(`"n" is missing; every line of a recording is numbered`)
	case line.Type == ExpectLine:
		return errors.New("only a script may have an expect line")
	case line.N != r.lastN+1 && (!first || !r.upload):
		return &GapError{Got: line.N, Want: r.lastN + 1}
	}
	r.lastN = line.N
	return r.order.Add(line)
}

// GapError is the cause of a [LineError] whose number does not follow the one before.
type GapError struct{ Got, Want int }

func (g *GapError) Error() string {
	return fmt.Sprintf(`"n" is %d where %d should come; a line is missing, repeated or out of order`, g.Got, g.Want)
}
