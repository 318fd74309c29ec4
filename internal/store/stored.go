package store

import (
	"bytes"
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/tidemark-replay/tidemark/internal/store/pack"
	"github.com/tidemark-replay/tidemark/replay"
)

// Stored is a recording as it was at one moment. Its lines stay packed until they
// are read, which may be done many times and from many goroutines.
type Stored struct {
	Summary
	// StartLine is the start line as it was sent.
	StartLine string
	chunks    [][]byte
}

// Text returns the recording's lines as they were sent.
func (r *Stored) Text() io.Reader {
	t := &textReader{chunks: r.chunks}
	t.unread.Reset([]byte(r.StartLine + "\n"))
	return t
}

type textReader struct {
	chunks [][]byte
	text   []byte
	unread bytes.Reader
}

func (t *textReader) Read(p []byte) (n int, err error) {
	if t.unread.Len() == 0 && len(t.chunks) > 0 {
		if t.text, err = pack.AppendText(t.text[:0], t.chunks[0]); err != nil {
			return 0, err
		}
		t.unread.Reset(t.text)
		t.chunks = t.chunks[1:]
	}
	return t.unread.Read(p)
}

// Open returns the start line, with its date, and a stream of the lines after it, which
// goes on from where it was last left. Lines whose fields say all that their text does
// may have no Raw.
func (r *Stored) Open() (replay.Start, iter.Seq2[*replay.Line, error], error) {
	start, err := replay.NewReader(strings.NewReader(r.StartLine)).Next()
	start.Received = r.Received
	stream := &lineStream{parser: pack.NewParser(r.chunks), script: start.Build == ""}
	return start, stream.all, err
}

// lineStream numbers and checks stored lines as a [replay.Reader] would their text.
type lineStream struct {
	parser         *pack.Parser
	order          replay.Order
	count          int
	script, failed bool
}

func (s *lineStream) all(yield func(*replay.Line, error) bool) {
	for !s.failed {
		line, err := s.parser.Next()
		if line == nil && err == nil {
			return
		}
		if s.count++; err == nil {
			err = s.admit(line)
		}
		if s.failed = err != nil; s.failed {
			// Every line was sound when it was stored, so this is no fault of the recording's.
			yield(nil, fmt.Errorf("stored line %d: %w", s.count, err))
		} else if !yield(line, nil) {
			return
		}
	}
}

func (s *lineStream) admit(line *replay.Line) error {
	line.Source, s.script = s.count+1, s.script || s.count == 1 && line.N == 0
	if s.script {
		line.Raw, line.N = string(line.AppendJSON(nil)), 0
	} else if line.N != s.count {
		return &replay.GapError{Got: line.N, Want: s.count}
	}
	return s.order.Add(line)
}

// Recording returns the whole recording. Its start line has its date, so WriteTo
// begins with a meta line as an export does; [Stored.Text] has none.
func (r *Stored) Recording() (*replay.Recording, error) {
	start, lines, err := r.Open()
	if err != nil {
		return nil, fmt.Errorf("recording %s: %w", r.ID, err)
	}
	// Growing the slice as lines come would allocate five times as much.
	recording := &replay.Recording{Start: start, Lines: make([]replay.Line, 0, r.Lines)}
	for line, err := range lines {
		if err != nil {
			return nil, fmt.Errorf("recording %s: %w", r.ID, err)
		}
		recording.Lines = append(recording.Lines, *line)
	}
	return recording, nil
}

// Export writes the recording as it was sent, after a meta line with its date.
func (r *Stored) Export(w io.Writer) error {
	head := replay.Recording{Start: replay.Start{Received: r.Received, Raw: r.StartLine}}
	if _, err := head.WriteTo(w); err != nil {
		return err
	}
	_, err := io.Copy(w, &textReader{chunks: r.chunks})
	return err
}
