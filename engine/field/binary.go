package field

import (
	"errors"
	"strconv"
)

// Each value starts with a tag. Varints are LEB128, zigzagged when signed.
const (
	tagEnd = iota // closes a list or an object
	tagNull
	tagFalse
	tagTrue
	tagInt     // signed varint
	tagDecimal // signed varint of the digits, then a byte of places
	tagString  // varint length, then UTF-8
	tagList    // values, then tagEnd
	tagObject  // a string and a value for each field, then tagEnd
)

// Append appends the value's binary encoding to b.
func (v Value) Append(b []byte) []byte {
	switch v.kind {
	case KindBool:
		return appendBool(b, v.Bool())
	case KindNumber:
		if v.places == 0 {
			return appendInt(b, v.digits)
		}
		return append(appendSigned(append(b, tagDecimal), v.digits), v.places)
	case KindString:
		return appendString(b, v.text)
	case KindList:
		b = append(b, tagList)
		for _, item := range v.items {
			b = item.Append(b)
		}
		return append(b, tagEnd)
	case KindObject:
		b = append(b, tagObject)
		for _, f := range v.fields {
			b = f.Value.Append(appendString(b, f.Name))
		}
		return append(b, tagEnd)
	default:
		return append(b, tagNull)
	}
}

func appendBool(b []byte, v bool) []byte {
	if v {
		return append(b, tagTrue)
	}
	return append(b, tagFalse)
}

func appendInt(b []byte, n int64) []byte { return appendSigned(append(b, tagInt), n) }

func appendString[S string | []byte](b []byte, s S) []byte {
	return append(appendUnsigned(append(b, tagString), uint64(len(s))), s...)
}

func appendSigned(b []byte, n int64) []byte { return appendUnsigned(b, uint64(n<<1)^uint64(n>>63)) }

// appendUnsigned is binary.AppendUvarint, whose package would link reflect.
func appendUnsigned(b []byte, n uint64) []byte {
	for ; n >= 0x80; n >>= 7 {
		b = append(b, byte(n)|0x80)
	}
	return append(b, byte(n))
}

// Decode reads the one value that data encodes.
func Decode(data []byte) (Value, error) {
	d := decoder{data: string(data)}
	v := d.value(0)
	if d.at < len(d.data) {
		d.fail("more data follows the value")
	}
	if d.err != nil {
		return Value{}, d.err
	}
	return v, nil
}

// decoder keeps its first error, after which every read gives zero.
type decoder struct {
	data string
	at   int
	err  error
	// values counts the items of lists and objects.
	values int
}

func (d *decoder) fail(cause string) {
	if d.err == nil {
		d.err = errors.New("byte " + strconv.Itoa(d.at) + ": " + cause)
	}
	d.at = len(d.data)
}

func (d *decoder) byte() byte {
	if d.at == len(d.data) {
		d.fail("the data is cut off")
		return 0
	}
	d.at++
	return d.data[d.at-1]
}

func (d *decoder) unsigned() (n uint64) {
	for shift := 0; shift < 64; shift += 7 {
		b := d.byte()
		if shift == 63 && b > 1 {
			break
		}
		n |= uint64(b&0x7f) << shift
		if b < 0x80 {
			return n
		}
	}
	d.fail("a number is longer than 64 bits")
	return 0
}

func (d *decoder) signed() int64 {
	n := d.unsigned()
	return int64(n>>1) ^ -int64(n&1)
}

// text reads what follows a string's tag.
func (d *decoder) text() string {
	n := d.unsigned()
	if n > uint64(len(d.data)-d.at) {
		d.fail("a string runs past the end")
		return ""
	}
	d.at += int(n)
	return d.data[d.at-int(n) : d.at]
}

// more reports whether a list or object goes on, and passes its end if not.
func (d *decoder) more() bool {
	if d.byte() == tagEnd {
		return false
	}
	d.values++
	if d.values > maxValues {
		d.fail("there are more than " + strconv.Itoa(maxValues) + " values")
		return false
	}
	d.at--
	return true
}

func (d *decoder) value(depth int) Value {
	if depth > maxDepth {
		d.fail("nested more than " + strconv.Itoa(maxDepth) + " deep")
	}
	switch tag := d.byte(); tag {
	case tagNull:
	case tagFalse, tagTrue:
		return BoolValue(tag == tagTrue)
	case tagInt:
		return IntValue(d.signed())
	case tagDecimal:
		if digits, places := d.signed(), d.byte(); places <= maxPlaces {
			return DecimalValue(digits, places)
		}
		d.fail("a number has more than " + strconv.Itoa(maxPlaces) + " decimal places")
	case tagString:
		return StringValue(d.text())
	case tagList:
		var items []Value
		for d.more() {
			items = append(items, d.value(depth+1))
		}
		return ListValue(items...)
	case tagObject:
		var fields []Field
		for d.more() {
			name := d.value(depth + 1)
			if name.kind != KindString {
				d.fail("a field's name is not a string")
			}
			if fields == nil && depth == 0 {
				fields = make([]Field, 0, 5) // a request in every frame has about so many
			}
			fields = append(fields, Field{name.text, d.value(depth + 1)})
		}
		return ObjectValue(fields...)
	default:
		d.fail("unknown tag " + strconv.Itoa(int(tag)))
	}
	return Value{}
}
