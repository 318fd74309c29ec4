package field_test

import (
	"encoding/json"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/tidemark-replay/tidemark/engine/field"
)

func parse(t testing.TB, text string) field.Value {
	t.Helper()
	v, err := field.ParseJSON(text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return v
}

var spellings = [][2]string{
	{" {\t\"b\" :\r\n[1, true,false, null], \"a\":{} } ", `{"b":[1,true,false,null],"a":{}}`},
	{`[[],[[]],{"":""}]`, `[[],[[]],{"":""}]`},
	{`[0,-0,1.50,-0.05,1e3,12E-1,1.5e+2,0e999999999,1e-999999999]`, `[0,0,1.5,-0.05,1000,1.2,150,0,0]`},
	{`[9223372036854775807,-9223372036854775808]`, `[9223372036854775807,-9223372036854775808]`},
	{`[0.1234567894,0.1234567895,-0.0000000005,0.9999999999,4e-10]`, `[0.123456789,0.12345679,-0.000000001,1,0]`},
	{`[0.30000000000000004,123456789012.123456789]`, `[0.3,123456789012.123457]`},
	{`"\"\\\/\b\f\n\r\t\u00e9"`, `"\"\\/\u0008\u000c\u000a\u000d\u0009é"`},
	{`"\ud83d\udc3c \ud83d \udc3c\u0041"`, "\"🐼 \ufffd \ufffdA\""},
	{"\"\x7f\u009b\xff\"", "\"\\u007f\\u009b\ufffd\""},
}

func TestJSONIsWrittenOneWay(t *testing.T) {
	for _, c := range spellings {
		if got := parse(t, c[0]).String(); got != c[1] {
			t.Errorf("%s became %s, want %s", c[0], got, c[1])
		}
	}
}

var badJSON = [][2]string{
	{``, `line 1, column 1: expected a value, found the end of the text`},
	{"{\n \"é\": oops}", `line 2, column 7: expected a value, found "o"`},
	{`[1,]`, `line 1, column 4: expected a value, found "]"`},
	{`[1 2]`, `line 1, column 4: expected "," or "]", found "2"`},
	{`{a:1}`, `line 1, column 2: expected a field's name in double quotes, found "a"`},
	{`{"a" 1}`, `line 1, column 6: expected ":", found "1"`},
	{`{"a":1,"a":2}`, `line 1, column 11: the field "a" is given twice`},
	{`"abc`, `line 1, column 5: expected a closing quote, found the end of the text`},
	{"\"a\nb\"", `line 1, column 3: expected a closing quote, found "\u000a"`},
	{`"\x"`, `line 1, column 3: expected an escape such as \n, found "x"`},
	{`"\u12"`, `line 1, column 4: expected four hexadecimal digits, found "1"`},
	{`1.`, `line 1, column 3: expected a digit, found the end of the text`},
	{`1e`, `line 1, column 3: expected a digit, found the end of the text`},
	{`9223372036854775808`, `line 1, column 20: the number is too large`},
	{`9223372036854775807.5`, `line 1, column 22: the number is too large`},
	{`1e19`, `line 1, column 5: the number is too large`},
	{`{} {}`, `line 1, column 4: more text follows the value`},
	{strings.Repeat("[", 1000), `line 1, column 34: nested more than 32 deep`},
}

func TestBadJSONSaysWhereAndWhy(t *testing.T) {
	for _, c := range badJSON {
		if _, err := field.ParseJSON(c[0]); err == nil || err.Error() != c[1] {
			t.Errorf("%.40s: got %v, want %s", c[0], err, c[1])
		}
	}
}

func TestValueWorksInsideEncodingJSON(t *testing.T) {
	const text = `{"Level":{"b":0.1,"a":[null]}}`
	var line struct{ Level field.Value }
	if err := json.Unmarshal([]byte(text), &line); err != nil {
		t.Fatal(err)
	}
	if got, err := json.Marshal(line); err != nil || string(got) != text {
		t.Errorf("got %s, %v; want %s", got, err, text)
	}
}

// FuzzJSON holds the parser and the printer to encoding/json.
func FuzzJSON(f *testing.F) {
	for _, c := range append(badJSON, spellings...) {
		f.Add(c[0])
	}
	f.Fuzz(func(t *testing.T, text string) {
		var want, got any
		theirs := json.Unmarshal([]byte(text), &want)
		v, err := field.ParseJSON(text)
		if err != nil {
			for _, ownLimit := range []string{"too large", "given twice", "nested"} {
				if theirs != nil || strings.Contains(err.Error(), ownLimit) {
					return
				}
			}
			t.Fatalf("refused good JSON: %v", err)
		}
		if err := json.Unmarshal([]byte(v.String()), &got); err != nil {
			t.Fatalf("printed bad JSON %s: %v", v, err)
		}
		// Leading zeros are the one thing that it takes and encoding/json does not.
		if diff := cmp.Diff(want, got, cmpopts.EquateApprox(1e-15, 1e-9)); theirs == nil && diff != "" {
			t.Errorf("differs from encoding/json:\n%s", diff)
		}
		decoded, err := field.Decode(v.Append(nil))
		if err != nil || !decoded.Equal(v) || !parse(t, v.String()).Equal(v) {
			t.Errorf("%s did not survive a round trip: %s, %v", v, decoded, err)
		}
	})
}

func TestScaledRoundsOnceAndNeverWraps(t *testing.T) {
	for _, c := range []struct {
		text       string
		unit, want int64
		ok         bool
	}{
		{"0.1", 240, 24, true}, {"0.5", 1, 1, true}, {"-0.5", 1, -1, true}, {"0.499999999", 1, 0, true},
		{"1000000.123456789", 1 << 16, 65536008091, true}, {"9223372036854775807", 1, math.MaxInt64, true},
		{"9223372036854775807", 2, 0, false}, {"9223372036854775807", 1 << 16, 0, false}, {`"1"`, 1, 0, false},
	} {
		if got, ok := parse(t, c.text).Scaled(c.unit); got != c.want || ok != c.ok {
			t.Errorf("%s × %d = %d, %v; want %d, %v", c.text, c.unit, got, ok, c.want, c.ok)
		}
	}
}

func TestWithLeavesTheOriginalAlone(t *testing.T) {
	v := parse(t, `{"a":1,"b":2}`)
	changed := v.With("a", field.IntValue(3)).With("c", field.BoolValue(true))
	if v.String() != `{"a":1,"b":2}` || changed.String() != `{"a":3,"b":2,"c":true}` {
		t.Errorf("got %s and %s", v, changed)
	}
	if v.Equal(parse(t, `{"b":2,"a":1}`)) || !v.Get("c").IsZero() {
		t.Error("order should matter, and a missing field should be null")
	}
}
