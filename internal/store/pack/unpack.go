package pack

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"io"
	"slices"
	"strconv"
)

var errDamaged = errors.New("the stored lines are damaged, or come from a newer release")

// AppendText appends the lines of a chunk that [Lines] made, each with a newline.
func AppendText(text, chunk []byte) ([]byte, error) {
	if len(chunk) == 0 || chunk[0] != version {
		return nil, errDamaged
	}
	const usualGain = 10
	text = slices.Grow(text, min(usualGain*len(chunk), 256<<10))
	d := decoder{rest: chunk[1:]}
	templates := slices.Clip(builtIn)
	for len(d.rest) > 0 {
		switch code := d.uvarint(); {
		case code == codeRaw:
			text = append(text, d.take(d.uvarint())...)
		case code == codeDeflated:
			line, err := io.ReadAll(flate.NewReader(bytes.NewReader(d.take(d.uvarint()))))
			text, d.damaged = append(text, line...), d.damaged || err != nil
		case code == codeNewTemplate:
			templates = append(templates, newTemplate(string(d.take(d.uvarint()))))
			text = d.fill(text, &templates[len(templates)-1])
		case code-codeTemplates < uint64(len(templates)):
			text = d.fill(text, &templates[code-codeTemplates])
		default:
			d.damaged = true
		}
		if d.damaged {
			return nil, errDamaged
		}
		text = append(text, '\n')
	}
	return text, nil
}

type decoder struct {
	rest    []byte
	last    history
	damaged bool
}

func (d *decoder) fill(text []byte, t *template) []byte {
	for _, part := range t.parts {
		slot := part.slot
		text = append(text, part.before...)
		switch {
		case slot == slotHash:
			text = hex.AppendEncode(text, d.take(8))
			continue
		case slot == slotTick || slot == slotScore:
			d.last[slot] += d.varint()
		case slot == slotNumber || d.last[slot] == 0:
			d.last[slot] = d.varint()
		default:
			d.last[slot]++
		}
		if n := d.last[slot]; 0 <= n && n <= 9 {
			text = append(text, '0'+byte(n))
		} else {
			text = strconv.AppendInt(text, n, 10)
		}
	}
	return append(text, t.end...)
}

func (d *decoder) uvarint() uint64 {
	n, size := binary.Uvarint(d.rest)
	d.rest, d.damaged = d.rest[max(size, 0):], d.damaged || size <= 0
	return n
}

func (d *decoder) varint() int64 {
	n := d.uvarint()
	return int64(n>>1) ^ -int64(n&1)
}

func (d *decoder) take(n uint64) (data []byte) {
	if n > uint64(len(d.rest)) {
		d.damaged = true
		return nil
	}
	data, d.rest = d.rest[:n], d.rest[n:]
	return data
}
