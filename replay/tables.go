package replay

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
)

// wazero's limit on memory does not cover tables, which a module could grow to
// gigabytes. A Go module has one, of a few thousand entries.
const (
	maxTables       = 8
	maxTableEntries = 1 << 18
)

// capTables returns a module in which every table has a maximum size. It leaves
// what it cannot read for the compiler to refuse.
func capTables(wasm []byte) ([]byte, error) {
	const preambleBytes, tableSection = 8, 4
	for at := preambleBytes; at < len(wasm); {
		size, n := binary.Uvarint(wasm[at+1:])
		body := at + 1 + n
		if n <= 0 || size > uint64(len(wasm)-body) {
			break
		}
		end := body + int(size)
		if wasm[at] == tableSection {
			tables, err := cappedTables(bytes.NewReader(wasm[body:end]))
			return slices.Concat(wasm[:at+1], binary.AppendUvarint(nil, uint64(len(tables))), tables, wasm[end:]), err
		}
		at = end
	}
	return wasm, nil
}

func cappedTables(section *bytes.Reader) ([]byte, error) {
	next := func() uint64 {
		n, _ := binary.ReadUvarint(section) // a section that is cut off gives the type 0, which does not compile
		return n
	}
	count := next()
	if count > maxTables {
		return nil, fmt.Errorf("it has %d tables; the limit is %d", count, maxTables)
	}
	const hasMaximum = 1
	capped := []byte{byte(count)}
	for range count {
		kind, flags, least, most := next(), next(), next(), uint64(maxTableEntries)
		if flags&hasMaximum != 0 {
			most = min(next(), most)
		}
		if least > maxTableEntries {
			return nil, fmt.Errorf("it has a table of %d entries; the limit is %d", least, maxTableEntries)
		}
		capped = append(capped, byte(kind), byte(flags)|hasMaximum)
		capped = binary.AppendUvarint(binary.AppendUvarint(capped, least), most)
	}
	return capped, nil
}
