package replay_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/tidemark-replay/tidemark/replay"
)

// usualGame returns a game of so many turns, in each spelling that pages and bots use.
func usualGame(turns int) string {
	inputs := []string{
		`"fire","args":[-3120]`, `"swap"`, `"swap","args":[]`, `"aim","args":[0]`, `"move","args":[1,20,300,-4]`,
		`"fire","args":[7],"pointer":{"type":"touch","x":1.5,"y":-2},"guide":{"tick":208,"angle":-3100,"place":[6,2],"x":0.05,"y":3}`,
		`"fire","args":[7],"pointer":{"type":"key"},"guide":{"tick":208,"place":[]}`,
	}
	var text strings.Builder
	text.WriteString(sample[:strings.IndexByte(sample, '\n')+1])
	for i := range turns {
		fmt.Fprintf(&text, `{"type":"input","n":%d,"tick":%d,"action":%s}`+"\n", 2*i+1, 240*i, inputs[i%len(inputs)])
		fmt.Fprintf(&text, `{"type":"turn","n":%d,"tick":%d,"turn":%d,"piece":3,"landed":%s,"popped":4,"fallen":0,"score":%d,"hash":"%016x"}`+"\n",
			2*i+2, 240*i+99, i+1, []string{"[6,2]", "[17]", "null"}[i%3], 140*i, uint64(i)*0x9e3779b97f4a7c15)
	}
	return text.String()
}

// A reader that is given a byte at a time never has a whole line at hand, so it
// reads each the general way.
func readsAsTheGeneralWay(t interface{ Fatalf(string, ...any) }, text string) {
	got, err := replay.Read(strings.NewReader(text))
	want, wantErr := replay.Read(iotest.OneByteReader(strings.NewReader(text)))
	if fmt.Sprint(err) != fmt.Sprint(wantErr) || (got == nil) != (want == nil) {
		t.Fatalf("%s\ngave the error %v, not %v", text, err, wantErr)
	}
	if got != nil && !reflect.DeepEqual(got.Lines, want.Lines) {
		t.Fatalf("%s\n%s", text, cmp.Diff(want.Lines, got.Lines))
	}
}

var slips = []string{"", "0", "1", "-", ".", "e", "A", "g", " ", "\n", `"`, `\`, ",", ":", "[", "]", "{", "}", "null", "é", "\xff",
	"99999999", "9999999999999999", "1,2,3,4,", strings.Repeat("1,", 16), strings.Repeat("a", 130), `,"n":1`}

func TestUsualLinesReadAsAnyOther(t *testing.T) {
	game := usualGame(7)
	body := strings.IndexByte(game, '\n')
	rapid.Check(t, func(t *rapid.T) {
		// Most slips end the reading, so each gets a text of its own.
		dice := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		for range 40 {
			at := body + dice.IntN(len(game)-body)
			readsAsTheGeneralWay(t, game[:at]+slips[dice.IntN(len(slips))]+game[min(at+dice.IntN(3), len(game)):])
		}
	})
	readsAsTheGeneralWay(t, usualGame(1000))
}

func FuzzUsualLines(f *testing.F) {
	f.Add(usualGame(7))
	f.Fuzz(func(t *testing.T, text string) { readsAsTheGeneralWay(t, text) })
}

func TestUsualLinesShareTheirMemory(t *testing.T) {
	const turns = 1000
	text := usualGame(turns)
	if n := testing.AllocsPerRun(1, func() {
		if _, err := replay.Read(strings.NewReader(text)); err != nil {
			t.Fatal(err)
		}
	}); n > turns/3 {
		t.Errorf("%v allocations for %d turns", n, turns)
	}
}

func TestParsingALineAloneIsAsReadingIt(t *testing.T) {
	start, rest, _ := strings.Cut(usualGame(7), "\n")
	lines := append(strings.Fields(rest), `{"type":"end","n":1,"tick":9,"outcome":"crashed"}`, `{"type":"perf","n":1}`)
	dice := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		text := lines[dice.IntN(len(lines))]
		if at := 1 + dice.IntN(2*len(text)); at < len(text)-3 {
			text = text[:at] + strings.TrimSpace(slips[dice.IntN(len(slips))]) + text[at+dice.IntN(3):]
		}
		got, err := replay.ParseLine([]byte(text))
		want, wantErr := replay.ReadUpload(iotest.OneByteReader(strings.NewReader(start + "\n" + text)))
		// Numbering is left to the caller.
		if got.Source = 2; err == nil && (got.N == 0 || got.N > replay.MaxLines) {
			continue
		}
		if (err == nil) != (wantErr == nil) || err == nil && !reflect.DeepEqual(got, want.Lines[0]) {
			t.Fatalf("%s\ngave %+v, %v; want %+v, %v", text, got, err, want, wantErr)
		}
	}
}

func TestAClientIsReadAsEncodingJSONReadsIt(t *testing.T) {
	values := []string{`"Chrome"`, `"é\n"`, `390`, `-1`, `2.63`, `1e999`, `99999999999999999999`, `null`, `true`, `[1]`, `{"os":"x"}`}
	dice := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		var members []string
		for _, name := range []string{"browser", "OS", "device", "width", "Height", "pixel_ratio", "other"} {
			if dice.IntN(4) > 0 {
				members = append(members, fmt.Sprintf("%q:%s", name, values[dice.IntN(len(values))]))
			}
		}
		client := "{" + strings.Join(members, ",") + "}"
		if dice.IntN(10) == 0 {
			client = values[dice.IntN(len(values))]
		}
		var want replay.Client
		_ = json.Unmarshal([]byte(client), &want) // fills what it can
		got, err := replay.Read(strings.NewReader(`{"type":"start","game":"rail","seed":"1","client":` + client + "}"))
		if err != nil || got.Start.Client != want {
			t.Fatalf("%s gave %+v, %v; want %+v", client, got, err, want)
		}
	}
}
