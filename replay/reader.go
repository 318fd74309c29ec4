package replay

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"time"
)

// Reader reads recordings and scripts from a stream, a line at a time. A stream
// may hold several, as an export does. After an error it gives only that error.
//
// What is wrong with the text comes as a [*LineError].
type Reader struct {
	scanner scanner
	decoder decoder
	upload  bool
	err     error

	// These describe the object that was scanned last. ahead says that it belongs to the
	// next recording.
	object   string
	members  members
	lineType LineType
	source   int
	ahead    bool

	// These describe the recording being read.
	open, script bool
	lines, bytes int
	lastN        int
	order        Order
}

// NewReader reads a file as people save it: gzipped or not, in UTF-8 or UTF-16,
// with any line endings, and with its objects one to a line, spread over lines
// or in an array.
func NewReader(r io.Reader) *Reader {
	text, err := decodeFile(r)
	if err != nil {
		return &Reader{err: err}
	}
	return &Reader{scanner: newScanner(text)}
}

// ReadUpload reads the body of an upload, in plain UTF-8: a start line with an
// id, then a run of numbered lines that may begin anywhere.
func ReadUpload(body io.Reader) (*Recording, error) {
	r := &Reader{scanner: newScanner(body), upload: true}
	return r.only()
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
			recording.Lines = slices.Grow(recording.Lines, 1+r.scanner.linesAhead())
		}
		recording.Lines = append(recording.Lines, *line)
	}
	return recording, nil
}

// Next skips what is left of the current recording and returns the next
// one's start line. It returns io.EOF if there is none.
func (r *Reader) Next() (Start, error) {
	for range r.Lines() { //nolint:errcheck // an error stays in r.err
	}
	if !r.advance() {
		return Start{}, r.err
	}
	var received time.Time
	if r.lineType == metaLine && !r.upload {
		var err error
		received, err = decodeMeta(r.members)
		if !r.check(err) || !r.advance() {
			if errors.Is(r.err, io.EOF) {
				r.err = &LineError{r.source + 1, ErrCutOff}
			}
			return Start{}, r.err
		}
	}
	start, err := r.start()
	if !r.check(err) {
		return Start{}, r.err
	}
	start.Raw, start.Received, start.Source = r.object, received, r.source
	r.open, r.script = true, start.Build == "" && !r.upload
	r.lines, r.bytes, r.lastN, r.order = 0, len(start.Raw), 0, Order{}
	return start, nil
}

func (r *Reader) start() (Start, error) {
	switch id := r.members.get("id"); {
	case r.lineType != startLine:
		return Start{}, r.members.get("type").mustBe(`"start" on a recording's first line`)
	case r.upload && id.absent():
		return Start{}, errMissing(id.name)
	}
	return decodeStart(r.members)
}

// Lines yields the current recording's lines that have not been read yet. Each
// is valid until the next.
func (r *Reader) Lines() iter.Seq2[*Line, error] {
	return func(yield func(*Line, error) bool) {
		line := &r.decoder.line
		for r.open && r.decodeLine() && r.check(r.checkSequence(line)) {
			line.Source = r.source
			if !yield(line, nil) {
				return
			}
		}
		if r.open && !errors.Is(r.err, io.EOF) {
			r.open = false
			yield(nil, r.err)
		}
	}
}

// decodeLine decodes the current recording's next line, and reports whether there is one.
func (r *Reader) decodeLine() bool {
	// In JSON Lines the next line of text is the object, and the decoder validates it. The
	// scanner is for other layouts, for start lines, and to explain a syntax error.
	if text := r.scanner.peekLine(); r.err == nil && text != "" && r.decoder.decode(text, maxNesting) == nil {
		r.source = r.scanner.skipLine(text)
		return true
	}
	if !r.advance() {
		return false
	}
	if r.lineType == startLine || r.lineType == metaLine {
		r.open, r.ahead = false, true
		return false
	}
	return r.check(r.decoder.decode(r.object, maxNesting))
}

// advance scans the next object, and reports whether there is one.
func (r *Reader) advance() bool {
	if r.ahead || r.err != nil {
		r.ahead = false
		return r.err == nil
	}
	r.object, r.source, r.err = r.scanner.next()
	if r.err != nil {
		return false
	}
	err := r.members.split(r.object)
	if err == nil {
		r.lineType, err = r.members.lineType()
	}
	return r.check(err)
}

// check records a cause as the error of the current line, and reports whether it is nil.
func (r *Reader) check(cause error) bool {
	if cause != nil {
		r.err = &LineError{r.source, cause}
	}
	return cause == nil
}

// checkSequence checks a line against those before it and against the limits.
func (r *Reader) checkSequence(line *Line) error {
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
