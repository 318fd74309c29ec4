package replay

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
)

// wazero's limit on memory covers neither tables, which a module could grow to
// gigabytes, nor its decoder, which makes room for as many items as a list claims
// to hold. Running out there ends the process, and one damaged byte can do it.
const (
	maxTables       = 8
	maxTableEntries = 1 << 18 // a Go module has one table, of a few thousand
	maxLocals       = 50_000  // in one function, as in browsers
	maxDeclared     = 1 << 22 // the items of all lists, and all locals
)

// The ids of a module's sections.
const (
	customSection = iota
	typeSection
	importSection
	functionSection
	tableSection
	memorySection
	globalSection
	exportSection
	startSection
	elementSection
	codeSection
	dataSection
	dataCountSection
)

var (
	errDamaged     = errors.New("it is damaged or cut off; build or copy it again")
	errBeyondWASM2 = errors.New("it is damaged, or uses more than WASM 2.0, such as exceptions or garbage collection")
)

// confine returns a module that is safe to hand to wazero: each list holds what
// it claims, each table has a maximum size, and custom sections are gone. The
// rest of validation is wazero's.
func confine(wasm []byte) ([]byte, error) {
	r := &wasmReader{rest: wasm}
	const preambleBytes, componentByte = 8, 6
	confined := slices.Clone(r.bytes(preambleBytes))
	if r.err == nil && confined[componentByte] == 1 {
		return nil, errors.New("it is a component; build a core module, for wasm32-wasip1 in place of wasm32-wasip2")
	}
	for len(r.rest) > 0 {
		id, body := r.byte(), r.sized()
		r.within(body, func() {
			if id == tableSection {
				body = r.cappedTables()
			} else {
				r.section(id)
			}
		})
		if id != customSection {
			confined = append(binary.AppendUvarint(append(confined, id), uint64(len(body))), body...)
		}
	}
	return confined, r.err
}

// wasmReader keeps its first error, after which every read gives zero.
type wasmReader struct {
	rest     []byte
	declared uint64
	err      error
}

func (r *wasmReader) section(id byte) {
	switch id {
	case typeSection:
		r.list(r.functionType)
	case importSection:
		r.list(r.functionImport)
	case functionSection:
		r.list(r.skipNumber)
	case globalSection:
		r.list(func() { r.valueType(); r.byte(); r.constant() })
	case exportSection:
		r.list(func() { r.sized(); r.byte(); r.skipNumber() })
	case elementSection:
		r.list(r.elementSegment)
	case codeSection:
		r.list(func() { r.within(r.sized(), r.locals) })
	case dataSection:
		r.list(r.dataSegment)
	case customSection, memorySection, startSection, dataCountSection:
	default:
		r.fail(errBeyondWASM2)
	}
}

func (r *wasmReader) functionType() {
	r.oneOf(0x60)
	r.list(r.valueType)
	r.list(r.valueType)
}

func (r *wasmReader) functionImport() {
	const function = 0
	if from, name := r.sized(), r.sized(); r.byte() != function {
		r.fail(fmt.Errorf("it imports %.50q from %.50q, but a host supplies only WASI's functions; a module has its own memory, tables and globals", name, from))
	}
	r.skipNumber()
}

func (r *wasmReader) cappedTables() []byte {
	count := r.number()
	if count > maxTables {
		r.fail(fmt.Errorf("it has %d tables; the limit is %d", count, maxTables))
		return nil
	}
	const hasMaximum = 1
	capped := []byte{byte(count)}
	for range count {
		kind, flags, least, most := r.referenceType(), r.oneOf(0, hasMaximum), r.number(), uint64(maxTableEntries)
		if flags == hasMaximum {
			most = min(r.number(), most)
		}
		if least > maxTableEntries {
			r.fail(fmt.Errorf("it has a table of %d entries; the limit is %d", least, maxTableEntries))
		}
		capped = binary.AppendUvarint(binary.AppendUvarint(append(capped, kind, hasMaximum), least), most)
	}
	return capped
}

// The flags of an element or data segment.
const (
	segmentPassive = 1 << iota
	segmentIndexed
	segmentOfConstants
)

// segmentPlace reads a segment's flags and, if it is active, where it goes.
func (r *wasmReader) segmentPlace() (flags uint64) {
	if flags = r.number(); flags&segmentPassive == 0 {
		if flags&segmentIndexed != 0 {
			r.skipNumber()
		}
		r.constant()
	}
	return flags
}

func (r *wasmReader) elementSegment() {
	flags := r.segmentPlace()
	if flags&(segmentPassive|segmentIndexed) != 0 {
		r.oneOf(0, funcref, externref)
	}
	if flags&segmentOfConstants != 0 {
		r.list(r.constant)
	} else {
		r.list(r.skipNumber)
	}
}

func (r *wasmReader) dataSegment() {
	r.segmentPlace()
	r.sized()
}

func (r *wasmReader) locals() {
	var total uint64
	r.list(func() {
		if total += min(r.number(), maxLocals+1); total > maxLocals {
			r.fail(fmt.Errorf("a function has more than %d locals", maxLocals))
		}
		r.valueType()
	})
	r.declare(total)
}

func (r *wasmReader) constant() {
	const globalGet, i32, i64, f32, f64, refNull, refFunc, vector, v128, end = 0x23, 0x41, 0x42, 0x43, 0x44, 0xd0, 0xd2, 0xfd, 0x0c, 0x0b
	switch r.oneOf(globalGet, i32, i64, f32, f64, refNull, refFunc, vector) {
	case f32:
		r.bytes(4)
	case f64:
		r.bytes(8)
	case refNull:
		r.referenceType()
	case vector:
		r.oneOf(v128)
		r.bytes(16)
	default:
		r.skipNumber()
	}
	r.oneOf(end)
}

const funcref, externref = 0x70, 0x6f

func (r *wasmReader) referenceType() byte { return r.oneOf(funcref, externref) }

func (r *wasmReader) valueType() {
	const i32, i64, f32, f64, v128 = 0x7f, 0x7e, 0x7d, 0x7c, 0x7b
	r.oneOf(i32, i64, f32, f64, v128, funcref, externref)
}

func (r *wasmReader) fail(err error) {
	if r.rest = nil; r.err == nil {
		r.err = err
	}
}

// within reads from a part of the module that has been taken whole.
func (r *wasmReader) within(part []byte, read func()) {
	after := r.rest
	r.rest = part
	if read(); r.err == nil {
		r.rest = after
	}
}

func (r *wasmReader) list(item func()) {
	count := r.number()
	if count > uint64(len(r.rest)) {
		r.fail(errDamaged)
	}
	for r.declare(count); count > 0 && r.err == nil; count-- {
		item()
	}
}

func (r *wasmReader) declare(count uint64) {
	if r.declared += count; r.declared > maxDeclared {
		r.fail(fmt.Errorf("it declares more than %d functions, locals and other items", maxDeclared))
	}
}

func (r *wasmReader) bytes(n uint64) (taken []byte) {
	if n > uint64(len(r.rest)) {
		r.fail(errDamaged)
		return nil
	}
	taken, r.rest = r.rest[:n], r.rest[n:]
	return taken
}

func (r *wasmReader) sized() []byte { return r.bytes(r.number()) }

func (r *wasmReader) byte() byte {
	if b := r.bytes(1); b != nil {
		return b[0]
	}
	return 0
}

func (r *wasmReader) oneOf(allowed ...byte) byte {
	b := r.byte()
	if !slices.Contains(allowed, b) {
		r.fail(errBeyondWASM2)
	}
	return b
}

func (r *wasmReader) number() uint64 {
	n, length := binary.Uvarint(r.rest)
	if length <= 0 {
		r.fail(errDamaged)
		return 0
	}
	r.rest = r.rest[length:]
	return n
}

// skipNumber passes over a number that may be signed.
func (r *wasmReader) skipNumber() {
	for r.byte() >= 0x80 {
		continue
	}
}
