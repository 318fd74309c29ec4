package testgen

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"text/template"

	"github.com/tidwall/gjson"

	"github.com/tidemark-replay/tidemark/internal/page"
	"github.com/tidemark-replay/tidemark/internal/text/terminal"
)

// PageCase is what a page game's test asks: that up to a tick no invariant fails and nothing is thrown.
type PageCase struct {
	Visit *page.Visit
	Tick  int64
	// Expected holds fields of the state, each with the JSON that it must then be.
	Expected [][2]string
	// AsRecorded also asks that the game goes as it did for the player.
	AsRecorded bool
	// Folder is where the test finds the game, if not in "dist".
	Folder string
}

// ErrBadValue is the error of a value that begins as JSON and is not.
var ErrBadValue = errors.New(`the value is not whole JSON; write a list as [1, 2], an object as {"x": 1}, and such a text in double quotes`)

// ParseExpected reads a field and its right value. A value that does not begin as JSON is a text.
func ParseExpected(name, value string) ([2]string, error) {
	name, value = strings.TrimSpace(name), strings.TrimSpace(value)
	switch {
	case name == "" || value == "":
		return [2]string{}, errors.New("needs a field of the state and its right value, such as score=120")
	case gjson.Valid(value):
	case strings.ContainsAny(value[:1], `[{"`):
		return [2]string{}, ErrBadValue
	default:
		value = quoted(value)
	}
	return [2]string{name, value}, nil
}

// quoted returns a text as a JavaScript string.
func quoted(text string) string {
	encoded, _ := json.Marshal(text) // a string always can be
	return terminal.SafeJSON(string(encoded))
}

// About says what the test asks.
func (c *PageCase) About() string {
	about := "no invariant fails and nothing is thrown"
	if len(c.Expected) > 0 {
		about = "the state has the right values, " + about
	} else if c.AsRecorded {
		about = "the game goes as it did for the player, " + about
	}
	return fmt.Sprintf("at tick %d %s", c.Tick, about)
}

//go:embed page.mjs.tmpl
var pageTemplateText string

var pageTemplate = template.Must(template.New("page").Funcs(template.FuncMap{"json": quoted}).Parse(pageTemplateText))

// WritePage returns a page game's case as a test for Node.js.
func WritePage(c *PageCase) (File, error) {
	var text, source bytes.Buffer
	for _, recording := range c.Visit.Recordings {
		if _, err := page.Public(recording).WriteTo(&text); err != nil {
			return File{}, err
		}
	}
	start := &c.Visit.Game().Start
	game := cmp.Or(notInAName.ReplaceAllString(start.Game, ""), "game")
	name := fmt.Sprintf("%s_%.4x", game, sha256.Sum256(fmt.Append(text.Bytes(), c.Tick, c.Expected)))
	err := pageTemplate.Execute(&source, map[string]any{
		"Name": name, "From": start.ID, "About": c.About(), "Folder": cmp.Or(c.Folder, "dist"), "Tick": c.Tick,
		"Expected": c.Expected, "AsRecorded": c.AsRecorded, "Lines": strings.Split(strings.TrimSpace(text.String()), "\n"),
	})
	return File{Name: name + ".test.mjs", Source: source.Bytes()}, err
}
