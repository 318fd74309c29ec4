package replay

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"github.com/tidemark-replay/tidemark/engine/field"
)

const byteOrderMark = "\ufeff"

// plainText undoes what editors and archivers do to a text file: gzip and
// UTF-16. A byte-order mark is left for the caller to pass over.
func plainText(r io.Reader) (*bufio.Reader, error) {
	size := bufferBytes
	if whole, ok := r.(interface{ Len() int }); ok {
		size = min(size, whole.Len())
	}
	in := bufio.NewReaderSize(r, size)
	if head, _ := in.Peek(2); bytes.Equal(head, []byte{0x1f, 0x8b}) {
		unzipped, err := gzip.NewReader(in)
		if err != nil {
			return nil, fmt.Errorf("the gzip header is damaged: %w", err)
		}
		in = bufio.NewReader(unzipped)
	}
	// JSON begins with an ASCII character, so a zero byte gives UTF-16 away
	// even without a byte-order mark.
	switch head, _ := in.Peek(2); {
	case len(head) < 2:
	case head[0] == 0xff && head[1] == 0xfe, head[0] != 0 && head[1] == 0:
		return bufio.NewReader(unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder().Reader(in)), nil
	case head[0] == 0xfe && head[1] == 0xff, head[0] == 0 && head[1] != 0:
		return bufio.NewReader(unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder().Reader(in)), nil
	}
	return in, nil
}

// ReadLevel reads a level file, however it was saved. Whether the level is any
// good is for its game to say.
func ReadLevel(r io.Reader) (field.Value, error) {
	const maxFileBytes = 16 * MaxLevelBytes // room for indentation
	plain, err := plainText(r)
	if err != nil {
		return field.Value{}, err
	}
	text, err := io.ReadAll(io.LimitReader(plain, maxFileBytes+1))
	switch {
	case err != nil:
		return field.Value{}, err
	case len(text) > maxFileBytes:
		return field.Value{}, errLevelSize
	case !utf8.Valid(text):
		return field.Value{}, errNotUTF8
	}
	level, err := field.ParseJSON(string(bytes.TrimPrefix(text, []byte(byteOrderMark))))
	if err != nil {
		return field.Value{}, err
	}
	if items := level.Items(); len(items) == 1 {
		level = items[0]
	}
	switch {
	case level.Kind() != field.KindObject:
		return field.Value{}, fmt.Errorf("a level is one JSON object, but this is %s", level.Kind())
	case len(level.String()) > MaxLevelBytes:
		return field.Value{}, errLevelSize
	}
	return level, nil
}

var (
	errLevelSize = overLimit("the level is larger than %d KB", MaxLevelBytes>>10)
	errNotUTF8   = errors.New("the text is not UTF-8 or UTF-16; save it as UTF-8")
)
