package modulefile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"slices"
)

const (
	preambleBytes = 8
	dataSection   = 11
	opI32Const    = 0x41
	opEnd         = 0x0b
)

var errLayout = errors.New("the module's data is not laid out as Go's linker used to; internal/catalog/modulefile needs a change")

// joinData makes one segment of a module's data. Go's linker cuts it into tens of
// thousands to leave out runs of zeros, but the zeros compress to almost nothing
// and the segments' addresses hardly at all.
func joinData(module []byte) ([]byte, error) {
	for at := preambleBytes; at < len(module); {
		size, n := binary.Uvarint(module[at+1:])
		body := at + 1 + n
		if n <= 0 || size > uint64(len(module)-body) {
			break
		}
		end := body + int(size)
		if module[at] == dataSection {
			joined, err := joinSegments(bytes.NewBuffer(module[body:end]))
			return slices.Concat(module[:at+1], binary.AppendUvarint(nil, uint64(len(joined))), joined, module[end:]), err
		}
		at = end
	}
	return nil, errLayout
}

func joinSegments(section *bytes.Buffer) ([]byte, error) {
	// A read past the end gives 0, which the checks of the opcodes then catch.
	// An address is signed, but never negative, so it reads the same.
	next := func() int {
		n, _ := binary.ReadUvarint(section)
		return int(n)
	}
	var memory []byte
	lowest := math.MaxInt
	for range next() {
		kind, op, address, end, size := next(), next(), next(), next(), next()
		if kind != 0 || op != opI32Const || end != opEnd || size > section.Len() {
			return nil, errLayout
		}
		memory = append(memory, make([]byte, max(address+size-len(memory), 0))...)
		copy(memory[address:], section.Next(size))
		lowest = min(lowest, address)
	}
	if section.Len() > 0 || len(memory) == 0 {
		return nil, errLayout
	}
	// Five bytes hold any address, and leave its sign bit clear.
	joined := []byte{1, 0, opI32Const, byte(lowest) | 0x80, byte(lowest>>7) | 0x80, byte(lowest>>14) | 0x80, byte(lowest>>21) | 0x80, byte(lowest >> 28), opEnd}
	return append(binary.AppendUvarint(joined, uint64(len(memory)-lowest)), memory[lowest:]...), nil
}
