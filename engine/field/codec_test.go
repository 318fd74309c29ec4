package field_test

import (
	"bytes"
	"errors"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tidemark-replay/tidemark/engine/field"
)

type player struct {
	Name   string
	Lives  int8
	Small  uint8
	Seed   uint64
	X      int64
	Alive  bool
	Note   []byte
	Scores []int
	Pet    *pet
	Pets   []pet
	Extra  field.Value
	Aim    int
}

type pet struct{ Age int }

func (p *pet) fields(c *field.Codec) { field.Int(c, "age", &p.Age) }

func (p *player) fields(c *field.Codec) {
	field.String(c, "name", &p.Name)
	field.IntIn(c, "lives", &p.Lives, 0, 9)
	field.Int(c, "small", &p.Small)
	field.Uint64(c, "seed", &p.Seed)
	field.Hundredths(c, "x", &p.X)
	field.Bool(c, "alive", &p.Alive)
	field.Bytes(c, "note", &p.Note)
	field.Ints(c, "scores", &p.Scores)
	field.Pointer(c, "pet", &p.Pet, (*pet).fields)
	field.Objects(c, "pets", &p.Pets, (*pet).fields)
	field.Any(c, "extra", &p.Extra)
	if c.Pose {
		field.Int(c, "aim", &p.Aim)
	}
}

var ada = player{"ada", 3, 255, math.MaxUint64, -1250, true, []byte("hi"), []int{1, -2}, &pet{4}, []pet{{5}, {6}}, field.IntValue(7), 8}

const adaJSON = `{"name":"ada","lives":3,"small":255,"seed":"ffffffffffffffff","x":-12.5,"alive":true,"note":"hi",` +
	`"scores":[1,-2],"pet":{"age":4},"pets":[{"age":5},{"age":6}],"extra":7,"aim":8}`

func written(t *testing.T, c *field.Codec, p *player) field.Value {
	t.Helper()
	v, err := field.Decode(c.Write(p.fields))
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func TestOneListWritesAndReads(t *testing.T) {
	c := &field.Codec{Pose: true}
	if got := written(t, c, &ada).String(); got != adaJSON {
		t.Errorf("wrote %s, want %s", got, adaJSON)
	}
	// The second read shows that nothing is left over from the first.
	var got player
	for _, want := range []player{ada, {Note: []byte{}}} {
		if err := c.Read(written(t, c, &want), got.fields); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("read back differently:\n%s", diff)
		}
	}
}

func TestPoseIsLeftOutUnlessAskedFor(t *testing.T) {
	if v := written(t, new(field.Codec), &ada); !v.Get("aim").IsZero() {
		t.Errorf("wrote %s", v)
	}
}

func TestReadingNamesTheFieldAndTheCause(t *testing.T) {
	for _, c := range [][3]string{
		{"name", `null`, "name: missing; expected text"},
		{"lives", `"3"`, "lives: expected a number, found text"},
		{"lives", `10`, "lives: 10 is outside 0 to 9"},
		{"lives", `1.5`, "lives: 1.5 is not a whole number that fits here"},
		{"small", `256`, "small: 256 is not a whole number that fits here"},
		{"small", `-1`, "small: -1 is not a whole number that fits here"},
		{"seed", `"xyz"`, `seed: expected 16 hexadecimal digits, found "xyz"`},
		{"x", `9e18`, "x: 9000000000000000000 is too large"},
		{"scores", `[1,true]`, "scores[1]: expected a number, found true or false"},
		{"pet", `[]`, "pet: expected an object, found a list"},
		{"pets", `[{"age":1},{}]`, "pets[1].age: missing; expected a number"},
	} {
		var fault *field.Error
		err := new(field.Codec).Read(parse(t, adaJSON).With(c[0], parse(t, c[1])), new(player).fields)
		if !errors.As(err, &fault) || err.Error() != c[2] {
			t.Errorf("%s = %s: got %v, want %s", c[0], c[1], err, c[2])
		}
	}
	if err := new(field.Codec).Read(field.IntValue(1), new(player).fields); err == nil || err.Error() != "expected an object, found a number" {
		t.Errorf("a number as the whole value: got %v", err)
	}
}

func TestLenientReadingKeepsWhatIsMissing(t *testing.T) {
	p := player{Name: "ada", Lives: 3}
	err := (&field.Codec{Lenient: true}).Read(parse(t, `{"lives":5,"unknown":1}`), p.fields)
	if err != nil || p.Name != "ada" || p.Lives != 5 {
		t.Errorf("got %+v, %v", p, err)
	}
}

func TestWritingDoesNotAllocate(t *testing.T) {
	var c field.Codec
	visit := ada.fields
	if n := testing.AllocsPerRun(10, func() { c.Write(visit) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestNumbersAreWrittenAsTheirValuesAre(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	numbers := []int64{0, 63, 64, -64, -65, math.MaxInt64, math.MinInt64}
	for range 5000 {
		numbers = append(numbers, int64(r.Uint64())>>r.IntN(64)*[]int64{1, 10, 100}[r.IntN(3)])
	}
	var c field.Codec
	for _, n := range numbers {
		got := c.Write(func(c *field.Codec) {
			field.Int(c, "whole", &n)
			field.IntIn(c, "bounded", &n, 0, 1)
			field.Hundredths(c, "hundredths", &n)
			field.Ints(c, "list", &[]int64{n, 1})
			field.Int(c, strings.Repeat("long", 32), &n)
		})
		want := field.Value{}.With("whole", field.IntValue(n)).With("bounded", field.IntValue(n)).With("hundredths", field.DecimalValue(n, 2)).
			With("list", field.ListValue(field.IntValue(n), field.IntValue(1))).With(strings.Repeat("long", 32), field.IntValue(n))
		if !bytes.Equal(got, want.Append(nil)) {
			t.Fatalf("%d is written as %x, want %x", n, got, want.Append(nil))
		}
	}
}
