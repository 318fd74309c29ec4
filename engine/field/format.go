package field

import (
	"strconv"
	"unicode/utf8"
)

const hexDigits = "0123456789abcdef"

// String returns the value as compact JSON.
func (v Value) String() string { return string(v.appendJSON(nil)) }

// MarshalJSON returns the value as compact JSON.
func (v Value) MarshalJSON() ([]byte, error) { return v.appendJSON(nil), nil }

func (v Value) appendJSON(b []byte) []byte {
	switch v.kind {
	case KindBool:
		return strconv.AppendBool(b, v.Bool())
	case KindNumber:
		return v.appendNumber(b)
	case KindString:
		return appendQuoted(b, v.text)
	case KindList:
		b = append(b, '[')
		for i, item := range v.items {
			if i > 0 {
				b = append(b, ',')
			}
			b = item.appendJSON(b)
		}
		return append(b, ']')
	case KindObject:
		b = append(b, '{')
		for i, f := range v.fields {
			if i > 0 {
				b = append(b, ',')
			}
			b = f.Value.appendJSON(append(appendQuoted(b, f.Name), ':'))
		}
		return append(b, '}')
	default:
		return append(b, "null"...)
	}
}

func (v Value) appendNumber(b []byte) []byte {
	if v.digits < 0 {
		b = append(b, '-')
	}
	n, one := magnitude(v.digits), pow10(v.places)
	b = strconv.AppendUint(b, n/one, 10)
	if v.places == 0 {
		return b
	}
	// Adding one keeps the fraction's leading zeros; its digit becomes the point.
	point := len(b)
	b = strconv.AppendUint(b, one+n%one, 10)
	b[point] = '.'
	return b
}

// appendQuoted escapes C1 controls too, so that the result is safe to print on
// a terminal.
func appendQuoted(b []byte, s string) []byte {
	b = append(b, '"')
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			b = append(b, '\\', byte(r))
		case r < 0x20 || 0x7f <= r && r <= 0x9f:
			b = append(b, '\\', 'u', '0', '0', hexDigits[r>>4], hexDigits[r&15])
		default:
			b = utf8.AppendRune(b, r)
		}
	}
	return append(b, '"')
}
