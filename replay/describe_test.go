package replay

import (
	"bytes"
	"strings"
	"testing"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
)

// checkedGame returns a game with more fields, given as JSON, as a module's would be
// after its check.
func checkedGame(t *testing.T, more string) (engine.Info, error) {
	t.Helper()
	value, err := field.ParseJSON(`{"name":"toy",` + more + `}`)
	if err != nil {
		t.Fatal(err)
	}
	games, codec := make([]engine.Info, 1), field.Codec{Lenient: true}
	if err := codec.Read(value, games[0].Fields); err != nil {
		t.Fatal(err)
	}
	err = checkGames(games)
	return games[0], err
}

func TestABadDescriptionIsRefusedWithItsCause(t *testing.T) {
	long := strings.Repeat("é", 41)
	for more, want := range map[string]string{
		`"words":{"turn":{"plural":"digs"}}`:                                                            `"digs" has no "singular"`,
		`"words":{"piece":{"singular":"` + long + `"}}`:                                                 "longer than 40",
		`"fact_labels":[{"fact":"tide","value":"1","text":"high"}]`:                                     `"tide" is not among the game's facts`,
		`"facts":[{"name":"a"}],"fact_labels":[{"fact":"a","value":"1"}]`:                               `the words are missing`,
		`"facts":[{"name":"a"}],"invitations":[{"fact":"a","title":"b","move_fact":"a","measure":"a"}]`: `texts of another fact`,
		`"measures":[{"name":"poped"}]`:                                                                 `no measure "poped"`,
		`"measures":[{"name":"piece"},{"name":"piece"}]`:                                                `two measures are named "piece"`,
		`"measures":[{"name":"landed","empty":"nowhere"}]`:                                              `only goes with a title`,

		`"level_fields":[{"path":"a b","type":"text"}]`:                                         "the path must be",
		`"level_fields":[{"path":"a","type":"text"},{"path":"a","type":"text"}]`:                `two level fields have the path "a"`,
		`"level_fields":[{"path":"a","type":"text"},{"path":"a.b","type":"text"}]`:              `through "a", which is not an object`,
		`"level_fields":[{"path":"a","type":"float"}]`:                                          `in the level field "a", there is no type "float"`,
		`"level_fields":[{"path":"a","type":"number","min":"low"}]`:                             "must be numbers",
		`"level_fields":[{"path":"a","type":"number","min":0.5,"max":0.25}]`:                    "from 0.5 down to 0.25",
		`"level_fields":[{"path":"a","type":"integer","default":1.5}]`:                          "not of the type integer",
		`"level_fields":[{"path":"a","type":"integer","max":3,"default":4}]`:                    "4 is out of range",
		`"level_fields":[{"path":"a","type":"text","choices":["x"],"default":"y"}]`:             "not among the choices",
		`"level_fields":[{"path":"a","type":"text","choices":["x",1]}]`:                         "not of the type text",
		`"level_fields":[{"path":"a","type":"number","at_most":"b"}]`:                           `"at_most" is "b"`,
		`"level_fields":[{"path":"a","type":"text","help":"` + strings.Repeat(long, 10) + `"}]`: "longer than 400",
	} {
		if _, err := checkedGame(t, more); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.70s gives %v, want %q", more, err, want)
		}
	}
}

func TestADescriptionsTextIsMadePrintable(t *testing.T) {
	game, err := checkedGame(t, `"words":{"turn":{"singular":" a\u001b[2J\nb "}},"measures":[{"name":"landed","title":"c\u0000","empty":"\u202e"}],
		"level_fields":[{"path":"a.b","type":"integer","min":0,"default":0,"title":"\u0007","unit":"\r.","help":"d\u001b"}]`)
	if err != nil {
		t.Fatal(err)
	}
	f := game.LevelFields[0]
	for _, text := range []string{game.Nouns().Turn.Plural, game.Measures[0].Title, game.Measures[0].Empty, f.Title, f.Unit, f.Help} {
		if text == "" || strings.ContainsAny(text, "\x1b\n\x00\u202e\a\r") {
			t.Errorf("a text became %q", text)
		}
	}
}

// A description that passes its check is stored and read again, and must then be the same.
func FuzzDescription(f *testing.F) {
	f.Add(`{"name":"toy","words":{"turn":{"singular":" a\u001b "}},"measures":[{"name":"landed","title":"c","empty":"d"}],"levels":[{"name":"a"}]}`)
	f.Add(`{"name":"toy","facts":[{"name":"a"},{"name":"b","step":2}],"fact_labels":[{"fact":"a","value":"1","text":"high"}],` +
		`"invitations":[{"fact":"a","title":"t","move_fact":"b","move_texts":["x"],"measure":"a"}],"actions":[{"name":"go","args":[{"name":"n","max":9}]}]}`)
	f.Add(`{"name":"toy","level_fields":[{"path":"a","type":"object"},{"path":"a.b","type":"number","min":0.5,"max":9,"default":1,"at_most":"c"},` +
		`{"path":"c","type":"integer","choices":[1,2],"help":"d"}]}`)
	read := func(value field.Value) (*engine.Info, error) {
		games, codec := make([]engine.Info, 1), field.Codec{Lenient: true}
		if err := codec.Read(value, games[0].Fields); err != nil {
			return nil, err
		}
		return &games[0], checkGames(games)
	}
	f.Fuzz(func(t *testing.T, text string) {
		value, err := field.ParseJSON(text)
		if err != nil {
			return
		}
		game, err := read(value)
		if err != nil {
			return
		}
		stored, err := field.Decode(new(field.Codec).Write(game.Fields))
		if err != nil {
			t.Fatal(err)
		}
		again, err := read(stored)
		if err != nil {
			t.Fatalf("%s is refused: %v", stored, err)
		}
		// A title that was cut within a character grows, and is cut again.
		again.Title = game.Title
		if !bytes.Equal(new(field.Codec).Write(again.Fields), stored.Append(nil)) {
			t.Errorf("%s reads back as %+v", stored, again)
		}
	})
}
