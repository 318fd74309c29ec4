package field_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/tidemark-replay/tidemark/engine/field"
)

// Stored builds speak this encoding for ever, so its bytes are pinned.
const (
	pinnedJSON  = `{"a":[null,false,true,-65,1.5,"é"]}`
	pinnedBytes = "\x08\x06\x01a\x07\x01\x02\x03\x04\x81\x01\x05\x1e\x01\x06\x02é\x00\x00"
)

func TestEncodingIsPinned(t *testing.T) {
	if got := parse(t, pinnedJSON).Append(nil); string(got) != pinnedBytes {
		t.Errorf("encoded as %q, want %q", got, pinnedBytes)
	}
	if v, err := field.Decode([]byte(pinnedBytes)); err != nil || v.String() != pinnedJSON {
		t.Errorf("decoded as %s, %v", v, err)
	}
}

func TestCutOffDataIsRefused(t *testing.T) {
	for n := range len(pinnedBytes) {
		if v, err := field.Decode([]byte(pinnedBytes[:n])); err == nil {
			t.Errorf("the first %d bytes decoded as %s", n, v)
		}
	}
}

var badData = [][2]string{
	{"", "byte 0: the data is cut off"},
	{"\x01\x01", "byte 1: more data follows the value"},
	{"\x09", "byte 1: unknown tag 9"},
	{"\x00", "byte 1: unknown tag 0"},
	{"\x06\x05ab", "byte 2: a string runs past the end"},
	{"\x05\x02\x0a", "byte 3: a number has more than 9 decimal places"},
	{"\x08\x01\x01\x00", "byte 2: a field's name is not a string"},
	{"\x04" + strings.Repeat("\xff", 10) + "\x01", "byte 11: a number is longer than 64 bits"},
	{"\x04" + strings.Repeat("\xff", 9) + "\x02", "byte 11: a number is longer than 64 bits"},
	{strings.Repeat("\x07", 1000), "byte 33: nested more than 32 deep"},
}

func TestBadDataSaysWhereAndWhy(t *testing.T) {
	for _, c := range badData {
		if _, err := field.Decode([]byte(c[0])); err == nil || err.Error() != c[1] {
			t.Errorf("%.20q: got %v, want %s", c[0], err, c[1])
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte(pinnedBytes))
	for _, c := range badData {
		f.Add([]byte(c[0]))
	}
	nested, _ := field.ParseJSON(`{"skipped":[{"a":[]},-300,0.25,"\u0000",null],"a":{"":true,"b":{"c":[1]},"d":null}}`)
	f.Add(nested.Append(nil))
	f.Fuzz(func(t *testing.T, data []byte) {
		_, found := field.Find(data, "a", "b")
		v, err := field.Decode(data)
		if err != nil {
			return
		}
		if found && v.Get("a").Kind() != field.KindObject {
			t.Errorf("%s has no a.b", v)
		}
		checkFind(t, data, v)
		encoded := v.Append(nil)
		again, err := field.Decode(encoded)
		if err != nil || !again.Equal(v) || !bytes.Equal(again.Append(nil), encoded) {
			t.Errorf("%s came back as %s, %v", v, again, err)
		}
	})
}

// checkFind wants Find to agree with Decode for the value at a path, and for all within it.
func checkFind(t *testing.T, data []byte, want field.Value, path ...string) {
	if got, ok := field.Find(data, path...); !ok || !got.Equal(want) {
		t.Errorf("%q: found %s, want %s", path, got, want)
	}
	missing := "x"
	for _, f := range want.Fields() {
		checkFind(t, data, want.Get(f.Name), append(path, f.Name)...)
		missing += f.Name
	}
	if got, ok := field.Find(data, append(path, missing)...); ok {
		t.Errorf("%q: found %s under a name that it lacks", path, got)
	}
}
