package turntable

import (
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/engine/games"
	"github.com/tidemark-replay/tidemark/replay"
)

func randomTurns(dice *rand.Rand) []engine.Turn {
	number := func() int64 { return []int64{0, 1, -1, dice.Int64N(1000), math.MaxInt64, math.MinInt64}[dice.IntN(6)] }
	turns := make([]engine.Turn, dice.IntN(12))
	for i := range turns {
		t := &turns[i]
		*t = engine.Turn{Began: int64(i), Tick: number(), Score: number(), Popped: dice.IntN(5), Landed: dice.Perm(dice.IntN(4))}
		for _, name := range []string{"described", "extra", ""} {
			switch dice.IntN(3) {
			case 0:
				t.Facts = append(t.Facts, engine.Fact{Name: name, Value: number()})
			case 1:
				t.Facts = append(t.Facts, engine.Fact{Name: name, Text: []string{"a", "b\x00\xff", "ü"}[dice.IntN(3)]})
			}
		}
	}
	return turns
}

func tableOf(turns []engine.Turn) *Table {
	info := &engine.Info{Facts: []engine.FactInfo{{Name: "described", Step: 5}, {Name: "unused"}}}
	b := NewBuilder(info, &Level{Name: "one", Revision: "0123abcd", Layout: &Layout{Shape: Places}}, "r1", 4)
	for i := range turns {
		b.AddTurn(&turns[i])
	}
	return b.Finish(&replay.Result{Tick: 9, Score: -3})
}

func TestAStoredTableGivesBackEveryTurn(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		turns := randomTurns(dice)
		table, err := Decode(tableOf(turns).Encode())
		if err != nil || table.Turns != len(turns) || table.Level != "one" || table.Release != "r1" || table.Totals[FinalScore] != -3 ||
			table.Facts[0].Step != 5 || table.Facts[1].Step != 1 {
			t.Fatalf("%v gives %+v, %v", turns, table, err)
		}
		for i, want := range turns {
			number := func(name string) int64 { return table.Measure(name).NumberOr(i, 77) }
			got := engine.Turn{Began: number(Began), Tick: number(Tick), Score: number(Score), Popped: int(number(Popped)), Landed: []int{}}
			for _, n := range table.Measure(Landed).Numbers(i) {
				got.Landed = append(got.Landed, int(n))
			}
			for _, name := range []string{"described", "extra", "", "unused"} {
				if n, ok := table.Fact(name).Number(i); ok || table.Fact(name).Text(i) != "" {
					got.Facts = append(got.Facts, engine.Fact{Name: name, Value: n, Text: table.Fact(name).Text(i)})
				}
			}
			if !reflect.DeepEqual(got, want) {
				t.Fatalf("turn %d is %+v, want %+v", i, got, want)
			}
		}
	}
}

func FuzzDecode(f *testing.F) {
	plain, _ := decompress(tableOf(randomTurns(rand.New(rand.NewPCG(3, 4)))).Encode())
	for i := range plain {
		f.Add(plain[:i])
		f.Add(slices.Concat(plain[:i], []byte{plain[i] + 1}, plain[i+1:]))
	}
	f.Fuzz(func(t *testing.T, plain []byte) {
		wanted := func(name string, _ bool) bool { return len(name)%2 == 0 }
		some, someErr := DecodeSome(compress(plain), wanted)
		table, err := Decode(compress(plain))
		if err != nil {
			if !errors.Is(err, ErrDamaged) {
				t.Fatal(err)
			}
			return
		}
		// Whatever is accepted can be read without a panic, and stored again.
		for _, c := range slices.Concat(table.Measures, table.Facts) {
			for turn := range table.Turns {
				c.Numbers(turn)
				c.Text(turn)
			}
		}
		if _, err := Decode(table.Encode()); err != nil {
			t.Fatal(err)
		}
		// Passing over columns leaves the rest as they are.
		unwanted := func(c *Column) bool { return !wanted(c.Name, false) }
		table.Measures, table.Facts = slices.DeleteFunc(table.Measures, unwanted), slices.DeleteFunc(table.Facts, unwanted)
		if someErr != nil || !slices.Equal(some.Encode(), table.Encode()) {
			t.Fatalf("some columns are %+v, %v", some, someErr)
		}
	})
}

func TestATableKeepsAGamesFirstEvents(t *testing.T) {
	b := NewBuilder(&engine.Info{}, &Level{}, "", 0)
	add := func(fields string) {
		b.AddLine(&replay.Line{Type: replay.EventLine, Tick: 7, Raw: `{"type":"event",` + fields + `}`})
	}
	add(`"name":"shop","properties":{"coins":5}`)
	add(`"properties":{"name":"none of its own"}`)
	add(`"name":"` + strings.Repeat("é", 100) + `","properties":"` + strings.Repeat("x", maxPropertiesBytes) + `"`)
	for range maxEvents {
		add(`"name":3`)
	}
	table, err := Decode(b.Finish(&replay.Result{}).Encode())
	if want := []Event{{"shop", 7, `{"coins":5}`}, {strings.Repeat("é", 64), 7, ""}, {"3", 7, ""}}; err != nil || len(table.Events) != maxEvents || !slices.Equal(table.Events[:3], want) {
		t.Errorf("got %+v, %v", table.Events[:3], err)
	}
}

func TestAStoredStageGivesTheSameSpots(t *testing.T) {
	rules := replay.Native(games.All()...)
	for _, info := range rules.Games() {
		want, err := LayoutOf(t.Context(), rules, info.Name, field.Value{})
		if err != nil || want.Shape == Places {
			t.Fatalf("%s: %+v, %v", info.Name, want, err)
		}
		got, err := DecodeLayout(want.Encode())
		if err != nil || got.Shape != want.Shape {
			t.Fatalf("%s: %+v, %v", info.Name, got, err)
		}
		for _, spot := range []int{0, 7, pairSpots, pairSpots + placeSide + 3} {
			gotAt, gotRadius := got.Circle(spot)
			if at, radius := want.Circle(spot); gotAt != at || gotRadius != radius || got.Name(spot) != want.Name(spot) {
				t.Errorf("%s: spot %d is %s at %v, want %s at %v", info.Name, spot, got.Name(spot), gotAt, want.Name(spot), at)
			}
		}
	}
}
