package replay

import (
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"time"

	"github.com/tidemark-replay/tidemark/engine/field"
)

// WriteTo writes the recording as JSON Lines, after a meta line if it is known
// when the recording was received.
func (r *Recording) WriteTo(w io.Writer) (written int64, err error) {
	const flushBytes = 32 << 10
	var b []byte
	flush := func() {
		n, writeErr := w.Write(b)
		b, written, err = b[:0], written+int64(n), writeErr
	}
	if !r.Start.Received.IsZero() {
		b = fmt.Appendf(b, `{"type":"meta","received":%q}`+"\n", r.Start.Received.UTC().Format(time.RFC3339Nano))
	}
	b = append(r.Start.AppendJSON(b), '\n')
	for i := range r.Lines {
		if len(b) >= flushBytes {
			if flush(); err != nil {
				return written, err
			}
		}
		b = append(r.Lines[i].AppendJSON(b), '\n')
	}
	flush()
	return written, err
}

// AppendJSON appends the line, without a newline.
func (s *Start) AppendJSON(b []byte) []byte {
	if s.Raw != "" {
		return append(b, s.Raw...)
	}
	b = append(b, `{"type":"start"`...)
	if s.ID != "" {
		b = appendInt(b, "format", Format)
	}
	b = appendText(b, "id", s.ID)
	b = appendText(b, "game", s.Game)
	b = appendText(b, "seed", strconv.FormatUint(s.Seed, 10))
	if !s.Level.IsZero() {
		b = append(appendName(b, "level"), s.Level.String()...)
	}
	b = appendText(b, "build", s.Build)
	b = appendText(b, "player", s.Player)
	b = appendText(b, "bot", s.Bot)
	b = appendText(b, "release", s.Release)
	b = appendText(b, "sandbox", s.Sandbox)
	b = appendText(b, "parent", s.Parent)
	if client, err := json.Marshal(s.Client); err == nil && s.ID != "" {
		b = append(appendName(b, "client"), client...)
	}
	return append(b, '}')
}

// AppendJSON appends the line, without a newline. A report, error or perf line
// has its own fields only in Raw.
func (l *Line) AppendJSON(b []byte) []byte {
	if l.Raw != "" {
		return append(b, l.Raw...)
	}
	b = append(append(append(b, `{"type":"`...), l.Type...), '"')
	if l.N > 0 {
		b = appendInt(b, "n", l.N)
	}
	if l.Type != ExpectLine || l.Claim.Has&FieldTick != 0 {
		b = appendInt(b, "tick", l.Tick)
	}
	b = appendText(b, "action", l.Input.Action)
	if len(l.Input.Args) > 0 {
		b = appendInts(appendName(b, "args"), l.Input.Args)
	}
	for _, f := range claimFields {
		if f.field != FieldTick && l.Claim.Has&f.field != 0 {
			b = f.value(appendName(b, f.name), l)
		}
	}
	return append(b, '}')
}

// claimFields gives each field of a claim its name and its value as JSON, in
// the order of [ClaimFields].
var claimFields = [...]struct {
	field ClaimFields
	name  string
	value func([]byte, *Line) []byte
}{
	{FieldTurn, "turn", func(b []byte, l *Line) []byte { return appendNumber(b, l.Claim.Turn) }},
	{FieldOutcome, "outcome", func(b []byte, l *Line) []byte {
		if l.Claim.Outcome == "" {
			return append(b, "null"...)
		}
		return appendString(b, string(l.Claim.Outcome))
	}},
	{FieldPiece, "piece", func(b []byte, l *Line) []byte { return appendNumber(b, l.Claim.Piece) }},
	{FieldLanded, "landed", func(b []byte, l *Line) []byte { return appendInts(b, l.Claim.Landed) }},
	{FieldPopped, "popped", func(b []byte, l *Line) []byte { return appendNumber(b, l.Claim.Popped) }},
	{FieldFallen, "fallen", func(b []byte, l *Line) []byte { return appendNumber(b, l.Claim.Fallen) }},
	{FieldScore, "score", func(b []byte, l *Line) []byte { return appendNumber(b, l.Claim.Score) }},
	{FieldTick, "tick", func(b []byte, l *Line) []byte { return appendNumber(b, l.Tick) }},
	{FieldHash, "hash", func(b []byte, l *Line) []byte { return fmt.Appendf(b, `"%016x"`, l.Claim.Hash) }},
}

func appendName(b []byte, name string) []byte {
	return append(append(append(b, ',', '"'), name...), '"', ':')
}

func appendString(b []byte, s string) []byte { return append(b, field.StringValue(s).String()...) }

// appendText appends a field unless it is empty.
func appendText(b []byte, name, s string) []byte {
	if s == "" {
		return b
	}
	return appendString(appendName(b, name), s)
}

func appendNumber[T int | int64](b []byte, n T) []byte { return strconv.AppendInt(b, int64(n), 10) }

func appendInt[T int | int64](b []byte, name string, n T) []byte {
	return appendNumber(appendName(b, name), n)
}

// appendInts appends a list, or null for an empty one.
func appendInts[T int | int64](b []byte, list []T) []byte {
	if len(list) == 0 {
		return append(b, "null"...)
	}
	separator := byte('[')
	for _, n := range list {
		b, separator = appendNumber(append(b, separator), n), ','
	}
	return append(b, ']')
}
