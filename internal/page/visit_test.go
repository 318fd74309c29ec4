package page

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tidemark-replay/tidemark/replay"
)

// game returns a recording of a visit's nth game, from 1. Its lines lack "n" and the braces.
func game(t testing.TB, nth int, lines ...string) *replay.Recording {
	t.Helper()
	recording, err := readGame(nth, lines...)
	if err != nil {
		t.Fatal(err)
	}
	return recording
}

func readGame(nth int, lines ...string) (*replay.Recording, error) {
	page := `"path":"index.html"`
	if nth > 1 {
		page = fmt.Sprintf(`"after":"%032x"`, nth-1)
	}
	var text strings.Builder
	fmt.Fprintf(&text, `{"type":"start","format":1,"id":"%032x","game":"dodge","seed":"7","build":"%064x","player":"%032x","page":{"version":1,"began":0,%s}}`+"\n", nth, 0, 0xabc, page)
	for i, line := range lines {
		fmt.Fprintf(&text, `{"n":%d,%s}`+"\n", i+1, line)
	}
	return replay.NewReader(strings.NewReader(text.String())).Recording()
}

func steps(from, count int) string {
	return fmt.Sprintf(`"type":"steps","tick":%d,"until":%d,"from":%[1]d,"count":%[3]d`, from, from+count, count)
}

const end = `"type":"end","tick":10,"outcome":"won","score":0,"hash":"0000000000000001"`

func TestAVisitIsWholeOrSaysWhatItLacks(t *testing.T) {
	first, second := game(t, 1, steps(0, 10), end), game(t, 2, steps(10, 5))
	stranger, later, outside := game(t, 2, steps(10, 5)), game(t, 1), game(t, 1)
	stranger.Start.Seed++
	later.Start.Raw = strings.Replace(later.Start.Raw, `"version":1`, `"version":2`, 1)
	outside.Start.Raw = strings.Replace(outside.Start.Raw, "index.html", "../index.html", 1)
	for name, c := range map[string]struct {
		games []*replay.Recording
		want  error
		text  string
	}{
		"whole":                    {[]*replay.Recording{first, second}, nil, ""},
		"no earlier game":          {[]*replay.Recording{second}, ErrIncomplete, "the game before it"},
		"an earlier one not ended": {[]*replay.Recording{game(t, 1, steps(0, 10)), second}, ErrIncomplete, "the game before it"},
		"after another's game":     {[]*replay.Recording{first, stranger}, ErrIncomplete, "the game before it"},
		"a gap":                    {[]*replay.Recording{game(t, 1, steps(0, 4), end), second}, ErrIncomplete, "steps 5 to 10"},
		"an overlap":               {[]*replay.Recording{game(t, 1, steps(0, 4), steps(3, 1))}, ErrUnplayable, "line 2"},
		"too many steps":           {[]*replay.Recording{game(t, 1, steps(0, maxSteps+1))}, ErrUnplayable, "line 1"},
		"numbers as text":          {[]*replay.Recording{game(t, 1, `"type":"steps","tick":0,"from":"0","count":"1"`)}, ErrUnplayable, "not a number"},
		"a later version":          {[]*replay.Recording{later}, ErrUnplayable, "upgrade"},
		"a page outside":           {[]*replay.Recording{outside}, ErrUnplayable, "names no page"},
	} {
		v, err := LoadVisit(t.Context(), c.games[len(c.games)-1], InList(c.games))
		if !errors.Is(err, c.want) || !strings.Contains(fmt.Sprint(err), c.text) {
			t.Errorf("%s: %v", name, err)
		} else if err == nil && (v.Steps() != 15 || !slices.Equal(v.Recordings, c.games)) {
			t.Errorf("%s: %d steps in %d games", name, v.Steps(), len(v.Recordings))
		}
	}
}

func TestThePlayerGetsClaimsInOneSpelling(t *testing.T) {
	v, err := LoadVisit(t.Context(), game(t, 1, `"type":"End","tick":"10","outcome":"WON","score":2.0,"hash":"0000000000000001"`), nil)
	if err != nil {
		t.Fatal(err)
	}
	const want = `[{"n":1,"type":"end","tick":10,"outcome":"won","score":2,"hash":"0000000000000001"}]`
	if got := fmt.Sprintf("%s", v.ForPlayer("")["claims"]); got != want {
		t.Errorf("got %s", got)
	}
}

func TestAGameThatFollowsItselfIsRefused(t *testing.T) {
	loop := game(t, 2, end)
	loop.Start.ID = Before(&loop.Start)
	if _, err := LoadVisit(t.Context(), loop, InList([]*replay.Recording{loop})); !errors.Is(err, ErrUnplayable) {
		t.Error(err)
	}
}

func TestCuttingKeepsTheStepsUpToTheFault(t *testing.T) {
	v, err := LoadVisit(t.Context(), game(t, 1, steps(0, 4), steps(4, 4), steps(8, 2), end), nil)
	if err == nil {
		v, err = v.CutAfter(6, 6)
	}
	if err != nil || v.Steps() != 6 || len(v.Game().Lines) != 2 || LastTick(v.Game()) != 6 {
		t.Fatalf("it is cut to %+v: %v", v, err)
	}
}

func TestASharedGameHasOnlyWhatARerunReads(t *testing.T) {
	whole := game(t, 1, steps(0, 10), `"type":"report","tick":1,"text":"private"`, `"type":"identify","tick":1,"user":"private"`,
		`"type":"event","tick":1,"name":"private"`, `"type":"error","tick":1,"message":"private"`, end)
	var text strings.Builder
	if _, err := Public(whole).WriteTo(&text); err != nil || strings.Contains(text.String(), "private") || strings.Contains(text.String(), whole.Start.Player) {
		t.Fatalf("%v\n%s", err, &text)
	}
	again, err := replay.NewReader(strings.NewReader(text.String())).Recording()
	if err != nil {
		t.Fatal(err)
	}
	if v, err := LoadVisit(t.Context(), again, nil); err != nil || v.Steps() != 10 || Claimed(again).Outcome != "won" {
		t.Errorf("it does not read back: %v\n%s", err, &text)
	}
}

func TestALongNoteIsListedOnce(t *testing.T) {
	note := `[0,"withheld","` + strings.Repeat("a", 200) + `"]`
	v, err := LoadVisit(t.Context(), game(t, 1, steps(0, 4)+`,"notes":[`+note+`,`+note+`]`), nil)
	if err != nil {
		t.Fatal(err)
	}
	if notes := v.Notes().Withheld; len(notes) != 1 {
		t.Errorf("the notes are %q", notes)
	}
}

func FuzzVisit(f *testing.F) {
	f.Add(steps(0, 4)+`,"notes":[[0,"unowned","Worker"]],"reads":[[0,"cookies",0,"a=b"]]`, `"type":"turn","tick":3,"turn":1,"score":1,"hash":"0000000000000001","facts":{"a":1e300}`)
	f.Add(`"type":"steps","tick":0,"from":0,"part":"{\"from\":0,","more":true`, `"type":"steps","tick":0,"from":0,"part":"\"count\":2}"`)
	f.Fuzz(func(t *testing.T, first, second string) {
		recording, err := readGame(1, first, second)
		if err != nil {
			return
		}
		claimed := Claimed(recording)
		v, err := LoadVisit(t.Context(), recording, nil)
		if err != nil {
			return
		}
		v.Disclosures()
		if v.Steps() < 0 || v.Steps() > maxSteps || v.Length() < 0 {
			t.Errorf("it has %d steps and lasts %v", v.Steps(), v.Length())
		}
		// The shared form, written to a file and read again, is the same game.
		var text strings.Builder
		if _, err := Public(recording).WriteTo(&text); err != nil {
			t.Fatal(err)
		}
		shared, err := replay.NewReader(strings.NewReader(text.String())).Recording()
		if err != nil {
			t.Fatalf("%v\n%s", err, &text)
		}
		again, err := LoadVisit(t.Context(), shared, nil)
		if err != nil || !reflect.DeepEqual(again.payloads, v.payloads) || !reflect.DeepEqual(Claimed(shared).Turns, claimed.Turns) {
			t.Errorf("it reads back as another game: %v\n%s", err, &text)
		}
	})
}
