package store

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tidemark-replay/tidemark/replay"
)

// anyLines draws lines of every template, and some that fit none.
func anyLines(t *rapid.T) (lines []string) {
	number := func() int { return rapid.SampledFrom([]int{0, 1, -1, 63, 64, -14000, 1 << 30}).Draw(t, "number") }
	tick, turn := 0, 0
	for n := range rapid.IntRange(1, 150).Draw(t, "lines") {
		tick += rapid.IntRange(0, 300).Draw(t, "wait")
		head := func(lineType string) string { return fmt.Sprintf(`{"type":%q,"n":%d,"tick":%d,`, lineType, n+1, tick) }
		switch rapid.IntRange(0, 5).Draw(t, "type") {
		case 0, 1:
			turn += rapid.SampledFrom([]int{1, 1, 1, 1, 0, 2}).Draw(t, "turn")
			landed := rapid.SampledFrom([]string{"null", "[]", "[7]", "[3,12]", "[1,2,3]"}).Draw(t, "landed")
			lines = append(lines, head("turn")+fmt.Sprintf(`"turn":%d,"piece":%d,"landed":%s,"popped":%d,"fallen":%d,"score":%d,"hash":"%016x"}`,
				turn, number(), landed, number(), number(), number(), rapid.Uint64().Draw(t, "hash")))
		case 2, 3:
			lines = append(lines, head("input")+fmt.Sprintf(`"action":%q,"args":[%d]`, rapid.SampledFrom([]string{"aim", "fire", "Fire", "dig"}).Draw(t, "action"), number())+
				rapid.SampledFrom([]string{"}", "}", " }", `,"pointer":{"type":"key"},"guide":{"tick":1,"angle":2,"place":[3,4],"x":5,"y":6}}`}).Draw(t, "evidence"))
		case 4:
			lines = append(lines, head("input")+rapid.SampledFrom([]string{`"action":"swap"}`, `"action":"swap","args":[]}`}).Draw(t, "swap"))
		default:
			lines = append(lines, head("report")+fmt.Sprintf(`"text":%q}`, strings.Repeat("é", rapid.IntRange(0, 900).Draw(t, "text"))))
		}
	}
	return lines
}

func TestOpeningIsAsReadingTheText(t *testing.T) {
	s, n := open(t), 0
	rapid.Check(t, func(t *rapid.T) {
		n++
		// Without a build it is a script, whose lines lose their numbers.
		start := startLine(n, rapid.SampledFrom([]string{"", `,"build":"` + id(1) + id(2) + `"`}).Draw(t, "build"))
		lines := anyLines(t)
		for part := range slices.Chunk(lines, rapid.IntRange(20, 150).Draw(t, "part")) {
			check(must(s.Append(t.Context(), upload("key", append([]string{start}, part...)...)))[0].Refusal)
		}
		stored := must(s.Load(t.Context(), id(n)))
		got, want := must(stored.Recording()), must(replay.Read(stored.Text()))
		want.Start.Received = stored.Received
		for i := range got.Lines {
			got.Lines[i].Raw = string(got.Lines[i].AppendJSON(nil))
		}
		if len(got.Lines) != len(lines) || !reflect.DeepEqual(got, want) {
			t.Fatalf("opened\n%+v, want\n%+v", got, want)
		}
	})
}

func TestDamagedLinesAreRefusedOrKeepTheirOrder(t *testing.T) {
	s := open(t)
	send(t, s, "key", append([]string{startLine(1, `,"build":"`+id(1)+id(2)+`"`)}, rapid.Custom(anyLines).Filter(func(l []string) bool { return len(l) > 20 }).Example(1)...)...)
	whole, refused := must(s.Load(t.Context(), id(1))), 0
	for at := range min(len(whole.chunks[0]), 300) {
		damaged := *whole
		damaged.chunks = slices.Clone(whole.chunks)
		damaged.chunks[0] = slices.Clone(whole.chunks[0])
		damaged.chunks[0][at] ^= 0x81
		recording, err := damaged.Recording()
		if _, blamed := errors.AsType[*replay.LineError](err); blamed {
			t.Fatalf("with byte %d damaged, the recording is blamed: %v", at, err)
		} else if err != nil {
			refused++
			continue
		}
		for i, line := range recording.Lines {
			if line.N != i+1 || line.Tick < 0 || line.Tick > replay.MaxTick {
				t.Fatalf("with byte %d damaged, line %d is %+v", at, i+1, line)
			}
		}
	}
	if refused == 0 {
		t.Error("no damage was noticed")
	}
}
