package level

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tidemark-replay/tidemark/engine/field"
)

type sample struct {
	Name         string
	Kinds        int
	Speed, First int64
	Queue        []int
}

func read(text string) (s sample, err error) {
	n := Open(BuiltIn(text)[0], "name", "kinds", "speed", "tide", "queue")
	s.Name = n.Name()
	s.Kinds = n.Field("kinds").Int(6, 1, 8)
	s.Speed = n.Field("speed").Required().Scaled(100, 0, -50, 1000)
	s.First = n.Field("tide").Object("first").Field("first").Scaled(240, 1920, 24, 2400)
	s.Queue = n.Field("queue").Kinds(s.Kinds, 3)
	return s, n.Err()
}

func TestGoodLevels(t *testing.T) {
	for text, want := range map[string]sample{
		`{"speed":0}`: {Kinds: 6, First: 1920},
		`{"speed":10,"kinds":null,"tide":null,"queue":[]}`:                               {Kinds: 6, Speed: 1000, First: 1920},
		`{"Name":"a"," KINDS ":3.0,"speed":-0.125,"tide":{"First":0.1},"queue":[2,0,1]}`: {"a", 3, -13, 24, []int{2, 0, 1}},
	} {
		got, err := read(text)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", text, err, diff)
		}
	}
}

func TestBadLevelsNameTheFieldAndTheCause(t *testing.T) {
	for _, c := range [][2]string{
		{`[]`, `expected an object, found a list`},
		{`{}`, `speed: this field is required`},
		{`{"sped":1}`, `sped: unknown field; did you mean "speed"?`},
		{`{"colour":1}`, `colour: unknown field; the fields here are name, kinds, speed, tide, queue`},
		{`{"\u001b[2J":1}`, `"\u001b[2J": unknown field; the fields here are name, kinds, speed, tide, queue`},
		{`{"":1}`, `"": unknown field; the fields here are name, kinds, speed, tide, queue`},
		{`{"speed":1,"Speed":2}`, `speed: this field is given twice`},
		{`{"speed":"1"}`, `speed: expected a number, found text`},
		{`{"speed":10.01}`, `speed: 10.01 is out of range; it must be from -0.5 to 10`},
		{`{"speed":9e18}`, `speed: 9000000000000000000 is out of range; it must be from -0.5 to 10`},
		{`{"speed":1,"kinds":2.5}`, `kinds: 2.5 is not a whole number`},
		{`{"speed":1,"tide":8}`, `tide: expected an object, found a number`},
		{`{"speed":1,"tide":{"frist":8}}`, `tide.frist: unknown field; did you mean "first"?`},
		{`{"speed":1,"tide":{"first":0}}`, `tide.first: 0 is out of range; it must be from 0.1 to 10`},
		{`{"speed":1,"queue":[0,6]}`, `queue[1]: 6 is out of range; it must be from 0 to 5`},
		{`{"speed":1,"queue":[null]}`, `queue[0]: expected a value, found null`},
		{`{"speed":1,"queue":[0,0,0,0]}`, `queue: has 4 items; the limit is 3`},
		{`{"name":"` + strings.Repeat("é", 65) + `"}`, `name: is longer than 64 characters`},
		{`{"kinds":0,"speed":99}`, `kinds: 0 is out of range; it must be from 1 to 8`},
	} {
		var fault *field.Error
		if _, err := read(c[0]); !errors.As(err, &fault) || err.Error() != c[1] {
			t.Errorf("%s: got %v, want %s", c[0], err, c[1])
		}
	}
}

func TestBuiltInPanicsOnBadJSON(t *testing.T) {
	defer func() {
		if message, _ := recover().(string); !strings.HasPrefix(message, "built-in level 2: line 1") {
			t.Errorf("recovered %q", message)
		}
	}()
	BuiltIn(`{}`, `{`)
}
