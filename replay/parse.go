package replay

import (
	"math"
	"sync"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/tidemark-replay/tidemark/engine"
)

// decoders saves ParseLine an allocation that is larger than most lines.
var decoders = sync.Pool{New: func() any { return new(decoder) }}

// ParseLine reads one line that follows a start line, with nothing around it. Whether
// it can follow the lines before it is for the caller to check.
func ParseLine(text []byte) (Line, error) {
	d := decoders.Get().(*decoder)
	defer decoders.Put(d)
	switch err := d.decode(string(text), math.MaxInt); {
	case err == nil:
		return d.line, nil
	case len(text) == 0 || text[0] != '{' || !utf8.Valid(text) || !gjson.ValidBytes(text):
		return Line{}, errNotObject
	default:
		return Line{}, err
	}
}

// decoder decodes every line after a start line, whether it comes from a file, an upload
// or the store. A line that begins with its type takes one pass.
type decoder struct {
	cursor
	line Line
	kind lineKinds
	// seen has a bit for each of fieldNames that the line has given so far, and given for
	// those that were read.
	seen, given uint64
	// members is filled only for a line that needs a second pass.
	members members
}

// decode sets d.line. It stops at the first error, which may come before a syntax error.
func (d *decoder) decode(text string, maxDepth int) error {
	*d = decoder{cursor: cursor{spare: d.spare}, members: d.members}
	d.text, d.maxDepth, d.line.Raw = text, maxDepth, text
	d.readType()
	for last := -1; d.err == nil; {
		i, more := d.nextField(last)
		if !more {
			break
		}
		d.readField(i)
		last = i
	}
	d.skipSpace()
	if d.at < len(text) {
		d.check(errNotObject)
	}
	if d.err != nil {
		return d.err
	}
	return d.checkWhole()
}

// readType finds the line's type, which says what its other fields mean.
func (d *decoder) readType() {
	for _, t := range lineTypes {
		if d.skip(t.opening) {
			d.line.Type, d.kind, d.seen = t.name, t.kind, 1<<typeIndex
			return
		}
	}
	err := d.members.split(d.text)
	d.check(err)
	d.line.Type, err = d.members.lineType()
	d.check(err)
	d.kind, err = d.members.kind(d.line.Type)
	d.check(err)
	if !d.skip("{") {
		d.check(errNotObject)
	}
}

// nextField moves to the next value and returns its index in fieldNames, or -1 for an
// unknown field. It reports false after the closing brace.
func (d *decoder) nextField(last int) (index int, more bool) {
	first := d.at == 1
	// Fields nearly always come in the table's order, so the later ones are tried as they stand.
	for i := last + 1; i < len(lineFields) && !first; i++ {
		if lineFields[i].on&d.kind != 0 && d.skip(fieldOpenings[i]) {
			d.skipSpace()
			return i, true
		}
	}
	d.skipSpace()
	if d.skip("}") {
		return -1, false
	} else if !first {
		d.expect(",")
	}
	name := d.member().raw
	d.expect(":")
	if name[0] != '"' {
		d.check(errNotObject)
		return -1, false
	}
	return fieldIndex(unquote(name)), true
}

// readField reads a value into the line, or skips it if the line has no such field.
func (d *decoder) readField(index int) {
	if index >= 0 {
		if d.seen&(1<<index) != 0 {
			d.check(checkRepeat(index))
		}
		d.seen |= 1 << index
	}
	if index < 0 || index >= len(lineFields) || lineFields[index].on&d.kind == 0 {
		d.member()
		return
	}
	f := &lineFields[index]
	if !f.nullable && d.skip("null") {
		return
	}
	d.field = f.name
	f.read(&d.cursor, &d.line)
	d.given |= 1 << index
	if d.kind&anyClaim != 0 {
		d.line.Claim.Has |= f.field
	}
}

// checkWhole checks what can be known only when every field has been read.
func (d *decoder) checkWhole() error {
	for i := range lineFields {
		if f := &lineFields[i]; f.required&d.kind != 0 && d.given&(1<<i) == 0 {
			return errMissing(f.name)
		}
	}
	switch line := &d.line; {
	case line.Type == EndLine && line.N > 0 && line.Claim.Outcome != engine.Crashed:
		// Only a script's end line, or that of a crash, may leave these out.
		for _, f := range claimFields {
			if f.field&endFields&^line.Claim.Has != 0 {
				return errMissing(f.name)
			}
		}
	case line.Type == ReportLine:
		_ = d.members.split(d.text) // a repeated field has been refused
		if utf8.RuneCountInString(d.members.get("text").parse().Str) > MaxReportRunes {
			return overLimit("the report's text is longer than %d characters", MaxReportRunes)
		}
	}
	return nil
}
