package replay

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
)

// lineKinds is a set of the kinds of line that have different fields.
type lineKinds uint8

const (
	kindInput lineKinds = 1 << iota
	kindTurn
	kindEnd
	kindExpectTurn
	kindExpectEnd
	kindOther // those whose fields no engine reads

	aboutTurn = kindTurn | kindExpectTurn
	aboutEnd  = kindEnd | kindExpectEnd
	anyClaim  = aboutTurn | aboutEnd
	anyKind   = kindInput | anyClaim | kindOther
)

// lineTypes lists the types that may follow a start line, with the text that opens each as
// programs write it. An expect line is not here, because its kind depends on its fields.
var lineTypes = []struct {
	name    LineType
	kind    lineKinds
	opening string
}{
	{InputLine, kindInput, `{"type":"input"`},
	{TurnLine, kindTurn, `{"type":"turn"`},
	{EndLine, kindEnd, `{"type":"end"`},
	{ReportLine, kindOther, `{"type":"report"`},
	{ErrorLine, kindOther, `{"type":"error"`},
	{PerfLine, kindOther, `{"type":"perf"`},
	{EventLine, kindOther, `{"type":"event"`},
	{IdentifyLine, kindOther, `{"type":"identify"`},
	{StepsLine, kindOther, `{"type":"steps"`},
	{LevelLine, kindOther, `{"type":"level"`},
}

// lineField says how one field of a [Line] is read and written.
type lineField struct {
	name string
	// field is its bit in [Claim.Has], if it is part of a claim.
	field ClaimFields
	// on lists the lines on which it is read, and required those that must give it.
	on, required lineKinds
	// nullable says that null is a value. Otherwise null is the same as leaving it out.
	nullable bool
	read     func(*cursor, *Line)
	// value appends the value as JSON, or nothing to leave the field out.
	value func([]byte, *Line) []byte
}

// lineFields drives both the decoder and the encoder. It is in the order of writing.
// A claim may hold any number, since a wrong one is for the rerun to find.
var lineFields = [...]lineField{{
	name: "n", on: anyKind,
	read: func(c *cursor, l *Line) { l.N = int(c.int(1)) },
	value: func(b []byte, l *Line) []byte {
		if l.N <= 0 {
			return b
		}
		return appendNumber(b, l.N)
	},
}, {
	name: "tick", field: FieldTick, on: anyKind, required: kindInput | kindTurn | kindEnd,
	read:  readTick,
	value: func(b []byte, l *Line) []byte { return appendNumber(b, l.Tick) },
}, {
	name: "action", on: kindInput, required: kindInput,
	read:  func(c *cursor, l *Line) { l.Input.Action = readAs(c, member.lowerText) },
	value: func(b []byte, l *Line) []byte { return appendNonEmpty(b, l.Input.Action) },
}, {
	name: "args", on: kindInput,
	read: func(c *cursor, l *Line) { l.Input.Args = readInts(c, &c.spare.args) },
	value: func(b []byte, l *Line) []byte {
		if len(l.Input.Args) == 0 {
			return b
		}
		return appendInts(b, l.Input.Args)
	},
}, {
	name: "turn", field: FieldTurn, on: aboutTurn, required: aboutTurn,
	read:  readTurn,
	value: func(b []byte, l *Line) []byte { return appendNumber(b, l.Claim.Turn) },
}, {
	name: "outcome", field: FieldOutcome, on: aboutEnd, required: kindExpectEnd,
	read: func(c *cursor, l *Line) { l.Claim.Outcome = readAs(c, member.outcome) },
	value: func(b []byte, l *Line) []byte {
		if l.Claim.Outcome == "" {
			return append(b, "null"...)
		}
		return appendString(b, string(l.Claim.Outcome))
	},
}, {
	name: "piece", field: FieldPiece, on: aboutTurn,
	read:  func(c *cursor, l *Line) { l.Claim.Piece = int(c.int(-maxSafeInt)) },
	value: func(b []byte, l *Line) []byte { return appendNumber(b, l.Claim.Piece) },
}, {
	name: "landed", field: FieldLanded, on: aboutTurn, nullable: true,
	read:  func(c *cursor, l *Line) { l.Claim.Landed = readInts(c, &c.spare.landed) },
	value: func(b []byte, l *Line) []byte { return appendInts(b, l.Claim.Landed) },
}, {
	name: "popped", field: FieldPopped, on: aboutTurn,
	read:  func(c *cursor, l *Line) { l.Claim.Popped = int(c.int(-maxSafeInt)) },
	value: func(b []byte, l *Line) []byte { return appendNumber(b, l.Claim.Popped) },
}, {
	name: "fallen", field: FieldFallen, on: aboutTurn,
	read:  func(c *cursor, l *Line) { l.Claim.Fallen = int(c.int(-maxSafeInt)) },
	value: func(b []byte, l *Line) []byte { return appendNumber(b, l.Claim.Fallen) },
}, {
	name: "score", field: FieldScore, on: anyClaim, required: kindTurn,
	read:  func(c *cursor, l *Line) { l.Claim.Score = c.int(-maxSafeInt) },
	value: func(b []byte, l *Line) []byte { return appendNumber(b, l.Claim.Score) },
}, {
	name: "hash", field: FieldHash, on: anyClaim, required: kindTurn,
	read:  func(c *cursor, l *Line) { l.Claim.Hash = readAs(c, member.hash) },
	value: func(b []byte, l *Line) []byte { return fmt.Appendf(b, `"%016x"`, l.Claim.Hash) },
}}

// claimFields holds the fields of a claim, in the order of [ClaimFields].
var claimFields = func() []lineField {
	fields := slices.DeleteFunc(slices.Clone(lineFields[:]), func(f lineField) bool { return f.field == 0 })
	slices.SortFunc(fields, func(a, b lineField) int { return cmp.Compare(a.field, b.field) })
	return fields
}()

// fieldOpenings holds the text before each of lineFields' values, such as `,"tick":`.
var fieldOpenings = func() (openings [len(lineFields)]string) {
	for i, f := range lineFields {
		openings[i] = `,"` + f.name + `":`
	}
	return openings
}()

func readTick(c *cursor, l *Line) {
	l.Tick = c.int(0)
	if l.Tick > MaxTick {
		c.check(overLimit(`"tick" is past %d, which is 24 hours`, MaxTick))
	}
}

func readTurn(c *cursor, l *Line) {
	low := int64(-maxSafeInt)
	if l.Type == ExpectLine {
		low = 1 // it says which turn is meant
	}
	l.Claim.Turn = int(c.int(low))
}

func appendNumber[T int | int64](b []byte, n T) []byte { return strconv.AppendInt(b, int64(n), 10) }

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
