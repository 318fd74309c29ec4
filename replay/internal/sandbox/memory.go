package sandbox

import (
	"bytes"
	"slices"
	"sync"

	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

// maxPooledBytes is the largest memory that is kept for another instance.
const maxPooledBytes = 32 << 20

// buffers is shared by all programs, so idle memory grows with the number of
// instances that run at once, and not with the number of programs.
var buffers sync.Pool // of *[]byte

// linearMemory backs an instance's memory. What lies past the length of buffer is
// left from an earlier instance, and is cleared before the memory grows over it.
type linearMemory struct {
	// buffer is nil while the instance is idle.
	buffer []byte
}

func (m *linearMemory) acquire() {
	m.buffer = []byte{}
	if pooled, ok := buffers.Get().(*[]byte); ok {
		m.buffer = (*pooled)[:0]
	}
}

func (m *linearMemory) release() {
	if buffer := m.buffer; cap(buffer) <= maxPooledBytes {
		buffers.Put(&buffer)
	}
	m.buffer = nil
}

// shrinkToZero shrinks a released memory to nothing, and reports whether it could. WASM
// has no such operation, but wazero takes whatever Reallocate returns as the memory.
func shrinkToZero(memory api.Memory) bool {
	_, grown := memory.Grow(1)
	return grown && memory.Size() == 0
}

// Allocate implements [experimental.MemoryAllocator].
func (m *linearMemory) Allocate(_, _ uint64) experimental.LinearMemory { return m }

// Reallocate implements [experimental.LinearMemory].
func (m *linearMemory) Reallocate(size uint64) []byte {
	if m.buffer == nil {
		return []byte{}
	}
	if length := len(m.buffer); int(size) > length {
		m.buffer = slices.Grow(m.buffer, int(size)-length)[:size]
		clear(m.buffer[length:])
	}
	return m.buffer[:size:size]
}

// Free does nothing, since wazero also calls it in mid-call when a module exits.
func (*linearMemory) Free() {}

// image is a copy of a memory, in chunks. All chunks of zeros are zeroChunk.
type image [][]byte

const chunkBytes = pageBytes / 8

var zeroChunk = make([]byte, chunkBytes)

func (m *linearMemory) save() image {
	var saved image
	for chunk := range slices.Chunk(m.buffer, chunkBytes) {
		if bytes.Equal(chunk, zeroChunk) {
			saved = append(saved, zeroChunk)
		} else {
			saved = append(saved, bytes.Clone(chunk))
		}
	}
	return saved
}

func (m *linearMemory) load(saved image) {
	m.buffer = slices.Grow(m.buffer[:0], saved.size())[:saved.size()]
	for i, chunk := range saved {
		// Most of a buffer is as the last game found it, and reading is quicker than writing.
		if to := m.buffer[i*chunkBytes:][:chunkBytes]; !bytes.Equal(to, chunk) {
			copy(to, chunk)
		}
	}
}

func (i image) size() int { return len(i) * chunkBytes }

func (i image) storedBytes() (total int64) {
	for _, chunk := range i {
		if &chunk[0] != &zeroChunk[0] {
			total += chunkBytes
		}
	}
	return total
}
